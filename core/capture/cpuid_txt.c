/* cpuid.txt, as `cpuid -r -1` prints it. */
#include "base/text.h"
#include "capture/formats.h"

#define COMMAND "cpuid -r -1"

static void write_line(const hvp_sink *sink, const hvp_cpuid_leaf *at, uint32_t subleaf)
{
    hvp_print(sink, "   0x%08x 0x%02x: eax=0x%08x ebx=0x%08x ecx=0x%08x edx=0x%08x\n", at->leaf,
              subleaf, at->eax, at->ebx, at->ecx, at->edx);
}

static void write_subleaves(const hvp_sink *sink, const hvp_facts *facts, uint32_t leaf)
{
    for (size_t i = 0; i < hvp_min(facts->subleaf_count, HVP_MAX_CPUID_SUBLEAVES); i++)
        if (facts->subleaves[i].leaf.leaf == leaf)
            write_line(sink, &facts->subleaves[i].leaf, facts->subleaves[i].subleaf);
}

void hvp_write_cpuid_txt(const hvp_machine *machine, const hvp_sink *sink)
{
    const hvp_facts *facts = machine->facts;
    if (!hvp_is_enabled(machine, HVP_SOURCE_CPUID))
        return;
    for (size_t i = 0; i < hvp_min(facts->cpuid_count, HVP_MAX_CPUID_LEAVES); i++) {
        hvp_put(sink, i ? "" : "CPU:\n");
        write_line(sink, &facts->cpuid[i], 0);
        write_subleaves(sink, facts, facts->cpuid[i].leaf);
    }
}

static bool parse_word(hvp_bytes text, uint32_t *word)
{
    uint64_t value = 0;
    bool valid = hvp_parse_hex(text, &value) && value <= UINT32_MAX;
    *word = (uint32_t)value;
    return valid;
}

/* All eight digits must be there: a register that was cut short would still be a number. */
static bool take_register(hvp_bytes *line, const char *name, uint32_t *value)
{
    hvp_bytes token = hvp_take_token(line);
    return hvp_is_id(hvp_cut(&token, '='), name) && token.size == 10 && parse_word(token, value);
}

static bool parse_line(hvp_bytes line, hvp_cpuid_leaf *leaf, uint32_t *subleaf)
{
    /* Old releases of cpuid print no subleaf. */
    hvp_bytes numbers = hvp_cut(&line, ':');
    line = hvp_trim(line);
    *subleaf = 0;
    return parse_word(hvp_take_token(&numbers), &leaf->leaf) &&
           (!numbers.size || parse_word(hvp_trim(numbers), subleaf)) &&
           take_register(&line, "eax", &leaf->eax) && take_register(&line, "ebx", &leaf->ebx) &&
           take_register(&line, "ecx", &leaf->ecx) && take_register(&line, "edx", &leaf->edx);
}

static bool find_listed(void *context, hvp_cpuid_leaf *leaf, uint32_t subleaf)
{
    const hvp_replay *replay = context;
    for (size_t i = 0; i < replay->leaf_count; i++) {
        if (replay->leaves[i].leaf.leaf == leaf->leaf && replay->leaves[i].subleaf == subleaf) {
            *leaf = replay->leaves[i].leaf;
            return true;
        }
    }
    return false;
}

static bool is_cpu_heading(hvp_bytes line)
{
    return hvp_is_id(hvp_head(line, 3), "cpu") && line.data[line.size - 1] == ':';
}

bool hvp_read_cpuid_txt(hvp_replay *replay, hvp_bytes file)
{
    bool has_data = false;
    replay->leaf_count = 0;
    for (hvp_bytes rest = file, line; (line = hvp_next_line(replay, &rest)).size;) {
        if (has_data && is_cpu_heading(line))
            break; /* only the first CPU is read */
        if (!hvp_is_id(hvp_head(line, 2), "0x"))
            continue;
        hvp_cpuid_subleaf listed;
        if (!parse_line(line, &listed.leaf, &listed.subleaf))
            return hvp_refuse(replay, "expected a leaf and four registers; run `" COMMAND "`");
        has_data = true;
        /* Some leaves have dozens of subleaves, which must not use up the room. */
        if (!hvp_keeps_subleaf(listed.leaf.leaf, listed.subleaf))
            continue;
        if (replay->leaf_count == HVP_MAX_LISTED_LEAVES)
            return hvp_refuse(replay, "too many leaves for one CPU (limit 1,024)");
        replay->leaves[replay->leaf_count++] = listed;
    }
    hvp_read_cpuid_and_subleaves(&replay->facts, find_listed, replay);
    if (has_data && !hvp_leaf(&replay->facts, 1))
        hvp_warn_once(&replay->facts.warnings,
                      "cpuid.txt lacks leaf 1, which has the hypervisor bit; run `" COMMAND "`");
    return has_data || hvp_refuse_unless_blank(replay, file, COMMAND);
}
