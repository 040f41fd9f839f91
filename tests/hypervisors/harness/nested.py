"""A real hypervisor inside QEMU's emulator, whose AMD-V needs no help from this machine's CPU.

One outer Linux guest runs the inner guests in turn. It reaches their folders through 9p.
"""
import time

from hypervisors.harness import emulator
from support import linux_guest

# The outer guest reports each inner one, so a longer silence means that it hangs.
SILENCE_SECONDS = 600
SHARE_MODULES = ["virtio_pci", "9pnet_virtio", "9p"]
ALL_DONE = "outer: done"

# An inner guest works on copies in memory, as 9p is slow. The log goes back last and by a rename:
# if it is there, the disk is too.
SCRIPT = """\
set -e
mkdir /share
mount -t 9p -o trans=virtio,version=9p2000.L,msize=512000 share /share
{prelude}
inner() {{
    echo "outer: booting $1 at $(cut -d ' ' -f 1 /proc/uptime) s"
    cp "/share/$1/disk.img" /tmp/disk.img
    : >/tmp/serial.log
    boot_guest "$2" </dev/null || echo "outer: $1 ended with status $?"
    cp /tmp/disk.img "/share/$1/disk.img"
    cp /tmp/serial.log "/share/$1/serial.new"
    mv "/share/$1/serial.new" "/share/$1/serial.log"
}}
{calls}
echo "{all_done}"
"""


def make_initramfs(boots, workspace, prelude, modules, **contents):
    """Write `initrd`. `prelude` defines the shell function `boot_guest SETUP`, which boots
    /tmp/disk.img with its console in /tmp/serial.log, and gives up well within SILENCE_SECONDS."""
    calls = "\n".join(f"inner {boot.folder.name} '{boot.row.setup}'" for boot in boots)
    script = SCRIPT.format(prelude=prelude, calls=calls, all_done=ALL_DONE)
    linux_guest.make_initramfs(workspace / "initrd", script, modules=SHARE_MODULES + modules,
                               **contents)


def run(boots, workspace, arguments):
    """Boot the outer guest, and blame it for each inner one that it did not see through."""
    console = workspace / "outer.log"
    console.touch()

    def silent():
        return time.time() - console.stat().st_mtime > SILENCE_SECONDS

    command = ["qemu-system-x86_64", "-accel", "tcg", "-M", "q35", *emulator.QEMU_OPTIONS,
               "-serial", f"file:{console.name}",
               "-virtfs", "local,path=.,mount_tag=share,security_model=none", *arguments]
    status = emulator.run(command, workspace, SILENCE_SECONDS * (len(boots) + 1),
                          until=lambda: ALL_DONE in emulator.tail(console) or silent())
    fault = (emulator.crash("the outer QEMU", status, workspace)
             or f"the outer guest {'hung' if silent() else 'stopped'}: {emulator.tail(console)}")
    for boot in boots:
        if not boot.serial.exists():
            boot.fault = fault
