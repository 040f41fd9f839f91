/* Device ids in AML. Nothing is interpreted: one pass looks at the two encodings of an id. */
#ifndef HVP_PARSE_AML_H
#define HVP_PARSE_AML_H

#include "base/bytes.h"

typedef struct hvp_aml_scan {
    hvp_bytes rest;
    char eisa_id[8];
} hvp_aml_scan;

/* The AML of a DSDT or SSDT; empty for any other table. */
hvp_bytes hvp_aml_of(hvp_bytes contents);

/* The next short string or EISA id, valid until the next call; empty at the end. */
hvp_bytes hvp_next_aml_id(hvp_aml_scan *scan);

#endif
