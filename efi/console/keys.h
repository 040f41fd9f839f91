/* Reading the keyboard, which may be a serial line. */
#ifndef HVP_EFI_KEYS_H
#define HVP_EFI_KEYS_H

#include "../base/uefi.h"

enum {
    NO_KEY = -1
};

/* The key's character, 0 for a key that has none, or NO_KEY when the time is up. */
int wait_for_key(unsigned seconds);

/* Drops keys that were pressed for someone else, such as the firmware's boot menu. */
void forget_keys(void);

#endif
