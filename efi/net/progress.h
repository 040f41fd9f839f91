/* Showing that a long download is alive, and keeping the watchdog from ending it. */
#ifndef HVP_EFI_PROGRESS_H
#define HVP_EFI_PROGRESS_H

#include "deadline.h"

typedef struct progress {
    const char *name;
    deadline next_line;
} progress;

/* `name` must last until end_progress. A download that takes under five seconds prints nothing. */
void start_progress(progress *shown, const char *name);

/* Cheap enough to call for every packet, at up to TPL_CALLBACK. `total` is 0 if it is unknown. */
void show_progress(progress *shown, size_t done, size_t total);

void end_progress(progress *shown);

#endif
