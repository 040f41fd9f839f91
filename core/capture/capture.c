#include "base/text.h"
#include "base/unicode.h"
#include "capture/formats.h"

static bool read_devicetree(hvp_replay *replay, hvp_bytes file)
{
    if (!hvp_devicetree_size(file))
        return hvp_refuse(replay, "not a flattened device tree; copy /sys/firmware/fdt, or run "
                                  "`dtc -O dtb`");
    if (file.size > HVP_MAX_DEVICETREE_BYTES)
        return hvp_refuse(replay, "the device tree is too large (limit 16 MiB)");
    replay->facts.devicetree = file;
    return true;
}

static void write_devicetree(const hvp_machine *machine, const hvp_sink *sink)
{
    hvp_bytes blob = machine->facts->devicetree;
    if (hvp_devicetree_size(blob))
        hvp_write(sink, blob);
}

const hvp_capture_file hvp_capture_files[HVP_CAPTURE_FILE_COUNT] = {
    {"cpuid.txt", true, hvp_write_cpuid_txt},    {"smbios.bin", false, hvp_write_smbios_bin},
    {"acpi.txt", true, hvp_write_acpi_txt},      {"pci.txt", true, hvp_write_pci_txt},
    {"devicetree.dtb", false, write_devicetree}, {"machine.txt", true, hvp_write_machine_txt},
};

void hvp_start_replay(hvp_replay *replay)
{
    static const hvp_facts none;
    replay->facts = none;
    replay->facts.acpi = replay->tables;
    replay->facts.pci = replay->functions;
    replay->facts.modules = replay->modules;
    replay->last_disk = NULL;
    replay->table_bytes = NULL;
    replay->table_capacity = 0;
}

bool hvp_replay_file(hvp_replay *replay, size_t index, hvp_bytes file)
{
    /* This table is separate from the writers', so that the .efi need not link the readers. */
    static hvp_format_reader *const readers[HVP_CAPTURE_FILE_COUNT] = {
        hvp_read_cpuid_txt, hvp_read_smbios_bin, hvp_read_acpi_txt,
        hvp_read_pci_txt,   read_devicetree,     hvp_read_machine_txt,
    };
    replay->line = 0;
    replay->fault[0] = '\0';
    return !file.size || readers[index](replay, file);
}

bool hvp_refuse(hvp_replay *replay, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hvp_vformat(replay->fault, sizeof replay->fault, format, arguments);
    va_end(arguments);
    return false;
}

hvp_bytes hvp_next_line(hvp_replay *replay, hvp_bytes *text)
{
    hvp_bytes line = {0};
    for (; text->size && !line.size; replay->line++)
        line = hvp_take_line(text);
    return line;
}

hvp_bytes hvp_take_token(hvp_bytes *line)
{
    size_t length = 0;
    while (length < line->size && !hvp_is_space(line->data[length]))
        length++;
    hvp_bytes token = hvp_head(*line, length);
    *line = hvp_trim(hvp_skip(*line, length));
    return token;
}

bool hvp_refuse_unless_blank(hvp_replay *replay, hvp_bytes file, const char *command)
{
    replay->line = 0;
    hvp_bytes line = hvp_next_line(replay, &file);
    return !line.size || hvp_refuse(replay, "\"%.*s\" is not what `%s` prints; run that instead",
                                    HVP_SPAN(hvp_head(line, 40)), command);
}
