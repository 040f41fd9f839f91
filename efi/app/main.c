/* hvprobe.efi: read the options, collect, judge, print, deliver, leave. */
#include "../console/countdown.h"
#include "../console/watchdog.h"
#include "../deliver/chain.h"
#include "../deliver/post.h"
#include "../deliver/save.h"
#include "../deliver/variables.h"
#include "command/present.h"
#include "examine.h"
#include "menu.h"
#include "options/gate.h"

#define CONFIG_NAME "hvprobe.conf"

enum {
    DEFAULT_PAUSE = 10
};

/* Static: too large for the stack, and a failing allocator must not lose --then. */
static hvp_parser parser;
static run state;
static fetched named_config;

static const char *describe_config_fault(EFI_STATUS status)
{
    return status == EFI_BUFFER_TOO_SMALL ? "it is too large (limit 16 KiB)"
                                          : describe_status(status);
}

static bool read_named_config(void *context, const char *path, hvp_bytes *file,
                              char error[HVP_LONG_TEXT_SIZE])
{
    EFI_STATUS status = fetch(context, path, HVP_MAX_OPTION_BYTES, &named_config);
    *file = hvp_view(named_config.data, named_config.size);
    hvp_format(error, HVP_LONG_TEXT_SIZE, "%s", describe_config_fault(status));
    return !EFI_ERROR(status);
}

/* Returns whether there is one. iPXE passes options itself, and may have no TFTP server. */
static bool read_default_config(const origin *from)
{
    fetched file;
    EFI_STATUS status = from->by_ipxe
                            ? EFI_NOT_FOUND
                            : fetch_neighbour(from, CONFIG_NAME, HVP_MAX_OPTION_BYTES, &file);
    if (status == EFI_NOT_FOUND)
        return false;
    if (EFI_ERROR(status))
        hvp_reject(&parser, "cannot read " CONFIG_NAME ": %s", describe_config_fault(status));
    else
        hvp_parse_config(&parser, CONFIG_NAME, hvp_view(file.data, file.size));
    hvp_free(file.data);
    return true;
}

/* Returns whether anyone configured this run. Options that cannot be read may hold a gate. */
static bool read_options(origin *from)
{
    parser.platform = HVP_ON_EFI;
    parser.read_file = read_named_config;
    parser.context = from;
    if (!from->has_map)
        hvp_reject(&parser, "cannot read the memory map, perhaps for lack of memory");
    else if (!from->options_readable)
        hvp_reject(&parser, "the options are not in readable memory");
    else
        hvp_parse_load_options(&parser, from->load_options);
    bool configured = parser.options.any || read_default_config(from);
    hvp_free(named_config.data);
    return configured;
}

static bool deliver(const hvp_options *options)
{
    unsigned timeout = options->post_timeout.known ? (unsigned)options->post_timeout.value
                                                   : HVP_DEFAULT_POST_TIMEOUT;
    bool delivered = true;
    if (options->clear_variable)
        delivered &= clear_variables();
    if (options->set_variable)
        delivered &= write_variables(&state.result, options->set_variable);
    if (options->capture)
        delivered &= save_capture(&state, options->capture);
    if (options->output)
        delivered &= save_report(&state, options->output);
    if (options->post) {
        rearm_watchdog(timeout);
        delivered &= post_report(&state.result, options->post, timeout);
    }
    return delivered;
}

