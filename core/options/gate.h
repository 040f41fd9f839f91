/* --check and --expect. */
#ifndef HVP_OPTIONS_GATE_H
#define HVP_OPTIONS_GATE_H

#include "options/options.h"
#include "options/vocabulary.h"

hvp_vocabulary hvp_expectation_keys;

/* Takes the value of --expect, or rejects it. */
void hvp_add_expectation(hvp_parser *parser, const char *value);

/* The finding of the technique that --check names. */
const hvp_finding *hvp_checked_finding(const hvp_options *options, const hvp_result *result);

/* True if the check and every expectation hold; says why not on `messages`. */
bool hvp_gate_holds(const hvp_options *options, const hvp_result *result, const hvp_sink *messages);

#endif
