/* One reader and one writer for each file of a capture. */
#ifndef HVP_CAPTURE_FORMATS_H
#define HVP_CAPTURE_FORMATS_H

#include "capture/replay.h"

typedef bool hvp_format_reader(hvp_replay *replay, hvp_bytes file);
typedef void hvp_format_writer(const hvp_machine *machine, const hvp_sink *sink);

hvp_format_reader hvp_read_cpuid_txt, hvp_read_smbios_bin, hvp_read_acpi_txt, hvp_read_pci_txt,
    hvp_read_machine_txt;
hvp_format_writer hvp_write_cpuid_txt, hvp_write_smbios_bin, hvp_write_acpi_txt, hvp_write_pci_txt,
    hvp_write_machine_txt;

#endif
