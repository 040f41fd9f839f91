/* Facts as firmware lays them out. Each add_ function adds to `facts`. */
#ifndef UNIT_BUILDERS_H
#define UNIT_BUILDERS_H

#include "base/bytes.h"

#define FIRST_BASE      0x40000000U
#define SECOND_BASE     0x40000100U
#define HV_1            0x31237648U /* "Hv#1" */
#define ROOT_PRIVILEGES 0x2BB9FFU   /* of a real root partition */
#define AZURE_TAG       "7783-7084-3265-9085-8269-3286-77"
#define RUNNER_NAME     "runnervmab12c"
#define E8_IDT          ((hvp_number){true, 0xE87B3018})

/* Write into bytes that a builder made. */
void poke(hvp_bytes bytes, size_t offset, uint64_t little_endian, size_t width);
void poke_be32(hvp_bytes bytes, size_t offset, uint32_t value);
void poke_text(hvp_bytes bytes, size_t offset, const char *text);
hvp_bytes zeros(size_t size);

/* `text` holds one byte a unit, so it is Latin-1. */
hvp_bytes utf16(const char *text);

/* Physical memory in which only what was mapped can be read. */
extern const hvp_memory memory;
void map_memory(uint64_t address, hvp_bytes bytes);
void unmap_memory(void);

/* Replaces the leaf if it is there. */
void add_leaf(uint32_t leaf, uint32_t eax, uint32_t ebx, uint32_t ecx, uint32_t edx);
void add_vendor_leaf(uint32_t leaf, uint32_t eax, const char *text); /* EBX, EDX, ECX */
void add_signature(uint32_t base, uint32_t last, const char *text);  /* EBX, ECX, EDX */
void add_cpu(bool hypervisor_bit);
void add_cpu_brand(const char *text);
void add_hyperv_leaves(uint32_t privileges);

/* Returns the formatted area, to be poked before the next structure is added. */
hvp_bytes add_structure(uint8_t type, uint8_t length, hvp_bytes strings);
void add_bios(const char *vendor, bool vm_bit);
hvp_bytes add_system(const char *vendor, const char *product, const char *serial);
void add_board(const char *vendor, const char *product);
void add_chassis(const char *vendor, uint8_t type, const char *asset_tag);
void add_processor(const char *vendor, const char *version, uint32_t signature);
void add_oem_string(const char *text);

hvp_bytes make_table(const char *signature, const char *oem_id, const char *table_id, size_t size);
void fix_checksum(hvp_bytes table);
hvp_bytes add_table(hvp_bytes table);
void add_acpi_ids(const char *oem_id, const char *table_id);
void add_aml(const char *signature, hvp_bytes aml);
void add_port_region(const char *name, uint16_t port); /* in a DSDT of its own */
void add_fadt(const char *hypervisor_id);

void add_pci(uint16_t vendor, uint16_t device, uint16_t subsystem_vendor, uint16_t subsystem);
void add_hostname(const char *name, const char *source);

/* start_tree opens the root, and finish_tree closes it and makes it the device tree. */
void start_tree(void);
void open_node(const char *name);
void add_property(const char *name, hvp_bytes value_without_nul);
void add_token(uint32_t token);
void close_node(void);
hvp_bytes finish_tree(void);

/* A whole tree: the root, and one node with a compatible list. */
void add_tree_with(const char *node, hvp_bytes compatible);

#endif
