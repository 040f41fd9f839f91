/* The input is tried both as a URL and as a server's reply. */
#include "net/http.h"
#include "base/text.h"
#include "fuzz/harness.h"

static void require_sound_head(const hvp_url *url)
{
    static const char *const lines[] = {
        "POST /* HTTP/1.1",  "Host: *", "User-Agent: *", "Content-Type: *", "Content-Length: 42",
        "Connection: close", "",
    };
    recording output = {0};
    hvp_sink sink = record_to(&output);
    hvp_write_post_head(url, 42, &sink);
    hvp_bytes head = recorded(&output);
    for (size_t i = 0; i < HVP_COUNT(lines); i++) {
        hvp_bytes line = hvp_cut(&head, '\r');
        REQUIRE(hvp_take_prefix(&head, "\n"));
        REQUIRE(is_printable_text(line) && hvp_matches(line, lines[i]));
        REQUIRE(!hvp_matches(line, i ? "* * *" : "* * * *"));
    }
    REQUIRE(!head.size);
}

static void try_url(hvp_bytes text)
{
    hvp_url url;
    if (hvp_parse_url(text, &url))
        return;
    REQUIRE(url.port && url.host.size && is_inside(url.host, url.authority));
    REQUIRE(is_inside(url.authority, text) && is_inside(url.target, text));
    require_sound_head(&url);
}

/* However TCP splits a reply, the part that came first may not be judged otherwise. */
static void try_reply(hvp_bytes reply)
{
    unsigned status = 0, early_status = 0;
    hvp_bytes reason = {0};
    hvp_reply_state state = hvp_parse_reply(reply, &status, &reason);
    if (state == HVP_REPLY_COMPLETE)
        REQUIRE(status >= 200 && status <= 999 && is_inside(reason, reply));
    for (size_t size = 0; size < reply.size; size += 1 + size / 4) {
        hvp_bytes part = exact_copy(hvp_head(reply, size));
        hvp_reply_state early = hvp_parse_reply(part, &early_status, &reason);
        REQUIRE(early == HVP_REPLY_INCOMPLETE || (early == state && early_status == status));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_url(hvp_view(data, size));
    try_reply(hvp_view(data, size));
    free_blocks();
    return 0;
}
