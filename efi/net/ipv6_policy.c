#include "ipv6_policy.h"

#include "drivers.h"

HVP_GUID(config_guid, 0x937fe521, 0x95ae, 0x4d1a, 0x89, 0x29, 0x48, 0xbc, 0xd9, 0x0a, 0xd3, 0x1a);

enum {
    MOST_SWITCHED_CARDS = 16
};

static EFI_HANDLE switched[MOST_SWITCHED_CARDS];
static size_t switched_count;

ip_config *ipv6_config_of(EFI_HANDLE card)
{
    return hvp_protocol(card, &config_guid);
}

static bool set_policy(EFI_HANDLE card, UINT32 wanted)
{
    ip_config *config = ipv6_config_of(card);
    UINT32 policy;
    UINTN size = sizeof policy;
    return config && !EFI_ERROR(config->get_data(config, IP6_POLICY, &size, &policy)) &&
           policy != wanted &&
           !EFI_ERROR(config->set_data(config, IP6_POLICY, sizeof wanted, &wanted));
}

/* It becomes usable only after a check for duplicates, a second or so after the driver starts. */
static bool has_manual_address(EFI_HANDLE card)
{
    ip_config *config = ipv6_config_of(card);
    UINTN size = 0;
    EFI_STATUS status =
        config ? config->get_data(config, IP6_MANUAL_ADDRESS, &size, NULL) : EFI_NOT_FOUND;
    return status == EFI_NOT_READY || status == EFI_BUFFER_TOO_SMALL;
}

void request_ipv6(EFI_HANDLE card)
{
    /* A change of policy would erase that address from NVRAM, with its gateway and DNS servers. */
    if (has_manual_address(card))
        return;
    start_driver(card, DRIVER_DHCP6); /* without it, the routers' prefixes may still do */
    if (switched_count < MOST_SWITCHED_CARDS && set_policy(card, IP6_POLICY_AUTOMATIC))
        switched[switched_count++] = card;
}

void restore_ipv6_policies(void)
{
    while (switched_count)
        set_policy(switched[--switched_count], IP6_POLICY_MANUAL);
}
