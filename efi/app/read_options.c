#include "read_options.h"

#include "../console/console.h"

#define CONFIG_NAME "hvprobe.conf"

static fetched settings_file;
static mac_need need;

static void observe_option(void *context, const char *name, const char *value)
{
    (void)context;
    hvp_bytes option = hvp_text(name);
    if (hvp_equals(option, "output") || hvp_equals(option, "capture"))
        need = NEEDS_ALL_MACS;
    else if (!need && (hvp_equals(option, "post") || hvp_matches(hvp_text(value), "*{mac}*")))
        need = NEEDS_A_MAC;
}

mac_need macs_needed(void)
{
    return need;
}

void release_settings_file(void)
{
    hvp_free(settings_file.data);
    settings_file.data = NULL;
}

static const char *describe_config_fault(EFI_STATUS status)
{
    return status == EFI_BUFFER_TOO_SMALL ? "it is too large (limit 16 KiB)"
                                          : describe_status(status);
}

static hvp_reading read_settings(void *context, const char *path, hvp_bytes *file,
                                 char error[HVP_LONG_TEXT_SIZE])
{
    release_settings_file();
    EFI_STATUS status = fetch(context, path, HVP_MAX_OPTION_BYTES, &settings_file);
    *file = hvp_view(settings_file.data, settings_file.size);
    hvp_format(error, HVP_LONG_TEXT_SIZE, "%s", describe_config_fault(status));
    return status == EFI_NOT_FOUND ? HVP_SETTINGS_MISSING
           : EFI_ERROR(status)     ? HVP_SETTINGS_UNREADABLE
                                   : HVP_SETTINGS_READ;
}

/* Returns whether there is one. iPXE passes options itself, and may have no TFTP server. */
static bool read_default_config(hvp_parser *parser, const origin *from)
{
    fetched file;
    EFI_STATUS status = from->by_ipxe
                            ? EFI_NOT_FOUND
                            : fetch_neighbour(from, CONFIG_NAME, HVP_MAX_OPTION_BYTES, &file);
    if (status == EFI_NOT_FOUND)
        return false;
    if (EFI_ERROR(status))
        hvp_reject(parser, "cannot read " CONFIG_NAME ": %s", describe_config_fault(status));
    else
        hvp_parse_config(parser, CONFIG_NAME, hvp_view(file.data, file.size));
    hvp_free(file.data);
    return true;
}

bool read_options(hvp_parser *parser, origin *from)
{
    parser->platform = HVP_ON_EFI;
    parser->read_settings = read_settings;
    parser->observe = observe_option;
    parser->context = from;
    /* Options that cannot be read may hold a gate, so they are an error and not just absent. */
    if (!from->has_map)
        hvp_reject(parser, "cannot read the memory map, perhaps for lack of memory");
    else if (!from->options_readable)
        hvp_reject(parser, "the options are not in readable memory");
    else
        hvp_parse_load_options(parser, from->load_options);
    return parser->options.any || read_default_config(parser, from);
}
