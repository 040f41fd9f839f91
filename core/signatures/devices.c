/* PCI functions, network cards, disks and firmware vendors. */
#include "signatures/signatures.h"

#define ANY        0x0000, 0xFFFF
#define ONE(id)    id, id
#define VOTE(what) what, CLOUD_NONE

/* The first match wins. */
const hvp_pci_sign hvp_pci_devices[] = {
    {0x1B36, ANY, VOTE(PLATFORM(QEMU))},
    {0x8086, ONE(0x5845), VOTE(PLATFORM(QEMU))}, /* NVMe */
    {0x1D1D, ONE(0x1F1F), VOTE(PLATFORM(QEMU))},
    {0x1AF4, ONE(0x1110), VOTE(PLATFORM(QEMU))}, /* ivshmem */
    {0x1234, ONE(0x1111), VOTE(PLATFORM(QEMU))}, /* the display that it shares with Bochs */
    /* QEMU or VirtualBox emulates these five: display (twice), vmxnet3, PVSCSI, PVRDMA. */
    {0x15AD, 0x0405, 0x0406, VOTE(BORROWED(VMWARE))},
    {0x15AD, ONE(0x07B0), VOTE(BORROWED(VMWARE))},
    {0x15AD, ONE(0x07C0), VOTE(BORROWED(VMWARE))},
    {0x15AD, ONE(0x0820), VOTE(BORROWED(VMWARE))},
    {0x15AD, ANY, VOTE(PRODUCT(VMWARE))},
    {0xFFFE, ONE(0x0710), VOTE(PRODUCT(VMWARE))},
    {0x80EE, ONE(0xBEEF), VOTE(PRODUCT(VIRTUALBOX))},
    {0x80EE, ONE(0xCAFE), VOTE(PRODUCT(VIRTUALBOX))},
    /* Microsoft's other ids are real hardware. */
    {0x1414, ONE(0x5353), VOTE(PRODUCT(HYPERV))},
    {0x1414, 0xC030, 0xC032, VOTE(BORROWED(HYPERV))},
    {0x1414, ONE(0xC03E), VOTE(BORROWED(HYPERV))},
    {0x2955, ONE(0x6E61), VOTE(PRODUCT(VPC))},
    {0x5853, ANY, VOTE(PRODUCT(XEN))},
    {0xFFFD, ONE(0x0101), VOTE(PRODUCT(XEN))},
    {0x1AB8, ANY, VOTE(PRODUCT(PARALLELS))},
    {0xFB5D, ANY, VOTE(PRODUCT(BHYVE))},
    {0x106B, ONE(0x1A05), VOTE(PRODUCT(APPLE))},
    {0x4E58, ONE(0x0001), VOTE(PRODUCT(NUTANIX_AHV))},
    {0x8086, ONE(0x0D57), VOTE(NO_BRAND)}, /* Cloud Hypervisor's host bridge, and Firecracker's */
    /* Virtio devices that no physical card offers: balloon, console, RNG, 9p, GPU, input, vsock. */
    {0x1AF4, 0x1002, 0x1003, VOTE(NO_BRAND)},
    {0x1AF4, ONE(0x1005), VOTE(NO_BRAND)},
    {0x1AF4, ONE(0x1009), VOTE(NO_BRAND)},
    {0x1AF4, 0x1043, 0x1045, VOTE(NO_BRAND)},
    {0x1AF4, 0x1049, 0x1053, VOTE(NO_BRAND)},
    /* Virtual GPUs. */
    {0x10DE, ONE(0x0FE7), VOTE(NO_BRAND)},
    {0x10DE, ONE(0x0FF7), VOTE(NO_BRAND)},
    {0x10DE, ONE(0x118D), VOTE(NO_BRAND)},
    {0x10DE, ONE(0x11B0), VOTE(NO_BRAND)},
    {0x1EC6, ONE(0x020F), VOTE(NO_BRAND)},
    {0},
};

/* On a chip that a real vendor also made. */
const hvp_pci_sign hvp_pci_subsystems[] = {
    {0x1AF4, ONE(0x1100), VOTE(PLATFORM(QEMU))},
    {0x15AD, ONE(0x1976), VOTE(PRODUCT(VMWARE))},
    {0x1AB8, ONE(0x0400), VOTE(PRODUCT(PARALLELS))},
    {0x5853, ONE(0x0001), VOTE(PRODUCT(XEN))},
    {0},
};

/* Network, block, SCSI and file system: a BlueField card offers these to a physical host. */
const hvp_pci_sign hvp_pci_virtio[] = {
    {0x1AF4, 0x1000, 0x1001, VOTE(NO_BRAND)}, {0x1AF4, ONE(0x1004), VOTE(NO_BRAND)},
    {0x1AF4, 0x1041, 0x1042, VOTE(NO_BRAND)}, {0x1AF4, ONE(0x1048), VOTE(NO_BRAND)},
    {0x1AF4, 0x1054, 0x107F, VOTE(NO_BRAND)}, {0},
};

/* Their bare metal has the same cards. */
const hvp_pci_sign hvp_pci_clouds[] = {
    {0x1D0F, ANY, NO_BRAND, CLOUD_AWS},
    {0x1AE0, ONE(0x001F), NO_BRAND, CLOUD_GCP},
    {0x1AE0, ONE(0x0042), NO_BRAND, CLOUD_GCP},
    {0},
};

const hvp_text_sign hvp_mac_prefixes[] = {
    {"52:54:00*", HINT(QEMU)},   {"bc:24:11*", HINT(QEMU)},        {"00:1a:4a*", HINT(OVIRT)},
    {"00:05:69*", HINT(VMWARE)}, {"00:0c:29*", HINT(VMWARE)},      {"00:1c:14*", HINT(VMWARE)},
    {"00:50:56*", HINT(VMWARE)}, {"08:00:27*", HINT(VIRTUALBOX)},  {"00:15:5d*", HINT(HYPERV)},
    {"00:03:ff*", HINT(VPC)},    {"00:16:3e*", HINT(XEN)},         {"00:1c:42*", HINT(PARALLELS)},
    {"58:9c:fc*", HINT(BHYVE)},  {"50:6b:8d*", HINT(NUTANIX_AHV)}, {0},
};

const hvp_text_sign hvp_disk_serials[] = {
    {"QM#####", PLATFORM(QEMU)},
    {"VB%%%%%%%%-%%%%%%%%", PRODUCT(VIRTUALBOX)},
    {"BXHD#####", PRODUCT(BOCHS)},
    {"BXCD#####", PRODUCT(BOCHS)},
    {0},
};

/* Weak: a BMC's virtual media and an iSCSI target may borrow such names. */
const hvp_text_sign hvp_disk_models[] = {
    {"QEMU *", HINT(QEMU)},        {"VBOX *", HINT(VIRTUALBOX)},
    {"VMware *", HINT(VMWARE)},    {"BOCHS *", HINT(BOCHS)},
    {"Generic 1234", HINT(BOCHS)}, {"Msft Virtual *", HINT(HYPERV)},
    {"Virtual HD", HINT(HYPERV)},  {0},
};

const hvp_text_sign hvp_firmware_vendors[] = {
    {"VMware*", HINT(VMWARE)},
    {"BHYVE", HINT(BHYVE)},
    {"Microsoft", HINT(HYPERV)},
    {"*EDK II", NO_BRAND},
    {0},
};
