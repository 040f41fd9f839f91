#ifndef HVP_REPORT_JSON_H
#define HVP_REPORT_JSON_H

#include "base/bytes.h"

enum {
    HVP_SCHEMA = 1
};

/* The report's top-level keys, in order; NULL past the last. */
const char *hvp_json_key(size_t index);

/* One top-level value and a newline: strings without quotes, and "none" for null. */
void hvp_render_value(const hvp_result *result, size_t key, const hvp_sink *sink);

/* As ASCII, whatever bytes it holds. NULL and the empty string are null. */
void hvp_write_json_string(const hvp_sink *sink, const char *string);

#endif
