/* Making the firmware get an IPv6 address, and undoing that. */
#ifndef HVP_EFI_IPV6_POLICY_H
#define HVP_EFI_IPV6_POLICY_H

#include "protocols.h"

/* NULL if IPv6 does not run on the card. */
ip_config *ipv6_config_of(EFI_HANDLE card);

/*
 * Has the firmware ask the routers and DHCPv6 for an address.
 * The only way is to switch the card's policy to automatic, and the firmware saves that in NVRAM.
 */
void request_ipv6(EFI_HANDLE card);

/* Switches those policies back. Call it before hvprobe starts a loader, and before it leaves. */
void restore_ipv6_policies(void);

#endif
