#include "options/options.h"

#include "base/text.h"
#include "options/words.h"

/* One of the three: words, a named file, or LoadOptions. */
typedef struct source {
    const char *const *words;
    size_t count;
    const char *name;
    hvp_bytes bytes;
} source;

static void feed_arguments(hvp_parser *parser, const char *const *words, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        /* A whole corpus of folders is one call, so they do not count toward the limit. */
        size_t folders = parser->options.folder_count;
        hvp_feed_word(parser, words[i]);
        if (folders == parser->options.folder_count)
            size += hvp_text(words[i]).size + (i > 0);
    }
    hvp_end_words(parser);
    if (size > HVP_MAX_OPTION_BYTES) {
        parser->options.error[0] = '\0';
        hvp_reject(parser, "the options are too long (limit 16 KiB)");
    }
}

static void feed(hvp_parser *parser, const source *from)
{
    if (from->name)
        hvp_feed_config(parser, from->name, from->bytes);
    else if (from->words)
        feed_arguments(parser, from->words, from->count);
    else
        hvp_feed_load_options(parser, from->bytes);
}

static void feed_named_file(hvp_parser *parser, const char *path)
{
    hvp_bytes file;
    char error[HVP_LONG_TEXT_SIZE];
    if (parser->read_file(parser->context, path, &file, error))
        hvp_feed_config(parser, path, file);
    else
        hvp_reject(parser, "cannot read %s: %s", path, error);
    if (parser->options.config)
        hvp_reject(parser, "%s: a file that --config names cannot name another", path);
}

static void check_combinations(hvp_parser *parser)
{
    const hvp_options *options = &parser->options;
    bool gated = options->check || options->expectation_count;
    if (options->set_variable && options->clear_variable)
        hvp_reject(parser, "--set-variable and --clear-variable contradict each other");
    if (options->chain_args && !options->chain)
        hvp_reject(parser, "--chain-args needs --chain");
    if (options->capture && options->folder_count > 1)
        hvp_reject(parser, "--capture saves one machine, but --from names several");
    /* These judge nothing, so status 0 would say that the gate held. */
    if (gated && (options->help || options->version || options->list || options->read_variable))
        hvp_reject(parser, "--check and --expect do not go with --help, --version, --list or "
                           "--read-variable");
}

static void parse(hvp_parser *parser, const source *from)
{
    parser->options = (hvp_options){0};
    parser->waiting = parser->open = NULL;
    parser->file = NULL;
    parser->stored = 0;
    feed(parser, from);

    /* The file comes first wherever --config stood, so start again. */
    const char *path = parser->options.config;
    if (path) {
        parser->options = (hvp_options){0};
        feed_named_file(parser, path);
        feed(parser, from);
    }
    check_combinations(parser);
}

void hvp_parse_arguments(hvp_parser *parser, const char *const *words, size_t count)
{
    parse(parser, &(source){.words = words, .count = count});
}

void hvp_parse_load_options(hvp_parser *parser, hvp_bytes load_options)
{
    parse(parser, &(source){.bytes = load_options});
}

void hvp_parse_config(hvp_parser *parser, const char *name, hvp_bytes file)
{
    parse(parser, &(source){.name = name, .bytes = file});
}
