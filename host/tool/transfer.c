#include "transfer.h"

#include "base/text.h"
#include "curl.h"
#include "streams.h"

enum {
    FETCH_SECONDS = 30
};

static bool is_success(unsigned status)
{
    return status >= 200 && status <= 299;
}

static bool is_whole_file(unsigned status)
{
    return status == 200 || status == 203 || status == 204;
}

static bool is_missing(unsigned status)
{
    return status == 404 || status == 410;
}

/* The time limit covers all redirects together. */
static void transfer(hvp_pool *pool, const char *url, curl_request request, curl_reply *reply)
{
    static hvp_destination to;
    uint64_t deadline = hvp_os_milliseconds() + request.milliseconds;
    const char *fault = hvp_set_destination(&to, hvp_text(url));
    request.to = &to;
    while (!fault) {
        ask_curl(pool, &request, reply);
        if (reply->failure[0] || !hvp_is_redirect(reply->status))
            return;
        fault = hvp_follow_redirect(&to, request.report, reply->status, reply->location);
        uint64_t now = hvp_os_milliseconds();
        if (!fault && now >= deadline)
            fault = "the server did not answer in time";
        request.milliseconds = (uint32_t)(deadline - now);
    }
    *reply = (curl_reply){0};
    HVP_FORMAT(reply->failure, "%s", fault);
}

static void explain(const curl_reply *reply, char error[HVP_LONG_TEXT_SIZE])
{
    if (reply->failure[0])
        hvp_format(error, HVP_LONG_TEXT_SIZE, "%s", reply->failure);
    else if (is_missing(reply->status))
        hvp_format(error, HVP_LONG_TEXT_SIZE, "not found (%u)", reply->status);
    else
        hvp_format(error, HVP_LONG_TEXT_SIZE, "the server answered %u", reply->status);
}

hvp_settings_status fetch_settings(hvp_pool *pool, const char *url, hvp_bytes *file,
                                   char error[HVP_LONG_TEXT_SIZE])
{
    curl_reply reply;
    transfer(pool, url, (curl_request){.milliseconds = FETCH_SECONDS * 1000}, &reply);
    *file = reply.body;
    if (!reply.failure[0] && is_whole_file(reply.status))
        return HVP_SETTINGS_READ;
    explain(&reply, error);
    return is_missing(reply.status) ? HVP_SETTINGS_MISSING : HVP_SETTINGS_UNREADABLE;
}

hvp_exit post_report(const hvp_options *options, const hvp_result *result)
{
    hvp_number timeout = options->post_timeout;
    uint32_t seconds = timeout.known ? (uint32_t)timeout.value : HVP_DEFAULT_POST_TIMEOUT;
    curl_request request = {
        .report = result, .headers = &options->post_headers, .milliseconds = seconds * 1000};
    hvp_pool pool = {0};
    curl_reply reply;
    transfer(&pool, options->post, request, &reply);
    hvp_pool_free(&pool);
    if (is_success(reply.status)) /* it has arrived, whatever became of the rest of the answer */
        return HVP_EXIT_OK;
    char error[HVP_LONG_TEXT_SIZE];
    explain(&reply, error);
    return complain("cannot post to %s: %s", options->post, error);
}
