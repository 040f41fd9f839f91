"""Running the Linux tool, and reading its reports."""
import json
import subprocess
import sys

from support import paths


def run(*arguments, **options):
    return subprocess.run([paths.TOOL, *map(str, arguments)], text=True, capture_output=True,
                          timeout=60, **options)


def judge(folder, *arguments):
    result = run("--json", "--from", folder, *arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def technique(report, name):
    return next(found for found in report["techniques"] if found["id"] == name)


def detected(report, key="id"):
    return {found[key] for found in report["techniques"] if found["status"] == "detected"}


def script(name, *arguments):
    return subprocess.run([sys.executable, paths.ROOT / "scripts" / name, *map(str, arguments)],
                          text=True, capture_output=True, timeout=60)
