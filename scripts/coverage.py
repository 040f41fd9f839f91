#!/usr/bin/env python3
"""Prints the line coverage of objects built with --coverage; status 1 if the total is too low."""
import argparse
import json
import subprocess
import sys
from collections import Counter, defaultdict


def count_runs(gcov: str, objects: list[str]) -> dict[str, Counter[int]]:
    """How often each line of each file ran. A header's lines add up over the objects."""
    done = subprocess.run([gcov, "--json-format", "--stdout", *objects],
                          capture_output=True, text=True)
    if done.returncode:  # otherwise it only remarks on files that hold tables and no code
        sys.exit(done.stderr)
    runs: dict[str, Counter[int]] = defaultdict(Counter)
    for report in done.stdout.splitlines():
        for source in json.loads(report)["files"]:
            for line in source["lines"]:
                runs[source["file"]][line["line_number"]] += line["count"]
    return runs


def print_row(name: str, covered: int, lines: int, missed: list[int]) -> None:
    note = "  not run: " + " ".join(map(str, missed)) if missed else ""
    print(f"{name:34} {covered:5}/{lines:<5} {100 * covered / lines:5.1f}%{note}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gcov", default="gcov")
    parser.add_argument("--least", type=float, required=True, metavar="PERCENT")
    parser.add_argument("objects", nargs="+")
    arguments = parser.parse_args()

    covered = lines = 0
    for name, runs in sorted(count_runs(arguments.gcov, arguments.objects).items()):
        missed = sorted(number for number, count in runs.items() if not count)
        print_row(name, len(runs) - len(missed), len(runs), missed)
        covered += len(runs) - len(missed)
        lines += len(runs)
    print_row("total", covered, lines, [])
    if 100 * covered < arguments.least * lines:
        print(f"coverage is under {arguments.least:g}%", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
