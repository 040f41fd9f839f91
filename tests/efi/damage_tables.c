/* Damaged SMBIOS, ACPI and device trees, and damage to the list that names them. */
#include "damage.h"

HVP_GUID(smbios3, 0xf2fd1544, 0x9794, 0x4a2c, 0x99, 0x2e, 0xe5, 0xbb, 0xcf, 0x20, 0xe3, 0x94);
HVP_GUID(smbios2, 0xeb9d2d31, 0x2d88, 0x11d3, 0x9a, 0x16, 0x00, 0x90, 0x27, 0x3f, 0xc1, 0x4d);
HVP_GUID(acpi2, 0x8868e871, 0xe4f1, 0x11d3, 0xbc, 0x22, 0x00, 0x80, 0xc7, 0x3c, 0x88, 0x81);
HVP_GUID(acpi1, 0xeb9d2d30, 0x2d88, 0x11d3, 0x9a, 0x16, 0x00, 0x90, 0x27, 0x3f, 0xc1, 0x4d);
HVP_GUID(devicetree, 0xb1b621d5, 0xf19c, 0x41a5, 0x83, 0x0b, 0xd9, 0x15, 0x2c, 0x69, 0xaa, 0xe0);

#define FOUR_GIB 0xFFFFFFFFU /* the most that a length field holds */

enum {
    HEADER_SIZE = 36,
    FADT_SIZE = 148,
    FADT_X_DSDT = 140,
    /* Where each table goes in the page. */
    ENTRY_AT = 0,
    XSDT_AT = 64,
    FIRST_AT = 256,
    WAET_AT = 512,
};

/* The memory map marks the page after this one as a device's. */
static uint8_t *page;

static bool try_to_reserve(void)
{
    EFI_PHYSICAL_ADDRESS first, second;
    if (EFI_ERROR(hvp_boot->AllocatePages(AllocateAnyPages, EfiLoaderData, 2, &first)))
        return false;
    page = (uint8_t *)(uintptr_t)first; // NOLINT(performance-no-int-to-ptr)
    second = first + EFI_PAGE_SIZE;
    hvp_boot->FreePages(second, 1);
    return !EFI_ERROR(hvp_boot->AllocatePages(AllocateAddress, EfiMemoryMappedIO, 1, &second));
}

/* The firmware may take the freed page for its own bookkeeping, but only now and then. */
bool reserve_table_memory(void)
{
    for (int attempt = 0; attempt < 8; attempt++)
        if (try_to_reserve())
            return true;
    return false;
}

static uint64_t address_of(size_t offset)
{
    return (uintptr_t)page + offset;
}

static void store_address(uint8_t *to, uint64_t address)
{
    hvp_copy(to, hvp_view(&address, sizeof address));
}

static void remove_table(const EFI_GUID *guid)
{
    UINTN *count = &given.system.NumberOfTableEntries;
    for (size_t i = 0; i < *count; i++)
        if (hvp_same(hvp_view(&given.tables[i].VendorGuid, sizeof *guid),
                     hvp_view(guid, sizeof *guid)))
            given.tables[i] = given.tables[--*count];
}

static void list_table(const EFI_GUID *guid, uint64_t address)
{
    remove_table(guid);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    EFI_CONFIGURATION_TABLE entry = {*guid, (void *)(uintptr_t)address};
    given.tables[given.system.NumberOfTableEntries++] = entry;
}

static void table_count(uint64_t count)
{
    given.system.NumberOfTableEntries = (UINTN)count;
}

static void table_list_at(uint64_t address)
{
    given.system.ConfigurationTable = (void *)(uintptr_t)address; // NOLINT(performance-*)
}

static void smbios_entry_at(uint64_t address)
{
    remove_table(&smbios2);
    list_table(&smbios3, address);
}

static void only_smbios3_entry_at(uint64_t address)
{
    list_table(&smbios3, address);
}

static void plant_smbios(uint64_t address, uint64_t size)
{
    hvp_boot->SetMem(page, FIRST_AT, 0);
    hvp_copy(page + ENTRY_AT, hvp_view("_SM3_\0\x18\3", 8));
    hvp_store_le32(page + ENTRY_AT + 12, (uint32_t)size);
    store_address(page + ENTRY_AT + 16, address);
    smbios_entry_at(address_of(ENTRY_AT));
}

static void smbios_table_at(uint64_t address)
{
    plant_smbios(address, 256);
}

static void smbios_length(uint64_t length)
{
    plant_smbios(address_of(FIRST_AT), length);
}

/* A whole BIOS structure, then a system structure that runs to the end of readable memory. */
static void smbios_second_length(uint64_t length)
{
    static const char start[] = "\0\5\0\0\1SeaBIOS\0\0\1\5\0\0\1";
    hvp_boot->SetMem(page, EFI_PAGE_SIZE, 'A');
    hvp_copy(page + FIRST_AT, hvp_view(start, sizeof start - 1));
    page[FIRST_AT + sizeof start - 5] = (uint8_t)length;
    smbios_length(EFI_PAGE_SIZE - FIRST_AT);
}

static void smbios_entry_at_edge(uint64_t readable)
{
    hvp_copy(page + EFI_PAGE_SIZE - readable, hvp_text("_SM3_"));
    smbios_entry_at(address_of(EFI_PAGE_SIZE) - readable);
}

static void rsdp_at(uint64_t address)
{
    remove_table(&acpi1);
    list_table(&acpi2, address);
}

