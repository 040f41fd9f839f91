#!/usr/bin/env python3
"""Checks that dmidecode's text of each SMBIOS table gives the answers that the table itself gives.

Every smbios.bin under the folder is decoded with `dmidecode --from-dump`. Prints each difference,
and fails if there is one.
"""
import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from labelled import BATCH, TOOL

KEYS = ("verdict", "brand", "hypervisor", "cloud", "score")


def judge(tool: Path, files: list[Path]) -> list[dict[str, Any]]:
    reports = []
    for start in range(0, len(files), BATCH):
        run = subprocess.run([tool, "--json", "--from", *files[start:start + BATCH]],
                             stdout=subprocess.PIPE)
        reports += [json.loads(line) for line in run.stdout.splitlines()]
    if len(reports) != len(files):
        sys.exit(f"{tool} gave {len(reports)} reports for {len(files)} files")
    return reports


def decode(dmidecode: str, table: Path, text: Path) -> Path:
    text.write_bytes(subprocess.run([dmidecode, "--from-dump", table], capture_output=True).stdout)
    return text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tool", type=Path, default=TOOL)
    arguments = parser.parse_args()
    dmidecode = shutil.which("dmidecode") or shutil.which("dmidecode", path="/usr/sbin:/sbin")
    tables = sorted(arguments.folder.absolute().rglob("smbios.bin"))
    if not dmidecode or not tables:
        sys.exit(f"{arguments.folder} has no smbios.bin" if dmidecode else "install dmidecode")
    with tempfile.TemporaryDirectory() as scratch:
        texts = [decode(dmidecode, table, Path(scratch, f"{number}.txt"))
                 for number, table in enumerate(tables)]
        pairs = list(zip(judge(arguments.tool, tables), judge(arguments.tool, texts)))
    wrong = 0
    for binary, text in pairs:
        keys = [key for key in KEYS if binary[key] != text[key]]
        wrong += bool(keys)
        for key in keys:
            print(f"{binary['capture']}: {key} is {binary[key]}, but {text[key]} from its text")
    print(f"{len(pairs) - wrong}/{len(pairs)} texts give the answers of their tables")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
