#include "network.h"

HVP_GUID(dns_service, 0xb625b186, 0xe063, 0x44f7, 0x89, 0x05, 0x6a, 0x74, 0xdc, 0x6f, 0x52, 0xb4);
HVP_GUID(dns_guid, 0xae3d28cc, 0xe05b, 0x4fa1, 0xa0, 0x11, 0x7e, 0xb5, 0x5a, 0x3f, 0x14, 0x01);

enum {
    UDP = 17,
    RETRIES = 8,
    RETRY_SECONDS = 2,
};

static const char *look_up(child *resolver, CHAR16 *name, deadline *limit,
                           EFI_IPv4_ADDRESS *address)
{
    dns4 *dns = resolver->protocol;
    dns4_token token = {.event = resolver->event};
    if (EFI_ERROR(dns->host_name_to_ip(dns, name, &token)))
        return "the DNS server cannot be reached; use an IPv4 address";
    while (!resolver->done && keep_waiting(limit))
        dns->poll(dns);
    if (!resolver->done) {
        dns->cancel(dns, &token);
        return "the DNS server did not answer in time";
    }
    if (EFI_ERROR(token.status) || !token.answer)
        return token.status == EFI_TIMEOUT ? "the DNS server did not answer"
                                           : "the DNS server does not know the host";
    bool known = token.answer->count && token.answer->addresses;
    if (known)
        *address = token.answer->addresses[0];
    hvp_free(token.answer->addresses);
    hvp_free(token.answer);
    return known ? NULL : "the host has no IPv4 address";
}

const char *resolve_host(const station *self, hvp_bytes host, deadline *limit,
                         EFI_IPv4_ADDRESS *address)
{
    if (!is_set(self->dns_server))
        return "the network names no DNS server; use an IPv4 address";
    child resolver;
    if (!open_child(self->card, &dns_service, &dns_guid, &resolver))
        return "the firmware has no DNS client; use an IPv4 address";
    const dns4_config config = {
        .server_count = 1,
        .servers = &self->dns_server,
        .protocol = UDP,
        .address = self->address,
        .netmask = self->netmask,
        .retry_count = RETRIES,
        .retry_seconds = RETRY_SECONDS,
    };
    CHAR16 name[HVP_LONG_TEXT_SIZE];
    hvp_widen(host, name, HVP_COUNT(name));
    dns4 *dns = resolver.protocol;
    const char *fault = EFI_ERROR(dns->configure(dns, &config))
                            ? "the firmware's DNS client refused the address"
                            : look_up(&resolver, name, limit, address);
    dns->configure(dns, NULL);
    close_child(&resolver);
    return fault;
}
