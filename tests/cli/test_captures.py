"""Captures as people really bring them, wrong files, and the limits."""
import json
import os
import re
import resource

import pytest

from support import captures, pasted, tool

GUEST = (captures.cpuid("KVMKVMKVM") | captures.smbios(vendor="QEMU") | captures.fadt("BOCHS")
         | captures.pci("8086:29c0 1af4:1100", "1b36:000d")
         | captures.machine("idt_base=0xe807b018", "hostname=node1", "mac=52:54:00:ab:cd:ef"))


def upper_case_hex(text):
    return re.sub(r'(?<=0x)\w+|(?<=")\w+|(?<=mac=).*', lambda found: found[0].upper(), text)


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "upper-case": upper_case_hex,
    "blank-lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "no-final-newline": str.rstrip,
    "prompt": lambda text: f"root@host:~# dump\nWarning: old kernel\n{text}root@host:~# ",
}


@pytest.fixture
def expected(tmp_path):
    return tool.judge(captures.write(tmp_path, GUEST))


@pytest.mark.parametrize("way", SAVED_AS)
def test_however_the_text_was_saved(tmp_path, expected, way):
    captures.write(tmp_path, {name: SAVED_AS[way](text) for name, text in GUEST.items()
                              if isinstance(text, str)})
    assert tool.judge(tmp_path) == expected


@pytest.mark.parametrize("files", [
    {"cpuid.txt": GUEST["cpuid.txt"].replace("CPU:", "CPU 0:")
     + captures.cpuid("XenVMMXenVMM")["cpuid.txt"].replace("CPU:", "CPU 1:")},
    {"pci.txt": re.sub("(?m)^00", "0000:00", GUEST["pci.txt"])},
    {"pci.txt": '00:00.0 "Host bridge [0600]" "Intel [8086]" "82G33 [x] [29c0]" "Red Hat [1af4]" '
                '"QEMU [1100]"\n00:01.0 "USB [0c03]" "Red Hat [1b36]" "XHCI [000d]" -r01 "" ""\n'},
    {"pci.txt": "00:00.0 Host bridge [0600]: Intel 82G33 [8086:29c0]\n"
                "\tSubsystem: Red Hat, Inc. QEMU [1af4:1100]\n"
                "00:01.0 USB controller [0c03]: Red Hat, Inc. XHCI [1b36:000d] (rev 01)\n"},
], ids=["every-cpu", "domains", "nn-mm", "nn-v"])
def test_other_forms_of_the_usual_tools(tmp_path, expected, files):
    assert tool.judge(captures.write(tmp_path, files)) == expected


@pytest.mark.parametrize("name, content, place, cure", [
    ("smbios.bin", "# dmidecode 3.4\nSMBIOS 2.8 present.\n", "line 1", "--dump-bin"),
    ("cpuid.txt", 'CPU 0:\n   vendor_id = "GenuineIntel"\n', "line 1", "cpuid -r -1"),
    ("cpuid.txt", GUEST["cpuid.txt"][:-5], "line 4", "cpuid -r -1"),
    ("acpi.txt", "\nDefinitionBlock (...)\n", "line 2", "acpidump"),
    ("acpi.txt", GUEST["acpi.txt"].replace("0010: 41", "0010: G1"), "line 3", "acpidump"),
    ("acpi.txt", re.sub(" +0020:.*\n", "", GUEST["acpi.txt"]), "line 4", "acpidump"),
    ("pci.txt", "00:00.0 Host bridge: Intel Corporation 440FX\n", "line 1", "lspci -n -mm"),
    ("devicetree.dtb", "/dts-v1/;\n/ { };\n", "", "dtc -O dtb"),
    ("machine.txt", "hostname=a\nidt_base=high\n", "line 2", "hex number"),
])
def test_a_wrong_file_is_named_with_its_cure(tmp_path, name, content, place, cure):
    run = tool.run("--from", captures.write(tmp_path, {**GUEST, name: content}))
    assert (run.returncode, run.stdout) == (2, "")
    assert f"{name} {place}".strip() + ": " in run.stderr and cure in run.stderr


def test_one_bad_folder_loses_no_other_report(tmp_path):
    good = captures.write(tmp_path / "good", GUEST)
    bad = captures.write(tmp_path / "bad", {**GUEST, "pci.txt": "nonsense"})
    run = tool.run("--json", "--from", good, bad, tmp_path / "absent", good)
    reports = [json.loads(line) for line in run.stdout.splitlines()]
    assert run.returncode == 2
    assert [report["verdict"] for report in reports] == ["virtual", "unknown", "unknown", "virtual"]
    assert "pci.txt line 1" in reports[1]["warnings"][0] and reports[1]["capture"] == str(bad)


def test_an_empty_folder_is_unknown(tmp_path):
    report = tool.judge(tmp_path)
    assert report["verdict"] == "unknown" and "no capture file" in report["warnings"][0]


def test_an_empty_file_is_pointed_out(tmp_path):
    report = tool.judge(captures.write(tmp_path, {**GUEST, "acpi.txt": ""}))
    assert (report["brand"], report["warnings"]) == ("qemu-kvm", ["acpi.txt is empty"])


def test_damaged_firmware_data_is_only_a_warning(tmp_path):
    table = captures.smbios_table(vendor="QEMU")[:-9]
    report = tool.judge(captures.write(tmp_path, {
        "smbios.bin": captures.smbios_dump(table),
        **captures.acpi(captures.acpi_table("DSDT", body=bytes(64))[:-16])}))
    assert report["brand"] == "qemu" and len(report["warnings"]) == 2


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def long_acpi_table():
    row = b": " + b"00 " * 16 + b"\n"
    return b"DSDT @ 0x0\n" + b"".join(b"%04X%s" % (at, row) for at in range(0, (16 << 20) + 1, 16))


