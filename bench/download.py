"""How long a boot program takes to fetch a large loader by HTTP and start it."""
import http.server
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from bench.boots import Machine

LOADER_MIB = 96
SERVER = "10.0.2.100"
URL = f"http://{SERVER}/loader.efi"
NO_PXE = [word for family in ("IPv4", "IPv6")
          for word in ("-fw_cfg", f"name=opt/org.tianocore/{family}PXESupport,string=n")]


class Server(http.server.ThreadingHTTPServer):
    """Serves the loader on loopback, and notes when it was first asked for."""

    def __init__(self, loader: bytes) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.loader = loader
        self.asked_at: float | None = None
        self.was_sent = False


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Server

    def do_HEAD(self) -> None:
        self.server.asked_at = self.server.asked_at or time.monotonic()
        self.send_response(200)
        self.send_header("Content-Type", "application/efi")
        self.send_header("Content-Length", str(len(self.server.loader)))
        self.end_headers()

    def do_GET(self) -> None:
        self.do_HEAD()
        self.wfile.write(self.server.loader)
        self.server.was_sent = True

    def log_message(self, format: str, *args: object) -> None:
        pass


@dataclass(frozen=True)
class Client:
    """How the machine comes to fetch the loader."""
    boot_file: str  # what DHCP names
    files: dict[str, bytes]  # on the TFTP server
    kernel: Path | None = None  # a program that the firmware starts first

    def options(self, folder: Path, port: int) -> list[str]:
        for name, content in self.files.items():
            (folder / name).write_bytes(content)
        network = (f"user,id=n,restrict=on,ipv6=off,tftp={folder},bootfile={self.boot_file},"
                   f"guestfwd=tcp:{SERVER}:80-cmd:busybox nc 127.0.0.1 {port}")
        return ["-m", "512", "-device", "virtio-rng-pci", "-netdev", network,
                "-device", "virtio-net-pci,netdev=n,romfile=,bootindex=1",
                *([] if self.files else NO_PXE),
                *(["-kernel", str(self.kernel)] if self.kernel else [])]


def clients(hvprobe: Path, ipxe: Path) -> list[Client]:
    """hvprobe, iPXE with its own driver for the card, and the firmware's own HTTP boot."""
    return [Client("hvprobe.efi", {"hvprobe.efi": hvprobe.read_bytes(),
                                   "hvprobe.conf": f"quiet\nchain {URL}\n".encode()}),
            Client("start.ipxe", {"start.ipxe": f"#!ipxe\nchain {URL}\n".encode()}, ipxe),
            Client(URL, {})]


def seconds_to_start(machine: Machine, client: Client, program: Path) -> float:
    """From the first request until `program`, padded with zeros, resets the machine."""
    with Server(program.read_bytes().ljust(LOADER_MIB << 20, b"\0")) as server, \
            tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        options = client.options(Path(folder), server.server_port)
        console = subprocess.check_output([*machine.board(), *options, "-serial", "stdio"],
                                          stdin=subprocess.DEVNULL)
        end = time.monotonic()
        server.shutdown()
    if not server.asked_at or not server.was_sent:
        raise SystemExit(f"bench: the loader was not fetched:\n{console[-2000:]!r}")
    return end - server.asked_at
