/* URLs, the request and the reply. Nothing here touches a network. */
#include "net/http.h"
#include "unit/support/unit.h"

static hvp_url url;
static unsigned status;
static hvp_bytes reason;

static const char *fault_in(const char *text)
{
    return hvp_parse_url(exact(hvp_text(text)), &url);
}

static hvp_reply_state state_of(hvp_bytes received)
{
    return hvp_parse_reply(exact(received), &status, &reason);
}

TEST(the_request_has_a_path_a_host_and_a_length)
{
    assert_null(fault_in("http://a.example:8080?rack=4"));
    hvp_write_post_head(&url, 1234, to_output());
    assert_true(hvp_matches(output_bytes(), "POST /?rack=4 HTTP/1.1\r\n*\r\n\r\n"));
    assert_contains(output, "\r\nHost: a.example:8080\r\n");
    assert_contains(output, "\r\nContent-Length: 1234\r\n");
    assert_contains(output, "\r\nContent-Type: application/json\r\n");
}

TEST(a_reply_is_complete_once_its_final_status_line_is)
{
    hvp_bytes reply = BYTES("HTTP/1.1 100 Continue\r\nA: b\r\n\r\nHTTP/1.1 500 Oh no\r\n");
    for (size_t size = 0; size < reply.size; size++)
        assert_int_equal(state_of(hvp_head(reply, size)), HVP_REPLY_INCOMPLETE);
    assert_int_equal(state_of(reply), HVP_REPLY_COMPLETE);
    assert_int_equal(status, 500);
    assert_bytes(reason, "Oh no");
}

TEST(a_reply_needs_no_reason_and_no_carriage_return)
{
    assert_int_equal(state_of(BYTES("HTTP/1.0 204\n")), HVP_REPLY_COMPLETE);
    assert_int_equal(status, 204);
}

TEST(what_is_not_http_is_malformed)
{
    assert_int_equal(state_of(BYTES("SS")), HVP_REPLY_MALFORMED);
    assert_int_equal(state_of(BYTES("HTTP/1.1 20 OK\r\n")), HVP_REPLY_MALFORMED);
    assert_int_equal(state_of(BYTES("HTTP/1.1 2000 OK\r\n")), HVP_REPLY_MALFORMED);
}
