"""Dependencies run one way: between folders, and between the files of a folder."""
import graphlib
import os
import re
from pathlib import Path

import pytest

from support.paths import ROOT

# Lowest first, as in docs/architecture.md. Folders joined by | may not use each other.
LAYERS = {
    "core": "base parse signatures techniques judge capture net report options command",
    "efi": "compat base arch collect console volume net fetch deliver app",
    "host": "base os rebuild collect linux|windows read fleet tool",
}


def rank(path):
    """A file may include only what is in its own folder, or ranks lower on its own side."""
    side, folder = path.parts[:2]
    ranks = {name: place for place, names in enumerate(LAYERS[side].split())
             for name in names.split("|")}
    return ranks[folder]


def may_include(source, header):
    if header.parts[0] == "include":
        return True
    if header.parts[0] != source.parts[0]:
        return header.parts[0] == "core"
    return source.parent == header.parent or rank(header) < rank(source)


def includes_of(source):
    for name in re.findall(r'^#include "(.*)"', (ROOT / source).read_text(), re.MULTILINE):
        places = (Path(os.path.normpath(base / name))
                  for base in (source.parent, Path("core"), Path("include")))
        yield next(place for place in places if (ROOT / place).exists())


def modules_in_a_cycle(includes):
    """A .c file and the .h of the same name are one module."""
    graph = {}
    for source, headers in includes.items():
        module = source.with_suffix("")
        graph.setdefault(module, set()).update(
            {header.with_suffix("") for header in headers} - {module})
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return [str(module) for module in error.args[1]]
    return []


SOURCES = sorted(path.relative_to(ROOT) for side in LAYERS
                 for path in (ROOT / side).glob("*/*.[ch]"))
INCLUDES = {source: list(includes_of(source)) for source in SOURCES}


@pytest.mark.parametrize("side", LAYERS)
def test_every_folder_has_a_place_that_the_manual_shows(side):
    layers = re.split("[ |]", LAYERS[side])
    assert {path.name for path in (ROOT / side).iterdir()} == set(layers)
    manual = (ROOT / "docs/architecture.md").read_text()
    assert re.findall(rf"^\| `{side}/(\w+)`", manual, re.MULTILINE) == layers


def test_a_folder_includes_only_lower_ones():
    assert [f"{source} includes {header}" for source, headers in INCLUDES.items()
            for header in headers if not may_include(source, header)] == []


def test_no_files_include_each_other():
    assert modules_in_a_cycle(INCLUDES) == []


@pytest.mark.parametrize("source, header", [
    ("core/report/json.c", "core/options/options.h"),
    ("efi/net/dns.c", "efi/deliver/post.h"),
    ("core/base/text.c", "efi/base/uefi.h"),
    ("efi/app/main.c", "host/os/os.h"),
    ("host/windows/files.c", "host/linux/files.h"),
])
def test_an_include_the_wrong_way_is_seen(source, header):
    assert not may_include(Path(source), Path(header))


def test_a_cycle_is_seen():
    assert modules_in_a_cycle({Path("a.c"): [Path("b.h")], Path("b.c"): [Path("a.h")]})
