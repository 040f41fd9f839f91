/* Starting the next loader, through LoadImage so that Secure Boot checks it. */
#include "chain.h"
#include "../base/memory_map.h"

enum {
    LARGEST_LOADER = 1 << 30,
    MOST_WAITING_COPIES = 2,
};

static const EFI_GUID device_path_guid = EFI_DEVICE_PATH_PROTOCOL_GUID;

/* The device's own path, without its end node. */
static hvp_bytes path_of_device(EFI_HANDLE device)
{
    hvp_memory_map map;
    hvp_open_memory_map(&map);
    hvp_bytes path = hvp_read_device_path(&map, hvp_protocol(device, &device_path_guid));
    hvp_close_memory_map(&map);
    return path;
}

/* A loader finds its own files by this path. For hvp_free; NULL if memory ran out. */
static void *make_device_path(EFI_HANDLE device, const char *file)
{
    static const uint8_t end[] = {END_DEVICE_PATH_TYPE, END_ENTIRE_DEVICE_PATH_SUBTYPE, 4, 0};
    CHAR16 name[2 * PATH_SIZE + 1] = {'\\'};
    size_t lead = file[0] != '\\' && file[0] != '/';
    size_t units = lead + hvp_widen(hvp_text(file), name + lead, HVP_COUNT(name) - lead) + 1;
    for (size_t i = 0; i < units; i++)
        name[i] = name[i] == '/' ? '\\' : name[i];
    size_t node_size = HVP_PATH_NODE_HEADER_SIZE + 2 * units;
    const uint8_t header[] = {MEDIA_DEVICE_PATH, MEDIA_FILEPATH_DP, (uint8_t)node_size,
                              (uint8_t)(node_size >> 8)};
    const hvp_bytes parts[] = {path_of_device(device), hvp_view(header, sizeof header),
                               hvp_view(name, 2 * units), hvp_view(end, sizeof end)};
    uint8_t *path = hvp_allocate(parts[0].size + node_size + sizeof end);
    for (size_t i = 0, at = 0; path && i < HVP_COUNT(parts); at += parts[i++].size)
        hvp_copy(path + at, parts[i]);
    return path;
}

static EFI_STATUS load(const origin *from, const char *name, EFI_HANDLE *image)
{
    fetched file;
    EFI_STATUS status = fetch(from, name, LARGEST_LOADER, &file);
    if (EFI_ERROR(status))
        return status;
    void *path = make_device_path(from->device, file.path);
    status = path ? hvp_boot->LoadImage(FALSE, from->image, path, file.data, file.size, image)
                  : EFI_OUT_OF_RESOURCES;
    if (status == EFI_SECURITY_VIOLATION && *image) /* loaded, but never to be started */
        hvp_boot->UnloadImage(*image);
    hvp_free(path);
    hvp_free(file.data);
    return status;
}

static const char *describe_refusal(EFI_STATUS status)
{
    if (status == EFI_SECURITY_VIOLATION || status == EFI_ACCESS_DENIED)
        return "access denied; Secure Boot may not trust it";
    if (status == EFI_UNSUPPORTED || status == EFI_LOAD_ERROR)
        return "it is not a UEFI application for this machine";
    return describe_status(status);
}

/* A loader may be hvprobe again, or lead back to it, and would recurse until the stack ran out. */
static bool is_looping(void)
{
    hvp_handles waiting = hvp_handles_with(&hvp_variable_guid);
    hvp_free(waiting.at);
    return waiting.count >= MOST_WAITING_COPIES;
}

/* While the loader runs, a handle with hvprobe's GUID marks this copy as waiting. */
static EFI_STATUS start(EFI_HANDLE image)
{
    EFI_HANDLE mark = NULL;
    EFI_GUID *guid = (EFI_GUID *)&hvp_variable_guid;
    hvp_boot->InstallProtocolInterface(&mark, guid, EFI_NATIVE_INTERFACE, NULL);
    EFI_STATUS status = hvp_boot->StartImage(image, NULL, NULL);
    if (mark)
        hvp_boot->UninstallProtocolInterface(mark, guid, NULL);
    return status;
}

bool chain_loader(const run *state, hvp_exit status)
{
    const hvp_options *options = state->options;
    if (is_looping())
        return say("cannot start %s: it leads back to hvprobe", options->chain);
    hvp_bytes text = hvp_text(options->chain_args);
    CHAR16 *arguments = hvp_allocate(2 * (text.size + 1));
    EFI_HANDLE image = NULL;
    EFI_STATUS outcome =
        arguments ? load(&state->from, options->chain, &image) : EFI_OUT_OF_RESOURCES;
    if (EFI_ERROR(outcome)) {
        hvp_free(arguments);
        return say("cannot start %s: %s", options->chain, describe_refusal(outcome));
    }
    EFI_LOADED_IMAGE *loader = hvp_loaded_image(image);
    if (loader && !loader->DeviceHandle)
        loader->DeviceHandle = state->from.device;
    if (loader && text.size) {
        loader->LoadOptions = arguments;
        loader->LoadOptionsSize = (UINT32)(2 * (hvp_widen(text, arguments, text.size + 1) + 1));
    }
    if (options->mark)
        say("starting %s (status=%u)", options->chain, status);
    flush_console();
    outcome = start(image);
    hvp_free(arguments);
    if (EFI_ERROR(outcome))
        say("%s returned an error: %s", options->chain, describe_status(outcome));
    return true;
}
