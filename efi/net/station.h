/* An address for a network card. */
#ifndef HVP_EFI_STATION_H
#define HVP_EFI_STATION_H

#include "cards.h"
#include "net/address.h"

/*
 * Give the address to each protocol instance yourself. Asking an instance to use the default
 * address makes the firmware save a DHCP policy in NVRAM.
 */
typedef struct station {
    EFI_HANDLE card; /* holds the service bindings */
    hvp_address address;
    unsigned prefix_length;
    hvp_address router, dns_server; /* either may be none; IPv6 finds its router by itself */
    hvp_address boot_server;        /* the one that an IPv4 lease names, or none */
} station;

/* The IPv4 form of the prefix length. */
EFI_IPv4_ADDRESS netmask_of(const station *self);

#endif
