#include "parse/aml.h"

#include "base/print.h"
#include "base/text.h"
#include "parse/acpi.h"

enum {
    DWORD_PREFIX = 0x0C,
    STRING_PREFIX = 0x0D,
    SHORTEST_ID = 5,
    LONGEST_ID = 24,
};

hvp_bytes hvp_aml_of(hvp_bytes contents)
{
    bool is_aml = hvp_starts_with(contents, "DSDT") || hvp_starts_with(contents, "SSDT");
    return hvp_skip(contents, is_aml ? HVP_ACPI_HEADER_SIZE : contents.size);
}

static hvp_bytes string_id(hvp_bytes text)
{
    size_t length = 0;
    while (length < LONGEST_ID && hvp_is_printable(hvp_u8(text, length)))
        length++;
    bool whole = length >= SHORTEST_ID && length < text.size && !text.data[length];
    return hvp_head(text, whole ? length : 0);
}

/* Three letters of five bits each, then four hex digits. */
static hvp_bytes eisa_id(hvp_aml_scan *scan, hvp_bytes value)
{
    int letters = hvp_be16(value, 0);
    HVP_FORMAT(scan->eisa_id, "%c%c%c%04X", '@' + (letters >> 10 & 31), '@' + (letters >> 5 & 31),
               '@' + (letters & 31), hvp_be16(value, 2));
    return hvp_text(scan->eisa_id);
}

hvp_bytes hvp_next_aml_id(hvp_aml_scan *scan)
{
    hvp_bytes aml = scan->rest, id = {0};
    size_t at = 0;
    for (; at < aml.size && !id.size; at++) {
        if (aml.data[at] == STRING_PREFIX) {
            id = string_id(hvp_skip(aml, at + 1));
        } else if (aml.data[at] == DWORD_PREFIX && at >= 4 && hvp_has(aml, at + 1, 4)) {
            hvp_bytes name = hvp_slice(aml, at - 4, 4);
            if (hvp_equals(name, "_HID") || hvp_equals(name, "_CID"))
                id = eisa_id(scan, hvp_skip(aml, at + 1));
        }
    }
    scan->rest = hvp_skip(aml, at);
    return id;
}
