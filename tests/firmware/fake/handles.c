/* The handle database. It has no drivers to connect. */
#include <string.h>

#include "firmware.h"

typedef struct installed {
    EFI_HANDLE handle;
    EFI_GUID guid;
    void *interface;
} installed;

static installed protocols[1024];
static size_t protocol_count;

static bool is_guid(const installed *entry, const EFI_GUID *guid)
{
    return !memcmp(&entry->guid, guid, sizeof *guid);
}

/* A NULL handle stands for any. */
static installed *find(EFI_HANDLE handle, const EFI_GUID *guid)
{
    for (installed *at = protocols; at < protocols + protocol_count; at++)
        if ((!handle || at->handle == handle) && is_guid(at, guid))
            return at;
    return NULL;
}

EFI_HANDLE add_protocol(EFI_HANDLE handle, const EFI_GUID *guid, void *interface)
{
    assert_true(protocol_count < HVP_COUNT(protocols));
    handle = handle ? handle : allocate(1);
    protocols[protocol_count++] = (installed){handle, *guid, interface};
    return handle;
}

static EFI_STATUS EFIAPI install(EFI_HANDLE *handle, EFI_GUID *guid, EFI_INTERFACE_TYPE type,
                                 void *interface)
{
    (void)type;
    if (*handle && find(*handle, guid))
        return EFI_INVALID_PARAMETER;
    *handle = add_protocol(*handle, guid, interface);
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI uninstall(EFI_HANDLE handle, EFI_GUID *guid, void *interface)
{
    installed *entry = find(handle, guid);
    if (!handle || !entry || entry->interface != interface)
        return EFI_NOT_FOUND;
    protocol_count--;
    memmove(entry, entry + 1, (size_t)(protocols + protocol_count - entry) * sizeof *entry);
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI handle_protocol(EFI_HANDLE handle, EFI_GUID *guid, void **interface)
{
    const installed *entry = handle ? find(handle, guid) : NULL;
    if (entry && interface)
        *interface = entry->interface;
    return entry ? EFI_SUCCESS : EFI_UNSUPPORTED;
}

static EFI_STATUS EFIAPI open_protocol(EFI_HANDLE handle, EFI_GUID *guid, void **interface,
                                       EFI_HANDLE agent, EFI_HANDLE controller, UINT32 attributes)
{
    (void)agent, (void)controller, (void)attributes;
    return handle_protocol(handle, guid, interface);
}

static EFI_STATUS EFIAPI close_protocol(EFI_HANDLE handle, EFI_GUID *guid, EFI_HANDLE agent,
                                        EFI_HANDLE controller)
{
    (void)agent, (void)controller;
    return handle_protocol(handle, guid, NULL);
}

static EFI_STATUS EFIAPI locate_protocol(EFI_GUID *guid, void *registration, void **interface)
{
    (void)registration;
    const installed *entry = find(NULL, guid);
    *interface = entry ? entry->interface : NULL;
    return entry ? EFI_SUCCESS : EFI_NOT_FOUND;
}

static EFI_STATUS EFIAPI locate_handles(EFI_LOCATE_SEARCH_TYPE how, EFI_GUID *guid, void *key,
                                        UINTN *size, EFI_HANDLE *handles)
{
    (void)key;
    assert_int_equal(how, ByProtocol);
    size_t room = *size / sizeof *handles, count = 0;
    for (const installed *at = protocols; at < protocols + protocol_count; at++)
        if (is_guid(at, guid) && count++ < room)
            handles[count - 1] = at->handle;
    *size = count * sizeof *handles;
    return !count ? EFI_NOT_FOUND : count > room ? EFI_BUFFER_TOO_SMALL : EFI_SUCCESS;
}

static EFI_STATUS EFIAPI locate_handle_buffer(EFI_LOCATE_SEARCH_TYPE how, EFI_GUID *guid, void *key,
                                              UINTN *count, EFI_HANDLE **handles)
{
    UINTN size = 0;
    if (locate_handles(how, guid, key, &size, NULL) == EFI_NOT_FOUND)
        return EFI_NOT_FOUND;
    *handles = hvp_allocate(size);
    *count = size / sizeof **handles;
    return *handles ? locate_handles(how, guid, key, &size, *handles) : EFI_OUT_OF_RESOURCES;
}

/* Without its end node. */
static size_t size_of_path(const EFI_DEVICE_PATH *path)
{
    const EFI_DEVICE_PATH *node = path;
    while (!IsDevicePathEnd(node))
        node = NextDevicePathNode(node);
    return (size_t)((const char *)node - (const char *)path);
}

/* Finds the handle with that protocol whose own path is the longest start of `path`. */
static EFI_STATUS EFIAPI locate_device_path(EFI_GUID *guid, EFI_DEVICE_PATH **path,
                                            EFI_HANDLE *device)
{
    static const EFI_GUID path_guid = EFI_DEVICE_PATH_PROTOCOL_GUID;
    size_t longest = 0;
    for (const installed *at = protocols; at < protocols + protocol_count; at++) {
        const installed *own = is_guid(at, guid) ? find(at->handle, &path_guid) : NULL;
        size_t size = own ? size_of_path(own->interface) : 0;
        if (size > longest && size <= size_of_path(*path) && !memcmp(own->interface, *path, size)) {
            longest = size;
            *device = at->handle;
        }
    }
    *path = (EFI_DEVICE_PATH *)((char *)*path + longest);
    return longest ? EFI_SUCCESS : EFI_NOT_FOUND;
}

static EFI_STATUS EFIAPI connect_controller(EFI_HANDLE controller, EFI_HANDLE *drivers,
                                            EFI_DEVICE_PATH *rest, BOOLEAN recursive)
{
    (void)controller, (void)drivers, (void)rest, (void)recursive;
    return EFI_NOT_FOUND;
}

void start_handles(void)
{
    fake_boot.InstallProtocolInterface = install;
    fake_boot.UninstallProtocolInterface = uninstall;
    fake_boot.HandleProtocol = handle_protocol;
    fake_boot.OpenProtocol = open_protocol;
    fake_boot.CloseProtocol = close_protocol;
    fake_boot.LocateProtocol = locate_protocol;
    fake_boot.LocateHandle = locate_handles;
    fake_boot.LocateHandleBuffer = locate_handle_buffer;
    fake_boot.LocateDevicePath = locate_device_path;
    fake_boot.ConnectController = connect_controller;
}
