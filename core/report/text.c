#include "report/text.h"

#include "base/print.h"
#include "base/text.h"

enum {
    LABEL_WIDTH = 10,
    ID_WIDTH = 17,
    POINTS_WIDTH = 6,
    SPARE_LINES = 16, /* of 25, after those that every report has, and the countdown */
};

void hvp_write_wrapped(const hvp_sink *sink, size_t indent, const char *text)
{
    size_t width = HVP_COLUMNS - indent;
    hvp_bytes rest = hvp_trim(hvp_text(text));
    for (;;) {
        size_t length = hvp_min(rest.size, width);
        size_t space = length;
        while (space > width / 2 && space < rest.size && rest.data[space] != ' ')
            space--;
        length = space > width / 2 ? space : length;
        hvp_print(sink, "%.*s\n", HVP_SPAN(hvp_trim(hvp_head(rest, length))));
        rest = hvp_trim(hvp_skip(rest, length));
        if (!rest.size)
            return;
        hvp_repeat(sink, ' ', indent);
    }
}

/* A labelled line, built from parts that may be missing. */
typedef struct line {
    char text[2 * HVP_LONG_TEXT_SIZE];
    hvp_buffer buffer;
    hvp_sink sink;
} line;

static void start_line(line *at)
{
    at->sink = hvp_buffer_sink(&at->buffer, at->text, sizeof at->text);
}

static void add_part(line *at, const char *separator, const char *name, const char *value)
{
    if (value && value[0])
        hvp_print(&at->sink, "%s%s%s", at->buffer.length ? separator : "", name, value);
}

static void write_labelled(const hvp_sink *sink, hvp_style style, const char *label,
                           const char *text)
{
    if (!text || !text[0])
        return;
    if (style != HVP_STYLE_PLAIN)
        hvp_set_style(sink, style);
    hvp_print(sink, "%-10s", label);
    if (style != HVP_STYLE_PLAIN)
        hvp_set_style(sink, HVP_STYLE_PLAIN);
    hvp_write_wrapped(sink, LABEL_WIDTH, text);
}

static void end_line(line *at, const char *label, const hvp_sink *sink)
{
    write_labelled(sink, HVP_STYLE_PLAIN, label, at->text);
    start_line(at);
}

static void write_machine(const hvp_result *result, const hvp_sink *sink)
{
    const hvp_identity *machine = &result->machine;
    write_labelled(sink, HVP_STYLE_STRONG, "hvprobe", HVP_VERSION);
    write_labelled(sink, HVP_STYLE_PLAIN, "Capture", result->capture);
    line at;
    start_line(&at);
    add_part(&at, "", "", machine->vendor);
    add_part(&at, " ", "", machine->product);
    add_part(&at, ", ", "serial ", machine->serial);
    end_line(&at, "Machine", sink);
    add_part(&at, "", "", machine->cpu);
    add_part(&at, ", ", "firmware ", machine->firmware);
    end_line(&at, "Platform", sink);
    add_part(&at, "", "", machine->hostname);
    add_part(&at, ", ", "from ", machine->hostname_source);
    end_line(&at, "Hostname", sink);
}

void hvp_render_check(const hvp_finding *finding, const hvp_sink *sink)
{
    char text[2 * HVP_TEXT_SIZE];
    HVP_FORMAT(text, "%s: %s%s%s", finding->id, hvp_status_name(finding->status),
               finding->evidence[0] ? ": " : "", finding->evidence);
    hvp_write_wrapped(sink, 0, text);
}

static void write_finding(const hvp_finding *finding, const hvp_sink *sink)
{
    char points[POINTS_WIDTH] = "";
    bool detected = finding->status == HVP_DETECTED;
    if (detected)
        HVP_FORMAT(points, "+%u", finding->points);
    hvp_bytes id = hvp_head(hvp_text(finding->id), 2 * (size_t)ID_WIDTH);
    hvp_print(sink, "%5s %-16.*s ", points, HVP_SPAN(id));
    size_t indent = POINTS_WIDTH + (id.size < ID_WIDTH ? ID_WIDTH : id.size + 1);
    hvp_write_wrapped(sink, indent,
                      detected ? finding->evidence : hvp_status_name(finding->status));
}

static void write_techniques(const hvp_result *result, bool all, const hvp_sink *sink)
{
    size_t counts[HVP_DISABLED + 1] = {0};
    for (size_t i = 0; i < result->finding_count; i++) {
        const hvp_finding *finding = &result->findings[i];
        counts[finding->status]++;
        if (all || finding->status == HVP_DETECTED)
            write_finding(finding, sink);
    }
    hvp_print(sink, "      %zu detected, %zu clear, %zu unavailable", counts[HVP_DETECTED],
              counts[HVP_CLEAR], counts[HVP_UNAVAILABLE]);
    if (counts[HVP_DISABLED])
        hvp_print(sink, ", %zu disabled", counts[HVP_DISABLED]);
    hvp_put(sink, "\n");
}

static void write_verdict(const hvp_result *result, const hvp_sink *sink)
{
    static const struct {
        const char *word;
        hvp_style style;
    } verdicts[] = {
        [HVP_UNKNOWN] = {"UNKNOWN", HVP_STYLE_WARNING},
        [HVP_PHYSICAL] = {"PHYSICAL", HVP_STYLE_PHYSICAL},
        [HVP_VIRTUAL] = {"VIRTUAL", HVP_STYLE_VIRTUAL},
    };
    line at;
    start_line(&at);
    hvp_print(&at.sink, "%u (threshold %u)", result->score, result->threshold);
    add_part(&at, ", ", "brand ", result->brand);
    add_part(&at, ", ", "hypervisor ", result->hypervisor);
    add_part(&at, ", ", "interface ", result->interface);
    add_part(&at, ", ", "cloud ", result->cloud);
    add_part(&at, ", ", "confidential ", result->confidential);
    end_line(&at, "Score", sink);
    write_labelled(sink, verdicts[result->verdict].style, verdicts[result->verdict].word,
                   result->conclusion);
}

/* The blank lines give way when they would push the report's top off a firmware screen. */
static bool is_crowded(const hvp_result *result)
{
    size_t lines = result->warnings.count + (result->machine.hostname[0] != '\0');
    for (size_t i = 0; i < result->finding_count; i++)
        lines += result->findings[i].status == HVP_DETECTED;
    return lines > SPARE_LINES;
}

void hvp_render_text(const hvp_result *result, bool all_techniques, const hvp_sink *sink)
{
    const char *gap = !all_techniques && is_crowded(result) ? "" : "\n";
    write_machine(result, sink);
    hvp_put(sink, gap);
    write_techniques(result, all_techniques, sink);
    hvp_put(sink, gap);
    for (size_t i = 0; i < result->warnings.count; i++)
        write_labelled(sink, HVP_STYLE_WARNING, "Warning", result->warnings.text[i]);
    write_verdict(result, sink);
}
