#include "base/text.h"
#include "parse/aml.h"
#include "techniques/techniques.h"

enum {
    FADT_HYPERVISOR_ID = 268
};

static void examine_header(hvp_probe *probe, const hvp_acpi_header *header, bool clouds)
{
    for (const hvp_acpi_sign *sign = hvp_acpi_signs; sign->oem_id[0]; sign++) {
        if ((sign->cloud != CLOUD_NONE) != clouds || !hvp_matches(header->oem_id, sign->oem_id) ||
            !hvp_matches(header->table_id, sign->table_id))
            continue;
        probe->cloud = (hvp_cloud_index)sign->cloud;
        if (hvp_equals(hvp_text(sign->table_id), "*"))
            hvp_found(probe, sign->vote, "%.*s OEM id = \"%.*s\"", HVP_SPAN(header->signature),
                      HVP_SPAN(header->oem_id));
        else
            hvp_found(probe, sign->vote, "%.*s OEM table id = \"%.*s\"",
                      HVP_SPAN(header->signature), HVP_SPAN(header->table_id));
    }
    const hvp_text_sign *creator = hvp_find_sign(hvp_acpi_creators, header->creator_id);
    if (creator && !clouds)
        hvp_found(probe, creator->vote, "%.*s creator id = \"%.*s\"", HVP_SPAN(header->signature),
                  HVP_SPAN(header->creator_id));
}

static bool examine_headers(hvp_probe *probe, bool clouds)
{
    const hvp_acpi *acpi = &probe->machine->acpi;
    for (size_t i = 0; i < acpi->count; i++) {
        hvp_acpi_header header = hvp_parse_acpi_header(hvp_acpi_contents(acpi->tables[i].bytes));
        examine_header(probe, &header, clouds);
    }
    return acpi->present;
}

bool hvp_examine_acpi_ids(hvp_probe *probe)
{
    return examine_headers(probe, false);
}

bool hvp_examine_acpi_cloud(hvp_probe *probe)
{
    return examine_headers(probe, true);
}

bool hvp_examine_fadt(hvp_probe *probe)
{
    hvp_bytes field = hvp_slice(probe->machine->acpi.fadt, FADT_HYPERVISOR_ID, 8);
    hvp_bytes id = hvp_trim(field);
    bool is_text = id.size > 0;
    for (size_t i = 0; i < id.size; i++)
        is_text = is_text && hvp_is_printable(id.data[i]);
    /* Snapdragon laptops are physical, and name the vendor hypervisor that they boot under. */
    if (is_text && !hvp_equals(id, "QCOM") &&
        !hvp_look_up(probe, hvp_fadt_hypervisors, "FACP hypervisor id", id))
        hvp_found(probe, HVP_VOTE(NO_BRAND), "FACP hypervisor id = \"%.*s\"", HVP_SPAN(id));
    return field.size > 0;
}

bool hvp_examine_waet(hvp_probe *probe)
{
    if (probe->machine->acpi.waet.size)
        hvp_found(probe, HVP_VOTE(NO_BRAND), "a WAET table is present");
    return probe->machine->acpi.present;
}

bool hvp_examine_aml(hvp_probe *probe)
{
    const hvp_acpi *acpi = &probe->machine->acpi;
    bool examined = false;
    for (size_t i = 0; i < acpi->count; i++) {
        hvp_bytes contents = hvp_acpi_contents(acpi->tables[i].bytes);
        hvp_aml_scan scan = {.rest = hvp_aml_of(contents)};
        examined = examined || scan.rest.size;
        for (hvp_bytes id = hvp_next_aml_id(&scan); id.size; id = hvp_next_aml_id(&scan)) {
            const hvp_text_sign *sign = hvp_find_sign(hvp_aml_ids, id);
            if (sign)
                hvp_found(probe, sign->vote, "%.*s has device \"%.*s\"",
                          HVP_SPAN(hvp_acpi_signature(contents)), HVP_SPAN(id));
        }
    }
    return examined;
}
