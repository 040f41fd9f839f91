"""OVMF on the Bochs emulator. A row's setup is a line of Bochs configuration."""
from hypervisors.harness import emulator

SECONDS = 300
CONFIGURATION = """\
megs: 256
cpu: model=corei7_haswell_4770, ips=50000000, reset_on_triple_fault=0
clock: sync=none
romimage: file={firmware}, address=0xffe00000
vgaromimage: file=/usr/share/bochs/VGABIOS-lgpl-latest
ata0-master: type=disk, mode=flat, path={boot.disk.name}
com1: enabled=1, mode=file, dev={boot.serial.name}
display_library: term
sound: driver=dummy
speaker: enabled=0
log: bochs.log
panic: action=fatal
{boot.row.setup}
"""
# Bochs ends with this status on any panic, and the guest's power-off or triple fault is one.
PANIC = 1


def run(boots, _workspace):
    for boot in boots:
        (boot.folder / "bochsrc").write_text(CONFIGURATION.format(firmware=emulator.OVMF,
                                                                  boot=boot))
        # Debian's build starts in its debugger.
        (boot.folder / "debugger").write_text("continue\nquit\n")
        command = ["env", "TERM=vt100", "bochs", "-q", "-f", "bochsrc", "-rc", "debugger"]
        status = emulator.run(command, boot.folder, SECONDS)
        if status != PANIC:
            boot.fault = emulator.crash("Bochs", status, boot.folder)
