"""Runs the C unit tests: each case under sanitizers, and each file as i686 and aarch64 code."""
import re
import subprocess
from pathlib import Path

import pytest

from support.paths import BUILD, ROOT

LAUNCHERS = {"host": [], "i686": ["qemu-i386"], "aarch64": ["qemu-aarch64"]}
TOPICS = sorted(path.relative_to(ROOT) for path in Path(__file__).resolve().parent.glob("test_*.c"))
CANARIES = Path("tests/unit/support/canaries.c")
SANITIZER_REPORTS = {
    "core_reads_past_the_end": "AddressSanitizer: heap-buffer-overflow",
    "core_reads_an_invalid_bool": "runtime error: load of value 2",
}


def cases_in(source):
    return re.findall(r"^TEST\((\w+)\)", (ROOT / source).read_text(), re.MULTILINE)


def run(build, source, *case):
    return subprocess.run([*LAUNCHERS[build], BUILD / f"unit-{build}" / "unit", source, *case],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          errors="backslashreplace", timeout=120)


def passed_in(done):
    return sorted(re.findall(r"^passed (\w+)$", done.stdout, re.MULTILINE))


@pytest.mark.parametrize("source, case", [
    pytest.param(source, case, id=f"{source.stem.removeprefix('test_')}-{case}")
    for source in TOPICS for case in cases_in(source)])
def test_case(source, case):
    done = run("host", source, case)
    assert (done.returncode, passed_in(done)) == (0, [case]), done.stdout


@pytest.mark.parametrize("source", TOPICS, ids=lambda source: source.stem.removeprefix("test_"))
@pytest.mark.parametrize("cpu", ["i686", "aarch64"])
def test_on_another_cpu(cpu, source):
    done = run(cpu, source)
    assert (done.returncode, passed_in(done)) == (0, sorted(cases_in(source))), done.stdout


@pytest.mark.parametrize("build", LAUNCHERS)
def test_a_false_assertion_fails(build):
    cases = [case for case in cases_in(CANARIES) if case not in SANITIZER_REPORTS]
    assert cases
    for case in cases:
        done = run(build, CANARIES, case)
        assert done.returncode == 1, done.stdout
        assert re.search(rf"FAILED.* {case}\b", done.stdout), done.stdout


@pytest.mark.parametrize("case", SANITIZER_REPORTS)
def test_a_sanitizer_report_fails(case):
    done = run("host", CANARIES, case)
    assert done.returncode != 0
    assert SANITIZER_REPORTS[case] in done.stdout
