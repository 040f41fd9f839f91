#include "options/gate.h"

#include "base/text.h"
#include "judge/catalog.h"
#include "options/table.h"

static const struct {
    const char *name, *option;
    hvp_vocabulary *ids;
} keys[] = {
    {"verdict", "expect", hvp_verdict_words},
    {"brand", "expect brand", hvp_brand_words},
    {"hypervisor", "expect hypervisor", hvp_hypervisor_words},
    {"cloud", "expect cloud", hvp_cloud_words},
    {"confidential", "expect confidential", hvp_confidential_words},
};

const char *hvp_expectation_keys(size_t index)
{
    return index < HVP_COUNT(keys) ? keys[index].name : NULL;
}

static const char *answer_for(const hvp_result *result, size_t key)
{
    const char *const answers[HVP_COUNT(keys)] = {hvp_verdict_name(result->verdict), result->brand,
                                                  result->hypervisor, result->cloud,
                                                  result->confidential};
    if (answers[key])
        return answers[key];
    /* Null also stands for "not known", which must not pass for "none". */
    bool unnamed = keys[key].ids == hvp_hypervisor_words && result->verdict == HVP_VIRTUAL;
    return unnamed || result->verdict == HVP_UNKNOWN ? "unknown" : "none";
}

static void require_id(hvp_parser *parser, size_t key, hvp_bytes id)
{
    if (hvp_find_word(keys[key].ids, id) != HVP_NOT_A_WORD)
        return;
    for (size_t other = 1; other < HVP_COUNT(keys); other++)
        if (hvp_find_word(keys[other].ids, id) != HVP_NOT_A_WORD)
            hvp_reject(parser, "\"%.*s\" is not a %s; did you mean \"%s=%.*s\"?", HVP_SPAN(id),
                       keys[key].name, keys[other].name, HVP_SPAN(id));
    hvp_require_word(parser, keys[key].option, keys[key].ids, id);
}

void hvp_add_expectation(hvp_parser *parser, const char *value)
{
    hvp_options *options = &parser->options;
    hvp_bytes text = hvp_text(value);
    size_t equals = hvp_find(text, '=');
    hvp_expectation expectation = {.ids = value};
    if (equals < text.size) {
        expectation.ids += equals + 1;
        expectation.key = hvp_require_word(parser, "expect", hvp_expectation_keys,
                                           hvp_trim(hvp_head(text, equals)));
    }
    if (expectation.key == HVP_NOT_A_WORD)
        return;
    hvp_bytes ids = hvp_trim(hvp_text(expectation.ids));
    if (!ids.size || ids.data[ids.size - 1] == ',')
        hvp_reject(parser, "--expect \"%s\" lacks an id at its end", value);
    while (ids.size)
        require_id(parser, expectation.key, hvp_trim(hvp_cut(&ids, ',')));
    if (options->expectation_count < HVP_MAX_EXPECTATIONS)
        options->expectations[options->expectation_count++] = expectation;
    else
        hvp_reject(parser, "--expect is given too often (limit %u)", HVP_MAX_EXPECTATIONS);
}

const hvp_finding *hvp_checked_finding(const hvp_options *options, const hvp_result *result)
{
    return &result->findings[hvp_find_technique(&options->settings, hvp_text(options->check))];
}

static bool is_listed(const char *answer, hvp_bytes ids)
{
    while (ids.size)
        if (hvp_is_id(hvp_trim(hvp_cut(&ids, ',')), answer))
            return true;
    return false;
}

bool hvp_gate_holds(const hvp_options *options, const hvp_result *result, const hvp_sink *messages)
{
    bool holds = !options->check || hvp_checked_finding(options, result)->status == HVP_DETECTED;
    for (size_t i = 0; i < options->expectation_count; i++) {
        const hvp_expectation *expected = &options->expectations[i];
        const char *answer = answer_for(result, expected->key);
        if (is_listed(answer, hvp_text(expected->ids)))
            continue;
        holds = false;
        if (!options->quiet)
            hvp_print(messages, "hvprobe: %s%sthe %s is %s, but %s was expected\n",
                      result->capture ? result->capture : "", result->capture ? ": " : "",
                      keys[expected->key].name, answer, expected->ids);
    }
    return holds;
}
