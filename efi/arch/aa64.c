#include "arch.h"

#include "parse/smccc.h"

static void execute_hvc(void *context, uint32_t registers[4])
{
    (void)context;
    register uint64_t x0 __asm__("x0") = registers[0];
    register uint64_t x1 __asm__("x1") = registers[1];
    register uint64_t x2 __asm__("x2") = 0;
    register uint64_t x3 __asm__("x3") = 0;
    /* SMCCC 1.0 lets the hypervisor change x4 to x17. */
    __asm__ volatile("hvc #0"
                     : "+r"(x0), "+r"(x1), "+r"(x2), "+r"(x3)
                     :
                     : "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
                       "x16", "x17", "memory");
    registers[0] = (uint32_t)x0;
    registers[1] = (uint32_t)x1;
    registers[2] = (uint32_t)x2;
    registers[3] = (uint32_t)x3;
}

void hvp_collect_processor(hvp_facts *facts)
{
    uint64_t current;
    __asm__ volatile("mrs %0, CurrentEL" : "=r"(current));
    hvp_read_smccc(facts, (unsigned)(current >> 2 & 3), execute_hvc, NULL);
}

uint64_t hvp_legacy_rom_from(uint64_t address)
{
    (void)address;
    return 0;
}
