"""Running an emulator under a time limit."""
import subprocess
import time

QEMU_OPTIONS = ["-nodefaults", "-display", "none", "-no-reboot", "-nic", "none"]
OVMF = "/usr/share/ovmf/OVMF.fd"
TIMED_OUT = 124


def run(command, folder, seconds, until=lambda: False):
    """Run `command` in `folder` to its end, or `until()`. Gives its status; 0 if it was stopped.

    timeout(1) keeps the limit even if the tests are killed.
    """
    with open(folder / "emulator.log", "wb") as log:
        process = subprocess.Popen(["timeout", "--kill-after=5", str(seconds), *command],
                                   cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    try:
        while process.poll() is None:
            if until():
                return 0
            time.sleep(0.2)
        return process.returncode
    finally:
        process.terminate()
        process.wait()


def crash(name, status, folder):
    """Words for an emulator that died, or None if it ended in order or ran out of time."""
    if status in (0, TIMED_OUT):
        return None
    return f"{name} crashed with status {status}: {tail(folder / 'emulator.log')}"


def tail(log):
    return log.read_text(errors="replace")[-1000:].strip() if log.exists() else ""
