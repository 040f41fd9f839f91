/* The one option parser, for the command line, LoadOptions and hvprobe.conf. */
#ifndef HVP_OPTIONS_OPTIONS_H
#define HVP_OPTIONS_OPTIONS_H

#include "base/limits.h"
#include "base/print.h"

enum {
    HVP_MAX_EXPECTATIONS = 32,
    HVP_DEFAULT_POST_TIMEOUT = 15,
    HVP_ERROR_SIZE = 512,
    /* The options, hvprobe.conf and the file it names. UTF-16 may grow by half as UTF-8. */
    HVP_OPTION_STORAGE = 3 * (HVP_MAX_OPTION_BYTES / 2 * 3 + 8),
};

typedef enum hvp_exit {
    HVP_EXIT_OK,
    HVP_EXIT_NOT_MET,
    HVP_EXIT_ERROR
} hvp_exit;

typedef enum hvp_platform {
    HVP_ON_LINUX = 1,
    HVP_ON_EFI = 2,
} hvp_platform;

typedef enum hvp_then {
    HVP_THEN_DEFAULT,
    HVP_THEN_RETURN,
    HVP_THEN_NEXT,
    HVP_THEN_MENU,
    HVP_THEN_SHUTDOWN,
    HVP_THEN_REBOOT,
} hvp_then;

typedef enum hvp_storage {
    HVP_STORE_NOTHING,
    HVP_STORE_VOLATILE,
    HVP_STORE_PERSISTENT
} hvp_storage;

typedef enum hvp_listing {
    HVP_LIST_NOTHING,
    HVP_LIST_TECHNIQUES,
    HVP_LIST_BRANDS,
    HVP_LIST_CLOUDS
} hvp_listing;

typedef struct hvp_expectation {
    size_t key; /* in hvp_expectation_keys */
    const char *ids;
} hvp_expectation;

/* What the user asked for. A string is NULL if its option was not given. */
typedef struct hvp_options {
    hvp_settings settings;
    bool all, json, quiet, no_color, help, version, mark, clear_variable, read_variable;
    const char *print, *check, *config, *output, *capture;
    const char *set_hostname, *post, *chain, *chain_args;
    hvp_listing list;
    hvp_storage set_variable;
    hvp_then then;
    hvp_number pause, post_timeout;
    hvp_expectation expectations[HVP_MAX_EXPECTATIONS];
    size_t expectation_count;
    size_t folder_count;
    bool any;                   /* some option was given, even a wrong one */
    char error[HVP_ERROR_SIZE]; /* the first mistake; empty if there was none */
} hvp_options;

/* Gives the bytes of the file that --config names, or says why not in `error`. */
typedef bool hvp_file_reader(void *context, const char *path, hvp_bytes *file,
                             char error[HVP_LONG_TEXT_SIZE]);

/* Set the fields up to `options`; the rest need no initial value. Too large for a stack. */
typedef struct hvp_parser {
    hvp_platform platform;
    hvp_file_reader *read_file;
    void *context;
    const char **folders; /* for --from */
    size_t folder_capacity;

    hvp_options options; /* its strings point into `storage`, or at the caller's words */

    const struct hvp_option *waiting; /* for its value */
    const struct hvp_option *open;    /* may take a further word */
    const char *file;                 /* being read, for messages */
    size_t line;
    size_t stored;
    char storage[HVP_OPTION_STORAGE];
} hvp_parser;

/* Each of these starts afresh, and reads first any file that --config names. */

/* Words that a shell has split, without the program's name. They must outlive the options. */
void hvp_parse_arguments(hvp_parser *parser, const char *const *words, size_t count);

/* A UEFI image's LoadOptions, with whatever the firmware put around the options. */
void hvp_parse_load_options(hvp_parser *parser, hvp_bytes load_options);

void hvp_parse_config(hvp_parser *parser, const char *name, hvp_bytes file);

/* Records a usage error, unless there is one already. */
void hvp_reject(hvp_parser *parser, const char *format, ...) HVP_PRINTF(2);

#endif
