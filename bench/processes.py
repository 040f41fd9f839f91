"""CPU time of programs on this machine."""
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    folder: Path | None = None
    good_statuses: tuple[int, ...] = (0,)

    def cpu_seconds(self) -> float:
        process = subprocess.Popen(self.words, cwd=self.folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in self.good_statuses:
            raise SystemExit(f"bench: {self.words[0]} ended with status {process.returncode}")
        return float(usage.ru_utime + usage.ru_stime)


def race(first: Command, second: Command, rounds: int) -> tuple[float, float]:
    """The least CPU time of each. They take turns, so that a busy spell hits both."""
    times = [(first.cpu_seconds(), second.cpu_seconds()) for _ in range(rounds)]
    return min(pair[0] for pair in times), min(pair[1] for pair in times)
