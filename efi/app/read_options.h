/* Finding this run's options: in LoadOptions, or else in hvprobe.conf. */
#ifndef HVP_EFI_READ_OPTIONS_H
#define HVP_EFI_READ_OPTIONS_H

#include "../fetch/origin.h"
#include "options/parse.h"

/* Returns whether anyone configured this run. The parser keeps `from`, to read included files. */
bool read_options(hvp_parser *parser, origin *from);

/* Whether the options, in any section, send or save a report, or use %{mac}. */
bool options_need_macs(void);

/* Frees the file that the parser read last. */
void release_settings_file(void);

#endif
