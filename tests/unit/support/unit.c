#include "unit/support/unit.h"

hvp_facts facts;
hvp_settings settings;
hvp_result result;
char output[1 << 15];
static hvp_buffer output_buffer;

void start_afresh(void)
{
    facts = (hvp_facts){0};
    settings = (hvp_settings){0};
    result = (hvp_result){0};
    unmap_memory();
}

hvp_bytes joined(hvp_bytes first, hvp_bytes second)
{
    uint8_t *block = allocate(first.size + second.size);
    hvp_copy(block, first);
    hvp_copy(block + first.size, second);
    return hvp_view(block, first.size + second.size);
}

hvp_bytes exact(hvp_bytes bytes)
{
    return joined(bytes, hvp_text(""));
}

const char *as_string(hvp_bytes bytes)
{
    return (const char *)joined(bytes, hvp_view("", 1)).data;
}

const char *repeated(const char *head, const char *part, size_t count, const char *tail)
{
    hvp_bytes one = hvp_text(part);
    uint8_t *middle = allocate(one.size * count);
    for (size_t i = 0; i < count; i++)
        hvp_copy(middle + i * one.size, one);
    return as_string(
        joined(joined(hvp_text(head), hvp_view(middle, one.size * count)), hvp_text(tail)));
}

const hvp_sink *to_output(void)
{
    static hvp_sink sink;
    sink = hvp_buffer_sink(&output_buffer, output, sizeof output);
    return &sink;
}

hvp_bytes output_bytes(void)
{
    assert_true(output_buffer.length < sizeof output);
    return exact(hvp_view(output, output_buffer.length));
}

/* This and `contains` decide what passes, so they lean on none of the code under test. */
bool same_text(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

bool contains(hvp_bytes bytes, const char *part)
{
    for (size_t start = 0; start < bytes.size; start++) {
        size_t i = 0;
        while (part[i] && start + i < bytes.size && bytes.data[start + i] == (uint8_t)part[i])
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

const char *part_or_whole(const char *text, const char *part)
{
    return contains(hvp_text(text), part) ? part : as_string(hvp_text(text));
}

const char *lines_of(const hvp_warnings *warnings)
{
    hvp_bytes lines = hvp_text("");
    for (size_t i = 0; i < warnings->count; i++)
        lines = joined(joined(lines, hvp_text(warnings->text[i])), hvp_text("\n"));
    return as_string(lines);
}

const hvp_result *judge(void)
{
    hvp_judge(&facts, &settings, &result);
    assert_int_equal(hvp_detect(&facts, &settings), result.verdict == HVP_VIRTUAL);
    assert_string_equal(hvp_brand(&facts, &settings), result.brand);
    return &result;
}

const hvp_finding *finding_of(const char *id)
{
    hvp_judge(&facts, &settings, &result);
    const hvp_finding *finding = result.findings;
    while (finding + 1 < result.findings + result.finding_count && !same_text(finding->id, id))
        finding++;
    assert_string_equal(finding->id, id);
    assert_int_equal(hvp_check(&facts, &settings, id), finding->status);
    return finding;
}

const char *answer(void)
{
    static char text[64];
    judge();
    HVP_FORMAT(text, "%s %s", hvp_verdict_name(result.verdict), result.brand);
    return text;
}
