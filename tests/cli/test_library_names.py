"""A program that links the Linux library sees the functions of hvprobe.h, and no other name."""
import re
import subprocess

from support import paths


def test_only_the_public_names_are_visible():
    header = (paths.ROOT / "include/hvprobe.h").read_text()
    code = re.sub(r"/\*.*?\*/|typedef [^;{]*;", "", header, flags=re.DOTALL)
    declared = set(re.findall(r"\b(hvp_\w+)\(", code))
    listing = subprocess.check_output(
        ["nm", "-gP", "--defined-only", paths.BUILD / "host/libhvprobe.a"], text=True)
    visible = set(re.findall(r"^(?!__x86)(\S+) \w ", listing, re.MULTILINE))
    assert "hvp_collect_linux_with" in visible
    assert visible == {name for name in declared if not re.search("_efi|_windows", name)}
