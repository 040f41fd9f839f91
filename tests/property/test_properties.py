"""Properties of seeded random machines. properties.c states them; PROPERTY_SEED moves the seeds."""
import json
import os
import subprocess
from collections import Counter

import jsonschema
import pytest

from support import paths, schema

FIRST_SEED = os.environ.get("PROPERTY_SEED", "1")


def hold(name, count):
    """Returns the (verdict, brand, *detected) of each machine, and any JSON reports."""
    run = subprocess.run([paths.BUILD / "property/bin/properties", name, FIRST_SEED, str(count)],
                         capture_output=True, encoding="ascii", errors="replace")
    lines = run.stdout.splitlines()
    assert run.returncode == 0, f"seed {lines[-1:]}\n{run.stderr}"
    machines = [line.split()[1:] for line in lines if line[0] != "{"]
    assert len(machines) == count
    verdicts = Counter(machine[0] for machine in machines)
    assert min(verdicts["physical"], verdicts["virtual"]) > count / 5 and verdicts["unknown"]
    return machines, [line for line in lines if line[0] == "{"]


def without_repeated_keys(pairs):
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def test_any_facts_give_json_that_matches_the_schema():
    _, lines = hold("reports", 2000)
    reports = [json.loads(line, object_pairs_hook=without_repeated_keys) for line in lines]
    assert len(reports) == 2000
    # Validating is slow, and most entries of "techniques" repeat, so each is validated once.
    seen = set()
    for report in reports:
        assert list(report) == list(schema.SCHEMA["properties"])
        entries = {tuple(entry.items()) for entry in report["techniques"]}
        schema.validate({**report, "techniques": [dict(entry) for entry in entries - seen]})
        seen |= entries
    for hostile in '"', "\\", "\x1b", "\n", "\ufffd", "\U0001f4bb":
        assert any(hostile in (report["machine"]["product"] or "") for report in reports)
    assert any(" or " in report["brand_name"] for report in reports)
    assert sum(bool(report["warnings"]) for report in reports) > 100


def test_capture_then_replay_changes_nothing():
    machines, _ = hold("replay", 2000)
    assert len({machine[1] for machine in machines}) >= 30


def test_disabling_techniques_never_turns_physical_into_virtual():
    machines, _ = hold("disabling", 2000)
    physical = [machine for machine in machines if machine[0] == "physical"]
    # These are the machines at risk: something was detected, and was not enough for "virtual".
    for technique in "hypervisor-bit", "vmid", "azure", "system-registers", "mac", "bare-metal":
        assert any(technique in machine[2:] for machine in physical), technique
    assert {"hyperv-root", "xen-dom0"} <= {machine[1] for machine in physical}


def test_detect_brand_and_check_agree_with_the_whole_result():
    hold("calls", 500)


@pytest.fixture(scope="module")
def sample():
    return hold("reports", 300)[1][0]


@pytest.mark.parametrize("change", [
    lambda report: report.pop("cloud"),
    lambda report: report["machine"].pop("uuid"),
    lambda report: report.update(verdict="maybe"),
    lambda report: report.update(verdict="physical", percent=50),
    lambda report: report.update(brand=None),
    lambda report: report["machine"].update(macs=["52-54-00-12-34-56"]),
    lambda report: report["techniques"][0].update(status="yes"),
], ids=["key", "machine key", "verdict", "percent", "brand", "mac", "status"])
def test_the_schema_refuses_a_wrong_report(sample, change):
    report = json.loads(sample)
    change(report)
    with pytest.raises(jsonschema.ValidationError):
        schema.validate(report)


def test_the_schema_allows_later_keys_and_ids(sample):
    jsonschema.Draft202012Validator.check_schema(schema.SCHEMA)
    report = json.loads(sample)
    report.update(later=1, brand="later-brand", cloud="later-cloud")
    report["techniques"][0].update(id="later-technique", later=1)
    schema.validate(report)
