#include "parse/dhcp.h"

#define MAGIC_COOKIE 0x63825363U

enum {
    OPTION_PAD = 0,
    OPTION_NETMASK = 1,
    OPTION_ROUTER = 3,
    OPTION_DNS_SERVER = 6,
    OPTION_HOSTNAME = 12,
    OPTION_OVERLOAD = 52,
    OPTION_SERVER_ID = 54,
    OPTION_BOOT_FILE = 67,
    OPTION_END = 255,
    OVERLOADS_FILE = 1,
    OVERLOADS_SERVER_NAME = 2,
};

static hvp_bytes address_at(hvp_bytes bytes, size_t offset)
{
    return hvp_slice(bytes, offset, hvp_le32(bytes, offset) ? 4 : 0);
}

/* Returns the value of the overload option. */
static unsigned read_options(hvp_bytes options, hvp_dhcp *dhcp)
{
    unsigned overload = 0;
    while (options.size && hvp_u8(options, 0) != OPTION_END) {
        uint8_t tag = hvp_u8(options, 0);
        size_t length = hvp_u8(options, 1);
        hvp_bytes value = hvp_slice(options, 2, length);
        options = hvp_skip(options, tag == OPTION_PAD ? 1 : 2 + length);
        if (tag == OPTION_NETMASK)
            dhcp->netmask = address_at(value, 0);
        else if (tag == OPTION_ROUTER)
            dhcp->router = address_at(value, 0);
        else if (tag == OPTION_DNS_SERVER)
            dhcp->dns_server = address_at(value, 0);
        else if (tag == OPTION_HOSTNAME)
            dhcp->hostname = hvp_until_nul(value);
        else if (tag == OPTION_OVERLOAD)
            overload = hvp_u8(value, 0);
        else if (tag == OPTION_SERVER_ID && !dhcp->boot_server.size)
            dhcp->boot_server = address_at(value, 0);
        else if (tag == OPTION_BOOT_FILE)
            dhcp->boot_file = hvp_until_nul(value);
    }
    return overload;
}

void hvp_parse_dhcp(hvp_bytes packet, hvp_dhcp *dhcp)
{
    *dhcp = (hvp_dhcp){
        .address = address_at(packet, 16),
        .boot_server = address_at(packet, 20),
        .mac = hvp_slice(packet, 28, 6),
    };
    hvp_bytes server_name = hvp_slice(packet, 44, 64), file = hvp_slice(packet, 108, 128);
    unsigned overload = 0;
    if (hvp_be32(packet, 236) == MAGIC_COOKIE)
        overload = read_options(hvp_skip(packet, 240), dhcp);
    if (overload & OVERLOADS_FILE)
        read_options(file, dhcp);
    else if (!dhcp->boot_file.size)
        dhcp->boot_file = hvp_until_nul(file);
    if (overload & OVERLOADS_SERVER_NAME)
        read_options(server_name, dhcp);
}
