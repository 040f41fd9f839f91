"""Firmware straight on QEMU's emulator. A row's setup is the machine and firmware arguments."""
import shlex

from hypervisors.harness import emulator

PROGRAMS = {"x64": "qemu-system-x86_64", "ia32": "qemu-system-i386", "aa64": "qemu-system-aarch64",
            "riscv64": "qemu-system-riscv64"}
SECONDS = 240


def run(boots, _workspace):
    for boot in boots:
        command = [PROGRAMS[boot.row.arch], "-accel", "tcg", "-m", "256", *emulator.QEMU_OPTIONS,
                   *shlex.split(boot.row.setup), "-serial", f"file:{boot.serial.name}",
                   "-drive", f"if=none,id=disk,format=raw,file={boot.disk.name}",
                   "-device", "virtio-blk-pci,drive=disk,bootindex=0"]
        # U-Boot on x86 cannot power off, so the last line ends the run.
        status = emulator.run(command, boot.folder, SECONDS, until=boot.finished)
        boot.fault = emulator.crash("QEMU", status, boot.folder)
