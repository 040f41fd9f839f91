/* The builders for raw bytes, memory, CPUID and the small facts. */
#include "unit/support/unit.h"

void poke(hvp_bytes bytes, size_t offset, uint64_t little_endian, size_t width)
{
    assert_true(offset + width <= bytes.size);
    for (size_t i = 0; i < width; i++)
        ((uint8_t *)bytes.data)[offset + i] = (uint8_t)(little_endian >> 8 * i);
}

void poke_be32(hvp_bytes bytes, size_t offset, uint32_t value)
{
    poke(bytes, offset, __builtin_bswap32(value), 4);
}

void poke_text(hvp_bytes bytes, size_t offset, const char *text)
{
    for (size_t i = 0; text[i]; i++)
        poke(bytes, offset + i, (uint8_t)text[i], 1);
}

hvp_bytes zeros(size_t size)
{
    return hvp_view(allocate(size), size);
}

hvp_bytes utf16(const char *text)
{
    hvp_bytes wide = zeros(2 * hvp_text(text).size);
    for (size_t i = 0; text[i]; i++)
        poke(wide, 2 * i, (uint8_t)text[i], 2);
    return wide;
}

static hvp_acpi_table regions[16];
static size_t region_count;

static hvp_bytes read_mapped(void *context, uint64_t address, size_t size)
{
    (void)context;
    for (size_t i = 0; i < region_count; i++) {
        uint64_t offset = address - regions[i].address;
        if (offset < regions[i].bytes.size)
            return hvp_slice(regions[i].bytes, (size_t)offset, size);
    }
    return hvp_view(NULL, 0);
}

const hvp_memory memory = {.read = read_mapped};

void map_memory(uint64_t address, hvp_bytes bytes)
{
    assert_true(region_count < HVP_COUNT(regions));
    regions[region_count++] = (hvp_acpi_table){bytes, address};
}

void unmap_memory(void)
{
    region_count = 0;
}

void add_leaf(uint32_t leaf, uint32_t eax, uint32_t ebx, uint32_t ecx, uint32_t edx)
{
    size_t at = 0;
    while (at < facts.cpuid_count && facts.cpuid[at].leaf != leaf)
        at++;
    facts.cpuid[at] =
        (hvp_cpuid_leaf){.leaf = leaf, .eax = eax, .ebx = ebx, .ecx = ecx, .edx = edx};
    facts.cpuid_count += at == facts.cpuid_count;
}

static uint32_t word_of(const char *text, size_t index)
{
    return hvp_le32(hvp_text(text), 4 * index);
}

void add_vendor_leaf(uint32_t leaf, uint32_t eax, const char *text)
{
    add_leaf(leaf, eax, word_of(text, 0), word_of(text, 2), word_of(text, 1));
}

void add_signature(uint32_t base, uint32_t last, const char *text)
{
    add_leaf(base, last, word_of(text, 0), word_of(text, 1), word_of(text, 2));
}

void add_cpu(bool hypervisor_bit)
{
    add_vendor_leaf(0, 0x16, "GenuineIntel");
    add_leaf(1, 0x000906EA, 0, 0x7FFAFBFF | (uint32_t)hypervisor_bit << 31, 0xBFEBFBFF);
}

void add_cpu_brand(const char *text)
{
    add_leaf(0x80000000, 0x80000008, 0, 0, 0);
    for (size_t i = 0; i < 3; i++)
        add_leaf(0x80000002 + (uint32_t)i, word_of(text, 4 * i), word_of(text, 4 * i + 1),
                 word_of(text, 4 * i + 2), word_of(text, 4 * i + 3));
}

void add_hyperv_leaves(uint32_t privileges)
{
    add_cpu(true);
    add_signature(FIRST_BASE, FIRST_BASE + 12, "Microsoft Hv");
    add_leaf(FIRST_BASE + 1, HV_1, 0, 0, 0);
    add_leaf(FIRST_BASE + 3, 0x2E7F, privileges, 0, 0);
}

void add_pci(uint16_t vendor, uint16_t device, uint16_t subsystem_vendor, uint16_t subsystem)
{
    static hvp_pci_function functions[8];
    assert_true(facts.pci_count < HVP_COUNT(functions));
    functions[facts.pci_count] = (hvp_pci_function){
        .device = (uint8_t)facts.pci_count,
        .class_code = 0x0600,
        .vendor_id = vendor,
        .device_id = device,
        .subsystem_vendor_id = subsystem_vendor,
        .subsystem_id = subsystem,
    };
    facts.pci = functions;
    facts.pci_count++;
}

void add_hostname(const char *name, const char *source)
{
    HVP_STORE(facts.hostname, hvp_text(name));
    HVP_STORE(facts.hostname_source, hvp_text(source));
}
