"""The platforms that the .efi is booted on, and the answer it must give on each."""
from dataclasses import dataclass

from support import paths

# One capture for each row, in a folder of its name.
FIXTURES = paths.FIXTURES / "booted"


@dataclass(frozen=True)
class Row:
    name: str
    harness: str  # a module of harness/
    setup: str  # what that module needs to know; see its docstring
    hypervisor: str
    brand: str
    interface: str | None = None
    arch: str = "x64"
    # Techniques, or whole sources, whose status shows that the platform is what the row says.
    premises: tuple[tuple[str, str], ...] = ()
    # The options follow Linux's arguments in U-Boot's bootargs, and there is no hvprobe.conf.
    in_bootargs: bool = False

    def answer(self):
        return {"verdict": "virtual", "hypervisor": self.hypervisor, "brand": self.brand,
                "interface": self.interface, "cloud": None, "confidential": None}

    def warnings(self):
        bare = set(NO_TABLES) <= set(self.premises)
        return ["the firmware lists no SMBIOS, ACPI or device tree"] if bare else []


SIGNATURE = (("hypervisor-bit", "detected"), ("vmid", "detected"))
NO_SIGNATURE = (("hypervisor-bit", "clear"), ("vmid", "clear"))
NO_TABLES = (("smbios", "unavailable"), ("acpi", "unavailable"))
ARM_ACPI = (("cpuid", "unavailable"), ("acpi", "detected"), ("devicetree", "unavailable"))
ARM_DEVICE_TREE = (("cpuid", "unavailable"), ("acpi", "unavailable"), ("devicetree", "detected"))

AAVMF = ("-cpu cortex-a57"
         " -drive if=pflash,format=raw,readonly=on,file=/usr/share/AAVMF/AAVMF_CODE.fd"
         " -drive if=pflash,format=raw,snapshot=on,file=/usr/share/AAVMF/AAVMF_VARS.fd")
# Debian's only 32-bit build is the one for Secure Boot, which needs SMM.
OVMF32 = ("-M q35,smm=on -global driver=cfi.pflash01,property=secure,value=on"
          " -drive if=pflash,format=raw,readonly=on,file=/usr/share/OVMF/OVMF32_CODE_4M.secboot.fd"
          " -drive if=pflash,format=raw,snapshot=on,file=/usr/share/OVMF/OVMF32_VARS_4M.fd")

ROWS = (
    Row("kvm", "kvm", "host", "kvm", "qemu-kvm", premises=SIGNATURE),
    Row("kvm-hyperv", "kvm", "host,hv-relaxed,hv-vapic,hv-time",
        "kvm", "qemu-kvm", interface="hyperv", premises=SIGNATURE),
    Row("kvm-vmware-signature", "kvm", "host,hv-relaxed,hv-vendor-id=VMwareVMware",
        "kvm", "qemu-kvm", interface="hyperv", premises=SIGNATURE),
    Row("kvm-hidden", "kvm", "host,kvm=off,-hypervisor", "qemu", "qemu", premises=NO_SIGNATURE),

    Row("xen", "xen", "viridian=0", "xen", "xen", premises=SIGNATURE + NO_TABLES),
    Row("xen-viridian", "xen", "viridian=1",
        "xen", "xen", interface="hyperv", premises=SIGNATURE + NO_TABLES),

    Row("bochs", "bochs", "pci: enabled=1, chipset=i440fx",
        "bochs", "bochs", premises=NO_SIGNATURE + NO_TABLES),
    Row("bochs-pci-display", "bochs", "pci: enabled=1, chipset=i440fx, slot1=pcivga",
        "bochs", "bochs", premises=NO_SIGNATURE + NO_TABLES),

    Row("aavmf-acpi-el1", "qemu", f"-M virt {AAVMF}",
        "qemu", "qemu", arch="aa64", premises=ARM_ACPI),
    Row("aavmf-acpi-el2", "qemu", f"-M virt,virtualization=on {AAVMF}",
        "qemu", "qemu", arch="aa64", premises=ARM_ACPI),
    Row("aavmf-devicetree-el1", "qemu", f"-M virt,acpi=off {AAVMF}",
        "qemu", "qemu", arch="aa64", premises=ARM_DEVICE_TREE),
    Row("aavmf-devicetree-el2", "qemu", f"-M virt,acpi=off,virtualization=on {AAVMF}",
        "qemu", "qemu", arch="aa64", premises=ARM_DEVICE_TREE),

    Row("u-boot-aa64", "qemu",
        "-M virt -cpu cortex-a57 -bios /usr/lib/u-boot/qemu_arm64/u-boot.bin",
        "qemu", "qemu", arch="aa64", premises=ARM_DEVICE_TREE),
    Row("u-boot-x64", "qemu", "-M pc -bios /usr/lib/u-boot/qemu-x86_64/u-boot.rom",
        "qemu", "qemu", premises=SIGNATURE, in_bootargs=True),

    Row("ovmf-ia32", "qemu", OVMF32, "qemu", "qemu", arch="ia32", premises=SIGNATURE),
)
