"""A labelled set of captures: a folder with labels.tsv, and each capture in cases/NAME."""
import csv
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
TOOL = ROOT / "build" / "host" / "hvprobe"
BATCH = 2000  # captures in one command line


@dataclass
class Case:
    labels: dict[str, str]
    report: dict[str, Any]

    @property
    def truth(self) -> str:
        """A root partition is a physical machine."""
        return "virtual" if self.labels["truth"] == "virtual" else "physical"


def judge_set(folder: Path, tool: Path) -> list[Case]:
    try:
        with (folder / "labels.tsv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    except (OSError, UnicodeError) as error:
        sys.exit(f"cannot read {folder}/labels.tsv: {error}")
    if not rows or not all(row.get("case") and row.get("truth") for row in rows):
        sys.exit(f"{folder}/labels.tsv needs a heading, and a case and a truth in every row")
    cases: list[Case] = []
    for start in range(0, len(rows), BATCH):
        batch = rows[start:start + BATCH]
        captures = [str(folder.absolute() / "cases" / row["case"]) for row in batch]
        run = subprocess.run([str(tool), "--json", "--from", *captures], stdout=subprocess.PIPE)
        if run.returncode:
            sys.exit(f"{tool} exited with status {run.returncode}")
        cases += [Case(row, json.loads(line)) for row, line in zip(batch, run.stdout.splitlines())]
    return cases
