"""OVMF on QEMU with Linux's KVM, nested. A row's setup is the inner QEMU's -cpu argument."""
from pathlib import Path

from hypervisors.harness import emulator, nested
from support import linux_guest

QEMU = "/usr/bin/qemu-system-x86_64"
GUEST_SECONDS = 400
# With KVM's own interrupt controller the outer QEMU 7.2 fails an assertion in
# tcg_handle_interrupt. Without it, KVM refuses interrupts for asynchronous page faults.
PRELUDE = f"""\
boot_guest() {{
    timeout {GUEST_SECONDS} {QEMU} -accel kvm -cpu "$1" -m 256 \\
        -M pc,kernel-irqchip=off -global host-x86_64-cpu.kvm-asyncpf-int=off \\
        -global apic-common.vapic=off {" ".join(emulator.QEMU_OPTIONS)} \\
        -bios /firmware.fd -serial file:/tmp/serial.log \\
        -drive if=none,id=disk,format=raw,file=/tmp/disk.img \\
        -device virtio-blk-pci,drive=disk,bootindex=0
}}
"""


def run(boots, workspace):
    nested.make_initramfs(boots, workspace, PRELUDE, ["kvm_amd"], programs={QEMU: QEMU},
                          files={"/firmware.fd": Path(emulator.OVMF)})
    nested.run(boots, workspace, [
        "-cpu", "max", "-m", "1280", "-kernel", linux_guest.kernel(), "-initrd", "initrd",
        "-append", f"console=ttyS0 mitigations=off {linux_guest.KERNEL_ARGUMENTS}"])
