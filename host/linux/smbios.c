/* SMBIOS: the table itself for root, and for other users one rebuilt from /sys/class/dmi/id. */
#include "parse/smbios.h"

#include "base/limits.h"
#include "base/print.h"
#include "base/text.h"
#include "steps.h"

enum {
    LONGEST_STRING = 255,
    LONGEST_STRUCTURE = 0x1B,
    REBUILT_VERSION = 0x0208,
    ENTRY_FILE_LIMIT = 4096,
    PAGE_SIZE_AT_MOST = 64 << 10, /* sysfs claims a page for every text file */
};

static const char *const file_names[HVP_SMBIOS_FIELD_COUNT] = {
    [HVP_BIOS_VENDOR] = "bios_vendor",         [HVP_BIOS_VERSION] = "bios_version",
    [HVP_SYSTEM_VENDOR] = "sys_vendor",        [HVP_SYSTEM_PRODUCT] = "product_name",
    [HVP_SYSTEM_VERSION] = "product_version",  [HVP_SYSTEM_SERIAL] = "product_serial",
    [HVP_SYSTEM_FAMILY] = "product_family",    [HVP_BOARD_VENDOR] = "board_vendor",
    [HVP_BOARD_PRODUCT] = "board_name",        [HVP_CHASSIS_VENDOR] = "chassis_vendor",
    [HVP_CHASSIS_VERSION] = "chassis_version", [HVP_CHASSIS_ASSET_TAG] = "chassis_asset_tag",
};

static hvp_bytes read_id(hvp_collection *from, const char *name)
{
    char path[HVP_TEXT_SIZE];
    HVP_FORMAT(path, "sys/class/dmi/id/%s", name);
    return hvp_head(hvp_until_nul(hvp_trim(hvp_collect_file(from, path, PAGE_SIZE_AT_MOST))),
                    LONGEST_STRING);
}

static void rebuild_structure(hvp_collection *from, uint8_t type, const hvp_sink *sink)
{
    /* Type 0 ends before the byte with the VM bit, which these files do not show. */
    static const uint8_t lengths[] = {0x12, LONGEST_STRUCTURE, 0x08, 0x09};
    uint8_t formatted[LONGEST_STRUCTURE] = {type, lengths[type], type};
    hvp_bytes strings[HVP_SMBIOS_FIELD_COUNT];
    uint8_t count = 0;
    for (size_t field = 0; field < HVP_SMBIOS_FIELD_COUNT; field++) {
        if (hvp_smbios_locations[field].type != type)
            continue;
        strings[count] = read_id(from, file_names[field]);
        if (strings[count].size)
            formatted[hvp_smbios_locations[field].offset] = ++count;
    }
    if (!count)
        return;
    uint32_t chassis_type;
    if (type == HVP_SMBIOS_CHASSIS &&
        hvp_parse_decimal(read_id(from, "chassis_type"), &chassis_type))
        formatted[HVP_SMBIOS_CHASSIS_TYPE_OFFSET] = (uint8_t)chassis_type;
    hvp_write(sink, hvp_view(formatted, lengths[type]));
    for (size_t i = 0; i < count; i++) {
        hvp_write(sink, strings[i]);
        hvp_repeat(sink, '\0', 1);
    }
    hvp_repeat(sink, '\0', 1);
}

static void rebuild_table(hvp_collection *from)
{
    size_t size = HVP_SMBIOS_FIELD_COUNT * (size_t)(LONGEST_STRING + LONGEST_STRUCTURE + 2);
    char *table = hvp_collect_room(from, size);
    if (!table)
        return;
    hvp_buffer buffer;
    hvp_sink sink = hvp_buffer_sink(&buffer, table, size);
    for (int type = HVP_SMBIOS_BIOS; type <= HVP_SMBIOS_CHASSIS; type++)
        rebuild_structure(from, (uint8_t)type, &sink);
    from->facts.smbios = hvp_view(table, buffer.length);
    from->facts.smbios_version = REBUILT_VERSION;
}

void hvp_collect_smbios(hvp_collection *from)
{
    hvp_facts *facts = &from->facts;
    facts->smbios = hvp_collect_file(from, "sys/firmware/dmi/tables/DMI", HVP_MAX_SMBIOS_BYTES);
    if (!facts->smbios.size) {
        rebuild_table(from);
        return;
    }
    hvp_smbios_entry entry = {.version = REBUILT_VERSION};
    hvp_parse_smbios_entry(
        hvp_collect_file(from, "sys/firmware/dmi/tables/smbios_entry_point", ENTRY_FILE_LIMIT),
        &entry);
    facts->smbios_version = entry.version;
}
