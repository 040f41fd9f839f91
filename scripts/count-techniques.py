#!/usr/bin/env python3
"""Counts how often each technique fires on the physical and the virtual machines of a labelled set.

Prints tab-separated counts. A detection that the verdict cancels (in a root partition, say) is not
a firing. Fails if a strong technique fires on a physical machine: it must then become weak.
"""
import argparse
import subprocess
import sys
from collections import Counter
from pathlib import Path

from labelled import TOOL, judge_set

COLUMNS = [(truth, what) for truth in ("physical", "virtual") for what in ("fired", "examined")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a folder with labels.tsv and cases/")
    parser.add_argument("--tool", type=Path, default=TOOL)
    arguments = parser.parse_args()
    listing = subprocess.check_output([arguments.tool, "--list", "techniques"], text=True)
    weights = {line.split()[0]: line.split()[3] for line in listing.splitlines()}

    counts: Counter[tuple[str, str, str]] = Counter()
    for case in judge_set(arguments.set, arguments.tool):
        for found in case.report["techniques"]:
            name, status = found["id"], found["status"]
            counts[name, case.truth, "examined"] += status in ("detected", "clear")
            counts[name, case.truth, "fired"] += status == "detected" and (
                found["points"] > 0 or weights[name] == "note")

    print("technique", *("_".join(column) for column in COLUMNS), sep="\t")
    for name in weights:
        print(name, *(counts[name, truth, what] for truth, what in COLUMNS), sep="\t")
    unfit = [name for name, weight in weights.items()
             if weight == "strong" and counts[name, "physical", "fired"]]
    for name in unfit:
        print(f"{name} is strong, but fires on a physical machine", file=sys.stderr)
    return 1 if unfit else 0


if __name__ == "__main__":
    sys.exit(main())
