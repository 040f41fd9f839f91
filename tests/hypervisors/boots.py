"""Booting rows through their harness, and the rule for trying again."""
import re
from dataclasses import dataclass
from pathlib import Path

from hypervisors import runs
from support import fat

ATTEMPTS = 2


@dataclass
class Boot:
    """One attempt at a row. A harness boots `disk` and writes the guest's console to `serial`."""
    row: object
    folder: Path
    fault: str | None = None  # set by the harness if the emulator crashed or hung

    @property
    def disk(self):
        return self.folder / "disk.img"

    @property
    def serial(self):
        return self.folder / "serial.log"

    def console(self):
        text = self.serial.read_text(errors="replace") if self.serial.exists() else ""
        return re.sub(r"\x1b\[[0-9;=?]*[A-Za-z]", "", text)

    def run(self, name):
        return runs.find(self.console(), name)

    def finished(self):
        if self.row.deep:
            return runs.LOADER_DONE in self.console() or runs.LINUX_IS_UP in self.console()
        return self.run("plain").status() is not None

    def platform_failure(self):
        """Why this boot says nothing about hvprobe, or None if it does.

        The last answer always counts. So does a hang or crash of hvprobe on a sound emulator.
        """
        if self.finished() or self.run("deep" if self.row.deep else "plain").report():
            return None
        if self.fault:
            return self.fault
        return None if runs.FIRST_LINE in self.console() else "the firmware never started hvprobe"


def prepare(row, folder):
    folder.mkdir(parents=True)
    boot = Boot(row, folder)
    fat.make_disk(boot.disk, runs.files_for(row))
    return boot


def attempt(harness, rows, folder):
    """Boot the rows, and once more those whose platform failed. Gives each row's boots."""
    history = {row: [] for row in rows}
    for number in range(1, ATTEMPTS + 1):
        workspace = folder / f"attempt-{number}"
        boots = [prepare(row, workspace / row.name) for row in rows]
        harness.run(boots, workspace)
        for boot in boots:
            history[boot.row].append(boot)
        rows = [boot.row for boot in boots if boot.platform_failure()]
        if not rows:
            break
    return history
