#include "base/unicode.h"

#include "base/print.h"
#include "base/text.h"

#define UTF8_MARK "\xEF\xBB\xBF"

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_BITS = 0x3FF,
    FIRST_PAIRED = 0x10000,
    LAST_CHARACTER = 0x10FFFF,
};

static bool is_surrogate(uint32_t character)
{
    return character >= HIGH_SURROGATE && character <= (LOW_SURROGATE | SURROGATE_BITS);
}

static size_t utf8_length(uint32_t character)
{
    return character < 0x80 ? 1 : character < 0x800 ? 2 : character < FIRST_PAIRED ? 3 : 4;
}

uint32_t hvp_take_character(hvp_bytes *text)
{
    uint8_t lead = hvp_u8(*text, 0);
    size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 1;
    uint32_t character = length == 1 ? lead : lead & (0xFFU >> length);
    bool valid = true;
    for (size_t i = 1; i < length; i++) {
        valid = valid && (hvp_u8(*text, i) & 0xC0) == 0x80;
        character = character << 6 | (hvp_u8(*text, i) & 0x3FU);
    }
    valid = valid && utf8_length(character) == length && character <= LAST_CHARACTER &&
            !is_surrogate(character);
    *text = hvp_skip(*text, valid ? length : 1);
    return valid ? character : HVP_REPLACEMENT_CHARACTER;
}

size_t hvp_to_utf16(uint32_t character, uint16_t units[2])
{
    if (character < FIRST_PAIRED) {
        units[0] = (uint16_t)character;
        return 1;
    }
    units[0] = (uint16_t)(HIGH_SURROGATE | (character - FIRST_PAIRED) >> 10);
    units[1] = (uint16_t)(LOW_SURROGATE | (character & SURROGATE_BITS));
    return 2;
}

static void write_utf8(const hvp_sink *sink, uint32_t character)
{
    uint8_t bytes[4];
    size_t length = utf8_length(character);
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (uint8_t)(0x80 | (character & 0x3F));
    bytes[0] = (uint8_t)(length == 1 ? character : 0xF00U >> length | character);
    hvp_write(sink, hvp_view(bytes, length));
}

static uint32_t unit_at(hvp_bytes text, size_t offset, bool big_endian)
{
    return big_endian ? hvp_be16(text, offset) : hvp_le16(text, offset);
}

hvp_bytes hvp_utf16_until_nul(hvp_bytes text)
{
    size_t size = 0;
    while (hvp_has(text, size, 2) && hvp_le16(text, size))
        size += 2;
    return hvp_head(text, size);
}

void hvp_write_utf16(const hvp_sink *sink, hvp_bytes text, bool big_endian)
{
    text.size -= text.size % 2;
    for (size_t offset = 0; offset < text.size; offset += 2) {
        uint32_t character = unit_at(text, offset, big_endian);
        uint32_t next = unit_at(text, offset + 2, big_endian);
        if (character >> 10 == HIGH_SURROGATE >> 10 && next >> 10 == LOW_SURROGATE >> 10) {
            character = FIRST_PAIRED + ((character & SURROGATE_BITS) << 10);
            character += next & SURROGATE_BITS;
            offset += 2;
        }
        if (offset || character != BYTE_ORDER_MARK)
            write_utf8(sink, is_surrogate(character) ? HVP_REPLACEMENT_CHARACTER : character);
    }
}

static bool is_utf16_in_order(hvp_bytes file, bool big_endian)
{
    uint32_t first = unit_at(file, 0, big_endian);
    return first == BYTE_ORDER_MARK ||
           (file.size >= 2 && first && first < 0x80 && unit_at(file, 2, big_endian) < 0x80);
}

bool hvp_is_utf16(hvp_bytes file)
{
    return is_utf16_in_order(file, false) || is_utf16_in_order(file, true);
}

hvp_bytes hvp_without_utf8_mark(hvp_bytes file)
{
    hvp_take_prefix(&file, UTF8_MARK);
    return file;
}

void hvp_write_decoded(const hvp_sink *sink, hvp_bytes file)
{
    if (hvp_is_utf16(file))
        hvp_write_utf16(sink, file, is_utf16_in_order(file, true));
    else
        hvp_write(sink, hvp_without_utf8_mark(file));
}

static bool ends_line(hvp_bytes text, size_t at)
{
    uint8_t c = text.data[at];
    return c == '\n' || c == '\r' || (c == 0xEF && hvp_starts_with(hvp_skip(text, at), UTF8_MARK));
}

hvp_bytes hvp_take_line(hvp_bytes *text)
{
    size_t length = 0;
    if (hvp_u8(*text, 0) == 0xEF)
        *text = hvp_without_utf8_mark(*text);
    while (length < text->size && !ends_line(*text, length))
        length++;
    hvp_bytes line = hvp_head(*text, length);
    *text = hvp_skip(*text, length);
    if (!hvp_take_prefix(text, "\r\n") && !hvp_take_prefix(text, UTF8_MARK))
        *text = hvp_skip(*text, 1);
    return hvp_trim(line);
}
