#include "stream.h"

#include "route.h"

enum {
    INBOX_SIZE = 256 << 10
};

const char *open_stream(stream *line, const hvp_url *url, deadline *limit)
{
    *line = (stream){.limit = limit};
    const char *fault = NULL;
    if (url->scheme == HVP_SCHEME_HTTPS)
        fault = tls_open(url->host, &line->tls);
    else if (!(line->inbox = hvp_allocate(INBOX_SIZE)))
        fault = "out of memory";
    if (fault)
        return fault;
    route found;
    fault = find_route(url, limit, &found);
    line->socket = found.socket;
    return fault || !line->tls ? fault : tls_shake_hands(line->tls, line->socket, limit);
}

EFI_STATUS send_bytes(stream *line, hvp_bytes bytes)
{
    return line->tls ? tls_send(line->tls, bytes, line->limit)
                     : tcp_send(line->socket, bytes, line->limit);
}

EFI_STATUS receive_bytes(stream *line, hvp_bytes *bytes)
{
    if (line->tls)
        return tls_receive(line->tls, bytes, line->limit);
    *bytes = hvp_view(line->inbox, INBOX_SIZE);
    return tcp_receive(line->socket, line->inbox, &bytes->size, line->limit);
}

void close_stream(stream *line)
{
    tls_close(line->tls);
    tcp_close(line->socket);
    hvp_free(line->inbox);
    *line = (stream){0};
}
