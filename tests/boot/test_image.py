"""The properties that firmware, shim and a signing service ask of the PE files."""
import csv
import subprocess

import pefile
import pytest

from support import paths, tool

MACHINES = {"x64": 0x8664, "ia32": 0x14C, "aa64": 0xAA64}
EFI_APPLICATION = 10


@pytest.mark.parametrize("arch", MACHINES)
def test_layout(arch):
    image = pefile.PE(paths.efi(arch))
    header = image.OPTIONAL_HEADER
    assert (image.FILE_HEADER.Machine, header.Subsystem) == (MACHINES[arch], EFI_APPLICATION)
    assert header.IMAGE_DLLCHARACTERISTICS_NX_COMPAT and header.SectionAlignment == 4096
    for section in image.sections:
        assert section.VirtualAddress % 4096 == 0
        assert not (section.IMAGE_SCN_MEM_WRITE and section.IMAGE_SCN_MEM_EXECUTE)
        assert section.PointerToRawData >= header.SizeOfHeaders  # or shim refuses it


@pytest.mark.parametrize("arch", MACHINES)
def test_sbat(arch):
    [section] = [s for s in pefile.PE(paths.efi(arch)).sections if s.Name.startswith(b".sbat")]
    first, ours = csv.reader(section.get_data().rstrip(b"\0").decode("ascii").splitlines())
    assert first[:5] == ["sbat", "1", "SBAT Version", "sbat", "1"] and len(ours) == 6
    assert [ours[0], ours[1], ours[4]] == ["hvprobe", "1", tool.run("--version").stdout.split()[1]]


@pytest.mark.parametrize("arch", MACHINES)
def test_it_signs_without_a_warning(arch, tmp_path):
    subprocess.run("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=t -keyout key -out pem",
                   shell=True, cwd=tmp_path, check=True, capture_output=True)
    run = subprocess.run(["sbsign", "--key", "key", "--cert", "pem", "--output", "signed",
                          paths.efi(arch)], cwd=tmp_path, check=True, text=True,
                         capture_output=True)
    assert "warning" not in run.stderr.lower()


def test_the_x64_image_fits_192_kib():
    if not subprocess.check_output(["clang", "-dumpversion"], text=True).startswith("14."):
        pytest.skip("the target is for releases, which clang 14 builds; later ones pad strings")
    assert paths.efi("x64").stat().st_size <= 192 << 10
