/* The parts of the Linux tool that are not in the library. */
#ifndef HVP_HOST_TOOL_H
#define HVP_HOST_TOOL_H

#include <stdio.h>

#include "../files.h"
#include "capture/capture.h"
#include "options/options.h"

hvp_sink stream_sink(FILE *stream, bool colour);

/* Prints "hvprobe: ..." on standard error, and returns HVP_EXIT_ERROR. */
hvp_exit complain(const char *format, ...) HVP_PRINTF(1);

/* Reads a capture into `replay`. False, with the cause in `error`, if it is refused. */
bool load_capture(const char *folder, hvp_pool *pool, hvp_replay *replay,
                  char error[HVP_LONG_TEXT_SIZE]);

bool is_same_file(const char *first, const char *second);

/* Both leave what was there untouched unless all of the new content was written. */
hvp_exit save_file(const char *path, hvp_bytes content);
hvp_exit save_capture(const char *folder, const hvp_facts *facts, const hvp_settings *settings);

hvp_exit print_variables(const hvp_sink *sink);

#endif
