/* x64 and ia32. */
#include "arch.h"

#include "parse/cpuid.h"

enum {
    BIOS_AREA = 0xE0000, /* where firmware with a legacy heritage keeps its tables */
    BIOS_AREA_END = 0x100000,
};

static bool execute_cpuid(void *context, hvp_cpuid_leaf *leaf)
{
    (void)context;
    __asm__ volatile("cpuid"
                     : "=a"(leaf->eax), "=b"(leaf->ebx), "=c"(leaf->ecx), "=d"(leaf->edx)
                     : "a"(leaf->leaf), "c"(0));
    return true;
}

void hvp_collect_processor(hvp_facts *facts)
{
    hvp_read_cpuid(facts, execute_cpuid, NULL);

    struct __attribute__((packed)) {
        uint16_t limit;
        uintptr_t base;
    } idt;
    __asm__ volatile("sidt %0" : "=m"(idt));
    facts->idt_base = (hvp_number){true, idt.base};

    if (hvp_has_sev_status(facts)) {
        uint32_t low, high;
        __asm__ volatile("rdmsr" : "=a"(low), "=d"(high) : "c"(HVP_MSR_SEV_STATUS));
        facts->sev_status = (hvp_number){true, (uint64_t)high << 32 | low};
    }
}

uint64_t hvp_legacy_rom_from(uint64_t address)
{
    return address >= BIOS_AREA && address < BIOS_AREA_END ? BIOS_AREA_END - address : 0;
}
