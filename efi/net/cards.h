/* The machine's network cards, and the one that hvprobe was booted through. */
#ifndef HVP_EFI_CARDS_H
#define HVP_EFI_CARDS_H

#include "../base/uefi.h"

/* Call it once, before anything else in this folder, with the image's DeviceHandle. */
void note_boot_device(EFI_HANDLE device);

/*
 * Starts the driver of each card that has none, but no IP stack, so that its MAC can be read.
 * Cards that are left when `seconds` have passed are skipped.
 */
void reveal_cards(unsigned seconds);

/* Takes the firmware's drivers off any card that was borrowed from iPXE or GRUB. */
void release_cards(void);

#endif
