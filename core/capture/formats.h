/* One reader and one writer for each file of a capture. */
#ifndef HVP_CAPTURE_FORMATS_H
#define HVP_CAPTURE_FORMATS_H

#include "capture/capture.h"

typedef bool hvp_format_reader(hvp_replay *replay, hvp_bytes file);
typedef void hvp_format_writer(const hvp_machine *machine, const hvp_sink *sink);

hvp_format_reader hvp_read_cpuid_txt, hvp_read_smbios_bin, hvp_read_acpi_txt, hvp_read_pci_txt,
    hvp_read_machine_txt;
hvp_format_writer hvp_write_cpuid_txt, hvp_write_smbios_bin, hvp_write_acpi_txt, hvp_write_pci_txt,
    hvp_write_machine_txt;

/* Records the fault at the current line, and returns false. */
bool hvp_refuse(hvp_replay *replay, const char *format, ...) HVP_PRINTF(2);

/* Takes the next line that is not blank, and counts lines; empty at the end. */
hvp_bytes hvp_next_line(hvp_replay *replay, hvp_bytes *text);

/* Takes the next run of characters without white space. */
hvp_bytes hvp_take_token(hvp_bytes *line);

/*
 * Ends a text file that gave no data. Prompts and warnings may stand around the data, but a file
 * of nothing else is the wrong one, and is refused at its first line.
 */
bool hvp_refuse_unless_blank(hvp_replay *replay, hvp_bytes file, const char *command);

#endif
