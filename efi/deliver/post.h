/* Sending the report to a server. */
#ifndef HVP_EFI_POST_H
#define HVP_EFI_POST_H

#include "run.h"

/* Says why on the console if it fails. */
bool post_report(const hvp_result *result, const char *address, unsigned seconds);

#endif
