#include "dns.h"

#include "drivers.h"

HVP_GUID(dns4_guid, 0xae3d28cc, 0xe05b, 0x4fa1, 0xa0, 0x11, 0x7e, 0xb5, 0x5a, 0x3f, 0x14, 0x01);
HVP_GUID(dns6_guid, 0xca37bc1f, 0xa327, 0x4ae9, 0x82, 0x8a, 0x8c, 0x40, 0xd8, 0x50, 0x6a, 0x17);
static const EFI_GUID udp4_guid = EFI_UDP4_PROTOCOL;

enum {
    UDP = 17,
    RETRIES = 3,
    RETRY_SECONDS = 2,
};

static bool is_used_by(EFI_HANDLE socket, EFI_HANDLE user)
{
    EFI_OPEN_PROTOCOL_INFORMATION_ENTRY *users = NULL;
    UINTN count = 0;
    if (EFI_ERROR(
            hvp_boot->OpenProtocolInformation(socket, (EFI_GUID *)&udp4_guid, &users, &count)))
        return false;
    bool found = false;
    for (UINTN i = 0; i < count; i++)
        found = found || users[i].ControllerHandle == user;
    hvp_free(users);
    return found;
}

/* The DNS protocol has no setting for a router, so the route goes on the UDP socket beneath it. */
static void add_route(const child *client, const station *from)
{
    EFI_IPv4_ADDRESS anywhere = {{0}}, router;
    hvp_copy(&router, hvp_address_bytes(&from->router));
    hvp_handles sockets = hvp_handles_with(&udp4_guid);
    for (UINTN i = 0; i < sockets.count; i++) {
        EFI_UDP4 *udp = hvp_protocol(sockets.at[i], &udp4_guid);
        if (udp && is_used_by(sockets.at[i], client->handle))
            udp->Routes(udp, FALSE, &anywhere, &anywhere, &router);
    }
    hvp_free(sockets.at);
}

static EFI_STATUS configure_ipv4(const child *client, const station *from)
{
    EFI_IPv4_ADDRESS server;
    dns4_config config = {.server_count = 1,
                          .servers = &server,
                          .protocol = UDP,
                          .netmask = netmask_of(from),
                          .retry_count = RETRIES,
                          .retry_seconds = RETRY_SECONDS};
    hvp_copy(&server, hvp_address_bytes(&from->dns_server));
    hvp_copy(&config.address, hvp_address_bytes(&from->address));
    dns_client *dns = client->protocol;
    EFI_STATUS status = dns->configure(dns, &config);
    if (!EFI_ERROR(status) && from->router.size)
        add_route(client, from);
    return status;
}

static EFI_STATUS configure_ipv6(const child *client, const station *from)
{
    EFI_IPv6_ADDRESS server;
    dns6_config config = {.server_count = 1,
                          .servers = &server,
                          .protocol = UDP,
                          .retry_count = RETRIES,
                          .retry_seconds = RETRY_SECONDS};
    hvp_copy(&server, hvp_address_bytes(&from->dns_server));
    hvp_copy(&config.address, hvp_address_bytes(&from->address));
    dns_client *dns = client->protocol;
    return dns->configure(dns, &config);
}

const char *start_lookup(lookup *query, const station *from, hvp_bytes host)
{
    bool is_ipv4 = from->address.size == IPV4;
    driver which = is_ipv4 ? DRIVER_DNS4 : DRIVER_DNS6;
    child *client = &query->client;
    if (!from->dns_server.size)
        return "the network names no DNS server; use an IP address";
    if (!start_driver(from->card, which) ||
        !open_child(from->card, service_of(which), is_ipv4 ? &dns4_guid : &dns6_guid, client))
        return "the firmware has no DNS client; use an IP address";
    if (EFI_ERROR(is_ipv4 ? configure_ipv4(client, from) : configure_ipv6(client, from)))
        return "the firmware's DNS client refused the address";
    CHAR16 name[HVP_LONG_TEXT_SIZE];
    hvp_widen(host, name, HVP_COUNT(name));
    query->token = (dns_token){.event = client->event};
    dns_client *dns = client->protocol;
    if (EFI_ERROR(dns->host_name_to_ip(dns, name, &query->token)))
        return "the DNS server cannot be reached; use an IP address";
    return NULL;
}

/* edk2 gives this status for an empty answer, and also for a server's failure. */
bool lacks_family(const lookup *query)
{
    return query->client.done && query->token.status == EFI_DEVICE_ERROR;
}

const char *read_answer(const lookup *query, family kind, hvp_address *address)
{
    const dns_answer *answer = query->token.answer;
    /* edk2 2022.11 ignores a negative answer that holds no record, such as dnsmasq gives. */
    if (query->token.status == EFI_TIMEOUT)
        return "the DNS server did not answer, or does not know the host";
    if (query->token.status == EFI_NOT_FOUND)
        return "the DNS server does not know the host";
    if (!EFI_ERROR(query->token.status) && answer && answer->count && answer->addresses)
        *address = hvp_address_of(hvp_view(answer->addresses, (size_t)kind));
    return address->size ? NULL : "the DNS server gave no address for the host";
}

void end_lookup(lookup *query)
{
    dns_client *dns = query->client.protocol;
    if (!dns)
        return;
    /* After a failure, edk2 has freed the answer or never made one. */
    bool answered = query->client.done && !EFI_ERROR(query->token.status) && query->token.answer;
    dns->configure(dns, NULL); /* which cancels a query that is still out */
    close_child(&query->client);
    if (answered) {
        hvp_free(query->token.answer->addresses);
        hvp_free(query->token.answer);
    }
}
