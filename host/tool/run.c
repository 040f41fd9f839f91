#include "run.h"

#include "capture.h"
#include "command/present.h"
#include "options/gate.h"
#include "streams.h"
#include "tool.h"

static void present(run *state, const judged_machine *machine)
{
    const hvp_options *options = machine->options;
    /* A script counts on one line a machine; a person has the message on standard error. */
    if (machine->refused && !options->json && !options->print)
        return;
    if (state->printed++ && hvp_wants_text_report(options))
        hvp_put(&state->out, "\n");
    hvp_present_result(options, machine->result, &state->out);
}

static void report(run *state, const hvp_facts *facts, const char *source, bool refused)
{
    const hvp_options *options = &state->parser->options;
    hvp_result *result = &state->result;
    hvp_judge(facts, &options->settings, result);
    result->capture = source;
    judged_machine machine = {source, facts, result, options, refused};
    present(state, &machine);
    if (options->expectation_count)
        (void)fflush(stdout);
    hvp_sink errors = stream_sink(stderr, false);
    if (!refused)
        state->not_met |= !hvp_gate_holds(options, result, &errors);
    if (options->capture && !refused)
        state->undelivered |= save_capture(&state->captures, &machine) != HVP_EXIT_OK;
    if (options->output)
        add_to_output(&state->outputs, &machine);
}

static void report_capture(run *state, const char *folder)
{
    static hvp_replay replay;
    hvp_pool pool = {0};
    char error[HVP_LONG_TEXT_SIZE];
    bool loaded = load_capture(folder, &pool, &replay, error);
    if (!loaded) {
        state->bad_input = true;
        complain("%s", error);
        hvp_start_replay(&replay);
        hvp_warn(&replay.facts.warnings, "%s", error);
    }
    report(state, &replay.facts, folder, !loaded);
    hvp_pool_free(&pool);
}

static void report_this_machine(run *state)
{
    hvp_facts *facts = hvp_os_collect(&state->parser->options.settings);
    if (facts)
        report(state, facts, NULL, false);
    else
        state->bad_input = complain("out of memory");
    hvp_release(facts);
}

hvp_exit judge_all(run *state)
{
    const hvp_options *options = &state->parser->options;
    if (options->output || options->capture)
        hvp_os_survive_broken_pipes();
    for (size_t i = 0; i < options->folder_count; i++)
        report_capture(state, state->parser->folders[i]);
    if (!options->folder_count)
        report_this_machine(state);
    state->undelivered |= finish_output(&state->outputs) != HVP_EXIT_OK;
    if (state->not_met && !state->bad_input)
        return HVP_EXIT_NOT_MET;
    return state->bad_input || state->undelivered ? HVP_EXIT_ERROR : HVP_EXIT_OK;
}

void free_run(run *state)
{
    hvp_pool_free(&state->outputs.paths.pool);
    hvp_pool_free(&state->captures.pool);
}
