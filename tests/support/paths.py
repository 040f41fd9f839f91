"""Where the checkout and its build products are."""
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
TOOL = BUILD / "host" / "hvprobe"
FIXTURES = ROOT / "tests" / "fixtures"


def efi(arch="x64"):
    return BUILD / arch / "hvprobe.efi"
