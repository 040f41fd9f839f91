/* hvprobe.conf: one option a line, as Notepad, PowerShell or vi saves it. */
#include "base/text.h"
#include "base/unicode.h"
#include "options/words.h"

static hvp_bytes take_name(hvp_bytes *line)
{
    size_t length = 0;
    while (length < line->size && line->data[length] != '=' && !hvp_is_space(line->data[length]))
        length++;
    hvp_bytes name = hvp_head(*line, length);
    *line = hvp_trim(hvp_skip(*line, length));
    return name;
}

/* A '#' inside a word, as in a URL, starts no comment. */
static hvp_bytes without_comment(hvp_bytes text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == '#' && (!i || hvp_is_space(text.data[i - 1])))
            return hvp_trim(hvp_head(text, i));
    return text;
}

static hvp_bytes read_value(hvp_parser *parser, hvp_bytes text)
{
    hvp_bytes inside = text;
    char quote = hvp_take_quote(&inside);
    if (!quote)
        return without_comment(text);
    for (size_t length = 0; length < inside.size; length++) {
        hvp_bytes after = hvp_skip(inside, length);
        if (hvp_take_quote(&after) == quote && !without_comment(hvp_trim(after)).size)
            return hvp_head(inside, length);
    }
    hvp_reject(parser, "the quoted value does not end with its quote");
    return inside;
}

/* The text is in the parser's storage, so the byte after it can become its terminator. */
static const char *terminate(hvp_parser *parser, hvp_bytes value)
{
    if (!value.size)
        return "";
    char *string = parser->storage + ((const char *)value.data - parser->storage);
    string[value.size] = '\0';
    return string;
}

static bool is_one_of(hvp_bytes value, const char *first, const char *second, const char *third,
                      const char *fourth)
{
    return hvp_is_id(value, first) || hvp_is_id(value, second) || hvp_is_id(value, third) ||
           hvp_is_id(value, fourth);
}

static void apply_line(hvp_parser *parser, const hvp_option *option, hvp_bytes rest)
{
    bool assigned = hvp_take_prefix(&rest, "=");
    rest = hvp_trim(rest);
    bool given = assigned || without_comment(rest).size;
    hvp_bytes value = read_value(parser, rest);
    if (option->arity == TAKES_NOTHING || option->arity == TAKES_OPTIONAL) {
        if (is_one_of(value, "no", "false", "off", "0"))
            return;
        given = value.size && !is_one_of(value, "yes", "true", "on", "1");
    }
    /* "chain a.efi --expect physical" on one line would drop the gate into a file name. */
    bool unquoted = !hvp_take_quote(&rest);
    bool joined = option->arity == TAKES_TEXT
                      ? hvp_matches(value, "*--expect*") || hvp_matches(value, "*--check*")
                      : hvp_matches(value, "* --*");
    if (unquoted && joined)
        hvp_reject(parser, "put each option on a line of its own, or quote the value");
    hvp_apply_option(parser, option, given ? terminate(parser, value) : NULL);
}

static void read_line(hvp_parser *parser, hvp_bytes line)
{
    line = hvp_trim(hvp_without_utf8_mark(line)); /* files that were joined keep their marks */
    if (!line.size || line.data[0] == '#' || hvp_equals(line, "\x1A"))
        return;
    if (hvp_find(line, 0) < line.size) {
        hvp_reject(parser, "it holds a NUL byte; save the file as plain text");
        return;
    }
    const char *dashes = hvp_take_prefix(&line, "--") ? "--" : "";
    if (hvp_take_unicode_dash(&line)) {
        hvp_reject(parser, "the option starts with a Unicode dash; leave the dashes out");
        return;
    }
    const hvp_option *option = hvp_require_option(parser, dashes, take_name(&line));
    if (option)
        apply_line(parser, option, line);
}

void hvp_feed_config(hvp_parser *parser, const char *name, hvp_bytes file)
{
    if (file.size > HVP_MAX_OPTION_BYTES) {
        hvp_reject(parser, "%s is too large (limit 16 KiB)", name);
        return;
    }
    hvp_buffer buffer;
    hvp_sink sink = hvp_open_storage(parser, &buffer);
    hvp_write_decoded(&sink, file);
    hvp_bytes text = hvp_close_storage(parser, &buffer, SIZE_MAX);
    /* A line pasted from a web page may have no-break spaces. */
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == 0xC2 && hvp_u8(text, i + 1) == 0xA0)
            buffer.data[i] = buffer.data[i + 1] = ' ';

    /* Reading goes on after a mistake, since a valid "then" must still be obeyed. */
    parser->file = name;
    for (parser->line = 1; text.size; parser->line++)
        read_line(parser, hvp_take_line(&text));
    parser->file = NULL;
}
