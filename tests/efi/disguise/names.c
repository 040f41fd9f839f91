/* What a patched QEMU changes, done from inside the guest so that it works with any release. */
#include "disguise.h"

HVP_GUID(smbios3, 0xf2fd1544, 0x9794, 0x4a2c, 0x99, 0x2e, 0xe5, 0xbb, 0xcf, 0x20, 0xe3, 0x94);
HVP_GUID(smbios2, 0xeb9d2d31, 0x2d88, 0x11d3, 0x9a, 0x16, 0x00, 0x90, 0x27, 0x3f, 0xc1, 0x4d);
HVP_GUID(vmm_boot, 0x668f4529, 0x63d0, 0x4bb5, 0xb6, 0x5d, 0x6f, 0xbb, 0x9d, 0x36, 0xa4, 0x4a);

enum {
    ACPI_CHECKSUM = 9,
    RSDP_CHECKSUM = 8,
    RSDP_SIZE = 20,
    RSDP_EXTENDED_CHECKSUM = 32,
    SMBIOS_CHECKSUM = 5,
    SMBIOS_TABLE_SIZE = 12,
    SMBIOS_TABLE_ADDRESS = 16,
    PCI_SUBSYSTEM = 44,
    INTEL = 0x8086,
    DELL_SUBSYSTEM = 0x07161028,
};

static void mend_checksum(hvp_bytes table, size_t offset)
{
    uint8_t *checksum = (uint8_t *)table.data + offset;
    *checksum = (uint8_t)(*checksum - hvp_sum(table));
}

static void replace_all(hvp_bytes table, const char *from, const char *to)
{
    for (size_t at = 0; at < table.size; at++)
        if (hvp_starts_with(hvp_skip(table, at), from))
            hvp_copy((uint8_t *)table.data + at, hvp_text(to));
}

static void rewrite_acpi_table(hvp_bytes table)
{
    static const char *const names[][2] = {
        {"BOCHS ", "DELL  "}, {"BXPC", "PESC"}, {"WAET", "OEM1"}, {"QEMU0002", "DELL0002"}};
    for (size_t i = 0; i < HVP_COUNT(names); i++)
        replace_all(table, names[i][0], names[i][1]);
    if (hvp_starts_with(table, "RSD PTR ")) {
        mend_checksum(hvp_head(table, RSDP_SIZE), RSDP_CHECKSUM);
        if (table.size > RSDP_EXTENDED_CHECKSUM)
            mend_checksum(table, RSDP_EXTENDED_CHECKSUM);
    } else if (!hvp_starts_with(table, "FACS")) {
        mend_checksum(table, ACPI_CHECKSUM);
    }
}

static void rewrite_acpi(EFI_HANDLE loader)
{
    hvp_facts *facts = hvp_collect_efi(loader, hvp_system);
    for (size_t i = 0; i < facts->acpi_count; i++)
        rewrite_acpi_table(facts->acpi[i].bytes);
    hvp_release(facts);
}

static void replace_smbios(void)
{
    // clang-format off
    static const char table[] =
        "\x00\x14\0\0" "\1\2\0\xF0\3\xFF\x08\0\0\0\0\0\0\0\x03\x0F" "Dell Inc.\0" "2.17.1\0" "11/15/2022\0\0"
        "\x01\x08\1\0" "\1\2\0\3" "Dell Inc.\0" "PowerEdge R740\0" "7XK2Q13\0\0"
        "\x02\x08\2\0" "\1\2\0\0" "Dell Inc.\0" "0WRPXK\0\0"
        "\x03\x09\3\0" "\1\x17\0\0\0" "Dell Inc.\0\0"
        "\x7F\x04\4\0" "\0";
    // clang-format on
    static uint8_t entry[24] = {'_', 'S', 'M', '3', '_', 0, sizeof entry, 3, 2, 0, 1};
    hvp_store_le32(entry + SMBIOS_TABLE_SIZE, sizeof table);
    hvp_store_le32(entry + SMBIOS_TABLE_ADDRESS, (uint32_t)(uintptr_t)table);
    mend_checksum(hvp_view(entry, sizeof entry), SMBIOS_CHECKSUM);
    hvp_boot->InstallConfigurationTable((EFI_GUID *)&smbios2, NULL);
    hvp_boot->InstallConfigurationTable((EFI_GUID *)&smbios3, entry);
}

static EFI_PCI_IO_PROTOCOL_CONFIG true_read;

static EFI_STATUS EFIAPI disguised_read(EFI_PCI_IO_PROTOCOL *self, EFI_PCI_IO_PROTOCOL_WIDTH width,
                                        UINT32 offset, UINTN count, void *buffer)
{
    EFI_STATUS status = true_read(self, width, offset, count, buffer);
    UINT32 *words = buffer;
    for (UINTN i = 0; !EFI_ERROR(status) && width == EfiPciIoWidthUint32 && i < count; i++) {
        if (offset + 4 * i == 0)
            words[i] = (words[i] & 0xFFFF0000) | INTEL;
        else if (offset + 4 * i == PCI_SUBSYSTEM)
            words[i] = DELL_SUBSYSTEM;
    }
    return status;
}

static void wrap_pci(void)
{
    hvp_handles handles = hvp_handles_with(&hvp_pci_io_guid);
    for (UINTN i = 0; i < handles.count; i++) {
        EFI_PCI_IO_PROTOCOL *pci = hvp_protocol(handles.at[i], &hvp_pci_io_guid);
        true_read = pci->Pci.Read; /* one driver serves them all */
        pci->Pci.Read = disguised_read;
    }
    hvp_free(handles.at);
}

void put_on_disguise(EFI_HANDLE loader)
{
    rewrite_acpi(loader);
    replace_smbios();
    wrap_pci();
    hvp_system->FirmwareVendor = L"Dell Inc.";
    hvp_set_variable("VMMBootOrder0000", &vmm_boot, 0, hvp_view(NULL, 0));
}
