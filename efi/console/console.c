#include "console.h"

enum {
    TICKS_PER_SECOND = 10000000,
    STANDARD_ROWS = 25,
    MOST_STALE_KEYS = 64,
    BACKGROUND_BITS = 0x70,
};

static struct {
    CHAR16 text[512];
    size_t length;
    bool coloured;
    UINTN plain_attribute;
} console;

void flush_console(void)
{
    console.text[console.length] = 0;
    if (console.length && hvp_system->ConOut)
        hvp_system->ConOut->OutputString(hvp_system->ConOut, console.text);
    console.length = 0;
}

static void write_console(void *context, const char *text, size_t length)
{
    (void)context;
    for (size_t i = 0; i < length; i++) {
        if (console.length + 3 > HVP_COUNT(console.text))
            flush_console();
        if (text[i] == '\n')
            console.text[console.length++] = '\r';
        console.text[console.length++] = (uint8_t)text[i];
    }
}

static void style_console(void *context, hvp_style style)
{
    static const uint8_t colours[] = {
        [HVP_STYLE_STRONG] = EFI_WHITE,
        [HVP_STYLE_PHYSICAL] = EFI_LIGHTGREEN,
        [HVP_STYLE_VIRTUAL] = EFI_LIGHTCYAN,
        [HVP_STYLE_WARNING] = EFI_YELLOW,
    };
    (void)context;
    SIMPLE_TEXT_OUTPUT_INTERFACE *out = hvp_system->ConOut;
    if (!out || !out->Mode)
        return;
    flush_console();
    if (!console.coloured)
        console.plain_attribute = (UINTN)out->Mode->Attribute;
    console.coloured = style != HVP_STYLE_PLAIN;
    UINTN background = console.plain_attribute & BACKGROUND_BITS;
    out->SetAttribute(out,
                      console.coloured ? background | colours[style] : console.plain_attribute);
}

hvp_sink console_sink(bool colour)
{
    return (hvp_sink){.write = write_console, .style = colour ? style_console : NULL};
}

size_t console_rows(void)
{
    SIMPLE_TEXT_OUTPUT_INTERFACE *out = hvp_system->ConOut;
    UINTN columns, rows;
    if (!out || !out->Mode ||
        EFI_ERROR(out->QueryMode(out, (UINTN)out->Mode->Mode, &columns, &rows)))
        return STANDARD_ROWS;
    return rows < STANDARD_ROWS ? STANDARD_ROWS : rows;
}

void scroll_past_logo(void)
{
    hvp_sink sink = console_sink(false);
    hvp_repeat(&sink, '\n', console_rows());
}

bool say(const char *format, ...)
{
    hvp_sink sink = console_sink(false);
    va_list arguments;
    va_start(arguments, format);
    hvp_put(&sink, "hvprobe: ");
    hvp_vprint(&sink, format, arguments);
    hvp_put(&sink, "\n");
    va_end(arguments);
    flush_console();
    return false;
}

const char *describe_status(EFI_STATUS status)
{
    static const struct {
        EFI_STATUS status;
        const char *text;
    } texts[] = {
        {EFI_LOAD_ERROR, "it could not be loaded"},
        {EFI_INVALID_PARAMETER, "the firmware finds it invalid"},
        {EFI_UNSUPPORTED, "the firmware does not support it"},
        {EFI_BUFFER_TOO_SMALL, "it is too large"},
        {EFI_DEVICE_ERROR, "the device reported an error"},
        {EFI_WRITE_PROTECTED, "it is read-only"},
        {EFI_OUT_OF_RESOURCES, "out of memory or space"},
        {EFI_VOLUME_CORRUPTED, "the file system is damaged"},
        {EFI_VOLUME_FULL, "the disk is full"},
        {EFI_NO_MEDIA, "the disk or cable is missing"},
        {EFI_MEDIA_CHANGED, "the disk was changed"},
        {EFI_NOT_FOUND, "not found"},
        {EFI_ACCESS_DENIED, "access denied"},
        {EFI_TIMEOUT, "timed out"},
        {EFI_ABORTED, "aborted"},
        {EFI_TFTP_ERROR, "the TFTP server refused it"},
        {EFI_SECURITY_VIOLATION, "security violation"},
        {HVP_IS_A_FOLDER, "it is a folder"},
        {HVP_NOT_A_FOLDER, "a file stands where a folder is needed"},
    };
    static char numbered[32];
    for (size_t i = 0; i < HVP_COUNT(texts); i++)
        if (texts[i].status == status)
            return texts[i].text;
    HVP_FORMAT(numbered, "EFI status 0x%llx", (unsigned long long)status);
    return numbered;
}

/* On some firmware a read with no key waiting never returns, so read only after the event. */
static int read_key(void)
{
    EFI_INPUT_KEY key;
    return EFI_ERROR(hvp_system->ConIn->ReadKeyStroke(hvp_system->ConIn, &key)) ? NO_KEY
                                                                                : key.UnicodeChar;
}

static bool has_keyboard(void)
{
    return hvp_system->ConIn && hvp_system->ConIn->WaitForKey;
}

void forget_keys(void)
{
    for (int i = 0; i < MOST_STALE_KEYS && has_keyboard(); i++)
        if (hvp_boot->CheckEvent(hvp_system->ConIn->WaitForKey) || read_key() == NO_KEY)
            return;
}

int wait_for_key(unsigned seconds)
{
    EFI_EVENT events[2] = {NULL, has_keyboard() ? hvp_system->ConIn->WaitForKey : NULL};
    int key = NO_KEY;
    flush_console();
    if (EFI_ERROR(hvp_boot->CreateEvent(EVT_TIMER, 0, NULL, NULL, &events[0])))
        return key;
    /* The timer comes first, so a keyboard that signals without end cannot hold it off. */
    UINTN fired = 1;
    if (!EFI_ERROR(
            hvp_boot->SetTimer(events[0], TimerRelative, (UINT64)seconds * TICKS_PER_SECOND)))
        while (key == NO_KEY && !hvp_boot->WaitForEvent(events[1] ? 2 : 1, events, &fired) && fired)
            key = read_key();
    hvp_boot->CloseEvent(events[0]);
    return key;
}
