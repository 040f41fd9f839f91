/* TFTP URLs (RFC 3617), and reading one with the firmware's MTFTP4 or MTFTP6 driver. */
#ifndef HVP_EFI_TFTP_H
#define HVP_EFI_TFTP_H

#include "../net/download.h"
#include "origin.h"

enum {
    TFTP_PORT = 69,
    TFTP_NAME_SIZE = 480, /* a request has 512 bytes for the name and the options */
};

/* Every slash of either kind becomes `separator`. False if the URL is too long. */
bool make_tftp_url(const hvp_address *server, hvp_bytes folder, hvp_bytes name, char separator,
                   char url[HVP_URL_SIZE]);

/* The name to ask the server for. False if it does not fit. */
bool name_on_tftp_server(const hvp_url *url, char *name, size_t size);

/* Whether the firmware has started its MTFTP driver for this kind of address, on any card. */
bool has_tftp_driver(const hvp_address *server);

/* A transport's reader; see fetch.c. */
bool read_by_tftp(const origin *from, const char *place, download *file);

/* Asks DHCP for the booting card's TFTP server. True if hvprobe's own file is on that server. */
bool find_own_tftp_server(const origin *from, hvp_address *server);

#endif
