/* Choosing a network card, and an address for it. */
#include "../collect/collect.h"
#include "network.h"
#include "parse/dhcp.h"

HVP_GUID(config2_guid, 0x5b446ed1, 0xe30b, 0x4faa, 0x87, 0x1a, 0x36, 0x54, 0xec, 0xa3, 0x60, 0x80);
HVP_GUID(dhcp_service, 0x9d9a39d8, 0xbd42, 0x4a73, 0xa4, 0xd5, 0x8e, 0xe9, 0x4b, 0xe1, 0x13, 0x80);
HVP_GUID(dhcp_guid, 0x8a219718, 0x4ef5, 0x4761, 0x91, 0xc8, 0xc0, 0xf0, 0x4b, 0xda, 0x9e, 0x56);

enum {
    MOST_CARDS = 16,
    MOST_ROUTES = 16,
    MOST_DNS_SERVERS = 8,
};

static bool take_lease(EFI_HANDLE card, const hvp_dhcp *lease, station *self)
{
    *self = (station){.card = card};
    hvp_copy(&self->address, lease->address);
    hvp_copy(&self->netmask, lease->netmask);
    hvp_copy(&self->router, lease->router);
    hvp_copy(&self->dns_server, lease->dns_server);
    return lease->address.size && lease->netmask.size;
}

/* The PXE client sits on another handle than TCP does, so the two are matched by MAC. */
static bool reuse_pxe_lease(const hvp_memory_map *map, EFI_HANDLE card, station *self)
{
    const EFI_SIMPLE_NETWORK *network = hvp_protocol(card, &hvp_network_guid);
    if (!network || !hvp_is_readable(map, network->Mode, sizeof *network->Mode))
        return false;
    hvp_handles clients = hvp_handles_with(&hvp_pxe_guid);
    bool found = false;
    for (UINTN i = 0; i < clients.count && !found; i++) {
        const EFI_PXE_BASE_CODE_MODE *mode = hvp_pxe_lease(map, clients.at[i]);
        hvp_dhcp lease;
        hvp_parse_dhcp(mode ? HVP_PXE_PACKET(mode->DhcpAck) : hvp_view(NULL, 0), &lease);
        found = hvp_same(lease.mac, hvp_view(&network->Mode->CurrentAddress, 6)) &&
                take_lease(card, &lease, self);
    }
    hvp_free(clients.at);
    return found;
}

/* One that an operator set in firmware setup or with the shell's ifconfig, or HTTP boot's. */
static bool reuse_firmware_address(EFI_HANDLE card, station *self)
{
    ip4_config2 *config = hvp_protocol(card, &config2_guid);
    struct {
        ip4_interface_info info;
        EFI_IP4_ROUTE_TABLE routes[MOST_ROUTES]; /* the firmware puts them after it */
    } data;
    UINTN size = sizeof data;
    if (!config || EFI_ERROR(config->get_data(config, IP4_INTERFACE_INFO, &size, &data)) ||
        !is_set(data.info.address))
        return false;
    *self = (station){.card = card, .address = data.info.address, .netmask = data.info.netmask};
    for (size_t i = 0;
         data.info.routes == data.routes && i < hvp_min(data.info.route_count, MOST_ROUTES); i++)
        if (!is_set(data.routes[i].SubnetMask))
            self->router = data.routes[i].GatewayAddress;
    EFI_IPv4_ADDRESS servers[MOST_DNS_SERVERS];
    size = sizeof servers;
    if (!EFI_ERROR(config->get_data(config, IP4_DNS_SERVER, &size, servers)) && size)
        self->dns_server = servers[0];
    return true;
}

/* Without a callback, edk2 gathers offers until its timeout. */
static EFI_STATUS EFIAPI accept_first_offer(void *self, void *context, UINT32 state, UINT32 event,
                                            void *packet, void **new_packet)
{
    (void)self, (void)context, (void)state, (void)event, (void)packet, (void)new_packet;
    return EFI_SUCCESS;
}

static void stop_dhcp(child *client)
{
    dhcp4 *dhcp = client->protocol;
    dhcp->stop(dhcp);
    dhcp->configure(dhcp, NULL);
    close_child(client);
}

static bool start_dhcp(EFI_HANDLE card, child *client)
{
    static const UINT32 seconds[] = {2, 2, 4, 4, 8, 16, 32, 60};
    static const UINT8 request_list[] = {55, 3, 1, 3, 6}; /* netmask, router, DNS server */
    static const UINT8 *const options[] = {request_list};
    static const dhcp4_config config = {
        .discover_tries = HVP_COUNT(seconds),
        .discover_seconds = seconds,
        .request_tries = HVP_COUNT(seconds),
        .request_seconds = seconds,
        .callback = accept_first_offer,
        .option_count = HVP_COUNT(options),
        .options = options,
    };
    if (!open_child(card, &dhcp_service, &dhcp_guid, client))
        return false;
    dhcp4 *dhcp = client->protocol;
    if (EFI_ERROR(dhcp->configure(dhcp, &config))) { /* another client is at work: leave it be */
        close_child(client);
        return false;
    }
    if (!EFI_ERROR(dhcp->start(dhcp, client->event)))
        return true;
    stop_dhcp(client);
    return false;
}

static bool is_bound(EFI_HANDLE card, const child *client, station *self)
{
    dhcp4 *dhcp = client->protocol;
    dhcp4_mode mode;
    if (!dhcp || !client->done || EFI_ERROR(dhcp->get_mode_data(dhcp, &mode)) ||
        mode.state != DHCP4_BOUND || !mode.reply)
        return false;
    hvp_dhcp lease;
    hvp_parse_dhcp(hvp_view(mode.reply->bytes, mode.reply->length), &lease);
    return take_lease(card, &lease, self);
}

/* On all cards at once, since a server's first port is often not the one that is cabled. */
static const char *lease_address(hvp_handles cards, deadline *limit, station *self)
{
    child clients[MOST_CARDS];
    size_t count = hvp_min(cards.count, MOST_CARDS), asked = 0;
    bool bound = false;
    for (size_t i = 0; i < count; i++)
        asked += start_dhcp(cards.at[i], &clients[i]);
    while (asked && !bound && keep_waiting(limit))
        for (size_t i = 0; i < count && !bound; i++)
            bound = is_bound(cards.at[i], &clients[i], self);
    for (size_t i = 0; i < count; i++)
        if (clients[i].protocol)
            stop_dhcp(&clients[i]);
    if (bound)
        return NULL;
    return asked ? "no DHCP server answered in time" : "no network card has a link";
}

const char *find_station(deadline *limit, station *self)
{
    hvp_handles cards = hvp_handles_with(&tcp4_service_guid);
    if (!cards.count)
        return "the firmware has no network card with a TCP/IPv4 stack";
    hvp_memory_map map;
    bool found = false;
    hvp_open_memory_map(&map);
    for (UINTN i = 0; i < cards.count && !found; i++)
        found = reuse_pxe_lease(&map, cards.at[i], self);
    hvp_close_memory_map(&map);
    for (UINTN i = 0; i < cards.count && !found; i++)
        found = reuse_firmware_address(cards.at[i], self);
    const char *fault = found ? NULL : lease_address(cards, limit, self);
    hvp_free(cards.at);
    return fault;
}
