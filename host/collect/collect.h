/* Collecting the facts of the running Linux machine. */
#ifndef HVP_HOST_COLLECT_H
#define HVP_HOST_COLLECT_H

#include "../files.h"

typedef struct hvp_collection {
    hvp_facts facts; /* first, so that hvp_release finds the rest */
    hvp_pool pool;
    int root; /* the open folder that holds sys, proc and dev */
    bool out_of_memory;
} hvp_collection;

/* "/", unless HVPROBE_SYSROOT names another folder; negative if it cannot be opened. */
int hvp_open_sysroot(void);

/* Empty if the file is missing or unreadable. One that is too large also gives a warning. */
hvp_bytes hvp_collect_file(hvp_collection *from, int folder, const char *path, size_t limit);

/* A line of text under the root, trimmed. */
hvp_bytes hvp_collect_line(hvp_collection *from, const char *path);

/* NULL, and the whole collection fails, if memory ran out. */
void *hvp_collect_room(hvp_collection *from, size_t size);

/* Calls `visit` with the open folder and each name in it, in sorted order. */
typedef void hvp_visitor(hvp_collection *from, int folder, const char *name, void *context);
void hvp_visit_folder(hvp_collection *from, const char *path, hvp_visitor *visit, void *context);

void hvp_collect_cpu(hvp_collection *from);
void hvp_collect_smbios(hvp_collection *from);
void hvp_collect_devicetree(hvp_collection *from);

#endif