/* Call it once the body is there, since it sets the checksum. */
static void write_header(size_t offset, const char *signature, uint64_t length)
{
    uint8_t *table = page + offset;
    hvp_copy(table, hvp_text(signature));
    hvp_store_le32(table + 4, (uint32_t)length);
    table[9] = (uint8_t)-hvp_sum(hvp_view(table, hvp_min((size_t)length, FADT_SIZE)));
}

static void xsdt_at(uint64_t address)
{
    hvp_boot->SetMem(page, EFI_PAGE_SIZE, 0);
    hvp_copy(page + ENTRY_AT, hvp_view("RSD PTR \0DAMAGE\2", 16));
    store_address(page + ENTRY_AT + 24, address);
    page[ENTRY_AT + 8] = (uint8_t)-hvp_sum(hvp_view(page + ENTRY_AT, HEADER_SIZE));
    rsdp_at(address_of(ENTRY_AT));
}

/* A sound WAET follows the damaged entry, to show that the walk goes on. */
static void plant_xsdt(uint64_t first_entry, uint64_t length)
{
    xsdt_at(address_of(XSDT_AT));
    store_address(page + XSDT_AT + HEADER_SIZE, first_entry);
    store_address(page + XSDT_AT + HEADER_SIZE + 8, address_of(WAET_AT));
    write_header(XSDT_AT, "XSDT", length);
    page[WAET_AT + HEADER_SIZE] = 2;
    write_header(WAET_AT, "WAET", HEADER_SIZE + 4);
}

static void xsdt_length(uint64_t length)
{
    plant_xsdt(0, length);
}

static void acpi_table_at(uint64_t address)
{
    plant_xsdt(address, HEADER_SIZE + 16);
}

static void xsdt_lists_offset(uint64_t offset)
{
    acpi_table_at(address_of((size_t)offset));
}

static void acpi_table_length(uint64_t length)
{
    xsdt_lists_offset(FIRST_AT);
    write_header(FIRST_AT, "SSDT", length);
}

static void dsdt_at(uint64_t address)
{
    xsdt_lists_offset(FIRST_AT);
    store_address(page + FIRST_AT + FADT_X_DSDT, address);
    write_header(FIRST_AT, "FACP", FADT_SIZE);
}

static void devicetree_at(uint64_t address)
{
    list_table(&devicetree, address);
}

static void devicetree_length(uint64_t length)
{
    hvp_boot->SetMem(page, EFI_PAGE_SIZE, 0);
    hvp_copy(page, hvp_text("\xd0\x0d\xfe\xed"));
    hvp_store_le32(page + 4, __builtin_bswap32((uint32_t)length));
    devicetree_at(address_of(0));
}

const scenario table_scenarios[] = {
    {"no-tables", table_count, 0},
    {"table-count-huge", table_count, UINT64_MAX},
    {"table-list-wild", table_list_at, WILD_ADDRESS},
    {"table-list-null", table_list_at, 0},

    {"smbios-entry-wild", smbios_entry_at, WILD_ADDRESS},
    {"smbios-entry-null", smbios_entry_at, 0},
    {"smbios-entry-cut", smbios_entry_at_edge, 8},
    {"smbios3-wild-smbios2-sound", only_smbios3_entry_at, WILD_ADDRESS},
    {"smbios-table-wild", smbios_table_at, WILD_ADDRESS},
    {"smbios-table-null", smbios_table_at, 0},
    {"smbios-table-wraps", smbios_table_at, UINT64_MAX - 16},
    {"smbios-length-0", smbios_length, 0},
    {"smbios-length-4gib", smbios_length, FOUR_GIB},
    {"smbios-length-past-memory", smbios_length, EFI_PAGE_SIZE - FIRST_AT + 1},
    {"smbios-unterminated", smbios_second_length, 5},
    {"smbios-structure-length-0", smbios_second_length, 0},

    {"rsdp-wild", rsdp_at, WILD_ADDRESS},
    {"rsdp-null", rsdp_at, 0},
    {"xsdt-wild", xsdt_at, WILD_ADDRESS},
    {"xsdt-null", xsdt_at, 0},
    {"xsdt-length-0", xsdt_length, 0},
    {"xsdt-length-4gib", xsdt_length, FOUR_GIB},
    {"xsdt-lists-itself", xsdt_lists_offset, XSDT_AT},
    {"acpi-table-wild", acpi_table_at, WILD_ADDRESS},
    {"acpi-table-not-canonical", acpi_table_at, 1ULL << 63},
    {"acpi-table-in-device", acpi_table_at, 0xFEC00000},
    {"acpi-table-cut", xsdt_lists_offset, EFI_PAGE_SIZE - 8},
    {"acpi-length-0", acpi_table_length, 0},
    {"acpi-length-4gib", acpi_table_length, FOUR_GIB},
    {"acpi-length-past-memory", acpi_table_length, EFI_PAGE_SIZE - FIRST_AT + 1},
    {"dsdt-wild", dsdt_at, WILD_ADDRESS},

    {"devicetree-wild", devicetree_at, WILD_ADDRESS},
    {"devicetree-null", devicetree_at, 0},
    {"devicetree-length-0", devicetree_length, 0},
    {"devicetree-length-4gib", devicetree_length, FOUR_GIB},
    {"devicetree-empty", devicetree_length, 64},
    {0},
};
