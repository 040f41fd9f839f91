"""OVMF in a Xen HVM guest, nested. A row's setup is a line of xl.cfg."""
import gzip
from pathlib import Path

from hypervisors.harness import emulator, nested
from support import linux_guest

MODULES = ["xen-evtchn", "xen-gntdev", "xen-gntalloc", "xenfs"]
TOOLS = ["xl", "xenstored", "xenconsoled", "xen-init-dom0"]
DEVICE_MODEL = "usr/libexec/xen-qemu-system-i386"
# QEMU 7.2 fails an assertion in tcg_handle_interrupt if the inner guest's timer ticks again before
# its handler is done. So the outer clock counts instructions, which a busy machine cannot hurry,
# and Xen does not make up for missed ticks (timer_mode).
CLOCK = ["-icount", "shift=1,sleep=off"]
GUEST_SECONDS = 60  # on that clock
GUEST = """\
type = "hvm"
memory = 256
bios = "ovmf"
bios_path_override = "/firmware.fd"
vga = "none"
vnc = 0
timer_mode = "no_missed_ticks_pending"
serial = "file:/tmp/serial.log"
disk = ["format=raw,vdev=hda,backendtype=qdisk,target=/tmp/disk.img"]
on_reboot = "destroy"
on_crash = "destroy"
"""
PRELUDE = f"""\
mkdir -p /dev/pts /run/xen /run/xenstored /var/lib/xen /var/lib/xenstored /var/log/xen /var/lock
ln -s /run /var/run
mount -t devpts devpts /dev/pts
mount -t xenfs xenfs /proc/xen
xenstored
xen-init-dom0
xenconsoled
boot_guest() {{
    guests=$((guests + 1))
    timeout {GUEST_SECONDS} xl create -F /guest.cfg "name='guest$guests'" "$1" ||
        xl destroy "guest$guests"
}}
"""


def run(boots, workspace):
    root = linux_guest.fetch("xen")
    tools = next(root.glob("usr/lib/xen-*/bin"))
    loader = tools.parent / "boot" / "hvmloader"
    programs = {f"/usr/bin/{name}": tools / name for name in TOOLS}
    programs[f"/{DEVICE_MODEL}"] = root / DEVICE_MODEL
    files = {
        f"/{loader.relative_to(root)}": loader,
        "/firmware.fd": Path(emulator.OVMF),
        "/guest.cfg": GUEST,
        "/etc/xen/xl.conf": "",
        "/etc/passwd": "root:x:0:0::/:/bin/sh\n",
        "/usr/share/qemu/keymaps/en-us": Path("/usr/share/qemu/keymaps/en-us"),
        # The C library loads it by name when a thread ends, so ldd does not list it.
        "/lib/libgcc_s.so.1": next(root.rglob("libgcc_s.so.1")),
    }
    libraries = [root / prefix / "x86_64-linux-gnu" for prefix in ("usr/lib", "lib")]
    nested.make_initramfs(boots, workspace, PRELUDE, MODULES, programs=programs, files=files,
                          library_path=libraries)

    hypervisor = next(root.glob("boot/xen-*.gz"))
    (workspace / "xen.elf").write_bytes(gzip.decompress(hypervisor.read_bytes()))
    # A multiboot module's path ends at the first space or comma, and the checkout's may hold one.
    (workspace / "vmlinuz").symlink_to(linux_guest.kernel())
    nested.run(boots, workspace, [
        "-cpu", "qemu64,+svm,+npt",  # dom0 crashes on "max"
        *CLOCK, "-m", "2048", "-kernel", "xen.elf",
        "-append", "console=com1 com1=115200 dom0_mem=1024M spec-ctrl=no",
        "-initrd", f"vmlinuz console=hvc0 mitigations=off {linux_guest.KERNEL_ARGUMENTS},initrd"])
