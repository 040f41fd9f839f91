"""The Linux tool on this machine, and on made-up /sys trees."""
import json
import os
import subprocess

import pytest

from support import captures, schema, tool

GUID = "348cbd04-8519-4e11-97b4-075563ef1747"


def run_in(root, files, *arguments):
    captures.write(root, files)
    return tool.run(*arguments, env={**os.environ, "HVPROBE_SYSROOT": str(root)})


def report_in(root, files, *arguments):
    return json.loads(run_in(root, files, "--json", "--disable", "cpuid", *arguments).stdout)


def test_this_machine_and_its_capture_agree(tmp_path):
    live = json.loads(tool.run("--json", "--capture", tmp_path).stdout)
    schema.validate(live)
    assert tool.technique(live, "system-registers")["status"] == "unavailable"
    assert tool.judge(tmp_path) == {**live, "capture": str(tmp_path)}


def test_as_root(tmp_path):
    pci = "sys/bus/pci/devices/0000:00:04.0/"
    report = report_in(tmp_path, {
        "sys/firmware/dmi/tables/DMI": captures.smbios_table(product="VirtualBox", vm_bit=True),
        "sys/firmware/acpi/tables/WAET": captures.acpi_table("WAET"),
        pci + "vendor": "0x80ee\n", pci + "device": "0xcafe\n",
        "sys/class/net/eth0/device/x": "", "sys/class/net/eth0/address": "08:00:27:00:00:01\n",
        "sys/class/net/virbr0/address": "52:54:00:00:00:02\n",
        "proc/sys/kernel/hostname": "node9\n"})
    assert report["brand"] == "virtualbox"
    assert tool.detected(report) == {"smbios-system", "vm-bit", "waet", "pci-devices", "mac"}
    assert report["machine"]["macs"] == ["08:00:27:00:00:01"]
    assert report["machine"]["hostname"] == "node9"


@pytest.mark.parametrize("product, verdict", [("m6g.large", "virtual"), ("m6g.metal", "physical")])
def test_without_root_the_readable_dmi_files_serve(tmp_path, product, verdict):
    report = report_in(tmp_path, {"sys/class/dmi/id/sys_vendor": "Amazon EC2\n",
                                  "sys/class/dmi/id/bios_vendor": "Amazon EC2\n",
                                  "sys/class/dmi/id/product_name": product + "\n"})
    assert (report["verdict"], report["cloud"]) == (verdict, "aws")
    assert tool.technique(report, "vm-bit")["status"] == "unavailable"
    assert tool.technique(report, "waet")["status"] == "unavailable"


def test_without_root_the_device_tree_is_rebuilt(tmp_path):
    base = "sys/firmware/devicetree/base/"
    report = report_in(tmp_path, {base + "compatible": b"linux,dummy-virt\0",
                                  base + "fw-cfg@9020000/compatible": b"qemu,fw-cfg-mmio\0"},
                       "--capture", tmp_path / "saved")
    assert (report["brand"], report["warnings"]) == ("qemu", [])
    assert "fw-cfg@9020000" in subprocess.check_output(
        ["dtc", "-q", "-O", "dts", tmp_path / "saved/devicetree.dtb"], text=True)


def test_dom0(tmp_path):
    run = run_in(tmp_path, {"sys/hypervisor/properties/features": "00002f05\n"}, "--print", "brand")
    assert run.stdout == "xen-dom0\n"


def test_read_variable(tmp_path):
    assert "did not boot through UEFI" in run_in(tmp_path, {}, "--read-variable").stderr
    run = run_in(tmp_path, {f"sys/firmware/efi/efivars/HvprobeBrand-{GUID}": b"\6\0\0\0qemu\x1b"},
                 "--read-variable")
    assert (run.returncode, run.stdout) == (0, "HvprobeBrand=qemu?\n")
