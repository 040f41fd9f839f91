/* Finding the card and the addresses by which a server is reached. */
#ifndef HVP_EFI_ROUTE_H
#define HVP_EFI_ROUTE_H

#include "deadline.h"
#include "net/url.h"
#include "station.h"

typedef struct route {
    station from;
    hvp_address server; /* of the same family as from.address */
} route;

/*
 * For a tftp:// URL. Starts the drivers that are needed, MTFTP4 or MTFTP6 among them, gets an
 * address and looks up the host. It prefers a card on the server's subnet, then the booting card.
 * With no `url`, the server is the boot server in the booting card's IPv4 lease.
 * Returns NULL, or why it failed. Call release_cards once the transfer is over, in either case.
 */
const char *find_route(const hvp_url *url, deadline *limit, route *found);

#endif
