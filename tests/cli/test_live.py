"""The Linux tool on this machine, and on made-up /sys trees."""
import json
import os
import re
import subprocess

import pytest

from support import captures, paths, schema, tool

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


@pytest.mark.parametrize("files, verdict", [
    ({"sys/hypervisor/type": "xen\n", "sys/hypervisor/properties/features": "00002705\n"},
     "virtual"),
    ({"proc/xen/capabilities": ""}, "virtual"),
    ({"proc/xen/capabilities": "control_d\n"}, "physical"),
    ({"sys/hypervisor/type": "xen\n", "sys/hypervisor/properties/features": "00002f05\n"},
     "physical")])
def test_a_paravirtualized_guest_is_told_from_the_control_domain(tmp_path, files, verdict):
    report = report_in(tmp_path, files | {"sys/class/dmi/id/sys_vendor": "Dell Inc.\n"})
    assert (report["verdict"], report["brand"] == "xen") == (verdict, verdict == "virtual")


def test_the_details_of_the_machine(tmp_path):
    machine = report_in(tmp_path, {
        "sys/class/dmi/id/bios_version": "2.1\n", "sys/class/dmi/id/bios_date": "03/04/2021\n",
        "sys/class/dmi/id/chassis_asset_tag": "R7\n", "proc/meminfo": "MemTotal:  6442450944 kB\n",
        "sys/devices/system/cpu/online": "0-3,8,10-11\n", "sys/class/misc/kvm/dev": "10:232\n",
        "sys/class/tpm/tpm0/tpm_version_major": "2\n",
        "proc/cpuinfo": "processor\t: 0\nuarch\t\t: sifive,u74-mc\n",
        "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c": b"\6\0\0\0\1",
    })["machine"]
    assert machine.items() >= {
        "bios_version": "2.1", "asset_tag": "R7", "memory_mib": 6 << 20, "cpu_count": 7,
        "virtualization": "enabled", "tpm": "2.0", "cpu": "sifive,u74-mc", "secure_boot": True,
        "hostname": None}.items()
    assert "2021" in machine["bios_date"] and machine["time"].endswith("Z")


def test_details_that_are_damaged_stay_unknown(tmp_path):
    machine = report_in(tmp_path, {"sys/devices/system/cpu/online": "3-1\n",
                                   "proc/meminfo": "MemTotal: lots\n"})["machine"]
    assert {machine[key] for key in ("cpu_count", "memory_mib", "tpm", "secure_boot")} == {None}


@pytest.mark.parametrize("source, path", [
    ("smbios", "sys/firmware/dmi/tables/DMI"), ("acpi", "sys/firmware/acpi/tables/DSDT"),
    ("devicetree", "sys/firmware/fdt"), ("pci", "sys/bus/pci/devices/0000:00:01.0")])
def test_a_disabled_source_is_not_read(tmp_path, source, path):
    (tmp_path / path).parent.mkdir(parents=True)
    os.mkfifo(tmp_path / path)  # whoever looks at it warns
    assert "was skipped" in str(report_in(tmp_path, {})["warnings"])
    assert "was skipped" not in str(report_in(tmp_path, {}, "--disable", source)["warnings"])


@pytest.mark.parametrize("arguments", [["--print", "brand"], ["--quiet", "--expect", "virtual"]])
def test_files_that_only_root_may_read_are_named(tmp_path, arguments):
    tables = {"sys/firmware/dmi/tables/DMI": "x", "sys/firmware/acpi/tables/FACP": "x"}
    captures.write(tmp_path, tables)
    for name in tables:
        (tmp_path / name).chmod(0)
    humbled = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    run = subprocess.run([*humbled, paths.TOOL, *arguments], capture_output=True, text=True,
                         env={**os.environ, "HVPROBE_SYSROOT": str(tmp_path)})
    assert "only root may read all of smbios, acpi" in run.stderr


def test_the_local_cpuid_is_not_mixed_in_silently(tmp_path):
    report = json.loads(run_in(tmp_path, {"sys/x": ""}, "--json").stdout)
    has_cpuid = tool.technique(report, "hypervisor-bit")["status"] != "unavailable"
    assert ("HVPROBE_SYSROOT" in str(report["warnings"])) == has_cpuid
    assert "neither sys nor proc" in str(report_in(tmp_path / "sys", {})["warnings"])


@pytest.mark.parametrize("name", ["absent", "file"])
@pytest.mark.parametrize("argument", ["--json", "--read-variable"])
def test_the_sysroot_must_be_a_folder(tmp_path, name, argument):
    (tmp_path / "file").touch()
    run = run_in(tmp_path / name, {}, argument)
    assert (run.returncode, run.stdout) == (2, "") and "HVPROBE_SYSROOT" in run.stderr


@pytest.mark.parametrize("files, warning", [
    ({f"sys/firmware/acpi/tables/SSDT{n}": captures.acpi_table("SSDT") for n in range(1030)},
     "limit of 1,024"),
    ({f"sys/class/net/e{n}/{name}": f"02:00:00:00:00:{n:02x}"
      for n in range(40) for name in ("device", "address")}, "limit of 32"),
    ({f"sys/firmware/devicetree/base/{node}compatible": "x" * 999 + "\0"
      for node in ["", *(f"n{n}/" for n in range(80))]}, "limit 64 KiB"),
    ({"sys/firmware/dmi/tables/DMI": bytes(5 << 20)}, "over 4096 KiB")],
    ids=["acpi", "macs", "devicetree", "smbios"])
def test_each_limit_is_told_once(tmp_path, files, warning):
    assert str(report_in(tmp_path, files)["warnings"]).count(warning) == 1


def test_a_large_folder_is_listed_in_order(tmp_path):
    """It takes several batches. Each entry is refused, and so is named on standard error."""
    names = [f"{n * 7919 % 17011:05}" for n in range(17011)]
    captures.write(tmp_path, {"z/machine.txt": "hostname=z"})
    os.mkfifo(tmp_path / names[0])
    for name in names[1:]:
        os.link(tmp_path / names[0], tmp_path / name)
    run = tool.run("--quiet", "--from", ".", cwd=tmp_path)
    assert re.findall(r"\d{5}", run.stderr) == sorted(names)


def test_read_variable(tmp_path):
    assert "did not boot through UEFI" in run_in(tmp_path, {}, "--read-variable").stderr
    run = run_in(tmp_path, {f"sys/firmware/efi/efivars/HvprobeBrand-{GUID}": b"\6\0\0\0qemu\x1b"},
                 "--read-variable")
    assert (run.returncode, run.stdout) == (0, "HvprobeBrand=qemu?\n")
