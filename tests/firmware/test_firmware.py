"""Runs efi/ against the fake firmware. Each case gets a process, as each boot gets fresh memory."""
import re
import subprocess
from pathlib import Path

import pytest

from support.paths import BUILD, ROOT

TOPICS = sorted(Path(__file__).resolve().parent.glob("test_*.c"))


@pytest.mark.parametrize("source, case", [
    pytest.param(source.relative_to(ROOT), case, id=f"{source.stem.removeprefix('test_')}-{case}")
    for source in TOPICS for case in re.findall(r"^TEST\((\w+)\)", source.read_text(), re.M)])
def test_case(source, case):
    done = subprocess.run([BUILD / "firmware/cases", source, case], stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="backslashreplace",
                          timeout=120)
    assert done.returncode == 0 and f"passed {case}\n" in done.stdout, done.stdout