@pytest.mark.parametrize("name, content, limit", [
    ("smbios.bin", lambda: captures.smbios_dump(bytes((4 << 20) + 1)), "4 MiB"),
    ("acpi.txt", long_acpi_table, "16 MiB"),
    ("acpi.txt", lambda: captures.fadt()["acpi.txt"] * 1025, "1,024"),
    ("pci.txt", lambda: captures.pci("8086:1234")["pci.txt"] * 16385, "16,384"),
])
def test_past_a_limit(tmp_path, name, content, limit):
    run = tool.run("--from", captures.write(tmp_path, {name: content()}), preexec_fn=capped)
    assert run.returncode == 2 and f"limit {limit}" in run.stderr


def test_at_the_limits(tmp_path):
    captures.write(tmp_path, {"acpi.txt": captures.fadt()["acpi.txt"] * 1024,
                              "pci.txt": captures.pci("8086:1234")["pci.txt"] * 16384})
    assert tool.run("--from", tmp_path, "--print", "verdict", preexec_fn=capped).stdout == (
        "physical\n")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "acpi.txt").open("wb") as file:
        file.truncate(1 << 32)
    run = tool.run("--from", tmp_path, preexec_fn=capped)
    assert run.returncode == 2 and "limit 128 MiB" in run.stderr


@pytest.mark.parametrize("make", [os.mkfifo, lambda path: path.symlink_to("/dev/zero")])
def test_a_file_that_never_ends_is_refused(tmp_path, make):
    make(tmp_path / "cpuid.txt")
    run = tool.run("--from", tmp_path, preexec_fn=capped)
    assert run.returncode == 2 and "not a regular file" in run.stderr


def test_options_past_the_limit():
    for run in (tool.run("--config", "/dev/zero", preexec_fn=capped),
                tool.run("--disable", "vmid," * 4000 + "vmid")):
        assert run.returncode == 2 and "limit 16 KiB" in run.stderr


NEUTRAL = captures.pci("8086:1234")
GUEST_CPUID = captures.cpuid("KVMKVMKVM")["cpuid.txt"]


@pytest.mark.parametrize("name", ["CPUID.TXT", "cpuid.txt.txt", "cpuid.txt ", "cpuid", "cpiud.txt",
                                  "cpuid (1).txt", "Cpuid.log"])
def test_a_file_that_is_nearly_named_right_is_read_or_named(tmp_path, name):
    captures.write(tmp_path, {**NEUTRAL, name: GUEST_CPUID})
    assert tool.run("--from", tmp_path, "--expect", "physical").returncode == 1
    captures.write(tmp_path, {name: "cpuid: command not found\n"})
    run = tool.run("--from", tmp_path, "--expect", "physical")
    assert run.returncode == 2 and f"{name} line 1" in run.stderr


@pytest.mark.parametrize("name", ["cpuid.txt", "SMBIOS.BIN"])
def test_a_dangling_link_is_named(tmp_path, name):
    (captures.write(tmp_path, NEUTRAL) / name).symlink_to("gone")
    run = tool.run("--from", tmp_path, "--expect", "physical")
    assert run.returncode == 2 and f"{name}: it is a link" in run.stderr


@pytest.mark.parametrize("files, cause", [
    ({"CPUID.TXT": GUEST_CPUID, "cpuid.txt.txt": GUEST_CPUID}, "CPUID.TXT is there too"),
    ({"cpuid.txt.hvprobe-new": GUEST_CPUID}, "a save was interrupted"),
    ({"cpuid.txt/inside": ""}, "cpuid.txt: Is a directory"),
])
def test_a_capture_that_is_in_doubt_is_refused(tmp_path, files, cause):
    run = tool.run("--from", captures.write(tmp_path, NEUTRAL | files))
    assert run.returncode == 2 and cause in run.stderr


def test_other_files_cannot_change_what_a_capture_has(tmp_path, expected):
    other = captures.cpuid("XenVMMXenVMM")["cpuid.txt"]
    captures.write(tmp_path, {"cpuid.txt.bak": other, "old.txt": other, "notes.txt": "Rack 4\n",
                              "machine.json": "{}", "._pci.txt": b"\0\5",
                              "pci.txt.hvprobe-old": ""})
    assert tool.judge(tmp_path) == expected | {
        "warnings": ["cpuid.txt.bak was not used, as cpuid.txt is there"]}


def test_other_files_add_what_a_capture_lacks(tmp_path):
    captures.write(tmp_path, {**NEUTRAL, "dmidecode.txt": pasted.GUEST_DMIDECODE})
    assert tool.judge(tmp_path)["brand"] == "qemu"


def test_other_files_add_nothing_to_a_capture_that_hvprobe_saved(tmp_path):
    saved = tmp_path / "saved"
    tool.run("--from", captures.write(tmp_path / "source", NEUTRAL), "--capture", saved)
    report = tool.judge(captures.write(saved, {"lscpu.txt": pasted.lscpu(), "notes.txt": "Rack 4"}))
    assert report["verdict"] == "physical" and len(report["warnings"]) == 1
    assert report["warnings"][0].startswith("lscpu.txt was not used")


def test_a_command_that_failed_is_pointed_out(tmp_path):
    report = tool.judge(captures.write(tmp_path, {**NEUTRAL, "lscpu.out": "command not found"}))
    assert report["warnings"][0].startswith("lscpu.out was not used")


def test_a_folder_of_other_files_is_refused(tmp_path):
    run = tool.run("--from", captures.write(tmp_path, {"notes.txt": "Rack 4\n"}))
    assert run.returncode == 2 and "notes.txt was not used: not recognised" in run.stderr
