/* The network protocols that gnu-efi 3.0 does not declare, as far as hvprobe calls them. */
#ifndef HVP_EFI_PROTOCOLS_H
#define HVP_EFI_PROTOCOLS_H

#include "../base/uefi.h"

typedef struct service_binding {
    EFI_STATUS(EFIAPI *create_child)(struct service_binding *self, EFI_HANDLE *child);
    EFI_STATUS(EFIAPI *destroy_child)(struct service_binding *self, EFI_HANDLE child);
} service_binding;

/* EFI_IP4_CONFIG2_PROTOCOL */

enum {
    IP4_INTERFACE_INFO = 0,
    IP4_DNS_SERVER = 4,
};

typedef struct ip4_interface_info {
    CHAR16 name[32];
    UINT8 type;
    UINT32 mac_size;
    EFI_MAC_ADDRESS mac;
    EFI_IPv4_ADDRESS address, netmask;
    UINT32 route_count;
    EFI_IP4_ROUTE_TABLE *routes;
} ip4_interface_info;

_Static_assert(offsetof(ip4_interface_info, address) == 104, "EFI_IP4_CONFIG2_INTERFACE_INFO");

typedef struct ip4_config2 {
    void *set_data;
    EFI_STATUS(EFIAPI *get_data)(struct ip4_config2 *self, UINT32 type, UINTN *size, void *data);
} ip4_config2;

/* EFI_DHCP4_PROTOCOL */

enum {
    DHCP4_BOUND = 4
};

typedef struct dhcp4_packet {
    UINT32 capacity, length;
    UINT8 bytes[];
} dhcp4_packet;

typedef struct dhcp4_config {
    UINT32 discover_tries;
    const UINT32 *discover_seconds;
    UINT32 request_tries;
    const UINT32 *request_seconds;
    EFI_IPv4_ADDRESS previous_address;
    EFI_STATUS(EFIAPI *callback)
    (void *self, void *context, UINT32 state, UINT32 event, void *packet, void **new_packet);
    void *context;
    UINT32 option_count;
    const UINT8 *const *options;
} dhcp4_config;

typedef struct dhcp4_mode {
    UINT32 state;
    dhcp4_config config;
    EFI_IPv4_ADDRESS address;
    EFI_MAC_ADDRESS mac;
    EFI_IPv4_ADDRESS server, router, netmask;
    UINT32 lease_seconds;
    const dhcp4_packet *reply;
} dhcp4_mode;

_Static_assert(offsetof(dhcp4_mode, reply) == (sizeof(void *) == 8 ? 136 : 92),
               "EFI_DHCP4_MODE_DATA");

typedef struct dhcp4 {
    EFI_STATUS(EFIAPI *get_mode_data)(struct dhcp4 *self, dhcp4_mode *mode);
    EFI_STATUS(EFIAPI *configure)(struct dhcp4 *self, const dhcp4_config *config);
    EFI_STATUS(EFIAPI *start)(struct dhcp4 *self, EFI_EVENT done);
    void *renew_rebind, *release;
    EFI_STATUS(EFIAPI *stop)(struct dhcp4 *self);
} dhcp4;

/* EFI_DNS4_PROTOCOL */

typedef struct dns4_config {
    UINTN server_count;
    const EFI_IPv4_ADDRESS *servers;
    BOOLEAN use_default_setting, enable_cache;
    UINT8 protocol;
    EFI_IPv4_ADDRESS address, netmask;
    UINT16 port;
    UINT32 retry_count, retry_seconds;
} dns4_config;

_Static_assert(offsetof(dns4_config, port) == 2 * sizeof(void *) + 12, "EFI_DNS4_CONFIG_DATA");

typedef struct dns4_answer {
    UINT32 count;
    EFI_IPv4_ADDRESS *addresses;
} dns4_answer;

typedef struct dns4_token {
    EFI_EVENT event;
    EFI_STATUS status;
    UINT32 retry_count, retry_seconds;
    dns4_answer *answer;
} dns4_token;

typedef struct dns4 {
    void *get_mode_data;
    EFI_STATUS(EFIAPI *configure)(struct dns4 *self, const dns4_config *config);
    EFI_STATUS(EFIAPI *host_name_to_ip)(struct dns4 *self, CHAR16 *name, dns4_token *token);
    void *ip_to_host_name, *general_look_up, *update_cache;
    EFI_STATUS(EFIAPI *poll)(struct dns4 *self);
    EFI_STATUS(EFIAPI *cancel)(struct dns4 *self, dns4_token *token);
} dns4;

#endif
