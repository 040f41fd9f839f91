/*
 * Replacing the files of a capture as one step. If it fails, the folder is as it was. If the power
 * fails meanwhile, machine.txt is one that every release refuses, so that neither a part of a
 * capture nor a mix of two can pass for a machine.
 */
#ifndef HVP_HOST_TOOL_REPLACE_H
#define HVP_HOST_TOOL_REPLACE_H

#include "capture/capture.h"

/* False, with the cause in `error`, if the folder, which must exist, was left as it was. */
bool replace_capture(const char *folder, const hvp_machine *machine,
                     char error[HVP_LONG_TEXT_SIZE]);

#endif
