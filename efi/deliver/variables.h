/* The EFI variables. A call that returns false has said why on the console. */
#ifndef HVP_EFI_VARIABLES_H
#define HVP_EFI_VARIABLES_H

#include "run.h"

bool write_variables(const hvp_result *result, hvp_storage storage);
bool clear_variables(void);

/* Silent, since it comes before the report that its message must follow. */
EFI_STATUS store_hostname(const char *name);

#endif
