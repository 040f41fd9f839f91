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

TEST(a_url_has_an_address_or_a_name)
{
    assert_null(fault_in("http://192.0.2.7:65535/a/b?c=d#part"));
    assert_true(url.has_address);
    assert_int_equal(hvp_be32(hvp_view(url.address, 4), 0), 0xC0000207);
    assert_int_equal(url.port, 65535);
    assert_bytes(url.target, "/a/b?c=d");
    assert_null(fault_in("HTTP://inventory.example"));
    assert_false(url.has_address);
    assert_bytes(url.host, "inventory.example");
    assert_int_equal(url.port, 80);
}

TEST(a_bad_url_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"https://a.example/", "HTTPS"},
        {"a.example/", "http://"},
        {"http://", "host"},
        {"http://192.0.2.256/", "host"},
        {"http://192.0.2/", "host"},
        {"http://192.0.2.7./", "host"},
        {"http://192.0.2.7.1/", "host"},
        {"http://a.example:/", "port"},
        {"http://a.example:0/", "port"},
        {"http://a.example:65536/", "port"},
        {"http://me@a.example/", "user name"},
        {"http://[2001:db8::1]/", "IPv6"},
        {"http://a.example/a b", "percent-encoded"},
        {"http://a.example/\r\nX:y", "percent-encoded"},
    };
    for (size_t i = 0; i < HVP_COUNT(cases); i++)
        assert_contains(fault_in(cases[i][0]), cases[i][1]);
    assert_contains(fault_in(repeated("http://a.example/", "a", 2048, "")), "too long");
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
