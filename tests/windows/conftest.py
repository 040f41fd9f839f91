"""One Wine for all tests. `make test-windows` gives it namespaces with no network."""
import os
import socket
import subprocess

import pytest

from support import paths

PROGRAMS = paths.BUILD / "windows"


class Wine:
    def __init__(self, prefix):
        self.prefix = prefix
        self.environment = {
            "PATH": os.environ["PATH"], "HOME": str(prefix.parent), "LANG": "C.UTF-8",
            "WINEPREFIX": str(prefix), "WINEARCH": "win64", "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}  # no Mono, Gecko or menus

    def command(self, *arguments, program="hvprobe.exe"):
        path = PROGRAMS / program
        return ["wine", str(path) if path.exists() else program, *map(str, arguments)]

    def run(self, *arguments, program="hvprobe.exe", env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        if "input" not in options:
            options["stdin"] = subprocess.DEVNULL
        return subprocess.run(self.command(*arguments, program=program), text=True, timeout=300,
                              env=self.environment | (env or {}), **options)

    def server(self, *arguments):
        subprocess.run(["wineserver", *arguments], env=self.environment, timeout=60, check=True)


@pytest.fixture(scope="session")
def wine():
    assert os.environ.get("HVPROBE_IN_NAMESPACES"), "run these with `make test-windows`"
    socket.sethostname("runnervm0ab1c")
    started = Wine(PROGRAMS / "wine" / "prefix")
    started.prefix.mkdir(parents=True, exist_ok=True)
    started.server("--persistent")
    try:
        # Wine's services start now, so that they inherit no test's pipes.
        started.run("--init", program="wineboot", stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL, check=True)
        yield started
    finally:
        started.server("--kill")  # only the server of this prefix
