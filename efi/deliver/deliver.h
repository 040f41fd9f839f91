/* Delivering a result. Each call that returns a bool says why on the console if it fails. */
#ifndef HVP_EFI_DELIVER_H
#define HVP_EFI_DELIVER_H

#include "../app/console.h"
#include "../app/origin.h"
#include "options/options.h"

/* All that one run knows. */
typedef struct run {
    origin from;
    const hvp_options *options;
    hvp_facts *facts; /* NULL if memory ran out; there is then no result either */
    hvp_result result;
} run;

bool write_variables(const hvp_result *result, hvp_storage storage);
bool clear_variables(void);

/* Silent, since it comes before the report that its message must follow. */
EFI_STATUS store_hostname(const char *name);

bool save_report(const run *state, const char *path);
bool save_capture(const run *state, const char *path);

/* Both reports and a capture, in a new folder that is named after the machine. */
bool save_survey(const run *state);

/* Binds the network drivers if the firmware has not, so that the report has the MACs. */
void prepare_network(void);
bool post_report(const hvp_result *result, const char *address, unsigned seconds);

/* Returns only if the loader does; false if it never started. `status` is for --mark. */
bool chain_loader(const run *state, hvp_exit status);

#endif
