/* The command, for Linux and Windows alike: read the options, and obey them. */
#include <errno.h>
#include <stdlib.h>

#include "../os/files.h"
#include "command/present.h"
#include "run.h"
#include "streams.h"
#include "variables.h"

enum {
    MOST_FOLDERS_IN_A_FILE = HVP_MAX_OPTION_BYTES / 4
};

static bool read_config(void *context, const char *path, hvp_bytes *file,
                        char error[HVP_LONG_TEXT_SIZE])
{
    int code = hvp_read_named_file(context, path, HVP_MAX_OPTION_BYTES, file);
    hvp_format(error, HVP_LONG_TEXT_SIZE, "%s",
               code == EFBIG ? "it is too large (limit 16 KiB)" : hvp_os_error_text(code));
    return code == 0;
}

static bool wants_colour(const hvp_options *options)
{
    const char *no_color = getenv("NO_COLOR");
    return !options->no_color && !(no_color && no_color[0]) && hvp_os_enable_colour();
}

static hvp_exit obey(run *state)
{
    const hvp_options *options = &state->parser->options;
    if (options->error[0])
        return complain("%s", options->error);
    state->out = stream_sink(stdout, wants_colour(options));
    if (hvp_present_information(options, HVP_ON_LINUX, &state->out))
        return HVP_EXIT_OK;
    char error[HVP_LONG_TEXT_SIZE];
    if (!options->folder_count && !hvp_os_can_collect(error))
        return complain("%s", error);
    return options->read_variable ? print_variables(&state->out) : judge_all(state);
}

static hvp_exit parse_and_obey(run *state, hvp_pool *pool, int argc, char **argv)
{
    static hvp_parser parser;
    parser.platform = HVP_ON_LINUX;
    parser.read_file = read_config;
    parser.context = pool;
    parser.folder_capacity = (size_t)argc + MOST_FOLDERS_IN_A_FILE;
    parser.folders = (const char **)hvp_pool_take(pool, parser.folder_capacity * sizeof(char *));
    if (!parser.folders)
        return complain("out of memory");
    hvp_parse_arguments(&parser, (const char *const *)argv + 1, argc > 0 ? (size_t)argc - 1 : 0);
    state->parser = &parser;
    return obey(state);
}

int main(int argc, char **argv)
{
    static run state;
    static hvp_pool pool;
    int error = hvp_os_start(&pool, &argc, &argv);
    hvp_exit status = error ? complain("cannot start: %s", hvp_os_error_text(error))
                            : parse_and_obey(&state, &pool, argc, argv);
    error = flush_stream(stdout);
    if (error)
        complain("cannot write the report: %s", hvp_os_error_text(error));
    hvp_os_finish();
    free_run(&state);
    hvp_pool_free(&pool);
    return (int)(error && status == HVP_EXIT_OK ? HVP_EXIT_ERROR : status);
}
