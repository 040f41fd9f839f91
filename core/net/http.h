/* As much of HTTP/1.1 as one POST needs. */
#ifndef HVP_NET_HTTP_H
#define HVP_NET_HTTP_H

#include "base/bytes.h"

/* Views into the URL, all printable ASCII without spaces. */
typedef struct hvp_url {
    hvp_bytes authority; /* the host and any port, for the Host header */
    hvp_bytes host;
    hvp_bytes target; /* the path and query; may be empty */
    uint16_t port;
    bool has_address; /* the host is an IPv4 address */
    uint8_t address[4];
} hvp_url;

/* Returns NULL, or what is wrong with the URL. */
const char *hvp_parse_url(hvp_bytes text, hvp_url *url);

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
