/* machine.txt: key=value lines for the facts that no usual tool dumps. */
#include "base/text.h"
#include "capture/formats.h"
#include "parse/facts.h"

/* Bytes that could break a line, or be trimmed or unquoted off it, are written as \xNN. */
static void write_text(const hvp_sink *sink, const char *key, hvp_bytes value)
{
    if (!value.size)
        return;
    hvp_print(sink, "%s=", key);
    for (size_t i = 0; i < value.size; i++) {
        uint8_t c = value.data[i];
        bool edge = (c == ' ' || c == '\'') && (i == 0 || i == value.size - 1);
        bool plain = hvp_is_printable(c) && c != '\\' && c != '"' && !edge;
        hvp_print(sink, plain ? "%c" : "\\x%02x", c);
    }
    hvp_put(sink, "\n");
}

static void read_text(char *to, size_t size, hvp_bytes value)
{
    size_t length = 0;
    while (value.size && length + 1 < size) {
        uint64_t c = value.data[0];
        bool escaped = hvp_matches(hvp_head(value, 4), "\\x%%");
        if (escaped)
            hvp_parse_hex(hvp_slice(value, 2, 2), &c);
        to[length++] = (char)c;
        value = hvp_skip(value, escaped ? 4 : 1);
    }
    to[length] = '\0';
}

static void write_number(const hvp_sink *sink, const char *key, hvp_number number)
{
    if (number.known)
        hvp_print(sink, "%s=0x%llx\n", key, (unsigned long long)number.value);
}

static void write_lists(const hvp_facts *facts, const hvp_sink *sink)
{
    for (size_t i = 0; i < hvp_min(facts->mac_count, HVP_MAX_MACS); i++) {
        hvp_put(sink, "mac=");
        hvp_print_mac(sink, facts->macs[i]);
        hvp_put(sink, "\n");
    }
    for (size_t i = 0; i < hvp_min(facts->disk_count, HVP_MAX_DISKS); i++) {
        hvp_bytes model = HVP_FIELD(facts->disks[i].model);
        if (!model.size)
            hvp_put(sink, "disk=\n");
        write_text(sink, "disk", model);
        write_text(sink, "disk_serial", HVP_FIELD(facts->disks[i].serial));
    }
    for (hvp_marker marker = 0; marker < HVP_MARKER_COUNT; marker++)
        if (facts->markers[marker])
            hvp_print(sink, "marker=%s\n", hvp_marker_name(marker));
    for (size_t i = 0; i < hvp_min(facts->warnings.count, HVP_MAX_WARNINGS); i++)
        write_text(sink, "warning", HVP_FIELD(facts->warnings.text[i]));
}

void hvp_write_machine_txt(const hvp_machine *machine, const hvp_sink *sink)
{
    const hvp_facts *facts = machine->facts;
    const uint32_t *uid = facts->smccc_uid;
    hvp_put(sink, "# Written by hvprobe " HVP_VERSION "\n");
    write_number(sink, "idt_base", facts->idt_base);
    write_text(sink, "hostname", hvp_text(machine->hostname.name));
    write_text(sink, "hostname_source", hvp_text(machine->hostname.source));
    write_text(sink, "firmware_vendor", HVP_FIELD(facts->firmware_vendor));
    write_number(sink, "sev_status", facts->sev_status);
    write_number(sink, "cc_type", facts->cc_type);
    if (facts->has_smccc_uid)
        hvp_print(sink, "smccc_uid=%08x %08x %08x %08x\n", uid[0], uid[1], uid[2], uid[3]);
    write_lists(facts, sink);
}

static const char *read_number(hvp_bytes value, hvp_number *number)
{
    number->known = hvp_parse_hex(value, &number->value);
    return number->known || !value.size ? NULL : "a hex number, such as 0x7f07b018";
}

static bool read_uid(hvp_bytes value, hvp_facts *facts)
{
    facts->has_smccc_uid = hvp_matches(value, "%%%%%%%% %%%%%%%% %%%%%%%% %%%%%%%%");
    for (size_t i = 0; i < 4; i++) {
        uint64_t word = 0;
        hvp_parse_hex(hvp_take_token(&value), &word);
        facts->smccc_uid[i] = (uint32_t)word;
    }
    return facts->has_smccc_uid;
}

