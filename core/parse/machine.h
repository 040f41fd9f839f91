/* The facts, parsed once for all techniques. */
#ifndef HVP_PARSE_MACHINE_H
#define HVP_PARSE_MACHINE_H

#include "parse/acpi.h"
#include "parse/cpuid.h"
#include "parse/devicetree.h"
#include "parse/hostname.h"
#include "parse/smbios.h"

typedef struct hvp_machine {
    const hvp_facts *facts;
    const hvp_settings *settings;
    hvp_cpu cpu;
    hvp_smbios smbios;
    hvp_acpi acpi;
    hvp_devicetree tree;
    hvp_hostname hostname;
} hvp_machine;

/* `settings` and `warnings` may be NULL. */
void hvp_parse_machine(const hvp_facts *facts, const hvp_settings *settings, hvp_machine *machine,
                       hvp_warnings *warnings);

void hvp_identify(const hvp_machine *machine, hvp_identity *identity);

#endif
