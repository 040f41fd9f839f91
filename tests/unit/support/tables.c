/* The builders for SMBIOS, ACPI and the device tree. Offsets are from the specifications. */
#include "unit/support/unit.h"

hvp_bytes add_structure(uint8_t type, uint8_t length, hvp_bytes strings)
{
    size_t start = facts.smbios.size;
    hvp_bytes formatted = zeros(length);
    poke(formatted, 0, type, 1);
    poke(formatted, 1, length, 1);
    facts.smbios = joined(joined(facts.smbios, formatted), joined(strings, zeros(2)));
    facts.smbios_version = 0x0300;
    return hvp_slice(facts.smbios, start, length);
}

static hvp_bytes with_string(hvp_bytes strings, const char *next)
{
    return joined(joined(strings, zeros(1)), hvp_text(next));
}

void add_bios(const char *vendor, bool vm_bit)
{
    hvp_bytes bios = add_structure(0, 0x18, hvp_text(vendor));
    poke(bios, 4, 1, 1);
    poke(bios, 0x13, vm_bit ? 0x10 : 0xEF, 1);
}

hvp_bytes add_system(const char *vendor, const char *product, const char *serial)
{
    hvp_bytes strings = with_string(with_string(hvp_text(vendor), product), serial);
    hvp_bytes system = add_structure(1, 0x1B, strings);
    poke(system, 4, 0x03000201, 4);
    return system;
}

void add_board(const char *vendor, const char *product)
{
    poke(add_structure(2, 8, with_string(hvp_text(vendor), product)), 4, 0x0201, 2);
}

void add_chassis(const char *vendor, uint8_t type, const char *asset_tag)
{
    hvp_bytes chassis = add_structure(3, 9, with_string(hvp_text(vendor), asset_tag));
    poke(chassis, 4, 1, 1);
    poke(chassis, 5, type, 1);
    poke(chassis, 8, 2, 1);
}

void add_processor(const char *vendor, const char *version, uint32_t signature)
{
    hvp_bytes processor = add_structure(4, 0x1A, with_string(hvp_text(vendor), version));
    poke(processor, 0x07, 1, 1);
    poke(processor, 0x08, signature, 4);
    poke(processor, 0x10, 2, 1);
}

void add_oem_string(const char *text)
{
    poke(add_structure(11, 5, with_string(hvp_text("first"), text)), 4, 2, 1);
}

hvp_bytes make_table(const char *signature, const char *oem_id, const char *table_id, size_t size)
{
    hvp_bytes table = zeros(size);
    poke_text(table, 0, signature);
    poke(table, 4, size, 4);
    poke_text(table, 10, oem_id);
    poke_text(table, 16, table_id);
    poke_text(table, 28, "INTL");
    return table;
}

void fix_checksum(hvp_bytes table)
{
    poke(table, 9, (uint8_t)(table.data[9] - hvp_sum(table)), 1);
}

hvp_bytes add_table(hvp_bytes table)
{
    static hvp_acpi_table tables[8];
    assert_true(facts.acpi_count < HVP_COUNT(tables));
    fix_checksum(table);
    tables[facts.acpi_count] = (hvp_acpi_table){table, 0x7FFE0000 + 0x1000 * facts.acpi_count};
    facts.acpi = tables;
    facts.acpi_count++;
    return table;
}

void add_acpi_ids(const char *oem_id, const char *table_id)
{
    add_table(make_table("APIC", oem_id, table_id, 44));
}

void add_aml(const char *signature, hvp_bytes aml)
{
    hvp_bytes table = joined(make_table(signature, "DELL  ", "PE_SC3  ", 36), aml);
    poke(table, 4, table.size, 4);
    add_table(table);
}

void add_port_region(const char *name, uint16_t port)
{
    hvp_bytes region = BYTES("\x5B\x80NAME\x01\x0B..\x0A\x08");
    poke_text(region, 2, name);
    poke(region, 8, port, 2);
    add_aml("DSDT", region);
}

void add_fadt(const char *hypervisor_id)
{
    hvp_bytes fadt = make_table("FACP", "DELL  ", "PE_SC3  ", 276);
    poke(fadt, 8, 6, 1);
    poke_text(fadt, 268, hypervisor_id);
    add_table(fadt);
}

static hvp_bytes tree_structure, tree_strings;

void add_token(uint32_t token)
{
    tree_structure = joined(tree_structure, zeros(4));
    poke_be32(tree_structure, tree_structure.size - 4, token);
}

static void add_terminated(hvp_bytes text)
{
    tree_structure = joined(joined(tree_structure, text), zeros(4 - text.size % 4));
}

void open_node(const char *name)
{
    add_token(1);
    add_terminated(hvp_text(name));
}

void close_node(void)
{
    add_token(2);
}

void add_property(const char *name, hvp_bytes value_without_nul)
{
    add_token(3);
    add_token((uint32_t)value_without_nul.size + 1);
    add_token((uint32_t)tree_strings.size);
    add_terminated(value_without_nul);
    tree_strings = with_string(joined(tree_strings, hvp_text(name)), "");
}

void start_tree(void)
{
    tree_structure = tree_strings = hvp_text("");
    open_node("");
}

hvp_bytes finish_tree(void)
{
    enum {
        STRUCTURE = 56 /* after the header and an empty list of reserved memory */
    };
    close_node();
    add_token(9);
    hvp_bytes tree = joined(joined(zeros(STRUCTURE), tree_structure), tree_strings);
    const size_t header[] = {
        0xD00DFEED,
        tree.size,
        STRUCTURE,
        STRUCTURE + tree_structure.size,
        40,
        17,
        16,
        0,
        tree_strings.size,
        tree_structure.size,
    };
    for (size_t i = 0; i < HVP_COUNT(header); i++)
        poke_be32(tree, 4 * i, (uint32_t)header[i]);
    return facts.devicetree = tree;
}

void add_tree_with(const char *node, hvp_bytes compatible)
{
    start_tree();
    open_node(node);
    add_property("compatible", compatible);
    close_node();
    finish_tree();
}
