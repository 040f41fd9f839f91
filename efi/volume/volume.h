/* Files on a volume. Paths are UTF-8, start at its root, and may use either slash. */
#ifndef HVP_EFI_VOLUME_H
#define HVP_EFI_VOLUME_H

#include "../base/uefi.h"

bool has_volume(EFI_HANDLE device);

/* `data` is for hvp_free. EFI_BUFFER_TOO_SMALL if the file is over `limit`. */
EFI_STATUS read_whole_file(EFI_HANDLE device, const char *path, size_t limit, uint8_t **data,
                           size_t *size);

/* Creates whatever part of the path is missing. The caller closes the folder. */
EFI_STATUS make_folder(EFI_HANDLE device, hvp_bytes path, EFI_FILE **folder);

bool file_exists(EFI_FILE *folder, const char *name);

/* A file that is not there counts as removed. */
EFI_STATUS remove_file(EFI_FILE *folder, const char *name);

/*
 * A file is first written as a draft beside its final name, so that a failure leaves the old one
 * whole. `write_draft` removes a draft that it could not finish.
 */
typedef void content_writer(const void *subject, const hvp_sink *sink);
EFI_STATUS write_draft(EFI_FILE *folder, const char *name, content_writer *write,
                       const void *subject, size_t *size);
EFI_STATUS publish_draft(EFI_FILE *folder, const char *name);
void discard_draft(EFI_FILE *folder, const char *name);

#endif
