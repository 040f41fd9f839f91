#include "present.h"

#include <stdlib.h>

#include "base/text.h"
#include "command/present.h"
#include "streams.h"

static hvp_sink standard_output(const hvp_options *options)
{
    const char *no_color = getenv("NO_COLOR");
    bool colour = !options->no_color && !(no_color && no_color[0]) && hvp_os_enable_colour();
    return stream_sink(stdout, colour);
}

static bool prints_json(const hvp_options *options)
{
    return options->json && !options->print && !options->quiet;
}

static bool outputs_to_stdout(const hvp_options *options)
{
    return hvp_equals(hvp_text(options->output), "-") && !options->dry_run;
}

bool has_printed_output(const hvp_options *options)
{
    return outputs_to_stdout(options) && prints_json(options);
}

/* One word or a status must not hide that the answer rests on part of the facts. */
static bool answers_without_warnings(const hvp_options *options)
{
    if (prints_json(options) || hvp_wants_text_report(options))
        return false;
    if (options->print && !options->quiet)
        return !hvp_is_id(hvp_text(options->print), "warnings");
    return options->check || options->expectation_count || options->dry_run;
}

static void tell_warnings(const judged_machine *machine)
{
    const hvp_warnings *warnings = &machine->result->warnings;
    const char *source = machine->source;
    for (size_t i = 0; i < warnings->count; i++)
        complain("warning: %s%s%s", source ? source : "", source ? ": " : "", warnings->text[i]);
}

void present_machine(presenter *shown, const judged_machine *machine)
{
    const hvp_options *options = machine->options;
    bool is_text = hvp_wants_text_report(options);
    /* A script counts on one line a machine; a person has the message on standard error. */
    if (machine->refused && !options->json && !options->print)
        return;
    if (is_text && outputs_to_stdout(options)) /* the JSON takes its place, for a pipe */
        return;
    hvp_sink out = is_text ? standard_output(options) : stream_sink(stdout, false);
    if (is_text && shown->reports++)
        hvp_put(&out, "\n");
    hvp_present_result(options, machine->result, &out);
    if (!machine->refused && answers_without_warnings(options))
        tell_warnings(machine);
}
