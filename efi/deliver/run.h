#ifndef HVP_EFI_RUN_H
#define HVP_EFI_RUN_H

#include "../console/console.h"
#include "../fetch/origin.h"
#include "options/options.h"

/* All that one run knows. */
typedef struct run {
    origin from;
    const hvp_options *options;
    hvp_facts *facts; /* NULL if memory ran out; there is then no result either */
    hvp_result result;
} run;

#endif
