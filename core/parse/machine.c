#include "parse/machine.h"

#include "base/text.h"

void hvp_parse_machine(const hvp_facts *facts, const hvp_settings *settings, hvp_machine *machine,
                       hvp_warnings *warnings)
{
    static const hvp_settings defaults = {0};
    machine->facts = facts;
    machine->settings = settings ? settings : &defaults;
    hvp_parse_cpuid(facts, &machine->cpu);
    hvp_parse_smbios(facts->smbios, &machine->smbios, warnings);
    hvp_parse_acpi(facts, &machine->acpi, warnings);
    hvp_parse_devicetree(facts->devicetree, &machine->tree, warnings);
    hvp_choose_hostname(machine->settings->hostname, facts, &machine->smbios, &machine->hostname);
}

static hvp_bytes either(hvp_bytes preferred, hvp_bytes fallback)
{
    return hvp_trim(preferred.size ? preferred : fallback);
}

void hvp_identify(const hvp_machine *machine, hvp_identity *identity)
{
    const hvp_facts *facts = machine->facts;
    const hvp_bytes *fields = machine->smbios.fields;
    hvp_bytes board = either(machine->tree.model, hvp_until_nul(machine->tree.compatible));

    HVP_STORE(identity->vendor, fields[HVP_SYSTEM_VENDOR]);
    HVP_STORE(identity->product, either(fields[HVP_SYSTEM_PRODUCT], board));
    HVP_STORE(identity->serial, fields[HVP_SYSTEM_SERIAL]);
    hvp_format_smbios_uuid(&machine->smbios, facts->smbios_version, identity->uuid);
    HVP_STORE(identity->cpu, either(HVP_FIELD(machine->cpu.brand), HVP_FIELD(machine->cpu.vendor)));
    HVP_STORE(identity->firmware,
              either(HVP_FIELD(facts->firmware_vendor), fields[HVP_BIOS_VENDOR]));
    HVP_STORE(identity->hostname, hvp_text(machine->hostname.name));
    HVP_STORE(identity->hostname_source, hvp_text(machine->hostname.source));
    identity->idt_base = facts->idt_base;
    identity->mac_count = hvp_min(facts->mac_count, HVP_MAX_MACS);
    hvp_copy(identity->macs, hvp_view(facts->macs, sizeof facts->macs));
}
