"""What the usual tools print on two made-up machines: a QEMU guest and a server."""

GUEST_DMIDECODE = """\
# dmidecode 3.4
Getting SMBIOS data from sysfs.
SMBIOS 2.8 present.
7 structures occupying 420 bytes.
Table at 0x000F5A40.

Handle 0x0000, DMI type 0, 24 bytes
BIOS Information
\tVendor: SeaBIOS
\tVersion: 1.16.2
\tRelease Date: 04/01/2014
\tROM Size: 64 kB
\tCharacteristics:
\t\tBIOS characteristics not supported
\t\tTargeted content distribution is supported
\t\tSystem is a virtual machine
\tBIOS Revision: 0.0

Handle 0x0100, DMI type 1, 27 bytes
System Information
\tManufacturer: OpenStack Foundation
\tProduct Name: OpenStack Nova
\tVersion: 27.1.0
\tSerial Number: guest-7
\tUUID: 01234567-89AB-CDEF-0123-456789ABCDEF
\tWake-up Type: Power Switch
\tSKU Number: Not Specified
\tFamily: Virtual Machine

Handle 0x0300, DMI type 3, 22 bytes
Chassis Information
\tManufacturer: QEMU
\tType: Other
\tLock: Not Present
\tVersion: pc-q35-7.2
\tSerial Number: Not Specified
\tAsset Tag: shelf 4

Handle 0x0400, DMI type 4, 42 bytes
Processor Information
\tSocket Designation: CPU 0
\tManufacturer: QEMU
\tFlags:
\t\tFPU (Floating-point unit on-chip)
\t\tVME (Virtual mode extension)
\tVersion: pc-q35-7.2
\tStatus: Populated, Enabled
\tThread Count: 2
\tCharacteristics: None

Handle 0x1100, DMI type 17, 40 bytes
Memory Device
\tSize: 64 GB
\tType: RAM
\tManufacturer: QEMU

Handle 0x1101, DMI type 17, 40 bytes
Memory Device
\tSize: 512 MB
\tType: RAM
\tManufacturer: QEMU

Handle 0x7F00, DMI type 127, 4 bytes
End Of Table

"""

SERVER_DMIDECODE = """\
# dmidecode 3.4
SMBIOS 3.2.0 present.

Handle 0x0000, DMI type 0, 26 bytes
BIOS Information
\tVendor: Example Firmware
\tVersion: 2.10
\tCharacteristics:
\t\tPCI is supported
\t\tUEFI is supported
\tBIOS Revision: 2.10

Handle 0x0100, DMI type 1, 27 bytes
System Information
\tManufacturer: Example Inc.
\tProduct Name: Rack 640
\tSerial Number: SN1

Handle 0x0300, DMI type 3, 22 bytes
Chassis Information
\tManufacturer: Example Inc.
\tType: Rack Mount Chassis
\tAsset Tag: Not Specified

Handle 0x7F00, DMI type 127, 4 bytes
End Of Table

"""

GUEST_IDS = {"bios_vendor": "SeaBIOS", "bios_date": "04/01/2014", "chassis_type": "1",
             "chassis_vendor": "QEMU", "product_name": "OpenStack Nova",
             "product_uuid": "01234567-89ab-cdef-0123-456789abcdef",
             "sys_vendor": "OpenStack Foundation"}
GUEST_GREP = "".join(f"/sys/class/dmi/id/{name}:{value}\n" for name, value in GUEST_IDS.items())

GUEST_FLAGS = "fpu vme de pse tsc msr pae sse2 pni vmx aes avx hypervisor lahf_lm abm avx2"
SERVER_FLAGS = GUEST_FLAGS.replace(" hypervisor", "")


def lscpu(vendor="KVM"):
    lines = {"Architecture": "x86_64", "CPU(s)": "2", "Vendor ID": "GenuineIntel",
             "Model name": "Example CPU", "Hypervisor vendor": vendor,
             "Vulnerability Itlb multihit": "KVM: Mitigation: VMX disabled",
             "Vulnerability Srbds": "Unknown: Dependent on hypervisor status",
             "Flags": GUEST_FLAGS if vendor else SERVER_FLAGS}
    return "".join(f"{key + ':':33}{value}\n" for key, value in lines.items() if value)


def cpuinfo(flags=GUEST_FLAGS):
    return "".join(f"processor\t: {number}\nmodel name\t: Example CPU\nfpu\t\t: yes\n"
                   f"flags\t\t: {flags}\nbogomips\t: 4000.00\n\n" for number in range(2))


GUEST_LSPCI = """\
00:00.0 Host bridge [0600]: Intel Corporation 82G33 DRAM Controller [8086:29c0]
\tSubsystem: Red Hat, Inc. QEMU Virtual Machine [1af4:1100]
\tFlags: bus master, fast devsel, latency 0

00:03.0 USB controller [0c03]: Red Hat, Inc. QEMU XHCI Host Controller [1b36:000d] (rev 01)
\tKernel driver in use: xhci_hcd

"""
