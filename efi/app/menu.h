/* The countdown and the menu. Both keep the watchdog from resetting the machine. */
#ifndef HVP_EFI_MENU_H
#define HVP_EFI_MENU_H

#include "../deliver/run.h"

/* True if a key cut it short. */
bool count_down(unsigned seconds);

/*
 * Returns HVP_THEN_SHUTDOWN, HVP_THEN_REBOOT, or HVP_THEN_DEFAULT to go on booting. A menu that
 * was not `asked_for` gives up after half an hour, in case line noise opened it.
 */
hvp_then show_menu(const run *state, bool asked_for);

#endif
