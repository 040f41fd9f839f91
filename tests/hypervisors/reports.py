"""Comparing a JSON report with a row, and replaying and keeping its capture."""
import json
import shutil
import subprocess

from support import paths

STATUS_RANKS = ("disabled", "unavailable", "clear", "detected")


def answer(report, expected):
    """The part of the report that `expected.answer()` predicts."""
    return {key: report[key] for key in expected.answer()}


def fired(report):
    """The detected techniques as `Deep.fires` lists them."""
    return " ".join(technique["id"] for technique in report["techniques"]
                    if technique["status"] == "detected" and technique["id"] != "cpuid-latency")


def premises(report, row):
    """What became of `row.premises`. A source has the best status of its techniques."""
    def status(name):
        return max((technique["status"] for technique in report["techniques"]
                    if name in (technique["id"], technique["source"])), key=STATUS_RANKS.index)
    return tuple((name, status(name)) for name, _ in row.premises)


def replay(capture, *options):
    return json.loads(subprocess.check_output([paths.TOOL, "--from", capture, "--json", *options],
                                              timeout=30))


def keep(capture, fixture):
    """Copy a capture, less the megabyte of free space that QEMU leaves in its device tree."""
    shutil.rmtree(fixture, ignore_errors=True)
    shutil.copytree(capture, fixture)
    for tree in fixture.glob("*.dtb"):
        subprocess.run(["dtc", "-q", "-I", "dtb", "-O", "dtb", "-o", tree, capture / tree.name],
                       check=True)
