/* Collecting facts from boot services. Nothing here connects a driver or writes anything. */
#ifndef HVP_EFI_COLLECT_H
#define HVP_EFI_COLLECT_H

#include "../base/memory_map.h"
#include "base/limits.h"

#define HVP_HOSTNAME_VARIABLE "HvprobeHostname"

typedef struct hvp_collection {
    hvp_facts facts; /* first, so that hvp_release finds the rest */
    hvp_memory_map map;
    hvp_pci_function *functions;
    hvp_acpi_table tables[HVP_MAX_ACPI_TABLES + 1]; /* and the RSDP */
} hvp_collection;

void hvp_collect_tables(hvp_collection *from);
void hvp_collect_devices(hvp_collection *from);
void hvp_collect_hostname(hvp_collection *from, EFI_HANDLE image);

/* The state of the PXE client on `handle`, if it holds an IPv4 lease; otherwise NULL. */
const EFI_PXE_BASE_CODE_MODE *hvp_pxe_lease(const hvp_memory_map *map, EFI_HANDLE handle);

#define HVP_PXE_PACKET(packet) hvp_view(&(packet), sizeof(packet))

#endif
