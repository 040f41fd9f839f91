/* What every case works with: one set of facts, built up, judged and asserted on. */
#ifndef UNIT_UNIT_H
#define UNIT_UNIT_H

#include "base/print.h"
#include "base/text.h"
#include "unit/support/builders.h"
#include "unit/support/runner.h"

/* Zeroed before each case. */
extern hvp_facts facts;
extern hvp_settings settings;
extern hvp_result result;

void start_afresh(void);

/* A copy in a block of exactly its size. */
hvp_bytes exact(hvp_bytes bytes);

/* A string literal, which may hold NULs, without its terminator. */
#define BYTES(literal) exact(hvp_view(literal, sizeof(literal) - 1))

/* `head`, then `part` so many times, then `tail`. */
const char *repeated(const char *head, const char *part, size_t count, const char *tail);
hvp_bytes joined(hvp_bytes first, hvp_bytes second);
const char *as_string(hvp_bytes bytes);

/* Empties `output`, and returns a sink that writes to it. */
const hvp_sink *to_output(void);
extern char output[1 << 15];
hvp_bytes output_bytes(void);

bool same_text(const char *a, const char *b);
bool contains(hvp_bytes bytes, const char *part);

/* `part` if `text` contains it, else `text`, so that a failure shows both. */
const char *part_or_whole(const char *text, const char *part);

/* The warnings, a line each. */
const char *lines_of(const hvp_warnings *warnings);

/* Fills in `result`, and checks that hvp_detect and hvp_brand agree with it. */
const hvp_result *judge(void);

/* Judges, and checks that hvp_check agrees with the finding. */
const hvp_finding *finding_of(const char *id);

/* Judges, and returns "VERDICT BRAND". */
const char *answer(void);

#define assert_bytes(bytes, expected) assert_string_equal(as_string(bytes), expected)
#define assert_contains(text, part)   assert_string_equal(part_or_whole(text, part), part)
#define assert_lacks(text, part)      assert_false(contains(hvp_text(text), part))
#define assert_id(id, expected)       assert_bytes(hvp_text(id), expected) /* fails well on NULL */
#define assert_answer(expected)       assert_string_equal(answer(), expected)
#define assert_warning(part)          assert_contains(lines_of(&judge()->warnings), part)
#define assert_no_warning()           assert_string_equal(lines_of(&judge()->warnings), "")
#define assert_status(id, expected)   assert_id(hvp_status_name(finding_of(id)->status), expected)
#define assert_clear(id)              assert_status(id, "clear")
#define assert_unavailable(id)        assert_status(id, "unavailable")
#define assert_detected(id, part)                                                                  \
    (assert_status(id, "detected"), assert_contains(finding_of(id)->evidence, part))

#endif