static void read_hostname(hvp_bytes value, hvp_facts *facts)
{
    if (value.size && !hvp_is_hostname(value))
        hvp_warn(&facts->warnings, "machine.txt: \"%.*s\" is not a hostname, and was ignored",
                 HVP_SPAN(hvp_head(value, 64)));
    else
        HVP_STORE(facts->hostname, value);
}

#define READ_TEXT(array, value) read_text(array, sizeof(array), value)

static void read_list_entry(hvp_bytes key, hvp_bytes value, hvp_facts *facts)
{
    if (hvp_is_id(key, "disk") && facts->disk_count < HVP_MAX_DISKS) {
        hvp_disk *disk = &facts->disks[facts->disk_count++];
        READ_TEXT(disk->model, value);
    }
    if (hvp_is_id(key, "disk_serial") && facts->disk_count)
        READ_TEXT(facts->disks[facts->disk_count - 1].serial, value);
    if (hvp_is_id(key, "warning") && value.size) {
        char warning[HVP_LONG_TEXT_SIZE];
        READ_TEXT(warning, value);
        hvp_warn(&facts->warnings, "%s", warning);
    }
    for (hvp_marker marker = 0; marker < HVP_MARKER_COUNT; marker++)
        if (hvp_is_id(key, "marker") && hvp_is_id(value, hvp_marker_name(marker)))
            facts->markers[marker] = true;
}

/* Returns what the value should have been, or NULL. Keys from later releases are ignored. */
static const char *read_setting(hvp_bytes key, hvp_bytes value, hvp_facts *facts)
{
    if (hvp_is_id(key, "idt_base"))
        return read_number(value, &facts->idt_base);
    if (hvp_is_id(key, "sev_status"))
        return read_number(value, &facts->sev_status);
    if (hvp_is_id(key, "cc_type"))
        return read_number(value, &facts->cc_type);
    if (hvp_is_id(key, "mac"))
        return !value.size || hvp_add_mac_text(facts, value) ? NULL : "like 52:54:00:12:34:56";
    if (hvp_is_id(key, "smccc_uid"))
        return read_uid(value, facts) ? NULL : "four words of eight hex digits";
    if (hvp_is_id(key, "hostname"))
        read_hostname(value, facts);
    else if (hvp_is_id(key, "hostname_source"))
        READ_TEXT(facts->hostname_source, value);
    else if (hvp_is_id(key, "firmware_vendor"))
        READ_TEXT(facts->firmware_vendor, value);
    else
        read_list_entry(key, value, facts);
    return NULL;
}

static hvp_bytes unquoted(hvp_bytes value)
{
    bool quoted = hvp_matches(value, "\"*\"") || hvp_matches(value, "'*'");
    return quoted ? hvp_slice(value, 1, value.size - 2) : value;
}

bool hvp_read_machine_txt(hvp_replay *replay, hvp_bytes file)
{
    size_t first_stray = 0;
    bool has_data = false;
    for (hvp_bytes rest = file, line; (line = hvp_next_line(replay, &rest)).size;) {
        if (line.data[0] == '#')
            continue;
        if (hvp_find(line, '=') == line.size) {
            first_stray = first_stray ? first_stray : replay->line;
            continue;
        }
        has_data = true;
        hvp_bytes key = hvp_trim(hvp_cut(&line, '='));
        const char *wanted = read_setting(key, unquoted(hvp_trim(line)), &replay->facts);
        if (wanted)
            return hvp_refuse(replay, "%.*s must be %s", HVP_SPAN(key), wanted);
    }
    if (replay->facts.hostname[0] && !replay->facts.hostname_source[0])
        HVP_STORE(replay->facts.hostname_source, hvp_text("capture"));
    replay->line = first_stray;
    return has_data || !first_stray || hvp_refuse(replay, "expected key=value lines");
}
