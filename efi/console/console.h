#ifndef HVP_EFI_CONSOLE_H
#define HVP_EFI_CONSOLE_H

#include "../base/uefi.h"

/* Buffered: flush before anything that waits, or that hands the console to other code. */
hvp_sink console_sink(bool colour);
void flush_console(void);

size_t console_rows(void);

/* Text would be drawn over the firmware's logo. Clearing the screen would wipe a serial log. */
void scroll_past_logo(void);

/* Prints "hvprobe: ..." as a line of its own. Returns false, for a caller that has failed. */
bool say(const char *format, ...) HVP_PRINTF(1);

/* In plain words, valid until the next call. */
const char *describe_status(EFI_STATUS status);

enum {
    NO_KEY = -1
};

/* The key's character, 0 for a key that has none, or NO_KEY when the time is up. */
int wait_for_key(unsigned seconds);

/* Drops keys that were pressed for someone else, such as the firmware's boot menu. */
void forget_keys(void);

#endif
