"""What is on a row's disk, and what each start of hvprobe printed."""
import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from hypervisors import u_boot
from support import linux_guest, paths

FIRST_LINE = "hvprobe: begin"
LOADER_DONE = "loader: done"
LINUX_IS_UP = "linux: the script runs"

PASSIVE_SOURCES = ("cpuid,registers,hostname,smbios,acpi,pci,devicetree,firmware,network,storage,"
                   "smccc,sbi,system")
ONLY_ACTIVE = f"--disable={PASSIVE_SOURCES}"
PLAIN = ("--mark", "--json", "--capture=plain")
DEEP = ("--mark", "--json", "--capture=deep", "--deep", ONLY_ACTIVE)
CHAIN_LINUX = ("--deep", "--quiet", r"--chain=\vmlinuz",
               rf'--chain-args "initrd=\initrd console=ttyS0 {linux_guest.KERNEL_ARGUMENTS}"')


@dataclass
class Run:
    """The console's text for one start of hvprobe."""
    text: str

    def status(self):
        found = re.search(r"hvprobe: status=(\d)", self.text)
        return int(found[1]) if found else None

    def report(self):
        """The JSON report, or None if no whole one was printed."""
        found = re.search(r"^\{.*\}$", self.text.partition(FIRST_LINE)[2], re.MULTILINE)
        return json.loads(found[0]) if found else None

    def seen_by_loader(self):
        return dict(re.findall(r"(\w+)=(\S+)", self.text.partition(">>>")[2]))


def find(console, name):
    """The run of that name. Without the loader there is only the plain one."""
    if "<<< " not in console:
        return Run(console if name == "plain" else "")
    return Run(console.partition(f"<<< {name}")[2].partition("<<< ")[0])


def files_for(row):
    default_path = f"EFI/BOOT/BOOT{row.arch.upper()}.EFI"
    if row.deep:
        return {default_path: paths.BUILD / row.arch / "tests/efi/disguise/main.efi",
                "hvprobe.efi": paths.efi(row.arch), "runs.txt": loader_script(row),
                **(linux_files() if row.deep.then_linux else {})}
    options = (*PLAIN, "--then=shutdown")
    if row.in_bootargs:
        return {default_path: paths.efi(row.arch), "boot.scr": u_boot.extend_bootargs(options)}
    return {default_path: paths.efi(row.arch), "EFI/BOOT/hvprobe.conf": "\n".join(options)}


def loader_script(row):
    lines = [("disguise",)] if row.disguised else []
    lines += [("plain", *PLAIN), ("deep", *DEEP)]
    if row.deep.then_linux:
        lines.append(("linux", *CHAIN_LINUX))
    return "\n".join(" ".join(words) for words in lines)


def linux_files():
    with tempfile.TemporaryDirectory() as folder:
        initrd = linux_guest.make_initramfs(Path(folder, "initrd"), f"echo '{LINUX_IS_UP}'")
        return {"vmlinuz": linux_guest.kernel(), "initrd": initrd.read_bytes()}
