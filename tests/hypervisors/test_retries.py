"""Only a failure of the platform earns a second boot."""
import pytest

from hypervisors import boots
from hypervisors.harness import emulator
from hypervisors.rows import ROWS

STARTED = "hvprobe: begin\r\n"
WRONG_REPORT = STARTED + '{"verdict": "physical"}\r\n'
FINISHED = WRONG_REPORT + "hvprobe: status=0\r\n"
CRASH = "the outer QEMU crashed"


class ScriptedHarness:
    """Ends each boot with the next (console, fault) of its script."""

    def __init__(self, *script):
        self.script = iter(script)

    def run(self, batch, _workspace):
        for boot in batch:
            console, boot.fault = next(self.script)
            boot.serial.write_text(console)


@pytest.mark.parametrize("console, fault, count", [
    pytest.param(FINISHED, None, 1, id="wrong answer"),
    pytest.param(WRONG_REPORT, CRASH, 1, id="wrong answer, then a crash"),
    pytest.param(STARTED, None, 1, id="hvprobe hangs"),
    pytest.param(STARTED + '{"verdict": "phy', CRASH, 2, id="crash before the answer"),
    pytest.param("", None, 2, id="hvprobe never starts"),
])
def test_number_of_boots(console, fault, count, tmp_path):
    history = boots.attempt(ScriptedHarness(*[(console, fault)] * 3), ROWS[:1], tmp_path)
    assert len(history[ROWS[0]]) == count


def test_rows_that_finished_before_a_crash_keep_their_answer(tmp_path):
    harness = ScriptedHarness((FINISHED, None), ("", CRASH), (FINISHED, None))
    history = boots.attempt(harness, ROWS[:2], tmp_path)
    failures = [[boot.platform_failure() for boot in history[row]] for row in ROWS[:2]]
    assert failures == [[None], [CRASH, None]]


def test_a_crash_is_reported_with_the_emulators_last_words(tmp_path):
    status = emulator.run(["sh", "-c", "echo assertion failed >&2; exit 134"], tmp_path, 30)
    assert emulator.crash("QEMU", status, tmp_path) == \
        "QEMU crashed with status 134: assertion failed"


def test_running_out_of_time_is_not_a_crash(tmp_path):
    status = emulator.run(["sleep", "30"], tmp_path, 0.1)
    assert status == emulator.TIMED_OUT
    assert emulator.crash("QEMU", status, tmp_path) is None
