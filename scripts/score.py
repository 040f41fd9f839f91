#!/usr/bin/env python3
"""Judges a labelled set of captures, prints each wrong answer, and fails if there is one.

labels.tsv has the columns case and truth, and may have hypervisor, cloud and brand. In a label,
"|" separates acceptable answers, "-" is none and "?" accepts anything.
"""
import argparse
import sys
from pathlib import Path

from labelled import TOOL, Case, judge_set


def mistakes(case: Case) -> list[str]:
    labels = {key: case.labels.get(key) or "?" for key in ("hypervisor", "cloud", "brand")}
    if case.truth == "physical":
        labels["hypervisor"] = "-"
    return [f"{case.labels['case']}: {key} is {case.report[key]}, not {label}"
            for key, label in {"verdict": case.truth, **labels}.items()
            if not {"?", case.report[key] or "-"} & set(label.split("|"))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--tool", type=Path, default=TOOL)
    arguments = parser.parse_args()
    cases = judge_set(arguments.set, arguments.tool)
    wrong = [lines for lines in map(mistakes, cases) if lines]
    for lines in wrong:
        print(*lines, sep="\n")
    print(f"{len(cases) - len(wrong)}/{len(cases)} right")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
