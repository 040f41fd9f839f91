/* Reading and writing one file of a capture. */
#ifndef UNIT_REPLAYING_H
#define UNIT_REPLAYING_H

#include "unit/support/unit.h"

/* Replaces `facts` by those of the file. Returns "LINE: FAULT", or "" if it was read. */
const char *replay_file(const char *name, hvp_bytes file);

/* The file as it is saved from `facts`; it is left in `output` too. */
hvp_bytes save_file(const char *name);

/* Replaces `facts` by those of their own capture. */
void save_and_replay(void);

#define assert_read(name, file) assert_string_equal(replay_file(name, file), "")

#endif
