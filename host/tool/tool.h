/* The parts of the Linux tool that are not in the library. */
#ifndef HVP_HOST_TOOL_H
#define HVP_HOST_TOOL_H

#include "../files.h"
#include "capture/capture.h"

/* Reads a capture into `replay`. False, with the cause in `error`, if it is refused. */
bool load_capture(const char *folder, hvp_pool *pool, hvp_replay *replay,
                  char error[HVP_LONG_TEXT_SIZE]);

#endif
