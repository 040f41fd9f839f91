/* SMBIOS, ACPI and the device tree, from the configuration tables. */
#include "collect.h"
#include "parse/acpi.h"
#include "parse/devicetree.h"
#include "parse/smbios.h"

HVP_GUID(smbios3, 0xf2fd1544, 0x9794, 0x4a2c, 0x99, 0x2e, 0xe5, 0xbb, 0xcf, 0x20, 0xe3, 0x94);
HVP_GUID(smbios2, 0xeb9d2d31, 0x2d88, 0x11d3, 0x9a, 0x16, 0x00, 0x90, 0x27, 0x3f, 0xc1, 0x4d);
HVP_GUID(acpi2, 0x8868e871, 0xe4f1, 0x11d3, 0xbc, 0x22, 0x00, 0x80, 0xc7, 0x3c, 0x88, 0x81);
HVP_GUID(acpi1, 0xeb9d2d30, 0x2d88, 0x11d3, 0x9a, 0x16, 0x00, 0x90, 0x27, 0x3f, 0xc1, 0x4d);
HVP_GUID(devicetree, 0xb1b621d5, 0xf19c, 0x41a5, 0x83, 0x0b, 0xd9, 0x15, 0x2c, 0x69, 0xaa, 0xe0);
HVP_GUID(snp_blob, 0x067b1f5f, 0xcf26, 0x44c5, 0x85, 0x54, 0x93, 0xd7, 0x77, 0x91, 0x2d, 0x42);

enum {
    MOST_CONFIGURATION_TABLES = 4096
};

static bool find_table(const EFI_GUID *guid, uint64_t *address)
{
    for (UINTN i = 0; i < hvp_system->NumberOfTableEntries; i++) {
        const EFI_CONFIGURATION_TABLE *entry = &hvp_system->ConfigurationTable[i];
        if (hvp_same(hvp_view(&entry->VendorGuid, sizeof *guid), hvp_view(guid, sizeof *guid))) {
            *address = (uintptr_t)entry->VendorTable;
            return true;
        }
    }
    return false;
}

static bool can_list_tables(hvp_collection *from)
{
    UINTN count = hvp_system->NumberOfTableEntries;
    if (count <= MOST_CONFIGURATION_TABLES &&
        (!count || hvp_is_readable(&from->map, hvp_system->ConfigurationTable,
                                   count * sizeof(EFI_CONFIGURATION_TABLE))))
        return true;
    hvp_warn(&from->facts.warnings,
             "firmware tables skipped: their list is not in readable memory");
    return false;
}

void hvp_collect_tables(hvp_collection *from)
{
    hvp_facts *facts = &from->facts;
    const hvp_memory memory = {hvp_read_mapped, &from->map};
    const EFI_GUID *const smbios[] = {&smbios3, &smbios2}, *const acpi[] = {&acpi2, &acpi1};
    uint64_t address;
    bool listed = false;
    if (!can_list_tables(from))
        return;

    /* The older form of each is the fallback for a newer one that is missing or damaged. */
    facts->acpi = from->tables;
    for (size_t i = 0; i < 2; i++) {
        if (!facts->smbios.size && find_table(smbios[i], &address)) {
            hvp_find_smbios(&memory, address, facts);
            listed = true;
        }
        if (!facts->acpi_count && find_table(acpi[i], &address)) {
            facts->acpi_count = hvp_find_acpi(&memory, address, from->tables,
                                              HVP_COUNT(from->tables), &facts->warnings);
            listed = true;
        }
    }
    if (find_table(&devicetree, &address))
        hvp_find_devicetree(&memory, address, facts);
    else if (!listed)
        hvp_warn(&facts->warnings, "the firmware lists no SMBIOS, ACPI or device tree");
    facts->markers[HVP_MARKER_SNP_BLOB] = find_table(&snp_blob, &address);
}
