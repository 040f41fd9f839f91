/* The steps that the three sources of options share. */
#ifndef HVP_OPTIONS_WORDS_H
#define HVP_OPTIONS_WORDS_H

#include "options/table.h"

/* The option named, or NULL after rejecting the name. `dashes` is what the user put before it. */
const hvp_option *hvp_require_option(hvp_parser *parser, const char *dashes, hvp_bytes name);

/* Applies an option whose value, or lack of one (NULL), is settled. */
void hvp_apply_option(hvp_parser *parser, const hvp_option *option, const char *value);

/* Takes the next word of a command line, which must outlive the options. */
void hvp_feed_word(hvp_parser *parser, const char *word);
void hvp_end_words(hvp_parser *parser);

/* Misspelt, after wrong or invisible characters, or glued to the word before it. */
bool hvp_looks_like_gate(hvp_bytes word);

/* Takes off a dash that a word processor made, however it was then decoded. */
bool hvp_take_unicode_dash(hvp_bytes *word);

/* Takes off one straight or curly quote, and returns which: '"', '\'' or 0. */
char hvp_take_quote(hvp_bytes *text);

/* Starts a text in the parser's storage, to be written through the sink. */
hvp_sink hvp_open_storage(hvp_parser *parser, hvp_buffer *buffer);

/* Keeps the text and returns it, or rejects it and returns an empty one if it is too long. */
hvp_bytes hvp_close_storage(hvp_parser *parser, const hvp_buffer *buffer, size_t limit);

void hvp_feed_load_options(hvp_parser *parser, hvp_bytes load_options);
void hvp_feed_config(hvp_parser *parser, const char *name, hvp_bytes file);

#endif
