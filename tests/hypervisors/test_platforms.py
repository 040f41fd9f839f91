"""The real .efi on every platform of rows.py."""
import functools
import importlib
import os
import re
import warnings

import pytest

from hypervisors import boots, reports, runs
from hypervisors.rows import DEEP_ROWS, FIXTURES, ROWS
from support import fat


@pytest.fixture(scope="module")
def attempts_at(request, tmp_path_factory):
    """Gives a row's boots. The selected rows of one harness run together, to share a hypervisor."""
    selected = dict.fromkeys(item.callspec.params["row"] for item in request.session.items
                             if item.module is request.module)

    @functools.cache
    def run(name):
        harness = importlib.import_module(f"hypervisors.harness.{name}")
        rows = [row for row in selected if row.harness == name]
        return boots.attempt(harness, rows, tmp_path_factory.mktemp(name))

    return lambda row: run(row.harness)[row]


@pytest.fixture
def boot(row, attempts_at):
    *abandoned, last = attempts_at(row)
    for failed in abandoned:
        warnings.warn(f"{row.name} was booted again: {failed.platform_failure()}")
    if last.platform_failure():
        pytest.fail(f"the platform failed, not hvprobe: {last.platform_failure()}\n"
                    f"logs are in {last.folder.parent}", pytrace=False)
    return last


def for_each(rows):
    return pytest.mark.parametrize("row", rows, ids=lambda row: row.name)


def check_replay(boot, name, fixture, *options):
    """The capture that the run saved must give the run's own findings."""
    report = boot.run(name).report()
    capture = fat.extract(boot.disk, name, boot.folder / f"capture-{name}")
    replayed = reports.replay(capture, *options)
    for key in ("techniques", "score", "machine", *boot.row.answer()):
        assert replayed[key] == report[key]
    if os.environ.get("HVPROBE_UPDATE_FIXTURES") == "1":
        reports.keep(capture, FIXTURES / fixture)


@for_each(ROWS)
def test_boot_names_the_platform_and_its_capture_replays_alike(row, boot):
    run = boot.run("plain")
    assert run.status() == 0, boot.console()[-500:]
    if row.in_bootargs:
        assert re.search(r"^bootargs=root=.* --json", boot.console(), re.MULTILINE)
    report = run.report()
    assert reports.answer(report, row) == row.answer()
    assert reports.premises(report, row) == row.premises
    assert report["warnings"] == row.warnings()
    check_replay(boot, "plain", row.name)


@for_each(DEEP_ROWS)
def test_deep_alone_shows_the_vm_and_leaves_the_processor_as_it_was(row, boot):
    run = boot.run("deep")
    assert run.status() == 0, boot.console()[-500:]
    report = run.report()
    assert reports.answer(report, row.deep) == row.deep.answer()
    assert reports.fired(report) == row.deep.fires
    assert report["warnings"] == []
    assert run.seen_by_loader()["processor"] == "unchanged"
    if row.disguised:
        assert run.seen_by_loader()["code"] == "read-only"
    check_replay(boot, "deep", f"{row.name}-deep", runs.ONLY_ACTIVE)


@for_each([row for row in DEEP_ROWS if row.deep.then_linux])
def test_linux_boots_after_deep(boot):
    assert runs.LINUX_IS_UP in boot.run("linux").text, boot.console()[-500:]
