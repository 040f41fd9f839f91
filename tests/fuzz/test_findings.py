"""Each fuzz target passes on its seeds, and on every input that once broke it.

To keep a new finding, copy it from build/fuzz/ to findings/TARGET/ under a name that says what
went wrong.
"""
import subprocess
import sys
from pathlib import Path

import pytest

from support import paths

HERE = Path(__file__).parent
TARGETS = sorted(path.stem for path in HERE.glob("targets/*.c"))
FINDINGS = sorted(HERE.glob("findings/*/*"))


def run_target(target, files):
    run = subprocess.run([paths.BUILD / "property/bin" / target, *files], capture_output=True,
                         text=True, errors="replace")
    assert run.returncode == 0, f"{run.stdout.splitlines()[-1:]}\n{run.stderr}"
    assert len(run.stdout.splitlines()) == len(files) > 0


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seeds")
    subprocess.check_call([sys.executable, HERE / "seeds.py", folder])
    return folder


@pytest.mark.parametrize("target", TARGETS)
def test_seeds(seeds, target):
    run_target(target, sorted((seeds / target).iterdir()))


@pytest.mark.parametrize("finding", FINDINGS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_finding(finding):
    run_target(finding.parent.name, [finding])
