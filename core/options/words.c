#include "options/words.h"

#include "base/text.h"
#include "base/unicode.h"

enum {
    LONGEST_QUOTED = 64
};

void hvp_reject(hvp_parser *parser, const char *format, ...)
{
    hvp_options *options = &parser->options;
    options->any = true;
    if (options->error[0])
        return;
    hvp_buffer buffer;
    hvp_sink sink = hvp_buffer_sink(&buffer, options->error, sizeof options->error);
    if (parser->file)
        hvp_print(&sink, "%s line %zu: ", parser->file, parser->line);
    va_list arguments;
    va_start(arguments, format);
    hvp_vprint(&sink, format, arguments);
    va_end(arguments);
}

const hvp_option *hvp_require_option(hvp_parser *parser, const char *dashes, hvp_bytes name)
{
    const hvp_option *option = hvp_find_option(name);
    if (!option)
        hvp_reject(parser, "unknown option \"%s%.*s\"; did you mean \"%s%s\"?", dashes,
                   HVP_SPAN(hvp_head(name, LONGEST_QUOTED)), dashes,
                   hvp_nearest_option(parser->platform, name));
    else if (!(option->platforms & parser->platform))
        hvp_reject(parser, "--%s works only in %s", option->name,
                   parser->platform == HVP_ON_EFI ? "the Linux tool" : "hvprobe.efi");
    else
        return option;
    return NULL;
}

void hvp_apply_option(hvp_parser *parser, const hvp_option *option, const char *value)
{
    bool may_lack_value = option->arity == TAKES_NOTHING || option->arity == TAKES_OPTIONAL;
    bool lacks_value = !value || (!value[0] && option->arity != TAKES_TEXT);
    parser->options.any = true;
    if (option->arity == TAKES_NOTHING && value)
        hvp_reject(parser, "--%s takes no value, but got \"%s\"", option->name, value);
    else if (lacks_value && !may_lack_value)
        hvp_reject(parser, "--%s needs a value: %s", option->name, option->value_name);
    else
        option->apply(parser, option, value);
}

bool hvp_looks_like_gate(hvp_bytes word)
{
    static const char *const gates[] = {"expect", "check", "chain"};
    bool alike = hvp_matches(word, "*--expect*") || hvp_matches(word, "*--check*");
    while (word.size && !hvp_is_alnum(word.data[0]))
        word = hvp_skip(word, 1);
    hvp_bytes name = hvp_head(word, hvp_min(hvp_find(word, '='), hvp_find(word, ':')));
    for (size_t i = 0; i < HVP_COUNT(gates); i++)
        alike = alike || hvp_edit_distance(name, gates[i]) <= 1;
    return alike || hvp_matches(name, "*-expect");
}

bool hvp_take_unicode_dash(hvp_bytes *word)
{
    hvp_bytes rest = *word;
    uint32_t first = rest.size ? hvp_take_character(&rest) : 0;
    bool is_dash = (first >= 0x2010 && first <= 0x2015) || first == 0x2212 || first == 0xFF0D ||
                   first == 0xFE63 || first == 0xFE58 || first == 0xAD;
    /* Windows-1252's two dashes, and UTF-8 that firmware widened byte by byte. */
    is_dash = is_dash || hvp_u8(*word, 0) == 0x96 || hvp_u8(*word, 0) == 0x97 || first == 0x96 ||
              first == 0x97;
    if (!is_dash && (first == 0xE2 || first == 0xFFE2)) {
        while (hvp_u8(rest, 0) >= 0x80)
            rest = hvp_skip(rest, 1);
        is_dash = true;
    }
    if (is_dash)
        *word = rest;
    return is_dash;
}

char hvp_take_quote(hvp_bytes *text)
{
    if (hvp_take_prefix(text, "\"") || hvp_take_prefix(text, "\xE2\x80\x9C") ||
        hvp_take_prefix(text, "\xE2\x80\x9D"))
        return '"';
    return hvp_take_prefix(text, "'") ? '\'' : 0;
}

