"""The real .efi on every platform of rows.py."""
import functools
import importlib
import os
import re
import warnings

import pytest

from hypervisors import boots, reports
from hypervisors.rows import FIXTURES, ROWS
from support import fat


@pytest.fixture(scope="module")
def attempts_at(request, tmp_path_factory):
    """Gives a row's boots. The selected rows of one harness run together, to share a hypervisor."""
    selected = [item.callspec.params["row"] for item in request.session.items
                if item.module is request.module]

    @functools.cache
    def run(name):
        harness = importlib.import_module(f"hypervisors.harness.{name}")
        rows = [row for row in selected if row.harness == name]
        return boots.attempt(harness, rows, tmp_path_factory.mktemp(name))

    return lambda row: run(row.harness)[row]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_boot_names_the_platform_and_its_capture_replays_alike(row, attempts_at):
    *abandoned, boot = attempts_at(row)
    for failed in abandoned:
        warnings.warn(f"{row.name} was booted again: {failed.platform_failure()}")
    if boot.platform_failure():
        pytest.fail(f"the platform failed, not hvprobe: {boot.platform_failure()}\n"
                    f"logs are in {boot.folder.parent}", pytrace=False)
    assert boot.status() == 0, boot.console()[-500:]
    if row.in_bootargs:
        assert re.search(r"^bootargs=root=.* --json", boot.console(), re.MULTILINE)

    report = boot.report()
    assert reports.answer(report, row) == row.answer()
    assert reports.premises(report, row) == row.premises
    assert report["warnings"] == row.warnings()

    capture = fat.extract(boot.disk, "cap", boot.folder / "capture")
    replayed = reports.replay(capture)
    assert replayed["techniques"] == report["techniques"]
    assert reports.answer(replayed, row) == row.answer()
    assert replayed["score"] == report["score"]

    if os.environ.get("HVPROBE_UPDATE_FIXTURES") == "1":
        reports.keep(capture, FIXTURES / row.name)
