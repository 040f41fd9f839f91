/* Between UTF-8, which hvprobe uses inside, and the UTF-16 of firmware and Windows. */
#ifndef HVP_BASE_UNICODE_H
#define HVP_BASE_UNICODE_H

#include "base/bytes.h"

enum {
    HVP_REPLACEMENT_CHARACTER = 0xFFFD
};

/* Takes one character off non-empty UTF-8; a byte that starts none gives the replacement. */
uint32_t hvp_take_character(hvp_bytes *text);

/* Returns how many units, 1 or 2, the character took. */
size_t hvp_to_utf16(uint32_t character, uint16_t units[2]);

/* The whole units that come before the first NUL unit. */
hvp_bytes hvp_utf16_until_nul(hvp_bytes text);

/* Writes UTF-16 as UTF-8, which takes at most 3 bytes for every 2. */
void hvp_write_utf16(const hvp_sink *sink, hvp_bytes text, bool big_endian);

/* By its byte order mark or, without one, by the zero bytes that ASCII has in UTF-16. */
bool hvp_is_utf16(hvp_bytes file);

hvp_bytes hvp_without_utf8_mark(hvp_bytes file);

/* Writes a text file as UTF-8 with no byte order mark, however an editor saved it. */
void hvp_write_decoded(const hvp_sink *sink, hvp_bytes file);

/*
 * Takes one line off `text`, trimmed. It may end in LF, CRLF, CR or nothing. A byte order mark
 * ends it too, since that is where another file was appended.
 */
hvp_bytes hvp_take_line(hvp_bytes *text);

#endif
