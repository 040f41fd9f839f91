/* Reading whole files, within a limit. */
#ifndef HVP_HOST_FILES_H
#define HVP_HOST_FILES_H

#include "base/bytes.h"

/* Allocations that are freed together. Start it zeroed. */
typedef struct hvp_pool {
    struct hvp_block *blocks;
} hvp_pool;

/* Not zeroed; NULL if memory ran out. */
void *hvp_pool_take(hvp_pool *pool, size_t size);
void hvp_pool_free(hvp_pool *pool);

/*
 * Reads `path`, relative to the open folder `folder` or AT_FDCWD. Returns 0 or an errno value:
 * EFBIG past `limit`, and ESPIPE for a pipe or device, which might never end.
 */
int hvp_read_file(hvp_pool *pool, int folder, const char *path, size_t limit, hvp_bytes *file);

/* The same for a file that is open already, and that may be a pipe. */
int hvp_read_all(hvp_pool *pool, int descriptor, size_t limit, hvp_bytes *file);

#endif
