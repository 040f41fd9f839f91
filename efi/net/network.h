/*
 * The network under one POST. Every address is set on hvprobe's own protocol instances: asking
 * for the default address would make the firmware save a DHCP policy to NVRAM.
 * A call that returns a string gives NULL, or why it failed.
 */
#ifndef HVP_EFI_NETWORK_H
#define HVP_EFI_NETWORK_H

#include "protocols.h"

extern const EFI_GUID tcp4_service_guid;

typedef struct deadline {
    EFI_EVENT timer;
    bool passed;
} deadline;

bool start_deadline(deadline *limit, unsigned milliseconds);
void end_deadline(deadline *limit);

/* Gives the firmware's timers a moment to move packets; false once the deadline has passed. */
bool keep_waiting(deadline *limit);

/* An instance of a protocol, and an event that sets `done`. It must not move while it is open. */
typedef struct child {
    service_binding *service;
    EFI_HANDLE handle;
    void *protocol;
    EFI_EVENT event;
    volatile bool done;
} child;

bool open_child(EFI_HANDLE card, const EFI_GUID *service, const EFI_GUID *protocol, child *made);
void close_child(child *made);

/* An address that is not known is 0.0.0.0. */
typedef struct station {
    EFI_HANDLE card;
    EFI_IPv4_ADDRESS address, netmask, router, dns_server;
} station;

static inline bool is_set(EFI_IPv4_ADDRESS address)
{
    return !hvp_all(hvp_view(&address, sizeof address), 0);
}

/* Binds the network drivers if the firmware has not, so that the report has the MACs. */
void prepare_network(void);

/* The PXE lease if there is one, else an address that the firmware has, else a new lease. */
const char *find_station(deadline *limit, station *self);

const char *resolve_host(const station *self, hvp_bytes host, deadline *limit,
                         EFI_IPv4_ADDRESS *address);

#endif
