#include "keys.h"

#include "console.h"

enum {
    TICKS_PER_SECOND = 10000000,
    MOST_STALE_KEYS = 64,
};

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