static void reject_word(hvp_parser *parser, hvp_bytes word)
{
    hvp_bytes rest = word;
    bool unicode = false, dashed = false;
    for (;;) {
        if (hvp_take_unicode_dash(&rest))
            unicode = true;
        else if (hvp_take_prefix(&rest, "-") || hvp_take_prefix(&rest, "/"))
            dashed = true;
        else
            break;
    }
    hvp_bytes name = hvp_cut(&rest, '=');
    const char *nearest = hvp_nearest_option(parser->platform, name);
    word = hvp_head(word, LONGEST_QUOTED);
    if (unicode)
        hvp_reject(parser, "\"%.*s\" has a Unicode dash; type \"--%s\" with two plain hyphens",
                   HVP_SPAN(word), nearest);
    else if (hvp_find_word(hvp_verdict_words, word) != HVP_NOT_A_WORD)
        hvp_reject(parser, "unexpected word \"%.*s\"; did you mean \"--expect %.*s\"?",
                   HVP_SPAN(word), HVP_SPAN(word));
    else if ((dashed && word.data[0] == '-') || hvp_edit_distance(name, nearest) <= 2)
        hvp_reject(parser, "\"%.*s\" is not an option; did you mean \"--%s\"?", HVP_SPAN(word),
                   nearest);
    else
        hvp_reject(parser, "unexpected word \"%.*s\"; see --help", HVP_SPAN(word));
}

static void feed_option(hvp_parser *parser, const char *word)
{
    hvp_bytes rest = hvp_text(word + 2);
    size_t equals = hvp_find(rest, '=');
    const hvp_option *option = hvp_require_option(parser, "--", hvp_head(rest, equals));
    if (!option)
        return;
    const char *value = equals < rest.size ? word + 2 + equals + 1 : NULL;
    if (!value && option->arity != TAKES_NOTHING && option->arity != TAKES_OPTIONAL) {
        parser->waiting = option;
        return;
    }
    hvp_apply_option(parser, option, value);
    if (option->arity == TAKES_SEVERAL || (option->arity == TAKES_OPTIONAL && !value))
        parser->open = option;
}

/* `--chain-args --foo` has a value; `--chain-args --expect virtual` has lost its value. */
static bool is_value_for(const hvp_option *option, hvp_bytes word)
{
    bool one_word = hvp_find(word, ' ') == word.size;
    if (one_word && hvp_starts_with(word, "-") && hvp_looks_like_gate(word))
        return false;
    if (!hvp_take_prefix(&word, "--"))
        return !hvp_take_unicode_dash(&word);
    return option->arity == TAKES_TEXT && !(one_word && hvp_find_option(hvp_cut(&word, '=')));
}

void hvp_feed_word(hvp_parser *parser, const char *word)
{
    hvp_bytes text = hvp_text(word);
    const hvp_option *taker = parser->waiting ? parser->waiting : parser->open;
    /* Among folders, "-json" is a slip and not a name. */
    bool dashed_extra = parser->open && word[0] == '-';
    if (taker && !dashed_extra && is_value_for(taker, text)) {
        parser->waiting = NULL;
        parser->open = taker->arity == TAKES_SEVERAL ? taker : NULL;
        hvp_apply_option(parser, taker, word);
        return;
    }
    hvp_end_words(parser);
    hvp_bytes name = text;
    if (hvp_equals(text, "-h") || hvp_equals(text, "-?"))
        feed_option(parser, "--help");
    else if (hvp_take_prefix(&name, "--") && name.size && !hvp_take_unicode_dash(&name))
        feed_option(parser, word);
    else
        reject_word(parser, text);
}

void hvp_end_words(hvp_parser *parser)
{
    if (parser->waiting)
        hvp_apply_option(parser, parser->waiting, NULL);
    parser->waiting = parser->open = NULL;
}

hvp_sink hvp_open_storage(hvp_parser *parser, hvp_buffer *buffer)
{
    return hvp_buffer_sink(buffer, parser->storage + parser->stored,
                           sizeof parser->storage - parser->stored);
}

hvp_bytes hvp_close_storage(hvp_parser *parser, const hvp_buffer *buffer, size_t limit)
{
    if (buffer->length > limit || buffer->length >= buffer->size) {
        hvp_reject(parser, "the options are too long (limit 16 KiB)");
        return hvp_text("");
    }
    parser->stored += buffer->length + 1;
    return hvp_view(buffer->data, buffer->length);
}
