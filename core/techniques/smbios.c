#include "base/text.h"
#include "techniques/techniques.h"

enum {
    BIOS_EXTENSION_2 = 0x13,
    VIRTUAL_MACHINE = 1 << 4,
    CHASSIS_LOCK = 1 << 7,
    CHASSIS_OTHER = 1,
};

static bool matches(const hvp_smbios *smbios, const hvp_smbios_sign *sign)
{
    return hvp_matches(smbios->fields[sign->field], sign->patterns) &&
           (!sign->has_second || hvp_matches(smbios->fields[sign->second_field],
                                             sign->patterns + hvp_text(sign->patterns).size + 1));
}

static void report_field(hvp_probe *probe, hvp_vote vote, size_t field)
{
    const hvp_smbios_location *location = &hvp_smbios_locations[field];
    hvp_found(probe, vote, "type %u %s = \"%.*s\"", location->type, location->name,
              HVP_SPAN(probe->machine->smbios.fields[field]));
}

static bool shows_vm_bit(const hvp_smbios *smbios)
{
    return smbios->formatted[HVP_SMBIOS_BIOS].size > BIOS_EXTENSION_2;
}

static bool has_vm_bit(const hvp_smbios *smbios)
{
    return hvp_u8(smbios->formatted[HVP_SMBIOS_BIOS], BIOS_EXTENSION_2) & VIRTUAL_MACHINE;
}

static const hvp_smbios_sign *find_cloud(const hvp_smbios *smbios, const hvp_smbios_sign *rows)
{
    for (; rows->patterns; rows++)
        if (matches(smbios, rows))
            return rows;
    return NULL;
}

static bool holds(const hvp_machine *machine, unsigned proviso)
{
    const hvp_smbios *smbios = &machine->smbios;
    const hvp_cpu *cpu = &machine->cpu;
    bool cpuid_is_bare = cpu->features && !cpu->hypervisor_bit && !cpu->range_count;
    if (proviso == PROVIDED_ALWAYS)
        return true;
    if (proviso == PROVIDED_NO_HYPERVISOR_BIT)
        return cpuid_is_bare;
    if (cpuid_is_bare || find_cloud(smbios, hvp_smbios_metal))
        return false;
    if (proviso == PROVIDED_VM_BIT_UNSEEN)
        return !shows_vm_bit(smbios);
    return proviso == PROVIDED_NOT_METAL || has_vm_bit(smbios);
}

static bool examine_structure(hvp_probe *probe, uint8_t type)
{
    const hvp_smbios *smbios = &probe->machine->smbios;
    for (const hvp_smbios_sign *sign = hvp_smbios_signs; sign->patterns; sign++)
        if (hvp_smbios_locations[sign->field].type == type && matches(smbios, sign) &&
            holds(probe->machine, sign->proviso))
            report_field(probe, sign->vote, sign->field);
    return smbios->formatted[type].size > 0;
}

bool hvp_examine_bios(hvp_probe *probe)
{
    return examine_structure(probe, HVP_SMBIOS_BIOS);
}

bool hvp_examine_system(hvp_probe *probe)
{
    return examine_structure(probe, HVP_SMBIOS_SYSTEM);
}

bool hvp_examine_board(hvp_probe *probe)
{
    return examine_structure(probe, HVP_SMBIOS_BOARD);
}

bool hvp_examine_chassis(hvp_probe *probe)
{
    return examine_structure(probe, HVP_SMBIOS_CHASSIS);
}

bool hvp_examine_oem_strings(hvp_probe *probe)
{
    const hvp_smbios *smbios = &probe->machine->smbios;
    for (size_t i = 0; i < smbios->oem_count; i++) {
        for (hvp_bytes rest = smbios->oem_strings[i]; rest.size;) {
            const hvp_text_sign *sign = hvp_find_sign(hvp_oem_strings, hvp_trim(hvp_cut(&rest, 0)));
            if (sign)
                hvp_found(probe, sign->vote, "type 11 has \"%s\"", sign->pattern);
        }
    }
    return smbios->oem_count > 0;
}

bool hvp_examine_azure_asset_tag(hvp_probe *probe)
{
    const hvp_smbios *smbios = &probe->machine->smbios;
    /* Not its own firmware: a guest's operator can copy the tag. */
    if (hvp_equals(smbios->fields[HVP_CHASSIS_ASSET_TAG], HVP_AZURE_ASSET_TAG))
        hvp_found(probe, HVP_VOTE(BORROWED(AZURE_HYPERV)), "type 3 tag = \"%s\"",
                  HVP_AZURE_ASSET_TAG);
    return smbios->formatted[HVP_SMBIOS_CHASSIS].size > 0;
}

bool hvp_examine_vm_bit(hvp_probe *probe)
{
    const hvp_smbios *smbios = &probe->machine->smbios;
    if (has_vm_bit(smbios))
        hvp_found(probe, HVP_VOTE(NO_BRAND), "type 0 byte 0x13 bit 4 = 1");
    return shows_vm_bit(smbios);
}

bool hvp_examine_chassis_type(hvp_probe *probe)
{
    hvp_bytes chassis = probe->machine->smbios.formatted[HVP_SMBIOS_CHASSIS];
    if ((hvp_u8(chassis, HVP_SMBIOS_CHASSIS_TYPE_OFFSET) & ~CHASSIS_LOCK) == CHASSIS_OTHER)
        hvp_found(probe, HVP_VOTE(NO_BRAND), "type 3 chassis type = 1 (Other)");
    return chassis.size > HVP_SMBIOS_CHASSIS_TYPE_OFFSET;
}

static bool examine_clouds(hvp_probe *probe, const hvp_smbios_sign *rows)
{
    const hvp_smbios_sign *row = find_cloud(&probe->machine->smbios, rows);
    if (row) {
        probe->cloud = (hvp_cloud_index)row->cloud;
        report_field(probe, HVP_VOTE(NO_BRAND), row->field);
    }
    return probe->machine->smbios.present;
}

bool hvp_examine_smbios_cloud(hvp_probe *probe)
{
    return examine_clouds(probe, hvp_smbios_clouds);
}

bool hvp_examine_bare_metal(hvp_probe *probe)
{
    return examine_clouds(probe, hvp_smbios_metal);
}
