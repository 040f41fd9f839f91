"""One boot in which the .efi chains Linux, and the Linux tool judges the same machine."""
import json
import re

import pytest

from support import fat, linux_guest, paths, vm

pytestmark = pytest.mark.xdist_group("linux-guest")

OPTIONS = f"""\
mark
output report.json
set-variable
chain vmlinuz
chain-args initrd=\\initrd console=ttyS0 {linux_guest.KERNEL_ARGUMENTS}
then shutdown
"""
# Results leave by the second serial port, where no kernel message can break into them.
SCRIPT = """\
mount -t efivarfs efivarfs /sys/firmware/efi/efivars
run() {
    echo "<$1>"
    su "$2" -c "/usr/bin/hvprobe $3"
    echo "</$1 status=$?>"
}
{
    run root root --json
    run user nobody --json
    run variables root --read-variable
} >/tmp/results 2>&1
cat /tmp/results >/dev/ttyS1
"""
ACCOUNTS = {"/etc/passwd": "root:x:0:0::/:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n",
            "/etc/group": "root:x:0:\nnogroup:x:65534:\n"}


class Guest:
    """What the boot left behind."""

    def __init__(self, folder, console):
        self.console = console
        self.results = (folder / "results.log").read_text(errors="replace")
        report = fat.extract(folder / "disk.img", "report.json", folder / "report.json")
        self.firmware_report = json.loads(report.read_text())

    def output(self, name):
        found = re.search(rf"<{name}>\n(.*)</{name} status=0>", self.results, re.DOTALL)
        assert found, self.results or self.console
        return found[1]

    def report(self, name):
        return json.loads(self.output(name))


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linux-guest")
    initramfs = linux_guest.make_initramfs(folder / "initrd", SCRIPT, modules=["efivarfs"],
                                           programs={"/usr/bin/hvprobe": paths.TOOL},
                                           files=ACCOUNTS)
    fat.make_disk(folder / "disk.img", {"EFI/BOOT/BOOTX64.EFI": paths.efi(),
                                        "EFI/BOOT/hvprobe.conf": OPTIONS,
                                        "vmlinuz": linux_guest.kernel(), "initrd": initramfs})
    with vm.Machine(folder, *vm.disk(folder / "disk.img", 0),
                    "-serial", f"file:{folder}/results.log") as machine:
        return Guest(folder, machine.finish())


def answer(report):
    return report["verdict"], report["brand"], report["hypervisor"]


def techniques(report, source):
    """Linux does not show the RSDP, so the tool quotes the same OEM id from another table."""
    return [{**technique, "evidence": re.sub(r"^\w{4} (?=OEM id)", "", technique["evidence"] or "")}
            for technique in report["techniques"] if technique["source"] == source]


def statuses(report, source):
    return {technique["status"] for technique in techniques(report, source)}


def test_efi_announces_the_loader_it_starts(guest):
    assert "hvprobe: starting vmlinuz (status=0)" in guest.console


def test_tool_and_efi_give_the_same_answer(guest):
    assert answer(guest.firmware_report) == ("virtual", "qemu", "qemu")
    assert answer(guest.report("root")) == answer(guest.firmware_report)


@pytest.mark.parametrize("source", ["cpuid", "smbios", "acpi", "pci"])
def test_tool_and_efi_find_the_same_evidence(guest, source):
    assert "detected" in statuses(guest.firmware_report, source)
    assert techniques(guest.report("root"), source) == techniques(guest.firmware_report, source)


def test_read_variable_shows_what_the_efi_wrote(guest):
    variables = dict(line.split("=", 1) for line in guest.output("variables").splitlines())
    report = guest.firmware_report
    assert variables["HvprobeVerdict"] == report["verdict"]
    assert variables["HvprobeBrand"] == report["brand"]
    result = json.loads(variables["HvprobeResult"])
    for key in ("schema", "verdict", "brand", "hypervisor", "cloud", "percent"):
        assert result[key] == report[key]


def test_without_root_the_readable_dmi_files_stand_in_for_the_tables(guest):
    report = guest.report("user")
    assert answer(report) == ("virtual", "qemu", "qemu")
    assert report["machine"]["vendor"] == "QEMU"
    assert "detected" in statuses(report, "smbios")
    assert statuses(report, "acpi") == {"unavailable"}
