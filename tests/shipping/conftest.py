import pytest

from shipping.tools import HERE, make, parse_names, run
from support.paths import BUILD, ROOT


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation, for tests that only read it."""
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


@pytest.fixture(scope="session")
def names_program(tmp_path_factory):
    program = tmp_path_factory.mktemp("names") / "names"
    run("gcc", "-I", ROOT / "include", "-I", ROOT / "core", HERE / "names.c",
        BUILD / "host/libinternal.a", "-o", program)
    return program


@pytest.fixture(scope="session")
def names(names_program):
    """Today's options and ids, by kind."""
    return parse_names(run(names_program))
