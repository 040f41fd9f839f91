/* As much of HTTP/1.1 as one POST needs. */
#ifndef HVP_NET_HTTP_H
#define HVP_NET_HTTP_H

#include "net/url.h"

/* The request line and headers that go before a JSON body. */
void hvp_write_post_head(const hvp_url *url, size_t body_size, const hvp_sink *sink);

typedef enum hvp_reply_state {
    HVP_REPLY_INCOMPLETE,
    HVP_REPLY_MALFORMED,
    HVP_REPLY_COMPLETE,
} hvp_reply_state;

/* Finds the final status in what has arrived so far, past any "100 Continue". */
hvp_reply_state hvp_parse_reply(hvp_bytes received, unsigned *status, hvp_bytes *reason);

#endif
