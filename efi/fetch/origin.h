/* Where hvprobe.efi came from, and reading further files from there. */
#ifndef HVP_EFI_ORIGIN_H
#define HVP_EFI_ORIGIN_H

#include "../base/uefi.h"

enum {
    PATH_SIZE = 256
};

typedef struct origin {
    EFI_HANDLE image, device;
    bool has_map; /* without the memory map, nothing below could be read */
    hvp_bytes load_options;
    bool options_readable;
    bool on_disk, by_tftp, by_ipxe, by_boot_manager;
    char folder[PATH_SIZE]; /* empty, or ending in a separator */
    EFI_IP_ADDRESS server;
} origin;

void find_origin(EFI_HANDLE image, origin *from);

/* Up to and including the last slash, of either kind. */
hvp_bytes folder_of(hvp_bytes path);

typedef struct fetched {
    uint8_t *data; /* for hvp_free */
    size_t size;
    char path[2 * PATH_SIZE]; /* where it was found */
} fetched;

/* From hvprobe's own folder only. EFI_BUFFER_TOO_SMALL if the file is over `limit`. */
EFI_STATUS fetch_neighbour(const origin *from, const char *name, size_t limit, fetched *file);

/* A relative path is tried in hvprobe's own folder, and then at the root. */
EFI_STATUS fetch(const origin *from, const char *path, size_t limit, fetched *file);

/* For the two above: `file->path` from the PXE client on `from->device`. */
EFI_STATUS fetch_by_tftp(const origin *from, size_t limit, fetched *file);

#endif
