/* What differs between processors. One file of this folder is linked. */
#ifndef HVP_EFI_ARCH_H
#define HVP_EFI_ARCH_H

#include "hvprobe.h"

/* Call it after the tables are in `facts`: they say which calls are safe. */
void hvp_collect_processor(hvp_facts *facts);

/* How many bytes from `address` on are readable although no memory map lists them. */
uint64_t hvp_legacy_rom_from(uint64_t address);

#endif
