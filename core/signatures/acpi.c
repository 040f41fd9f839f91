/* Ids in ACPI tables and in the device tree. */
#include "signatures/signatures.h"

const hvp_acpi_sign hvp_acpi_signs[] = {
    {"BOCHS", "*", .vote = PLATFORM(QEMU)},
    {"*", "BXPC*", .vote = PLATFORM(QEMU)},
    {"OVMF", "*", .vote = NO_BRAND},
    {"VRTUAL", "*", .vote = PRODUCT(HYPERV)},
    {"MSFTVM", "*", .vote = PRODUCT(HYPERV)},
    {"*", "VS2005R2", .vote = PRODUCT(VPC)},
    {"VMWARE", "*", .vote = PRODUCT(VMWARE)},
    {"777777", "*", .vote = PRODUCT(VMWARE_HARDENED)},
    {"VBOX", "*", .vote = PRODUCT(VIRTUALBOX)},
    {"ORCLVB", "*", .vote = PRODUCT(VIRTUALBOX)},
    {"Xen", "*", .vote = PRODUCT(XEN)},
    {"PRLS", "*", .vote = PRODUCT(PARALLELS)},
    {"BHYVE", "*", .vote = PRODUCT(BHYVE)},
    {"APPLE", "Apple Vz", .vote = PRODUCT(APPLE)}, /* real Macs share the OEM id */
    {"CLOUDH", "*", .vote = PRODUCT(CLOUD_HYPERVISOR)},
    {"FIRECK", "*", .vote = PRODUCT(FIRECRACKER)},
    {"CROSVM", "*", .vote = PRODUCT(CROSVM)},
    {"ARMLTD", "ARM-KVMT", .vote = PRODUCT(LKVM)},
    {"AMAZON", "AMZN*", .cloud = CLOUD_AWS},
    {"Google", "GOOG*", .cloud = CLOUD_GCP}, /* a Chromebook says "GOOGLE" */
    {.oem_id = ""},
};

/* The tool that built a table: it stays when an operator replaces the OEM ids. */
const hvp_text_sign hvp_acpi_creators[] = {
    {"BXPC", PLATFORM(QEMU)},
    {"HVML", PRODUCT(XEN)},
    {"VMW", PRODUCT(VMWARE)},
    {0},
};

const hvp_text_sign hvp_fadt_hypervisors[] = {
    {"QEMU", PLATFORM(QEMU)},
    {"MsHyperV", PRODUCT(HYPERV)},
    {"CLOUDHYP", PRODUCT(CLOUD_HYPERVISOR)},
    {"FIRECKVM", PRODUCT(FIRECRACKER)},
    {"CROSVM", PRODUCT(CROSVM)},
    {0},
};

const hvp_text_sign hvp_aml_ids[] = {
    {"QEMU0002", PLATFORM(QEMU)},                         /* fw_cfg */
    {"QEMUVGID", PLATFORM(QEMU)}, {"QEMU0001", NO_BRAND}, /* pvpanic, which other VMMs copy */
    {"LNRO0005", NO_BRAND},                               /* virtio-mmio */
    {"VM_Gen_Counter", NO_BRAND}, {"VM_GEN_COUNTER", NO_BRAND},
    {"VMGENCTR", NO_BRAND},       {"VMBus", BORROWED(HYPERV)}, /* QEMU can offer it */
    {"VMBUS", BORROWED(HYPERV)},  {"MSFT1000", BORROWED(HYPERV)},
    {"VMW000#", PRODUCT(VMWARE)}, {0},
};

const hvp_text_sign hvp_tree_hypervisors[] = {
    {"linux,kvm", NATIVE(KVM)},
    {"xen,xen*", NATIVE(XEN)},
    {"*vmware*", NATIVE(VMWARE)},
    {0},
};

/* The root's compatible strings, and its model. */
const hvp_text_sign hvp_tree_machines[] = {
    {"linux,dummy-virt", NO_BRAND}, /* QEMU, Firecracker, crosvm, kvmtool and more */
    {"qemu,*", PLATFORM(QEMU)},         {"xen,xenvm*", PRODUCT(XEN)},
    {"Parallels*", PRODUCT(PARALLELS)}, {0},
};
