/* LoadOptions: finding the options among what firmware and loaders put there. */
#include "base/text.h"
#include "base/unicode.h"
#include "options/gate.h"
#include "options/words.h"

enum {
    LOAD_OPTION_ATTRIBUTES = 0x1F0B, /* active, reconnect, hidden, category */
    DEVICE_PATH_END = 0xFF7F,
    GUID_SIZE = 16,
};

/* Some Dell firmware passes the whole EFI_LOAD_OPTION: header, description, path, options. */
static hvp_bytes unwrap_load_option(hvp_bytes bytes)
{
    size_t path_start = 6 + hvp_utf16_until_nul(hvp_skip(bytes, 6)).size + 2;
    hvp_bytes path = hvp_slice(bytes, path_start, hvp_le16(bytes, 4));
    bool is_wrapped = !(hvp_le32(bytes, 0) & ~(uint32_t)LOAD_OPTION_ATTRIBUTES) && path.size >= 4 &&
                      hvp_le16(path, path.size - 4) == DEVICE_PATH_END &&
                      hvp_le16(path, path.size - 2) == 4;
    return is_wrapped ? hvp_skip(bytes, path_start + path.size) : bytes;
}

/* edk2 tags the boot entries that it made itself. */
static hvp_bytes without_edk2_tag(hvp_bytes bytes)
{
    hvp_bytes tail = hvp_skip(bytes, bytes.size - hvp_min(bytes.size, GUID_SIZE));
    bool tagged =
        hvp_equals(tail, "\x4e\xac\x08\x81\x11\x9f\x59\x4d\x85\x0e\xe2\x1a\x52\x2c\x59\xb2");
    return hvp_head(bytes, bytes.size - (tagged ? GUID_SIZE : 0));
}

/* efibootmgr stores 8-bit text unless it is given --unicode. */
static bool is_8_bit_text(hvp_bytes bytes)
{
    hvp_bytes text = hvp_until_nul(bytes), rest = text;
    if (text.size < 4 && !hvp_equals(text, "-h"))
        return false;
    /* A few bytes that are not UTF-8 are a code page's; many are binary. */
    for (size_t invalid = 0; rest.size;) {
        uint32_t character = hvp_take_character(&rest);
        invalid += character == HVP_REPLACEMENT_CHARACTER;
        if (invalid > text.size / 4 || (character < ' ' && !hvp_is_space((uint8_t)character)))
            return false;
    }
    /* Otherwise the rest is UTF-16 too, and its first characters merely lack a zero byte. */
    return hvp_all(hvp_skip(bytes, text.size), 0) || text.size > 8;
}

static hvp_bytes decode(hvp_parser *parser, hvp_bytes bytes)
{
    hvp_buffer buffer;
    hvp_sink sink = hvp_open_storage(parser, &buffer);
    bytes = without_edk2_tag(unwrap_load_option(bytes));
    while (bytes.size >= 2 && !hvp_le16(bytes, 0))
        bytes = hvp_skip(bytes, 2);
    if (is_8_bit_text(bytes))
        hvp_write(&sink, hvp_until_nul(bytes));
    else
        hvp_write_utf16(&sink, hvp_utf16_until_nul(bytes), false);
    return hvp_close_storage(parser, &buffer, HVP_MAX_OPTION_BYTES);
}

static bool take_space(hvp_bytes *text)
{
    if (hvp_take_prefix(text, "\xC2\xA0")) /* a no-break space, pasted from a web page */
        return true;
    bool space = text->size && text->data[0] <= ' ';
    *text = hvp_skip(*text, space);
    return space;
}

/* Moves the next word to the front of `text`, without its quotes, and terminates it there. */
static const char *take_word(hvp_parser *parser, hvp_bytes *text, bool quoting)
{
    char *word = parser->storage + ((const char *)text->data - parser->storage);
    size_t length = 0;
    char open_quote = 0;
    while (text->size && (open_quote || !take_space(text))) {
        hvp_bytes rest = *text;
        char quote = (char)(quoting ? hvp_take_quote(&rest) : 0);
        /* An apostrophe inside a word is just that. */
        bool opens = !open_quote && (quote == '"' || !length || word[length - 1] == '=');
        if (quote && (opens || quote == open_quote)) {
            open_quote = (char)(opens ? quote : 0);
            *text = rest;
        } else {
            word[length++] = (char)text->data[0];
            *text = hvp_skip(*text, 1);
        }
    }
    word[length] = '\0';
    if (open_quote)
        hvp_reject(parser, "the quote before \"%.*s\" is not closed",
                   HVP_SPAN(hvp_head(hvp_text(word), 32)));
    return word;
}

/* A typo must never open a gate, so what looks like a gate is an error and not junk. */
static bool is_meant_as_option(hvp_bytes word, bool alone)
{
    if (hvp_looks_like_gate(word))
        return true;
    while (hvp_take_quote(&word))
        continue;
    hvp_bytes rest = word;
    if (hvp_take_unicode_dash(&rest) || hvp_take_prefix(&rest, "-")) {
        while (hvp_take_unicode_dash(&rest) || hvp_take_prefix(&rest, "-"))
            continue;
        /* Binary junk may start with a dash too, but does not go on as text. */
        bool as_text =
            hvp_equals(word, "--") || hvp_is_alnum(hvp_u8(rest, 0)) || hvp_u8(rest, 0) == '?';
        return as_text && (alone || word.size > 2); /* Linux passes on "--" and "-s" to init */
    }
    hvp_take_prefix(&rest, "/");
    hvp_bytes name = hvp_cut(&rest, '=');
    /* Linux has these two as well, and U-Boot passes on Linux's arguments. */
    if (hvp_is_id(name, "quiet") || (hvp_is_id(name, "hostname") && rest.size))
        return alone;
    /* What is left of an expectation that lost its option. */
    bool expects = hvp_edit_distance(word, "physical") <= 1 ||
                   hvp_edit_distance(word, "virtual") <= 1 || hvp_is_id(word, "unknown") ||
                   (rest.size && hvp_find_word(hvp_expectation_keys, name) != HVP_NOT_A_WORD);
    return expects || hvp_find_option(name);
}

static hvp_bytes peek_word(hvp_bytes text)
{
    hvp_bytes rest = text;
    size_t length = 0;
    for (; rest.size && !take_space(&rest); length++)
        rest = hvp_skip(rest, 1);
    return hvp_head(text, length);
}

/* Whether any word is Linux's own, which makes "quiet" one of Linux's too. */
static bool has_linux_arguments(hvp_bytes text)
{
    while (text.size) {
        hvp_bytes word = peek_word(text);
        text = hvp_skip(text, word.size ? word.size : 1);
        if (hvp_starts_with(word, "--"))
            return false;
        bool assigns = hvp_find(word, '=') < word.size && !hvp_starts_with(word, "hostname=");
        if (assigns || hvp_equals(word, "ro") || hvp_equals(word, "rw") ||
            hvp_equals(word, "splash") || hvp_equals(word, "rootwait"))
            return true;
    }
    return false;
}

void hvp_feed_load_options(hvp_parser *parser, hvp_bytes load_options)
{
    hvp_bytes text = decode(parser, load_options);
    bool started = false, alone = !has_linux_arguments(text);
    while (text.size) {
        if (take_space(&text))
            continue;
        started = started || is_meant_as_option(peek_word(text), alone);
        const char *word = take_word(parser, &text, started);
        if (started)
            hvp_feed_word(parser, word);
    }
    hvp_end_words(parser);
}
