#include "origin.h"

#include "../collect/collect.h"
#include "../volume/volume.h"
#include "parse/dhcp.h"

HVP_GUID(ipxe_download, 0x3eaeaebd, 0xdecf, 0x493b, 0x9b, 0xd1, 0xcd, 0xb2, 0xde, 0xca, 0xe7, 0x19);

static bool is_separator(uint8_t c)
{
    return c == '\\' || c == '/';
}

hvp_bytes folder_of(hvp_bytes path)
{
    while (path.size && !is_separator(path.data[path.size - 1]))
        path.size--;
    return path;
}

/* GRUB gives the folder and the file as separate nodes. */
static void read_file_path(hvp_bytes nodes, char path[PATH_SIZE])
{
    hvp_buffer buffer;
    hvp_sink sink = hvp_buffer_sink(&buffer, path, PATH_SIZE);
    while (nodes.size) {
        hvp_bytes node = hvp_head(nodes, hvp_le16(nodes, 2));
        hvp_bytes name = hvp_skip(node, HVP_PATH_NODE_HEADER_SIZE);
        nodes = hvp_skip(nodes, node.size);
        if (node.data[0] != MEDIA_DEVICE_PATH || node.data[1] != MEDIA_FILEPATH_DP)
            continue;
        char part[PATH_SIZE];
        hvp_narrow(name.data, name.size / 2, part, sizeof part);
        hvp_bytes so_far = hvp_text(path);
        bool ends_open = so_far.size && folder_of(so_far).size == so_far.size;
        hvp_put(&sink, ends_open || is_separator((uint8_t)part[0]) ? "" : "\\");
        hvp_put(&sink, part + (ends_open && is_separator((uint8_t)part[0])));
    }
}

/* A proxy DHCP server, or a boot server's reply, overrides the lease. */
static void find_boot_server(const EFI_PXE_BASE_CODE_MODE *mode, origin *from)
{
    const hvp_bytes packets[] = {
        HVP_PXE_PACKET(mode->DhcpAck),
        mode->ProxyOfferReceived ? HVP_PXE_PACKET(mode->ProxyOffer) : hvp_view(NULL, 0),
        mode->PxeReplyReceived ? HVP_PXE_PACKET(mode->PxeReply) : hvp_view(NULL, 0),
    };
    for (size_t i = 0; i < HVP_COUNT(packets); i++) {
        hvp_dhcp reply;
        hvp_parse_dhcp(packets[i], &reply);
        if (i && !reply.boot_file.size)
            continue;
        hvp_copy(&from->server, reply.boot_server);
        /* Under iPXE the boot file may be a script's URL, which says nothing about TFTP. */
        bool is_url = hvp_matches(reply.boot_file, "*://*");
        HVP_STORE(from->folder, hvp_head(folder_of(reply.boot_file), is_url ? 0 : SIZE_MAX));
    }
}

/*
 * edk2's boot manager leaves no parent. Others do, so there it takes a parent that is no
 * application, and a way in that a boot manager uses.
 */
static bool is_from_boot_manager(const EFI_LOADED_IMAGE *self, const origin *from, hvp_bytes path)
{
    if (!self->ParentHandle)
        return true;
    const EFI_LOADED_IMAGE *parent = hvp_loaded_image(self->ParentHandle);
    if (from->by_ipxe || (parent && parent->ImageCodeType == EfiLoaderCode))
        return false;
    return from->by_tftp || hvp_is_id(hvp_head(path, 14), "\\EFI\\BOOT\\BOOT") ||
           hvp_is_id(hvp_head(path, 14), "/EFI/BOOT/BOOT");
}

void find_origin(EFI_HANDLE image, origin *from)
{
    *from = (origin){.image = image};
    const EFI_LOADED_IMAGE *self = hvp_loaded_image(image);
    if (!self)
        return;
    from->device = self->DeviceHandle;
    from->load_options = hvp_view(self->LoadOptions, self->LoadOptions ? self->LoadOptionsSize : 0);
    from->by_ipxe = hvp_protocol(from->device, &ipxe_download);
    from->on_disk = !from->by_ipxe && has_volume(from->device);

    hvp_memory_map map;
    char path[PATH_SIZE];
    from->has_map = hvp_open_memory_map(&map);
    from->options_readable =
        !from->load_options.size || hvp_is_readable(&map, self->LoadOptions, self->LoadOptionsSize);
    read_file_path(hvp_read_device_path(&map, self->FilePath), path);
    HVP_STORE(from->folder, folder_of(hvp_text(path)));
    const EFI_PXE_BASE_CODE_MODE *lease = from->on_disk ? NULL : hvp_pxe_lease(&map, from->device);
    from->by_tftp = lease;
    if (lease)
        find_boot_server(lease, from);
    hvp_close_memory_map(&map);
    from->by_boot_manager = is_from_boot_manager(self, from, hvp_text(path));
}

static EFI_STATUS fetch_in(const origin *from, const char *folder, const char *name, size_t limit,
                           fetched *file)
{
    hvp_buffer buffer;
    hvp_sink path = hvp_buffer_sink(&buffer, file->path, sizeof file->path);
    hvp_put(&path, folder);
    hvp_put(&path, name);
    file->data = NULL;
    if (buffer.length >= buffer.size)
        return EFI_INVALID_PARAMETER;
    /* iPXE shows the images that its script has fetched as a volume. */
    if (from->on_disk || from->by_ipxe) {
        EFI_STATUS status = read_whole_file(from->device, from->on_disk ? file->path : name, limit,
                                            &file->data, &file->size);
        if (from->on_disk || !EFI_ERROR(status))
            return status;
    }
    return from->by_tftp ? fetch_by_tftp(from, limit, file) : EFI_NOT_FOUND;
}

EFI_STATUS fetch_neighbour(const origin *from, const char *name, size_t limit, fetched *file)
{
    return fetch_in(from, from->folder, name, limit, file);
}

EFI_STATUS fetch(const origin *from, const char *path, size_t limit, fetched *file)
{
    EFI_STATUS status = EFI_NOT_FOUND;
    if (from->folder[0] && !is_separator((uint8_t)path[0]))
        status = fetch_neighbour(from, path, limit, file);
    return status == EFI_NOT_FOUND ? fetch_in(from, "", path, limit, file) : status;
}
