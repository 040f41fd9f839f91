#include "net/http.h"

#include "base/print.h"
#include "base/text.h"
#include "parse/hostname.h"

enum {
    HTTP_PORT = 80,
    LONGEST_URL = 2048,
    FIRST_FINAL_STATUS = 200,
};

static bool parse_address(hvp_bytes text, uint8_t address[4])
{
    bool ends_in_digit = hvp_is_digit(hvp_u8(text, text.size - 1));
    for (size_t i = 0; i < 4; i++) {
        uint32_t part;
        if (!hvp_parse_decimal(hvp_cut(&text, '.'), &part) || part > UINT8_MAX)
            return false;
        address[i] = (uint8_t)part;
    }
    return ends_in_digit && !text.size;
}

static bool looks_like_address(hvp_bytes host)
{
    for (size_t i = 0; i < host.size; i++)
        if (!hvp_is_digit(host.data[i]) && host.data[i] != '.')
            return false;
    return true;
}

static const char *parse_authority(hvp_url *url)
{
    hvp_bytes port = url->authority;
    if (hvp_find(port, '@') < port.size)
        return "a user name or password is not supported";
    if (hvp_starts_with(port, "["))
        return "IPv6 is not supported";
    url->host = hvp_cut(&port, ':');
    uint32_t number = HTTP_PORT;
    if (url->host.size < url->authority.size &&
        (!hvp_parse_decimal(port, &number) || !number || number > UINT16_MAX))
        return "the port must be from 1 to 65535";
    url->port = (uint16_t)number;
    url->has_address = parse_address(url->host, url->address);
    if (!url->has_address && (looks_like_address(url->host) || !hvp_is_hostname(url->host)))
        return "the host is neither a name nor an IPv4 address";
    return NULL;
}

const char *hvp_parse_url(hvp_bytes text, hvp_url *url)
{
    *url = (hvp_url){0};
    if (text.size > LONGEST_URL)
        return "the URL is too long (limit 2,048)";
    for (size_t i = 0; i < text.size; i++)
        if (!hvp_is_printable(text.data[i]) || text.data[i] == ' ')
            return "spaces and other special characters must be percent-encoded";
    if (!hvp_is_id(hvp_head(text, 7), "http://"))
        return hvp_is_id(hvp_head(text, 6), "https:") ? "HTTPS is not supported; use http://"
                                                      : "the URL must start with http://";
    hvp_bytes rest = hvp_skip(text, 7);
    rest = hvp_head(rest, hvp_find(rest, '#'));
    url->authority = hvp_head(rest, hvp_min(hvp_find(rest, '/'), hvp_find(rest, '?')));
    url->target = hvp_skip(rest, url->authority.size);
    return parse_authority(url);
}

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
