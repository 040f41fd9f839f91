/* Reading whole files, within a limit. */
#ifndef HVP_HOST_FILES_H
#define HVP_HOST_FILES_H

#include "os/files.h"

/*
 * Reads `path`, relative to the open folder `folder` or AT_FDCWD. Returns 0 or an errno value:
 * EFBIG past `limit`, and ESPIPE for a pipe or device, which might never end.
 */
int hvp_read_file(hvp_pool *pool, int folder, const char *path, size_t limit, hvp_bytes *file);

/* The same for a file that is open already, and that may be a pipe. */
int hvp_read_all(hvp_pool *pool, int descriptor, size_t limit, hvp_bytes *file);

#endif
