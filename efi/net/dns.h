/* Looking up a host with the firmware's DNS client. A returned string says why a call failed. */
#ifndef HVP_EFI_DNS_H
#define HVP_EFI_DNS_H

#include "protocols.h"
#include "station.h"

/* Starts out as {0}, and must not move. The answer has come once `client.done` is set. */
typedef struct lookup {
    child client;
    dns_token token;
} lookup;

const char *start_lookup(lookup *query, const station *from, hvp_bytes host);
const char *read_answer(const lookup *query, family kind, hvp_address *address);

/* Whether the server knows the name, but has no address of this family for it. */
bool lacks_family(const lookup *query);

void end_lookup(lookup *query);

#endif
