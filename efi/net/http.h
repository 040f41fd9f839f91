/*
 * HTTP and HTTPS over the firmware's TCP and TLS. The firmware's own HTTP driver is not used: it
 * is often absent, and edk2's refuses http:// by default.
 */
#ifndef HVP_EFI_HTTP_H
#define HVP_EFI_HTTP_H

#include "../base/uefi.h"
#include "net/request.h"

typedef struct http_outcome {
    uint8_t *data; /* what a GET fetched, for hvp_free; NULL after a failure */
    size_t size;
    char url[HVP_URL_SIZE];         /* the last one asked for, after any redirects */
    char fault[HVP_LONG_TEXT_SIZE]; /* why it failed, to follow "cannot fetch URL: " */
} http_outcome;

/*
 * Fetches a whole file. Returns EFI_NOT_FOUND if the server says that there is none (404 or 410),
 * EFI_BUFFER_TOO_SMALL if it is over `limit` bytes, and EFI_DEVICE_ERROR for any other failure.
 */
EFI_STATUS http_get(const char *url, size_t limit, http_outcome *outcome);

/* Succeeds if the server answers 2xx within `seconds`, which include finding an address. */
bool http_post(const char *url, const hvp_request *request, unsigned seconds,
               http_outcome *outcome);

#endif
