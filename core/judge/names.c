/* The words for the public enumerations. */
#include "base/bytes.h"

#define NAME_IN(names, value) ((size_t)(value) < HVP_COUNT(names) ? (names)[value] : NULL)

const char *hvp_verdict_name(hvp_verdict verdict)
{
    static const char *const names[] = {"unknown", "physical", "virtual"};
    return NAME_IN(names, verdict);
}

const char *hvp_status_name(hvp_status status)
{
    static const char *const names[] = {"clear", "detected", "unavailable", "disabled"};
    return NAME_IN(names, status);
}

const char *hvp_source_name(hvp_source source)
{
    static const char *const names[HVP_SOURCE_COUNT] = {
        "cpuid",    "registers", "hostname", "smbios", "acpi",   "pci", "devicetree",
        "firmware", "network",   "storage",  "smccc",  "active", "sbi", "system",
    };
    return NAME_IN(names, source);
}
