/* Input past these sizes is refused or skipped; docs/formats.md lists them for users. */
#ifndef HVP_BASE_LIMITS_H
#define HVP_BASE_LIMITS_H

enum {
    HVP_MAX_OPTION_BYTES = 16 << 10,
    HVP_MAX_SMBIOS_BYTES = 4 << 20,
    HVP_MAX_ACPI_TABLE_BYTES = 16 << 20,
    HVP_MAX_ACPI_TOTAL_BYTES = 64 << 20, /* overlapping tables must not multiply the work */
    HVP_MAX_ACPI_TABLES = 1024,
    HVP_MAX_PCI_FUNCTIONS = 16384,
    HVP_MAX_DEVICETREE_BYTES = 16 << 20,
    HVP_MAX_CAPTURE_FILE_BYTES = 128 << 20,
};

#endif
