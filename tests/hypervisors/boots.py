"""Booting rows through their harness, and the rule for trying again."""
import json
import re
from dataclasses import dataclass
from pathlib import Path

from hypervisors import u_boot
from support import fat, paths

ATTEMPTS = 2
OPTIONS = ("--mark", "--json", "--capture=cap", "--then=shutdown")
FIRST_LINE = "hvprobe: begin"
LAST_LINE = "hvprobe: status="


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

    def status(self):
        found = re.search(LAST_LINE + r"(\d)", self.console())
        return int(found[1]) if found else None

    def finished(self):
        return self.status() is not None

    def report(self):
        """The JSON report, or None if no whole one was printed."""
        found = re.search(r"^\{.*\}$", self.console().partition(FIRST_LINE)[2], re.MULTILINE)
        return json.loads(found[0]) if found else None

    def platform_failure(self):
        """Why this boot says nothing about hvprobe, or None if it does.

        An answer always counts. So does hvprobe hanging or crashing on an emulator that held up.
        """
        if self.finished() or self.report():
            return None
        if self.fault:
            return self.fault
        return None if FIRST_LINE in self.console() else "the firmware never started hvprobe"


def prepare(row, folder):
    folder.mkdir(parents=True)
    boot = Boot(row, folder)
    files = {f"EFI/BOOT/BOOT{row.arch.upper()}.EFI": paths.efi(row.arch)}
    if row.in_bootargs:
        files["boot.scr"] = u_boot.extend_bootargs(OPTIONS)
    else:
        files["EFI/BOOT/hvprobe.conf"] = "\n".join(OPTIONS)
    fat.make_disk(boot.disk, files)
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
