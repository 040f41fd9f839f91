#include "run.h"

#include "../collect/collect.h"
#include "capture.h"
#include "command/decide.h"
#include "command/plan.h"
#include "options/gate.h"
#include "parse/cpuid.h"
#include "streams.h"
#include "tool.h"
#include "transfer.h"

#define LEAF_EXTENDED_FEATURES 0x80000001U
#define HAS_LONG_MODE          (1U << 29)

/* A capture does not name its architecture, but most have a fact that only one of them has. */
static const char *architecture_of(const judged_machine *machine)
{
    const hvp_facts *facts = machine->facts;
    if (!machine->source)
        return hvp_own_architecture;
    const hvp_cpuid_leaf *extended = hvp_leaf(facts, LEAF_EXTENDED_FEATURES);
    if (facts->cpuid_count)
        return !extended || extended->edx & HAS_LONG_MODE ? "x64" : "ia32";
    if (facts->exception_level.known || facts->has_smccc_uid)
        return "aa64";
    return facts->sbi_id.known ? "riscv64" : NULL;
}

static void deliver(run *state, const judged_machine *machine)
{
    const hvp_options *options = machine->options;
    if (options->capture && !machine->refused)
        state->undelivered |= save_capture(&state->captures, machine) != HVP_EXIT_OK;
    if (options->output && !has_printed_output(options))
        add_to_output(&state->outputs, machine);
    if (options->post && !machine->refused)
        state->undelivered |= post_report(options, machine->result) != HVP_EXIT_OK;
}

static void pass_gate(run *state, const judged_machine *machine)
{
    const hvp_options *options = machine->options;
    hvp_sink out = stream_sink(stdout, false), messages = message_sink();
    bool holds = hvp_gate_holds(options, machine->result, &messages);
    state->not_met |= !holds;
    if (options->dry_run)
        hvp_present_plan(state->parser, machine->result, holds, &out);
}

static void report(run *state, judged_machine machine)
{
    const hvp_options *options = &state->parser->options;
    hvp_judge(machine.facts, &options->settings, &state->result);
    state->result.capture = machine.source;
    machine.result = &state->result;
    machine.options = options;

    hvp_subject subject = {.result = machine.result, .arch = architecture_of(&machine)};
    hvp_sink messages = message_sink();
    bool decided = hvp_decide(state->parser, &subject, &messages);
    if (!decided)
        complain("%s", options->error);
    machine.refused = machine.refused || !decided;
    state->bad_input |= machine.refused;

    if (options->output || options->capture || options->post)
        hvp_os_survive_broken_pipes();
    present_machine(&state->shown, &machine);
    if (!machine.refused)
        pass_gate(state, &machine);
    if (decided && !options->dry_run)
        deliver(state, &machine);
}

static void report_capture(run *state, const char *folder)
{
    static hvp_replay replay;
    hvp_pool pool = {0};
    char error[HVP_LONG_TEXT_SIZE];
    bool loaded = load_capture(folder, &pool, &replay, error);
    if (!loaded) {
        complain("%s", error);
        hvp_start_replay(&replay);
        hvp_warn(&replay.facts.warnings, "%s", error);
    }
    report(state, (judged_machine){.source = folder, .facts = &replay.facts, .refused = !loaded});
    hvp_pool_free(&pool);
}

/* The parser reads the options again for each machine, which may move its own copies. */
static const char **copy_paths(hvp_pool *pool, const char *const *paths, size_t count)
{
    const char **copies = (const char **)hvp_pool_take(pool, count * sizeof(char *));
    for (size_t i = 0; copies && i < count; i++) {
        copies[i] = hvp_pool_join(pool, paths[i], "", "");
        if (!copies[i])
            return NULL;
    }
    return copies;
}

static void report_inputs(run *state)
{
    size_t count = state->parser->options.folder_count;
    const char **paths = copy_paths(&state->pool, state->parser->folders, count);
    if (!paths) {
        state->bad_input = complain("out of memory");
        return;
    }
    for (size_t i = 0; i < count; i++)
        report_capture(state, paths[i]);
}

static void report_this_machine(run *state)
{
    hvp_facts *facts = hvp_os_collect(&state->parser->options.settings);
    if (facts)
        report(state, (judged_machine){.facts = facts});
    else
        state->bad_input = complain("out of memory");
    hvp_release(facts);
}

hvp_exit judge_all(run *state)
{
    if (state->parser->options.folder_count)
        report_inputs(state);
    else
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
    hvp_pool_free(&state->pool);
}
