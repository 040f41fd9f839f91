/* What a built-in technique reads, and how it hands back what it found. */
#ifndef HVP_TECHNIQUES_PROBE_H
#define HVP_TECHNIQUES_PROBE_H

#include "base/print.h"
#include "parse/machine.h"
#include "signatures/signatures.h"

typedef struct hvp_probe {
    const hvp_machine *machine;
    bool detected;
    char evidence[HVP_TEXT_SIZE];
    uint8_t evidence_rank;
    uint8_t ranks[HVP_BRAND_COUNT]; /* one vote a brand, however many signs there were */
    hvp_cloud_index cloud;
    hvp_isolation isolation;
    hvp_brand_index interface; /* the one that the guest is offered first */
} hvp_probe;

/* Returns false if there was nothing to look at. */
typedef bool hvp_examine(hvp_probe *probe);

/* Reports a sign. The evidence that is kept is that of the first sign of the highest rank. */
void hvp_found(hvp_probe *probe, hvp_vote vote, const char *format, ...) HVP_PRINTF(3);

/* Reports `label = "text"` if `text` is in the table. */
bool hvp_look_up(hvp_probe *probe, const hvp_text_sign *signs, const char *label, hvp_bytes text);

#define HVP_VOTE(row) ((hvp_vote)row) // NOLINT(bugprone-macro-parentheses): `row` is a brace list

#endif
