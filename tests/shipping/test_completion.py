"""The installed bash completion, called as bash calls it."""
import json
import os
import re

import pytest

from shipping.tools import ARCHES, bare, help_options, run

pytestmark = pytest.mark.xdist_group("shipping")

SCRIPT = """
source "$1"
COMP_LINE=$4 COMP_POINT=${#4}
registered=$(complete -p "${2##*/}")
function=${registered#*-F }
"${function%% *}" "$2" "$3"
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.fixture
def complete(prefix, tmp_path):
    def offers(line):
        program, word = line.split()[0], re.split("[ =]", line)[-1]
        output = run("bash", "-c", SCRIPT, "bash",
                     prefix / "share/bash-completion/completions" / program, program, word, line,
                     cwd=tmp_path, PATH=f"{prefix}/bin:{os.environ['PATH']}")
        return set(output.splitlines()) - {""}
    return offers


@pytest.mark.parametrize("program", ["hvprobe", "hvprobe-ovmf-run"])
def test_every_option_of_help_is_offered(complete, prefix, program):
    assert complete(f"{program} --") == set(help_options(prefix / "bin" / program))


def test_the_runner_offers_the_options_of_the_efi_after_its_own(complete, names):
    assert complete("hvprobe-ovmf-run --arch x64 -- --") == bare(names["efi-option"])


@pytest.mark.parametrize("line, kinds", [
    ("hvprobe --check ", ["technique"]),
    ("hvprobe --check=", ["technique"]),
    ("hvprobe --disable ", ["technique", "source"]),
    ("hvprobe --list ", ["list"]),
    ("hvprobe --expect verdict=", ["verdict"]),
    ("hvprobe --expect brand=", ["brand"]),
    ("hvprobe --expect=hypervisor=", ["hypervisor"]),
    ("hvprobe --expect cloud=", ["cloud"]),
    ("hvprobe --expect detected=", ["technique"]),
    ("hvprobe --expect disguised=", ["disguised"]),
    ("hvprobe --expect confidential=", ["confidential"]),
    ("hvprobe-ovmf-run -- --check ", ["technique"]),
    ("hvprobe-ovmf-run -- --then ", ["then"]),
    ("hvprobe-ovmf-run -- --set-variable=", ["set-variable"]),
])
def test_every_value_is_offered(complete, names, line, kinds):
    assert complete(line) == set().union(*(names[kind] for kind in kinds))


def test_print_offers_the_top_level_keys(complete, prefix):
    assert complete("hvprobe --print ") == set(json.loads(run(prefix / "bin/hvprobe", "--json")))


@pytest.mark.parametrize("line, offers", [
    ("hvprobe --all --js", {"--json"}),
    ("hvprobe --expect ph", {"physical"}),
    ("hvprobe --expect hyp", {"hypervisor="}),
    ("hvprobe --expect brand=xen,virtualb", {"xen,virtualbox"}),
    ("hvprobe --disable pci,vmi", {"pci,vmid"}),
    ("hvprobe --threshold ", set()),
    ("hvprobe --config ", {"a file", "folder"}),
    ("hvprobe --capture=", {"folder"}),
    ("hvprobe --from folder ", {"a file", "folder"}),
    ("hvprobe --compare f", {"folder"}),
    ("hvprobe --print machine.se", {"machine.serial", "machine.secure_boot"}),
    ("hvprobe --expect disguised=t", {"true"}),
    ("hvprobe --from folder --js", {"--json"}),
    ("hvprobe-ovmf-run --arch ", set(ARCHES)),
    ("hvprobe-ovmf-run --boot=p", {"pxe"}),
    ("hvprobe-ovmf-run --efi a", {"a file"}),
])
def test_a_partial_word(complete, tmp_path, line, offers):
    (tmp_path / "a file").touch()
    (tmp_path / "folder").mkdir()
    assert complete(line) == offers
