/* The Linux tool: collect or load the facts, judge, print, deliver. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command/present.h"
#include "options/gate.h"
#include "tool.h"

enum {
    MOST_FOLDERS_IN_A_FILE = HVP_MAX_OPTION_BYTES / 4
};

typedef struct run {
    const hvp_options *options;
    hvp_sink out, errors;
    FILE *reports; /* for --output, or NULL */
    bool bad_input, not_met, undelivered;
} run;

static bool read_config(void *context, const char *path, hvp_bytes *file,
                        char error[HVP_LONG_TEXT_SIZE])
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int code =
        descriptor < 0 ? errno : hvp_read_all(context, descriptor, HVP_MAX_OPTION_BYTES, file);
    if (descriptor >= 0)
        close(descriptor);
    hvp_format(error, HVP_LONG_TEXT_SIZE, "%s",
               code == EFBIG ? "it is too large (limit 16 KiB)" : strerror(code));
    return code == 0;
}

static bool wants_colour(const hvp_options *options)
{
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !options->no_color && !(no_color && no_color[0]) &&
           !(terminal && !strcmp(terminal, "dumb")) && isatty(STDOUT_FILENO);
}

static void report(run *state, const hvp_facts *facts, const char *capture, bool refused)
{
    static hvp_result result;
    const hvp_options *options = state->options;
    hvp_judge(facts, &options->settings, &result);
    result.capture = capture;
    /* A script counts on one line a folder; a person has the message on standard error. */
    if (!refused || options->json || options->print)
        hvp_present_result(options, &result, &state->out);
    if (state->reports) {
        hvp_sink sink = stream_sink(state->reports, false);
        hvp_render_json(&result, &sink);
    }
    if (refused)
        return;
    if (options->expectation_count)
        (void)fflush(stdout);
    state->not_met |= !hvp_gate_holds(options, &result, &state->errors);
    if (options->capture)
        state->undelivered |= save_capture(options->capture, facts, &options->settings) != 0;
}

static bool report_capture(run *state, const char *folder)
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
    return loaded;
}

/* True if there is at least one good report. */
static bool report_all(run *state, const char *const *folders)
{
    const hvp_options *options = state->options;
    bool any = false;
    for (size_t i = 0; i < options->folder_count; i++) {
        if (any && hvp_wants_text_report(options))
            hvp_put(&state->out, "\n");
        any |= report_capture(state, folders[i]);
    }
    if (options->folder_count)
        return any;
    hvp_facts *facts = hvp_os_collect(&options->settings);
    if (!facts) {
        state->bad_input = complain("out of memory");
        return false;
    }
    report(state, facts, NULL, false);
    hvp_release(facts);
    return true;
}

static hvp_exit judge(run *state, const char *const *folders)
{
    char *reports = NULL;
    size_t size = 0;
    const char *output = state->options->output;
    if (output && !(state->reports = open_memstream(&reports, &size)))
        return complain("out of memory");
    bool any = report_all(state, folders);
    if (output && fclose(state->reports))
        state->undelivered = complain("out of memory");
    else if (output && any)
        state->undelivered |= save_file(output, hvp_view(reports, size)) != HVP_EXIT_OK;
    free(reports);
    if (state->not_met && !state->bad_input)
        return HVP_EXIT_NOT_MET;
    return state->bad_input || state->undelivered ? HVP_EXIT_ERROR : HVP_EXIT_OK;
}

static hvp_exit obey(const hvp_parser *parser)
{
    const hvp_options *options = &parser->options;
    run state = {.options = options,
                 .out = stream_sink(stdout, wants_colour(options)),
                 .errors = stream_sink(stderr, false)};
    if (options->error[0])
        return complain("%s", options->error);
    if (options->capture && options->folder_count &&
        is_same_file(options->capture, parser->folders[0]))
        return complain("--capture would replace the files that --from reads; name another folder");
    if (hvp_present_information(options, HVP_ON_LINUX, &state.out))
        return HVP_EXIT_OK;
    char error[HVP_LONG_TEXT_SIZE];
    if (!options->folder_count && !hvp_os_can_collect(error))
        return complain("%s", error);
    return options->read_variable ? print_variables(&state.out) : judge(&state, parser->folders);
}

int main(int argc, char **argv)
{
    static hvp_parser parser;
    static hvp_pool pool;
    (void)signal(SIGXFSZ, SIG_IGN); /* so that a draft is removed, and the cause is told */
    (void)setvbuf(stderr, NULL, _IOLBF, 0);
    parser.platform = HVP_ON_LINUX;
    parser.read_file = read_config;
    parser.context = &pool;
    parser.folder_capacity = (size_t)argc + MOST_FOLDERS_IN_A_FILE;
    parser.folders = hvp_pool_take(&pool, parser.folder_capacity * sizeof *parser.folders);
    if (!parser.folders)
        return (int)complain("out of memory");
    hvp_parse_arguments(&parser, (const char *const *)argv + 1, argc > 0 ? (size_t)argc - 1 : 0);
    hvp_exit status = obey(&parser);
    if (fflush(stdout) || ferror(stdout)) {
        complain("cannot write the report: %s", strerror(errno));
        status = status == HVP_EXIT_OK ? HVP_EXIT_ERROR : status;
    }
    hvp_pool_free(&pool);
    return (int)status;
}
