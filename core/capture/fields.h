/* A line of machine.txt: its key, the kind of its value, and where in hvp_facts it belongs. */
#ifndef HVP_CAPTURE_FIELDS_H
#define HVP_CAPTURE_FIELDS_H

#include "capture/replay.h"

typedef struct hvp_field hvp_field;

typedef struct hvp_field_kind {
    /* Writes a line for each value, and none if it is not known. NULL if another kind does. */
    void (*write)(const hvp_field *field, const hvp_machine *machine, const hvp_sink *sink);
    /* False if `value` is not of this kind. */
    bool (*read)(const hvp_field *field, hvp_replay *replay, hvp_bytes value);
    const char *expected; /* ends the message "KEY must be ..." */
} hvp_field_kind;

struct hvp_field {
    const char *key;
    hvp_source source; /* it is not saved if this is disabled; HVP_SOURCE_COUNT for none */
    const hvp_field_kind *kind;
    size_t offset, size; /* of the member of hvp_facts */
};

/* field_values.c: kinds that serve any member of their type. */
extern const hvp_field_kind hvp_text_field, hvp_hex_field, hvp_count_field, hvp_flag_field,
    hvp_trial_field, hvp_tpm_field, hvp_virtualization_field;

/* field_lists.c: kinds that serve one member each. */
extern const hvp_field_kind hvp_hostname_field, hvp_hostname_source_field, hvp_smccc_uid_field,
    hvp_mac_field, hvp_disk_field, hvp_disk_serial_field, hvp_marker_field, hvp_module_field,
    hvp_warning_field;

/* Bytes that could break a line, or be trimmed or unquoted off it, are written as \xNN. */
void hvp_write_text_line(const hvp_sink *sink, const char *key, hvp_bytes value);
void hvp_unescape(char *to, size_t size, hvp_bytes value);

#endif
