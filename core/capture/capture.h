/* A capture: the facts as a folder of files in the formats of the usual tools. */
#ifndef HVP_CAPTURE_CAPTURE_H
#define HVP_CAPTURE_CAPTURE_H

#include "base/limits.h"
#include "base/print.h"
#include "parse/facts.h"
#include "parse/machine.h"

enum {
    HVP_CAPTURE_FILE_COUNT = 6,
    HVP_MAX_LISTED_LEAVES = 1024,
};

/* Enough for the tables of an acpi.txt of that size. */
#define HVP_TABLE_ROOM(text_size) ((text_size) / 3 + 16)

/* A capture being read. It is too large for a stack. Call hvp_start_replay first. */
typedef struct hvp_replay {
    hvp_facts facts;
    size_t line;                    /* of the fault, or 0 */
    char fault[HVP_LONG_TEXT_SIZE]; /* why a file was refused, and the cure */

    /* The caller's room for the ACPI tables: see HVP_TABLE_ROOM. */
    uint8_t *table_bytes;
    size_t table_capacity;

    hvp_acpi_table tables[HVP_MAX_ACPI_TABLES + 1]; /* and the RSDP */
    hvp_pci_function functions[HVP_MAX_PCI_FUNCTIONS];
    hvp_cpuid_leaf leaves[HVP_MAX_LISTED_LEAVES];
    size_t leaf_count;
    hvp_guid modules[HVP_MAX_MODULES];
    hvp_disk *last_disk; /* the one that a disk_serial line belongs to, or NULL */
} hvp_replay;

typedef struct hvp_capture_file {
    const char *name;
    bool is_text; /* hvp_replay_file wants it as UTF-8: see hvp_write_decoded */
    /* Writes nothing if the machine has no such facts; the file is then left out. */
    void (*write)(const hvp_machine *machine, const hvp_sink *sink);
} hvp_capture_file;

extern const hvp_capture_file hvp_capture_files[HVP_CAPTURE_FILE_COUNT];

void hvp_start_replay(hvp_replay *replay);

/* Adds file number `index`, whose bytes must outlive the facts. False, with a fault, if refused. */
bool hvp_replay_file(hvp_replay *replay, size_t index, hvp_bytes file);

#endif
