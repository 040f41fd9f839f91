#include "report/summary.h"

#include "base/print.h"
#include "base/text.h"
#include "report/json.h"

const char *const hvp_variable_names[HVP_VARIABLE_COUNT] = {"HvprobeVerdict", "HvprobeBrand",
                                                            "HvprobeResult"};

static void write_result(const hvp_result *result, const hvp_buffer *buffer, const hvp_sink *sink)
{
    hvp_print(sink,
              "{\"schema\":%u,\"verdict\":\"%s\",\"brand\":\"%s\",\"hypervisor\":", HVP_SCHEMA,
              hvp_verdict_name(result->verdict), result->brand);
    hvp_write_json_string(sink, result->hypervisor);
    hvp_put(sink, ",\"cloud\":");
    hvp_write_json_string(sink, result->cloud);
    hvp_print(sink, ",\"percent\":%u,\"detected\":[", result->percent);
    const char *separator = "";
    for (size_t i = 0; i < result->finding_count; i++) {
        const hvp_finding *finding = &result->findings[i];
        if (finding->status != HVP_DETECTED)
            continue;
        hvp_buffer measure;
        hvp_sink measurer = hvp_buffer_sink(&measure, NULL, 0);
        hvp_write_json_string(&measurer, finding->id);
        size_t length =
            buffer->length + hvp_text(separator).size + measure.length + sizeof "]}" - 1;
        if (length > HVP_VARIABLE_SIZE)
            continue;
        hvp_put(sink, separator);
        hvp_write_json_string(sink, finding->id);
        separator = ",";
    }
    hvp_put(sink, "]}");
}

void hvp_format_variable(const hvp_result *result, size_t index, char value[HVP_VARIABLE_SIZE + 1])
{
    hvp_buffer buffer;
    hvp_sink sink = hvp_buffer_sink(&buffer, value, HVP_VARIABLE_SIZE + 1);
    if (index == 0)
        hvp_put(&sink, hvp_verdict_name(result->verdict));
    else if (index == 1)
        hvp_put(&sink, result->brand);
    else
        write_result(result, &buffer, &sink);
}

/* Board makers leave these in place of a real value. */
static bool is_placeholder(const char *string)
{
    static const char *const placeholders[] = {
        "",    "Default string",      "To be filled by O.E.M.", "Not Specified",  "None",
        "N/A", "0123456789",          "System Serial Number",   "Not Applicable", "Unknown",
        "0",   "System Product Name",
    };
    for (size_t i = 0; i < HVP_COUNT(placeholders); i++)
        if (hvp_is_id(hvp_text(string), placeholders[i]))
            return true;
    return false;
}

/* Appends at most `limit` characters, each run of other ones as one '-'. */
static void add_words(hvp_buffer *buffer, const hvp_sink *sink, const char *string, size_t limit)
{
    size_t end = buffer->length + limit;
    bool gap = true;
    for (; *string && buffer->length + gap < end; string++) {
        bool kept = hvp_is_alnum((uint8_t)*string);
        if (kept)
            hvp_print(sink, "%s%c", gap && buffer->length ? "-" : "", *string);
        gap = !kept;
    }
}

void hvp_format_file_stem(const hvp_identity *machine, char stem[HVP_STEM_SIZE])
{
    const uint8_t *first = machine->macs[0];
    char mac[13] = "";
    if (machine->mac_count)
        HVP_FORMAT(mac, "%02x%02x%02x%02x%02x%02x", first[0], first[1], first[2], first[3],
                   first[4], first[5]);
    const char *const tags[] = {machine->serial, machine->hostname, mac, machine->uuid};
    size_t tag = 0;
    while (tag < HVP_COUNT(tags) && is_placeholder(tags[tag]))
        tag++;

    hvp_buffer buffer;
    hvp_sink sink = hvp_buffer_sink(&buffer, stem, HVP_STEM_SIZE);
    if (!is_placeholder(machine->product))
        add_words(&buffer, &sink, machine->product, HVP_STEM_SIZE / 2);
    if (tag < HVP_COUNT(tags))
        add_words(&buffer, &sink, tags[tag], HVP_STEM_SIZE / 2);
    /* Windows cannot open a folder named CON, NUL, COM1 and the like. */
    if (buffer.length <= 4)
        add_words(&buffer, &sink, "machine", HVP_STEM_SIZE / 2);
}
