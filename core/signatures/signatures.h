/*
 * What each hypervisor and cloud shows. Text is matched with hvp_matches: whole fields, in their
 * exact letter case, because short names turn up inside the strings of real machines.
 */
#ifndef HVP_SIGNATURES_SIGNATURES_H
#define HVP_SIGNATURES_SIGNATURES_H

#include "parse/smbios.h"
#include "signatures/brands.h"

/* Each table ends with a zeroed row. Rows are packed to keep the .efi small. */

typedef struct __attribute__((packed)) hvp_text_sign {
    const char *pattern;
    hvp_vote vote;
} hvp_text_sign;

extern const hvp_text_sign hvp_cpuid_signatures[], hvp_cpu_brands[], hvp_bochs_cpu_brands[];
extern const hvp_text_sign hvp_oem_strings[];
extern const hvp_text_sign hvp_acpi_creators[], hvp_fadt_hypervisors[], hvp_aml_ids[];
extern const hvp_text_sign hvp_tree_hypervisors[], hvp_tree_machines[];
extern const hvp_text_sign hvp_firmware_vendors[], hvp_mac_prefixes[];
extern const hvp_text_sign hvp_disk_serials[], hvp_disk_models[], hvp_smccc_uids[];

/* The first row that matches, or NULL. */
const hvp_text_sign *hvp_find_sign(const hvp_text_sign *signs, hvp_bytes text);

/* For operators whose bare metal carries the same strings as their VMs. */
typedef enum hvp_proviso {
    PROVIDED_ALWAYS,
    PROVIDED_NOT_METAL,     /* neither by its name nor by CPUID */
    PROVIDED_VM_BIT,        /* that, and the VM bit is set */
    PROVIDED_VM_BIT_UNSEEN, /* that, and the VM bit could not be read */
    PROVIDED_NO_HYPERVISOR_BIT,
} hvp_proviso;

/* The technique for the structure type of `field` reports the row. Start it with WHEN or BOTH. */
typedef struct hvp_smbios_sign {
    const char *patterns; /* for `field` and, after a NUL, for `second_field` */
    uint8_t field, second_field;
    bool has_second;
    hvp_vote vote;
    uint8_t proviso, cloud;
} hvp_smbios_sign;

#define WHEN(field, pattern) pattern, HVP_##field
#define BOTH(field, pattern, second_field, second_pattern)                                         \
    pattern "\0" second_pattern, HVP_##field, HVP_##second_field, true

extern const hvp_smbios_sign hvp_smbios_signs[], hvp_smbios_clouds[], hvp_smbios_metal[];

#define HVP_AZURE_ASSET_TAG "7783-7084-3265-9085-8269-3286-77"

/* A row with a cloud names the operator only; one without is a sign of a VM. */
typedef struct hvp_acpi_sign {
    char oem_id[7], table_id[9];
    hvp_vote vote;
    uint8_t cloud;
} hvp_acpi_sign;

extern const hvp_acpi_sign hvp_acpi_signs[];

typedef struct hvp_pci_sign {
    uint16_t vendor, first_device, last_device;
    hvp_vote vote;
    uint8_t cloud;
} hvp_pci_sign;

extern const hvp_pci_sign hvp_pci_devices[], hvp_pci_subsystems[], hvp_pci_virtio[],
    hvp_pci_clouds[];

const hvp_pci_sign *hvp_find_pci_sign(const hvp_pci_sign *signs, uint16_t vendor, uint16_t device);

#endif
