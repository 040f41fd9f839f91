#include "net/http.h"

#include "base/print.h"
#include "base/text.h"

enum {
    FIRST_FINAL_STATUS = 200,
};

void hvp_write_post_head(const hvp_url *url, size_t body_size, const hvp_sink *sink)
{
    hvp_print(sink,
              "POST %s%.*s HTTP/1.1\r\n"
              "Host: %.*s\r\n"
              "User-Agent: hvprobe/" HVP_VERSION "\r\n"
              "Content-Type: application/json\r\n"
              "Content-Length: %zu\r\n"
              "Connection: close\r\n"
              "\r\n",
              hvp_starts_with(url->target, "/") ? "" : "/", HVP_SPAN(url->target),
              HVP_SPAN(url->authority), body_size);
}

/* False if the line has not all arrived. */
static bool take_whole_line(hvp_bytes *received, hvp_bytes *line)
{
    bool whole = hvp_find(*received, '\n') < received->size;
    *line = hvp_trim(hvp_cut(received, '\n'));
    return whole;
}

hvp_reply_state hvp_parse_reply(hvp_bytes received, unsigned *status, hvp_bytes *reason)
{
    for (;;) {
        hvp_bytes line, start = hvp_head(received, 5);
        if (!hvp_same(start, hvp_head(hvp_text("HTTP/"), start.size)))
            return HVP_REPLY_MALFORMED;
        if (!take_whole_line(&received, &line))
            return HVP_REPLY_INCOMPLETE;
        if (!hvp_matches(line, "HTTP/#.# ###") && !hvp_matches(line, "HTTP/#.# ### *"))
            return HVP_REPLY_MALFORMED;
        uint32_t number = 0;
        hvp_parse_decimal(hvp_slice(line, 9, 3), &number);
        *status = number;
        *reason = hvp_skip(line, 13);
        if (number >= FIRST_FINAL_STATUS)
            return HVP_REPLY_COMPLETE;
        while (line.size)
            if (!take_whole_line(&received, &line))
                return HVP_REPLY_INCOMPLETE;
    }
}
