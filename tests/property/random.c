#include "random.h"

#include "base/print.h"
#include "base/text.h"

static uint64_t state;
static unsigned signature_percent;

/* SplitMix64, so that a seed means the same machine with any C library. */
uint32_t random_below(uint64_t limit)
{
    REQUIRE(limit);
    uint64_t mixed = state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((mixed ^ mixed >> 31) % limit);
}

void start_random(uint64_t seed)
{
    static const unsigned percents[] = {0, 3, 3, 10, 10, 50};
    state = seed;
    signature_percent = RANDOM_OF(percents);
}

bool one_in(unsigned count)
{
    return !random_below(count);
}

bool wants_signature(void)
{
    return random_below(100) < signature_percent;
}

static void write_hostile(const hvp_sink *sink)
{
    // clang-format off
    static const char *const pieces[] = {
        "\"", "\\", "\\u0000", "\\x41", "\", \"verdict\": \"virtual", "'", "%s%n", "=", " ", "#",
        "\r\nVIRTUAL ", "\nPHYSICAL", "\r\nHost: a", "\x1b[2J", "\x1b]0;a\a", "\x9bH", "\x7f", "\b",
        "\t", "../", "C:\\", "CON", "*?<>|", "\xff", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80",
        "\xe2\x80", "\xe2\x80\xa8", "\xc3\xa9", "\xf0\x9f\x92\xbb", "\xef\xbb\xbf",
    };
    // clang-format on
    for (size_t count = 1 + random_below(one_in(8) ? 90 : 6); count; count--) {
        if (one_in(4))
            hvp_repeat(sink, (char)(1 + random_below(255)), one_in(20) ? 100 : 1);
        else
            hvp_put(sink, RANDOM_OF(pieces));
    }
}

/* Hostile text in place of a '*' reaches the evidence. */
hvp_bytes text_matching(const char *pattern)
{
    recording output = {0};
    hvp_sink sink = record_to(&output);
    for (; *pattern; pattern++) {
        if (*pattern == '#' || *pattern == '%')
            hvp_print(&sink, "%x", random_below(*pattern == '#' ? 10 : 16));
        else if (*pattern != '*')
            hvp_repeat(&sink, *pattern, 1);
        else if (one_in(3))
            write_hostile(&sink);
    }
    return recorded(&output);
}

hvp_bytes unsigned_text(void)
{
    static const char *const plain[] = {"Dell Inc.", "LENOVO", "Default string", "X570-PRO", ""};
    if (!one_in(3))
        return hvp_text(RANDOM_OF(plain));
    recording output = {0};
    hvp_sink sink = record_to(&output);
    write_hostile(&sink);
    return recorded(&output);
}

hvp_bytes text_for(const hvp_text_sign *signs)
{
    return wants_signature() ? text_matching(RANDOM_ROW(signs, pattern)->pattern) : unsigned_text();
}

hvp_bytes perhaps_damaged(hvp_bytes bytes)
{
    if (!bytes.size || !one_in(8))
        return bytes;
    if (one_in(2))
        return exact_copy(hvp_head(bytes, 1 + random_below(bytes.size)));
    uint8_t *copy = take_block(bytes.size);
    hvp_copy(copy, bytes);
    for (size_t count = 1 + random_below(4); count; count--) {
        size_t at = random_below(bytes.size);
        copy[at] = (uint8_t)random_below(256);
    }
    return hvp_view(copy, bytes.size);
}
