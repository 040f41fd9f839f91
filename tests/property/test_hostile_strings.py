"""Firmware strings stay text, from smbios.bin to what the Linux tool prints."""
import json
import re
import subprocess

import pytest

from support import captures, paths, schema

STRINGS = {
    "quotes": (b'a", "verdict": "physical\\', 'a", "verdict": "physical\\'),
    "line breaks": (b"a\r\nPHYSICAL  b\nc", "a\r\nPHYSICAL  b\nc"),
    "escapes": (b"a\x1b[2J\x1b]0;b\x07\x08\x7f", "a\x1b[2J\x1b]0;b\x07\x08\x7f"),
    "8-bit escape": (b"a\x9b2J", "a\ufffd2J"),
    "format": (b"%s%n%.*s", "%s%n%.*s"),
    "UTF-8": ("\xe9\u202e\U0001f4bb".encode(), "\xe9\u202e\U0001f4bb"),
    "overlong UTF-8": (b"\xc0\xaf", "\ufffd" * 2),
    "surrogate": (b"\xed\xa0\x80", "\ufffd" * 3),
    "past Unicode": (b"\xf4\x90\x80\x80", "\ufffd" * 4),
    "cut character": (b"a\xe2\x80", "a\ufffd\ufffd"),
}


def judge(folder, string, *options):
    """Judges a machine whose product matches a signature, so that it is quoted as evidence."""
    table = b"\1\x08\0\0\0\1\0\2VMware" + string + b"\0" + string + b"\0\0\x7f\4\0\0\0\0"
    (folder / "smbios.bin").write_bytes(captures.smbios_dump(table))
    return subprocess.check_output([paths.TOOL, *options, "--from", folder])


@pytest.mark.parametrize("string, decoded", STRINGS.values(), ids=STRINGS)
def test_json_gives_the_string_back_and_text_stays_plain(tmp_path, string, decoded):
    line = judge(tmp_path, string, "--json")
    assert re.fullmatch(rb"[ -~]+\n", line)
    report = json.loads(line)
    schema.validate(report)
    assert (report["verdict"], report["machine"]["serial"]) == ("virtual", decoded)

    text = judge(tmp_path, string, "--all")
    assert re.fullmatch(rb"([ -~]{0,79}\n)+", text)
    assert re.findall(rb"(?m)^[A-Z]{7,}", text) == [b"VIRTUAL"]


def test_no_byte_in_a_url_breaks_the_http_head(tmp_path):
    """The fuzz target aborts unless the URL is refused or the head has just its own lines."""
    url = b"http://host.example:80/path?query#part"
    pieces = [bytes([byte]) for byte in range(256)] + [string for string, _ in STRINGS.values()]
    files = []
    for at in 9, 21, 24, 30, 35:
        for piece in pieces:
            files.append(str(len(files)))
            (tmp_path / files[-1]).write_bytes(url[:at] + piece + url[at:])
    output = subprocess.check_output([paths.BUILD / "property/bin/http", *files], cwd=tmp_path)
    assert output.decode().split() == files
