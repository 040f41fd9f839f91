"""Where the checkout and its build products are, and which architectures it builds for."""
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
TOOL = BUILD / "host" / "hvprobe"
FIXTURES = ROOT / "tests" / "fixtures"

# For each architecture, its other columns: PE machine, source, clang target, QEMU command.
ARCHITECTURES = {row.split()[0]: row.split()[1:]
                 for row in (ROOT / "scripts/architectures.txt").read_text().splitlines()
                 if row[:1].isalpha()}
ARCHES = tuple(ARCHITECTURES)


def efi(arch="x64"):
    return BUILD / arch / "hvprobe.efi"
