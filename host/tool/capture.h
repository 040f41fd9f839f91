/* --capture: saving a machine's facts, unless that would destroy something. */
#ifndef HVP_HOST_TOOL_CAPTURE_H
#define HVP_HOST_TOOL_CAPTURE_H

#include "judged.h"
#include "paths.h"

/* `saved` holds the folders of this run's earlier machines, which are not replaced. */
hvp_exit save_capture(path_table *saved, const judged_machine *machine);

#endif
