/* A screen that keeps all its text, and a keyboard that follows a timetable. */
#include "firmware.h"

enum {
    SCAN_ESCAPE = 0x17
};

struct fake_console fake_console;

static struct {
    uint64_t when;
    EFI_INPUT_KEY key;
} timetable[1 << 14];
static size_t keys_sent, keys_read;

static SIMPLE_TEXT_OUTPUT_MODE mode = {.MaxMode = 1, .Attribute = EFI_LIGHTGRAY};

static EFI_STATUS EFIAPI output_string(SIMPLE_TEXT_OUTPUT_INTERFACE *self, CHAR16 *text)
{
    (void)self;
    for (; *text; text++) {
        assert_true(fake_console.length + 1 < sizeof fake_console.text);
        assert_true(*text <= '~' && (*text >= ' ' || *text == '\r' || *text == '\n'));
        if (*text == '\n') /* it takes the place of the CR that must come before it */
            assert_true(fake_console.length && fake_console.text[--fake_console.length] == '\r');
        fake_console.text[fake_console.length++] = (char)*text;
    }
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI query_mode(SIMPLE_TEXT_OUTPUT_INTERFACE *self, UINTN number,
                                    UINTN *columns, UINTN *rows)
{
    (void)self, (void)number;
    *columns = 80;
    *rows = 25;
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI set_attribute(SIMPLE_TEXT_OUTPUT_INTERFACE *self, UINTN attribute)
{
    self->Mode->Attribute = (INT32)attribute;
    return EFI_SUCCESS;
}

void send_key(uint64_t when, EFI_INPUT_KEY key)
{
    assert_true(keys_sent < HVP_COUNT(timetable));
    assert_true(!keys_sent || timetable[keys_sent - 1].when <= when);
    timetable[keys_sent].when = when;
    timetable[keys_sent++].key = key;
}

void send_text(uint64_t when, uint64_t gap, const char *text)
{
    for (; *text; text++, when += gap)
        send_key(when, *text == '\x1b' ? (EFI_INPUT_KEY){.ScanCode = SCAN_ESCAPE}
                                       : (EFI_INPUT_KEY){.UnicodeChar = (uint8_t)*text});
}

void press_keys(const char *keys)
{
    send_text((keys_sent ? timetable[keys_sent - 1].when : 0) + SECONDS(2), SECONDS(2), keys);
}

uint64_t next_key_time(void)
{
    return keys_read < keys_sent ? timetable[keys_read].when : UINT64_MAX;
}

static void EFIAPI look_for_key(EFI_EVENT event, void *context)
{
    (void)context;
    if (next_key_time() <= fake_clock.now)
        fake_boot.SignalEvent(event);
}

/* Like some real firmware, it freezes when it is asked for a key that is not there. */
static EFI_STATUS EFIAPI read_key(SIMPLE_INPUT_INTERFACE *self, EFI_INPUT_KEY *key)
{
    (void)self;
    if (next_key_time() > fake_clock.now)
        end_boot(WAITED_FOR_EVER);
    *key = timetable[keys_read++].key;
    return EFI_SUCCESS;
}

void start_console(void)
{
    static SIMPLE_INPUT_INTERFACE input = {.ReadKeyStroke = read_key};
    static SIMPLE_TEXT_OUTPUT_INTERFACE screen = {.OutputString = output_string,
                                                  .QueryMode = query_mode,
                                                  .SetAttribute = set_attribute,
                                                  .Mode = &mode};
    fake_boot.CreateEvent(EVT_NOTIFY_WAIT, TPL_NOTIFY, look_for_key, NULL, &input.WaitForKey);
    fake_clock.open_events = 0;
    fake_system.ConIn = &input;
    fake_system.ConOut = &screen;
}
