/* The options, and what each does with its value. */
#ifndef HVP_OPTIONS_TABLE_H
#define HVP_OPTIONS_TABLE_H

#include "options/options.h"
#include "options/vocabulary.h"

typedef enum hvp_arity {
    TAKES_NOTHING,
    TAKES_VALUE,
    TAKES_TEXT,     /* which may be empty, or start with a dash */
    TAKES_OPTIONAL, /* one of its vocabulary */
    TAKES_SEVERAL,
} hvp_arity;

typedef struct hvp_option {
    const char *name, *value_name, *help;
    uint8_t platforms, arity;
    uint16_t field; /* offset in hvp_options */
    /* `value` outlives the options, and is NULL if none was given. */
    void (*apply)(hvp_parser *parser, const struct hvp_option *option, const char *value);
    hvp_vocabulary *vocabulary;
} hvp_option;

/* Ends with a zeroed row. */
extern const hvp_option hvp_option_table[];

/* NULL if `name`, without dashes, is no option of either platform. */
const hvp_option *hvp_find_option(hvp_bytes name);

const char *hvp_nearest_option(hvp_platform platform, hvp_bytes name);

/* Its index, or HVP_NOT_A_WORD after rejecting it. */
size_t hvp_require_word(hvp_parser *parser, const char *what, hvp_vocabulary *vocabulary,
                        hvp_bytes word);

#endif