/* Sets `may_chain` unless the gate failed or could not be tried. */
static hvp_exit probe(const hvp_options *options, bool *may_chain)
{
    hvp_sink screen = console_sink(!options->no_color);
    if (options->error[0] || hvp_present_information(options, HVP_ON_EFI, &screen)) {
        if (options->error[0])
            say("%s", options->error);
        examine(&state); /* for the menu */
        return options->error[0] ? HVP_EXIT_ERROR : HVP_EXIT_OK;
    }
    EFI_STATUS stored = options->set_hostname ? store_hostname(options->set_hostname) : EFI_SUCCESS;
    if (options->post)
        find_all_cards(&state);
    examine(&state);
    if (!state.facts) {
        say("out of memory");
        return HVP_EXIT_ERROR;
    }
    hvp_present_result(options, &state.result, &screen);
    *may_chain = hvp_gate_holds(options, &state.result, &screen);
    flush_console();
    bool delivered =
        !EFI_ERROR(stored) || say("cannot store the hostname: %s", describe_status(stored));
    delivered &= deliver(options);
    return !*may_chain ? HVP_EXIT_NOT_MET : delivered ? HVP_EXIT_OK : HVP_EXIT_ERROR;
}

/* Someone who plugged in a stick must get to read the report, or the mistake in their file. */
static unsigned pause_for(const hvp_options *options, bool configured)
{
    if (options->pause.known)
        return (unsigned)options->pause.value;
    bool unread = !configured || (options->error[0] && !options->then);
    return unread && state.from.by_boot_manager && state.from.on_disk ? DEFAULT_PAUSE : 0;
}

/* Pauses, chains and shows the menu as asked; returns how to leave. */
static hvp_then linger(unsigned pause, bool may_chain, hvp_exit *status)
{
    const hvp_options *options = state.options;
    hvp_then then = options->then;
    if (then == HVP_THEN_REBOOT && options->error[0])
        then = HVP_THEN_DEFAULT; /* it would meet the same mistake again, for ever */
    if (pause) {
        bool interrupted = count_down(pause);
        then = interrupted ? show_menu(&state, then == HVP_THEN_MENU) : then;
        rearm_watchdog(0);
        may_chain = may_chain && (!interrupted || then == HVP_THEN_DEFAULT);
    }
    if (may_chain && options->chain && !chain_loader(&state, *status))
        *status = HVP_EXIT_ERROR;
    if (then == HVP_THEN_MENU) {
        then = show_menu(&state, true);
        rearm_watchdog(0);
    }
    if (then == HVP_THEN_DEFAULT)
        return state.from.by_boot_manager ? HVP_THEN_NEXT : HVP_THEN_RETURN;
    return then;
}

static EFI_STATUS leave(hvp_then then, hvp_exit status)
{
    /* shim takes the more obvious codes as a reason to start something else. */
    static const EFI_STATUS codes[] = {EFI_SUCCESS, EFI_ABORTED, EFI_UNSUPPORTED};
    if (then != HVP_THEN_RETURN || state.options->mark)
        say("status=%u", status);
    flush_console();
    if (then == HVP_THEN_SHUTDOWN || then == HVP_THEN_REBOOT)
        hvp_system->RuntimeServices->ResetSystem(
            then == HVP_THEN_REBOOT ? EfiResetCold : EfiResetShutdown, EFI_SUCCESS, 0, NULL);
    /* On success, a boot manager would stop in firmware setup. */
    return then != HVP_THEN_RETURN && status == HVP_EXIT_OK ? EFI_ABORTED : codes[status];
}

EFI_STATUS EFIAPI efi_main(EFI_HANDLE image, EFI_SYSTEM_TABLE *system);

EFI_STATUS EFIAPI efi_main(EFI_HANDLE image, EFI_SYSTEM_TABLE *system)
{
    hvp_use_firmware(system);
    find_origin(image, &state.from);
    adopt_watchdog(state.from.by_boot_manager);
    state.options = &parser.options;
    bool configured = read_options(&state.from), may_chain = false;
    state.settings = state.options->settings;
    unsigned pause = pause_for(state.options, configured);
    if (state.from.by_boot_manager && (pause || state.options->then == HVP_THEN_MENU))
        scroll_past_logo();
    if (state.options->mark)
        say("begin");
    hvp_exit status = probe(state.options, &may_chain);
    hvp_then then = linger(pause, may_chain, &status);
    hvp_release(state.facts);
    return leave(then, status);
}
