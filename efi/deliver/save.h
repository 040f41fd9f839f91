/* Saving to a volume. A call that returns false has said why on the console. */
#ifndef HVP_EFI_SAVE_H
#define HVP_EFI_SAVE_H

#include "run.h"

bool save_report(const run *state, const char *path);
bool save_capture(const run *state, const char *path);

/* Both reports and a capture, in a new folder that is named after the machine. */
bool save_survey(const run *state);

#endif
