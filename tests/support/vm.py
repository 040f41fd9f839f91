"""A QEMU machine under OVMF that a test can watch and type into, and ovmf-run.sh."""
import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

from support import captures, fat, paths

PATIENCE = int(os.environ.get("HVPROBE_TEST_PATIENCE", 150))  # seconds; only a hang takes this long
INSTALLER = paths.BUILD / "x64/tests/efi/installer.efi"
DEFAULT_PATH = "EFI/BOOT/BOOTX64.EFI"


def runner(*arguments, **options):
    return subprocess.run([paths.ROOT / "ovmf-run.sh", *map(str, arguments)], text=True,
                          capture_output=True, stdin=subprocess.DEVNULL, timeout=2 * PATIENCE,
                          **options)


def boot_report(*arguments, options=()):
    """The JSON report of one successful run of ovmf-run.sh."""
    run = runner(*arguments, "--", "--json", *options)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def firmware(arch="x64", kind="plain"):
    script = f"source scripts/runner/firmware.sh && find_firmware {arch} {kind}"
    return subprocess.check_output(["bash", "-c", script], cwd=paths.ROOT, text=True).split()


def disk(image, index, readonly=False):
    name = f"disk{index}"
    return ["-drive", f"if=none,id={name},format=raw,file={image},readonly={onoff(readonly)}",
            "-device", f"virtio-blk-pci,drive={name},bootindex={index}"]


def usb(image, readonly=False):
    return ["-drive", f"if=none,id=stick,format=raw,file={image},readonly={onoff(readonly)}",
            "-device", "qemu-xhci", "-device", "usb-storage,drive=stick,bootindex=0"]


def pxe(folder, bootfile, files, settings="hostname=node42", ipxe=False):
    """A card that boots from a TFTP server with `files`. `settings` are for `-netdev user`."""
    captures.write(folder / "tftp", {
        name: content if isinstance(content, (str, bytes)) else content.read_bytes()
        for name, content in files.items()})
    return ["-netdev", f"user,id=n,restrict=on,tftp={folder}/tftp,bootfile={bootfile},{settings}",
            "-device", "virtio-rng-pci",
            "-device", "virtio-net-pci,netdev=n,bootindex=0" + ("" if ipxe else ",romfile=")]


def onoff(value):
    return "on" if value else "off"


def next_disk(folder):
    """A second boot device, which shows that the boot order went on."""
    return disk(fat.make_disk(folder / "next.img", {DEFAULT_PATH: INSTALLER}), 1)


def reports(text):
    return [json.loads(line) for line in re.findall(r'^\{"schema".*\}$', text, re.MULTILINE)]


class Machine:
    """Use it in a `with` statement. Machines in the same folder share their variable store."""

    def __init__(self, folder, *arguments, arch="x64", secure=False, reboots=False, pass_fds=()):
        code, template = firmware(arch, "secure" if secure else "plain")
        smm = onoff(secure or "secboot" in code)
        board = (["qemu-system-aarch64", "-M", "virt", "-cpu", "cortex-a57"] if arch == "aa64" else
                 ["qemu-system-x86_64", "-M", f"q35,smm={smm}",
                  "-global", f"driver=cfi.pflash01,property=secure,value={smm}"])
        self.vars = Path(folder, "vars.fd")
        if not self.vars.exists():
            shutil.copyfile(template, self.vars)
        self.log = Path(folder, "serial.log")
        self.log.write_bytes(b"")
        self.seen = 0
        self.monitor, theirs = socket.socketpair()
        command = [
            "timeout", str(2 * PATIENCE), *board, "-accel", "tcg", "-m", "256", "-nodefaults",
            "-nic", "none", "-display", "none", "-serial", "stdio",
            "-chardev", f"socket,id=monitor,fd={theirs.fileno()}", "-mon", "monitor",
            "-drive", f"if=pflash,format=raw,readonly=on,file={code}",
            "-drive", f"if=pflash,format=raw,file={self.vars}",
            *([] if reboots else ["-no-reboot"]), *map(str, arguments)]
        with self.log.open("ab") as log, theirs:
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log,
                                            stderr=subprocess.STDOUT,
                                            pass_fds=[theirs.fileno(), *pass_fds])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()
        self.monitor.close()

    def text(self):
        text = re.sub(r"\x1b\[[0-9;=?]*[A-Za-z]", "", self.log.read_bytes().decode("latin-1"))
        return re.sub(r"\r+\n?", "\n", text)

    def expect(self, pattern):
        """Waits for `pattern` after whatever was last expected; returns the text up to its end."""
        deadline = time.monotonic() + PATIENCE
        while True:
            running = self.process.poll() is None
            text = self.text()[self.seen:]
            found = re.search(pattern, text)
            if found:
                self.seen += found.end()
                return text[:found.end()]
            assert running and time.monotonic() < deadline, f"no {pattern!r} in:\n{text[-3000:]}"
            time.sleep(0.05)

    def wait_until_quiet(self):
        """For a program that draws its screen first, and only then listens."""
        size = None
        while size != self.log.stat().st_size:
            size = self.log.stat().st_size
            time.sleep(0.3)
        self.seen = len(self.text())

    def type(self, keys):
        self.process.stdin.write(keys.encode())
        self.process.stdin.flush()

    def command(self, line):
        """A command for QEMU's monitor, such as `sendkey a`."""
        with contextlib.suppress(ConnectionError):  # the machine may be off already
            self.monitor.sendall(line.encode() + b"\n")

    def finish(self):
        """Waits for the machine to power off; returns all that it printed."""
        assert self.process.wait(PATIENCE) == 0, self.text()
        return self.text()


def run_shell(folder, commands, files=None, arguments=(), pass_fds=()):
    """Runs commands in the UEFI shell. Gives each one's (output, status), and leaves shell.img."""
    script = ["@echo -off", "fs0:"]
    for command in commands:
        script += ['echo "<<<"', command, 'echo ">>> %lasterror%"']
    image = fat.make_disk(folder / "shell.img", {
        "hvprobe.efi": paths.efi(), "installer.efi": INSTALLER,
        "startup.nsh": "\r\n".join([*script, "reset -s", ""]), **(files or {})})
    with Machine(folder, *disk(image, 0), *arguments, pass_fds=pass_fds) as machine:
        machine.expect("to skip")
        machine.type("\r")
        found = re.findall(r"^<<<\n(.*?)^>>> (0x\w+)", machine.finish(), re.DOTALL | re.MULTILINE)
    assert len(found) == len(commands), machine.text()
    return [(output, int(status, 16)) for output, status in found]


# What the shell shows for statuses 0, 1 and 2.
SUCCESS, ABORTED, UNSUPPORTED = 0, 0x15, 0x3
