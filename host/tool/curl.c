#include "curl.h"

#include <errno.h>

#include "../os/os.h"
#include "base/text.h"
#include "base/unicode.h"

/* curl prints it on a line of its own after the body, with the status and any Location. */
#define SUMMARY "hvprobe-reply "

enum {
    OUTPUT_ROOM = HVP_MAX_OPTION_BYTES + 2 * HVP_URL_SIZE,
    GRACE_MILLISECONDS = 2000, /* curl keeps the time itself; this is for one that does not */

    CURL_HTTP_ERROR = 22,
    CURL_TIMED_OUT = 28,
    CURL_TOO_LARGE = 63,
    CURL_TFTP_NOT_FOUND = 68,
};

/* A sink that writes into a quoted value of curl's configuration. */
static void write_escaped(void *context, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '"' || text[i] == '\\' || text[i] == '\n')
            hvp_put(context, "\\");
        hvp_write(context, hvp_view(text[i] == '\n' ? "n" : text + i, 1));
    }
}

static void write_setting(hvp_sink *sink, const char *name, const char *value)
{
    hvp_print(sink, "%s = \"", name);
    write_escaped(sink, value, hvp_text(value).size);
    hvp_put(sink, "\"\n");
}

static void write_headers(const curl_request *request, hvp_sink *sink)
{
    size_t count = request->headers && !request->to->is_foreign ? request->headers->count : 0;
    bool has_type = false;
    for (size_t i = 0; i < count; i++) {
        hvp_bytes header = hvp_text(request->headers->at[i]);
        has_type = has_type || hvp_is_id(hvp_cut(&header, ':'), "content-type");
        write_setting(sink, "header", request->headers->at[i]);
    }
    if (!has_type)
        write_setting(sink, "header", "Content-Type: application/json");
    write_setting(sink, "header", "Expect:"); /* or curl waits for a "100 Continue" */
    /* A proxy is another host, and without TLS it would see the headers. */
    if (count && request->to->url.scheme != HVP_SCHEME_HTTPS)
        write_setting(sink, "noproxy", "*");
}

static void write_config(const curl_request *request, hvp_sink *sink)
{
    hvp_put(sink, "silent\nshow-error\nfail\ngloboff\n");
    write_setting(sink, "url", request->to->text);
    write_setting(sink, "user-agent", "hvprobe/" HVP_VERSION);
    write_setting(sink, "write-out", "\n" SUMMARY "%{http_code} %{redirect_url}\n");
    hvp_print(sink, "max-time = %u\n", (request->milliseconds + 999) / 1000);
    if (!request->report) {
        hvp_print(sink, "max-filesize = %u\n", (unsigned)HVP_MAX_OPTION_BYTES);
        return;
    }
    write_headers(request, sink);
    write_setting(sink, "output", hvp_os_null_device);
    hvp_put(sink, "data-binary = \"");
    hvp_render_json(request->report, &(hvp_sink){.write = write_escaped, .context = sink});
    hvp_put(sink, "\"\n");
}

/* Empty if memory ran out. */
static hvp_bytes make_config(hvp_pool *pool, const curl_request *request)
{
    hvp_buffer buffer;
    hvp_sink sink = hvp_buffer_sink(&buffer, NULL, 0);
    write_config(request, &sink);
    size_t size = buffer.length;
    char *config = hvp_pool_take(pool, size + 1);
    if (!config)
        return hvp_view(NULL, 0);
    sink = hvp_buffer_sink(&buffer, config, size + 1);
    write_config(request, &sink);
    return hvp_view(config, size);
}

/* The offset of the last `mark`, or the size if there is none. */
static size_t find_last(hvp_bytes text, const char *mark)
{
    for (size_t at = text.size; at--;)
        if (hvp_starts_with(hvp_skip(text, at), mark))
            return at;
    return text.size;
}

static void read_summary(hvp_bytes printed, curl_reply *reply)
{
    size_t at = find_last(printed, "\n" SUMMARY);
    hvp_bytes rest = hvp_skip(printed, at + sizeof SUMMARY);
    hvp_bytes line = hvp_take_line(&rest);
    uint32_t status = 0;
    reply->status = hvp_parse_decimal(hvp_cut(&line, ' '), &status) ? status : 0;
    reply->location = line;
    reply->body = hvp_head(printed, at);
}

static void explain_failure(hvp_bytes printed, int exit_status, curl_reply *reply)
{
    hvp_bytes rest = hvp_skip(printed, find_last(printed, "curl: ("));
    hvp_bytes message = hvp_take_line(&rest);
    if (message.size)
        HVP_FORMAT(reply->failure, "%.*s", HVP_SPAN(message));
    else
        HVP_FORMAT(reply->failure, "curl ended with status %u", (unsigned)exit_status);
}

static void read_outcome(const curl_request *request, hvp_bytes printed, int exit_status,
                         curl_reply *reply)
{
    read_summary(printed, reply);
    bool is_tftp = request->to->url.scheme == HVP_SCHEME_TFTP;
    if (is_tftp && (!exit_status || exit_status == CURL_TFTP_NOT_FOUND))
        reply->status = exit_status ? 404 : 200;
    else if (!reply->status || (exit_status && exit_status != CURL_HTTP_ERROR))
        explain_failure(printed, exit_status, reply);
}

void ask_curl(hvp_pool *pool, const curl_request *request, curl_reply *reply)
{
    *reply = (curl_reply){0};
    hvp_bytes config = make_config(pool, request);
    char *room = hvp_pool_take(pool, OUTPUT_ROOM);
    hvp_buffer printed;
    hvp_sink sink = hvp_buffer_sink(&printed, room, room ? OUTPUT_ROOM : 0);
    int exit_status = 0, error = ENOMEM;
    if (config.size && room)
        error = hvp_os_run_curl(config, request->milliseconds + GRACE_MILLISECONDS, &sink,
                                &exit_status);
    if (!error)
        read_outcome(request, hvp_view(room, hvp_min(printed.length, OUTPUT_ROOM - 1)), exit_status,
                     reply);
    if (printed.length >= OUTPUT_ROOM || reply->body.size > HVP_MAX_OPTION_BYTES ||
        exit_status == CURL_TOO_LARGE)
        HVP_FORMAT(reply->failure, "it is too large (limit 16 KiB)");
    else if (error == ETIMEDOUT || exit_status == CURL_TIMED_OUT)
        HVP_FORMAT(reply->failure, "the server did not answer in time");
    else if (error == ENOENT)
        HVP_FORMAT(reply->failure, "that needs the program curl, which is not installed");
    else if (error)
        HVP_FORMAT(reply->failure, "cannot run curl: %s", hvp_os_error_text(error));
}
