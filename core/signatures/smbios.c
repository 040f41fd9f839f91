/* SMBIOS strings that only VMs carry. Those that name an operator are in clouds.c. */
#include "signatures/signatures.h"

#define WHEN(field, pattern) .match = {HVP_##field, pattern}
#define AND(field, pattern)  .also = {HVP_##field, pattern}

const hvp_smbios_sign hvp_smbios_signs[] = {
    {WHEN(BIOS_VENDOR, "QEMU"), .vote = PLATFORM(QEMU)},
    /* Exactly these: coreboot machines mention their SeaBIOS payload in longer strings. */
    {WHEN(BIOS_VENDOR, "SeaBIOS"), .vote = PLATFORM(QEMU)},
    {WHEN(BIOS_VENDOR, "Seabios"), .vote = PLATFORM(QEMU)},
    /* Bochs itself publishes no SMBIOS under UEFI; QEMU used its name until 2014. */
    {WHEN(BIOS_VENDOR, "Bochs"), .vote = PLATFORM(QEMU)},
    {WHEN(BIOS_VENDOR, "*/ OVMF"), .vote = NO_BRAND},
    {WHEN(BIOS_VENDOR, "Proxmox distribution of EDK II"), .vote = PLATFORM(QEMU)},
    {WHEN(BIOS_VENDOR, "Xen"), .vote = PRODUCT(XEN)},
    {WHEN(BIOS_VENDOR, "innotek GmbH"), .vote = PRODUCT(VIRTUALBOX)},
    {WHEN(BIOS_VENDOR, "VMware*"), .vote = PRODUCT(VMWARE)},
    {WHEN(BIOS_VENDOR, "Parallels*"), .vote = PRODUCT(PARALLELS)},
    {WHEN(BIOS_VENDOR, "BHYVE"), .vote = PRODUCT(BHYVE)},
    {WHEN(BIOS_VENDOR, "cloud-hypervisor"), .vote = PRODUCT(CLOUD_HYPERVISOR)},
    {WHEN(BIOS_VENDOR, "crosvm"), .vote = PRODUCT(CROSVM)},
    {WHEN(BIOS_VENDOR, "Plex86"), .vote = PRODUCT(PLEX86)},
    {WHEN(BIOS_VERSION, "Hyper-V UEFI*"), .vote = PRODUCT(HYPERV)},
    {WHEN(BIOS_VERSION, "VirtualBox"), .vote = PRODUCT(VIRTUALBOX)},
    /* Google's bare metal has the same product, and a longer BIOS vendor. */
    {WHEN(BIOS_VENDOR, "Google"), AND(SYSTEM_PRODUCT, "Google Compute Engine"),
     .vote = PRODUCT(GCE), .proviso = PROVIDED_NOT_METAL},

    {WHEN(SYSTEM_VENDOR, "QEMU"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_VENDOR, "Bochs"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_VENDOR, "Red Hat"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_PRODUCT, "*PC (i440FX + PIIX, 1996)"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_PRODUCT, "*PC (Q35 + ICH9, 2009)"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_PRODUCT, "QEMU *"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_PRODUCT, "qemu-x86"), .vote = PLATFORM(QEMU)}, /* U-Boot */
    {WHEN(SYSTEM_VERSION, "pc-i440fx-*"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_VERSION, "pc-q35-*"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_VERSION, "virt-#*"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_VERSION, "virt-rhel*"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_VENDOR, "KVM"), .vote = PLATFORM(KVM)},
    {WHEN(SYSTEM_PRODUCT, "KVM"), .vote = PLATFORM(KVM)},
    {WHEN(SYSTEM_PRODUCT, "KVM *"), .vote = PLATFORM(KVM)},
    {WHEN(SYSTEM_PRODUCT, "Virtual Machine"), AND(SYSTEM_VENDOR, "Microsoft Corporation"),
     .vote = PRODUCT(HYPERV)},
    {WHEN(SYSTEM_VERSION, "Hyper-V*"), .vote = PRODUCT(HYPERV)},
    {WHEN(SYSTEM_VERSION, "VS2005R2"), .vote = PRODUCT(VPC)},
    /* Hyper-V always sets the hypervisor bit; its ancestor has the same strings, and does not. */
    {WHEN(SYSTEM_PRODUCT, "Virtual Machine"), AND(BIOS_VENDOR, "American Megatrends*"),
     .vote = PRODUCT(VPC), .proviso = PROVIDED_NO_HYPERVISOR_BIT},
    {WHEN(SYSTEM_VENDOR, "VMware*"), .vote = PRODUCT(VMWARE)},
    {WHEN(SYSTEM_PRODUCT, "VMware*"), .vote = PRODUCT(VMWARE)},
    {WHEN(SYSTEM_SERIAL, "VMware-*"), .vote = PRODUCT(VMWARE)},
    {WHEN(SYSTEM_VENDOR, "innotek GmbH"), .vote = PRODUCT(VIRTUALBOX)},
    {WHEN(SYSTEM_PRODUCT, "VirtualBox"), .vote = PRODUCT(VIRTUALBOX)},
    {WHEN(SYSTEM_VENDOR, "Xen"), .vote = PRODUCT(XEN)},
    {WHEN(SYSTEM_PRODUCT, "HVM domU"), .vote = PRODUCT(XEN)},
    {WHEN(SYSTEM_VENDOR, "Parallels*"), .vote = PRODUCT(PARALLELS)},
    {WHEN(SYSTEM_PRODUCT, "Parallels*"), .vote = PRODUCT(PARALLELS)},
    {WHEN(SYSTEM_PRODUCT, "BHYVE"), .vote = PRODUCT(BHYVE)},
    {WHEN(SYSTEM_PRODUCT, "OxVM"), AND(SYSTEM_VENDOR, "Oxide*"), .vote = PRODUCT(BHYVE)},
    {WHEN(SYSTEM_PRODUCT, "Apple Virtualization*"), .vote = PRODUCT(APPLE)},
    {WHEN(SYSTEM_PRODUCT, "VirtualMac#*"), .vote = PRODUCT(APPLE)},
    {WHEN(SYSTEM_VENDOR, "Cloud Hypervisor"), .vote = PRODUCT(CLOUD_HYPERVISOR)},
    {WHEN(SYSTEM_PRODUCT, "cloud-hypervisor"), .vote = PRODUCT(CLOUD_HYPERVISOR)},
    {WHEN(SYSTEM_PRODUCT, "crosvm"), .vote = PRODUCT(CROSVM)},
    {WHEN(SYSTEM_PRODUCT, "VMM"), AND(SYSTEM_VENDOR, "OpenBSD"), .vote = PRODUCT(VMM)},
    {WHEN(SYSTEM_PRODUCT, "* LPAR*"), AND(SYSTEM_VENDOR, "HITACHI"), .vote = PRODUCT(VIRTAGE)},
    {WHEN(SYSTEM_PRODUCT, "AHV"), AND(SYSTEM_VENDOR, "Nutanix"), .vote = PRODUCT(NUTANIX_AHV)},
    {WHEN(SYSTEM_VENDOR, "oVirt"), .vote = PRODUCT(OVIRT)},
    {WHEN(SYSTEM_PRODUCT, "RHEV Hypervisor"), .vote = PRODUCT(RHEV)},
    {WHEN(SYSTEM_VENDOR, "KubeVirt*"), .vote = PRODUCT(KUBEVIRT)},
    {WHEN(SYSTEM_PRODUCT, "KubeVirt*"), .vote = PRODUCT(KUBEVIRT)},

    /* Products that operators sell only as VMs. An EC2 instance type is "family.size". */
    {WHEN(SYSTEM_PRODUCT, "*.*"), AND(SYSTEM_VENDOR, "Amazon EC2"), .vote = PRODUCT(AWS_NITRO),
     .proviso = PROVIDED_NOT_METAL},
    {WHEN(SYSTEM_VENDOR, "Amazon EC2"), .vote = PRODUCT(AWS_NITRO), .proviso = PROVIDED_VM_BIT},
    {WHEN(SYSTEM_SERIAL, "GoogleCloud-*"), .vote = PRODUCT(GCE), .proviso = PROVIDED_NOT_METAL},
    {WHEN(SYSTEM_PRODUCT, "Alibaba Cloud ECS"), .vote = PLATFORM(KVM), .proviso = PROVIDED_VM_BIT},
    {WHEN(SYSTEM_PRODUCT, "OpenStack Nova"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_PRODUCT, "OpenStack Compute"), .vote = PLATFORM(QEMU)},
    {WHEN(SYSTEM_PRODUCT, "CloudStack KVM*"), .vote = PLATFORM(KVM)},
    {WHEN(SYSTEM_PRODUCT, "Droplet"), AND(SYSTEM_VENDOR, "DigitalOcean"), .vote = PLATFORM(KVM)},
    {WHEN(SYSTEM_PRODUCT, "vServer"), AND(SYSTEM_VENDOR, "Hetzner"), .vote = PLATFORM(KVM)},
    {WHEN(SYSTEM_PRODUCT, "Compute Instance"), AND(SYSTEM_VENDOR, "Linode"), .vote = PLATFORM(KVM)},
    {WHEN(SYSTEM_PRODUCT, "Cloud Server"), AND(SYSTEM_VENDOR, "UpCloud"), .vote = PLATFORM(KVM)},
    {WHEN(SYSTEM_VENDOR, "Vultr"), .vote = PLATFORM(KVM), .proviso = PROVIDED_VM_BIT},
    {WHEN(SYSTEM_PRODUCT, "3DS Outscale VM"), .vote = PLATFORM(KVM)},
    {WHEN(SYSTEM_PRODUCT, "SmartDC HVM"), .vote = NO_BRAND}, /* KVM or bhyve */

    {WHEN(BOARD_VENDOR, "QEMU"), .vote = PLATFORM(QEMU)},
    {WHEN(BOARD_VENDOR, "KVM"), .vote = PLATFORM(KVM)},
    {WHEN(BOARD_PRODUCT, "VirtualBox"), .vote = PRODUCT(VIRTUALBOX)},
    {WHEN(BOARD_PRODUCT, "440BX Desktop Reference Platform"), .vote = BORROWED(VMWARE)},
    {WHEN(BOARD_VENDOR, "VMware*"), .vote = PRODUCT(VMWARE)},
    {WHEN(BOARD_VENDOR, "Parallels*"), .vote = PRODUCT(PARALLELS)},
    {WHEN(BOARD_PRODUCT, "Virtual Machine"), AND(BOARD_VENDOR, "Microsoft Corporation"),
     .vote = PRODUCT(HYPERV)},
    {WHEN(BOARD_PRODUCT, "LXD"), .vote = PRODUCT(LXD)},
    {WHEN(BOARD_VENDOR, "LinuxContainers"), .vote = PRODUCT(LXD)},
    {WHEN(BOARD_VENDOR, "Canonical Ltd."), AND(SYSTEM_VENDOR, "QEMU"), .vote = PRODUCT(LXD)},

    {WHEN(CHASSIS_VENDOR, "QEMU"), .vote = PLATFORM(QEMU)},
    {WHEN(CHASSIS_VENDOR, "Bochs"), .vote = PLATFORM(QEMU)},
    {WHEN(CHASSIS_VENDOR, "Red Hat"), .vote = PLATFORM(QEMU)},
    {WHEN(CHASSIS_VERSION, "pc-i440fx-*"), .vote = PLATFORM(QEMU)},
    {WHEN(CHASSIS_VERSION, "pc-q35-*"), .vote = PLATFORM(QEMU)},
    {WHEN(CHASSIS_VERSION, "virt-#*"), .vote = PLATFORM(QEMU)},
    {WHEN(CHASSIS_VERSION, "virt-rhel*"), .vote = PLATFORM(QEMU)},
    {WHEN(CHASSIS_VENDOR, "Xen"), .vote = PRODUCT(XEN)}, /* stays when the host's strings show */
    {WHEN(CHASSIS_VENDOR, "Parallels*"), .vote = PRODUCT(PARALLELS)},
    {WHEN(CHASSIS_VERSION, "Hyper-V*"), .vote = PRODUCT(HYPERV)},
    {.match = {0}},
};

/* Evidence quotes the pattern, not the string: type 11 also carries passwords. */
const hvp_text_sign hvp_oem_strings[] = {
    {"Xen", PRODUCT(XEN)},
    {"vboxVer_*", PRODUCT(VIRTUALBOX)},
    {"Welcome to the Virtual Machine", PRODUCT(VMWARE)},
    {"[MS_VM_CERT/*", NO_BRAND}, /* Hyper-V, VMware and XenServer */
    {0},
};
