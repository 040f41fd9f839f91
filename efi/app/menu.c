#include "menu.h"

#include "../console/keys.h"
#include "../console/watchdog.h"
#include "../deliver/save.h"

enum {
    IDLE_SECONDS = 30 * 60,
    BOOT_TO_SETUP = 1,
    LINE_WIDTH = 78,
};

static const EFI_GUID global_variables = EFI_GLOBAL_VARIABLE;

static void erase_line(const hvp_sink *sink)
{
    hvp_put(sink, "\r");
    hvp_repeat(sink, ' ', LINE_WIDTH);
    hvp_put(sink, "\r");
}

bool count_down(unsigned seconds)
{
    hvp_sink sink = console_sink(false);
    int key = NO_KEY;
    stop_watchdog();
    forget_keys();
    for (; seconds && key == NO_KEY; seconds--) {
        hvp_print(&sink, "\rhvprobe: continuing in %u s; press any key for the menu ", seconds);
        key = wait_for_key(1);
    }
    erase_line(&sink);
    return key != NO_KEY;
}

typedef struct pager {
    hvp_sink screen;
    size_t lines, page_lines;
} pager;

static void write_paged(void *context, const char *text, size_t length)
{
    pager *page = context;
    for (size_t i = 0; i < length; i++) {
        if (page->lines == page->page_lines) {
            hvp_put(&page->screen, "-- press any key for more --");
            wait_for_key(IDLE_SECONDS);
            erase_line(&page->screen);
            page->lines = 0;
        }
        hvp_write(&page->screen, hvp_view(text + i, 1));
        page->lines += text[i] == '\n';
    }
}

static void show_all_techniques(const run *state)
{
    /* The last page leaves room for the menu below it. */
    pager page = {console_sink(!state->options->no_color), 0, console_rows() - 4};
    hvp_put(&page.screen, "\n");
    hvp_render_text(&state->result, true, &(hvp_sink){write_paged, page.screen.style, &page});
}

static uint64_t read_flags(const char *name)
{
    uint64_t flags = 0;
    UINTN size = sizeof flags;
    return EFI_ERROR(hvp_get_variable(name, &global_variables, NULL, &size, &flags)) ? 0 : flags;
}

static bool request_setup(void)
{
    if (!(read_flags("OsIndicationsSupported") & BOOT_TO_SETUP))
        return say("this firmware cannot be asked to open its setup; reboot and use its key");
    uint64_t flags = read_flags("OsIndications") | BOOT_TO_SETUP;
    EFI_STATUS status = hvp_set_variable(
        "OsIndications", &global_variables,
        EFI_VARIABLE_NON_VOLATILE | EFI_VARIABLE_BOOTSERVICE_ACCESS | EFI_VARIABLE_RUNTIME_ACCESS,
        hvp_view(&flags, sizeof flags));
    return !EFI_ERROR(status) || say("cannot ask for firmware setup: %s", describe_status(status));
}

/* Two lines, so that most of the report stays on the screen. */
static void show_choices(const hvp_sink *sink)
{
    static const char *const choices[] = {
        "AAll techniques",   "SSave report and capture",
        "CContinue booting", "FFirmware setup",
        "RReboot",           "PPower off",
    };
    for (size_t i = 0; i < HVP_COUNT(choices); i++) {
        hvp_set_style(sink, HVP_STYLE_STRONG);
        hvp_print(sink, "[%c]", choices[i][0]);
        hvp_set_style(sink, HVP_STYLE_PLAIN);
        hvp_print(sink, i % 3 == 0 ? " %-17s" : i % 3 == 1 ? " %-26s" : " %s\n", choices[i] + 1);
    }
}

static int wait_for_choice(bool asked_for)
{
    for (;;) {
        int key = wait_for_key(IDLE_SECONDS);
        if (key == NO_KEY && !asked_for)
            return 'c';
        uint8_t letter = key > 0 && key <= '~' ? hvp_lower((uint8_t)key) : 0;
        if (hvp_find(hvp_text("ascfrp"), letter) < 6)
            return letter;
    }
}

hvp_then show_menu(const run *state, bool asked_for)
{
    hvp_sink sink = console_sink(!state->options->no_color);
    stop_watchdog();
    for (;;) {
        show_choices(&sink);
        int choice = wait_for_choice(asked_for);
        if (choice == 'c')
            return HVP_THEN_DEFAULT;
        if (choice == 'p')
            return HVP_THEN_SHUTDOWN;
        if (choice == 'r' || (choice == 'f' && request_setup()))
            return HVP_THEN_REBOOT;
        if (choice != 'f' && !state->facts)
            say("there is no report: out of memory");
        else if (choice == 'a')
            show_all_techniques(state);
        else if (choice == 's')
            save_survey(state);
    }
}
