/*
 * What the tool needs from an operating system. host/linux and host/windows each implement it.
 *
 * Paths are UTF-8, and '/' separates folders on both systems. A function that returns an int gives
 * 0 or an error: an errno value where one fits, such as ENOENT, and in any case a number that
 * hvp_os_error_text explains.
 */
#ifndef HVP_HOST_OS_H
#define HVP_HOST_OS_H

#include "../base/pool.h"

const char *hvp_os_error_text(int error);

/* ---- Looking at files ---- */

/* What a path leads to, after following any links. */
typedef enum hvp_file_kind {
    HVP_FILE_MISSING,
    HVP_FILE_REGULAR,
    HVP_FILE_FOLDER,
    HVP_FILE_SPECIAL, /* a pipe, socket or device */
    HVP_FILE_BROKEN_LINK,
} hvp_file_kind;

/* A missing file is no error here: it has a kind. */
int hvp_os_file_kind(const char *path, hvp_file_kind *kind);

/* ---- Reading files; os/files.h reads them whole ---- */

typedef struct hvp_os_input {
    intptr_t handle;
    hvp_file_kind kind;
    uint64_t size; /* only a guess: files in /sys and /proc misstate theirs */
} hvp_os_input;

/* Without `may_wait`, opening a pipe that has no writer returns at once. */
int hvp_os_open_input(const char *path, bool may_wait, hvp_os_input *input);
hvp_os_input hvp_os_standard_input(void);

/* `count` is 0 at the end of the file. */
int hvp_os_read(const hvp_os_input *input, void *to, size_t room, size_t *count);
void hvp_os_close_input(const hvp_os_input *input);

/* ---- Listing folders ---- */

typedef struct hvp_entry {
    const char *name; /* valid until the visitor returns */
    hvp_file_kind kind;
    bool is_link; /* a walk that follows links to folders may never end */
} hvp_entry;

/* Returns 0 to go on. Anything else ends the listing, and is its result. */
typedef int hvp_entry_visitor(void *context, const hvp_entry *entry);

/* Visits all but "." and "..", in no particular order. os/files.h has a sorted listing. */
int hvp_os_list_folder(const char *path, hvp_entry_visitor *visit, void *context);

/* ---- This machine ---- */

/* False, with the cause in `error`, if the environment points the collector at nothing. */
bool hvp_os_can_collect(char error[HVP_LONG_TEXT_SIZE]);

/* hvp_collect_linux_with or hvp_collect_windows_with. */
hvp_facts *hvp_os_collect(const hvp_settings *settings);

#define HVP_GLOBAL_VARIABLE_GUID "8be4df61-93ca-11d2-aa0d-00e098032b8c"

/* Reads a firmware variable. Gives ENOENT if there is none, and an empty value after any error. */
int hvp_os_read_variable(hvp_pool *pool, const char *name, const char *guid, hvp_bytes *value);

/* What to tell a user who found none of hvprobe's variables. */
const char *hvp_os_why_no_variables(void);

/* ---- The terminal ---- */

typedef enum hvp_standard_stream {
    HVP_STANDARD_INPUT,
    HVP_STANDARD_OUTPUT,
    HVP_STANDARD_ERROR
} hvp_standard_stream;

bool hvp_os_is_terminal(hvp_standard_stream stream);

#endif
