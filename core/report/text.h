#ifndef HVP_REPORT_TEXT_H
#define HVP_REPORT_TEXT_H

#include "base/bytes.h"

enum {
    HVP_COLUMNS = 79 /* firmware consoles wrap on writing the 80th */
};

/* Ends a line of which `indent` columns are written; further lines get the same indent. */
void hvp_write_wrapped(const hvp_sink *sink, size_t indent, const char *text);

/* The answer to --check. */
void hvp_render_check(const hvp_finding *finding, const hvp_sink *sink);

#endif
