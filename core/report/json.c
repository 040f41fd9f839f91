#include "report/json.h"

#include "base/print.h"
#include "base/text.h"
#include "base/unicode.h"

static bool is_plain(uint8_t c)
{
    return hvp_is_printable(c) && c != '"' && c != '\\';
}

void hvp_write_json_string(const hvp_sink *sink, const char *string)
{
    hvp_bytes text = hvp_text(string);
    if (!text.size) {
        hvp_put(sink, "null");
        return;
    }
    hvp_put(sink, "\"");
    while (text.size) {
        size_t run = 0;
        while (is_plain(hvp_u8(text, run)))
            run++;
        hvp_write(sink, hvp_head(text, run));
        text = hvp_skip(text, run);
        if (!text.size)
            break;
        uint16_t units[2];
        size_t count = hvp_to_utf16(hvp_take_character(&text), units);
        for (size_t i = 0; i < count; i++) {
            if (units[i] == '"' || units[i] == '\\')
                hvp_print(sink, "\\%c", units[i]);
            else
                hvp_print(sink, "\\u%04x", units[i]);
        }
    }
    hvp_put(sink, "\"");
}

/* `lead` is the punctuation and key that come before the value. */
static void write_member(const hvp_sink *sink, const char *lead, const char *string)
{
    hvp_put(sink, lead);
    hvp_write_json_string(sink, string);
}

static void write_candidates(const hvp_result *result, const hvp_sink *sink)
{
    hvp_put(sink, "[");
    for (size_t i = 0; i < result->candidate_count; i++)
        hvp_print(sink, "%s{\"brand\": \"%s\", \"points\": %u}", i ? ", " : "",
                  result->candidates[i].brand, result->candidates[i].points);
    hvp_put(sink, "]");
}

static void write_machine(const hvp_result *result, const hvp_sink *sink)
{
    const hvp_identity *machine = &result->machine;
    write_member(sink, "{\"vendor\": ", machine->vendor);
    write_member(sink, ", \"product\": ", machine->product);
    write_member(sink, ", \"serial\": ", machine->serial);
    write_member(sink, ", \"uuid\": ", machine->uuid);
    hvp_put(sink, ", \"macs\": [");
    for (size_t i = 0; i < machine->mac_count; i++) {
        hvp_put(sink, i ? ", \"" : "\"");
        hvp_print_mac(sink, machine->macs[i]);
        hvp_put(sink, "\"");
    }
    write_member(sink, "], \"cpu\": ", machine->cpu);
    write_member(sink, ", \"firmware\": ", machine->firmware);
    char idt_base[20] = "";
    if (machine->idt_base.known)
        HVP_FORMAT(idt_base, "0x%llx", (unsigned long long)machine->idt_base.value);
    write_member(sink, ", \"idt_base\": ", idt_base);
    write_member(sink, ", \"hostname\": ", machine->hostname);
    write_member(sink, ", \"hostname_source\": ", machine->hostname_source);
    hvp_put(sink, "}");
}

static void write_techniques(const hvp_result *result, const hvp_sink *sink)
{
    hvp_put(sink, "[");
    for (size_t i = 0; i < result->finding_count; i++) {
        const hvp_finding *finding = &result->findings[i];
        write_member(sink, i ? ", {\"id\": " : "{\"id\": ", finding->id);
        write_member(sink, ", \"title\": ", finding->title);
        write_member(sink, ", \"source\": ", hvp_source_name(finding->source));
        write_member(sink, ", \"status\": ", hvp_status_name(finding->status));
        hvp_print(sink, ", \"points\": %u", finding->points);
        write_member(sink, ", \"evidence\": ", finding->evidence);
        hvp_put(sink, "}");
    }
    hvp_put(sink, "]");
}

static void write_warnings(const hvp_result *result, const hvp_sink *sink)
{
    hvp_put(sink, "[");
    for (size_t i = 0; i < result->warnings.count; i++)
        write_member(sink, i ? ", " : "", result->warnings.text[i]);
    hvp_put(sink, "]");
}

typedef enum member_kind {
    SCHEMA,
    VERSION,
    VERDICT,
    POINTER, /* to a string, or NULL */
    ARRAY,   /* of char */
    NUMBER,
    NESTED,
} member_kind;

typedef struct member {
    char key[13];
    uint8_t kind;
    uint16_t at; /* the offset in hvp_result; for NESTED, the index in `writers` */
} member;

static void (*const writers[])(const hvp_result *result, const hvp_sink *sink) = {
    write_candidates, write_machine, write_techniques, write_warnings};

#define FIELD(name, kind)                                                                          \
    {                                                                                              \
#name, kind, offsetof(hvp_result, name)                                                    \
    }

// clang-format off
static const member members[] = {
    {"schema", SCHEMA, 0},       {"version", VERSION, 0},      FIELD(capture, POINTER),
    FIELD(verdict, VERDICT),     FIELD(brand, POINTER),        FIELD(brand_name, ARRAY),
    FIELD(hypervisor, POINTER),  FIELD(interface, POINTER),    FIELD(cloud, POINTER),
    FIELD(confidential, POINTER), FIELD(type, POINTER),        FIELD(systemd, POINTER),
    FIELD(score, NUMBER),        FIELD(threshold, NUMBER),     FIELD(percent, NUMBER),
    FIELD(conclusion, ARRAY),    {"candidates", NESTED, 0},    {"machine", NESTED, 1},
    {"techniques", NESTED, 2},   {"warnings", NESTED, 3},
};
// clang-format on

const char *hvp_json_key(size_t index)
{
    return index < HVP_COUNT(members) ? members[index].key : NULL;
}

static void write_value(const hvp_result *result, const member *of, bool bare, const hvp_sink *sink)
{
    const void *field = (const char *)result + of->at;
    const char *string = of->kind == POINTER   ? *(const char *const *)field
                         : of->kind == ARRAY   ? field
                         : of->kind == VERDICT ? hvp_verdict_name(result->verdict)
                                               : HVP_VERSION;
    if (of->kind == NESTED)
        writers[of->at](result, sink);
    else if (of->kind == NUMBER || of->kind == SCHEMA)
        hvp_print(sink, "%u", of->kind == NUMBER ? *(const unsigned *)field : HVP_SCHEMA);
    else if (bare)
        hvp_print(sink, "%s", string ? string : "none");
    else
        hvp_write_json_string(sink, string);
}

void hvp_render_value(const hvp_result *result, size_t key, const hvp_sink *sink)
{
    write_value(result, &members[key], true, sink);
    hvp_put(sink, "\n");
}

void hvp_render_json(const hvp_result *result, const hvp_sink *sink)
{
    for (size_t i = 0; i < HVP_COUNT(members); i++) {
        hvp_print(sink, "%s\"%s\": ", i ? ", " : "{", members[i].key);
        write_value(result, &members[i], false, sink);
    }
    hvp_put(sink, "}\n");
}
