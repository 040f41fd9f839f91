/* The POST, straight over TCP4: edk2's HTTP driver refuses http:// by default, or is absent. */
#include "post.h"
#include "../net/network.h"
#include "net/http.h"

HVP_GUID(tcp4_guid, 0x65530bc7, 0xa359, 0x410f, 0xb0, 0x10, 0x5a, 0xad, 0xc7, 0xec, 0x2b, 0x62);

#define NETWORK_UNREACHABLE EFIERR(100)
#define HOST_UNREACHABLE    EFIERR(101)

enum {
    REPLY_SIZE = 1024,
    TIME_TO_LIVE = 64,
    GOODBYE_MILLISECONDS = 300,
    FIRST_REDIRECT = 300,
    FIRST_CLIENT_ERROR = 400,
};

/* Tokens and buffers are here because the firmware may touch them until the socket is reset. */
typedef struct exchange {
    child socket;
    EFI_TCP4 *tcp;
    deadline *limit;
    EFI_TCP4_CONNECTION_TOKEN connect;
    EFI_TCP4_IO_TOKEN transfer;
    EFI_TCP4_CLOSE_TOKEN close;
    EFI_TCP4_TRANSMIT_DATA sent;
    EFI_TCP4_RECEIVE_DATA received;
    uint8_t reply[REPLY_SIZE];
    char fault[HVP_TEXT_SIZE];
} exchange;

static void arm(exchange *with, EFI_TCP4_COMPLETION_TOKEN *token)
{
    with->socket.done = false;
    *token = (EFI_TCP4_COMPLETION_TOKEN){.Event = with->socket.event};
}

/* `started` is what the call that was given the token returned. */
static EFI_STATUS finish(exchange *with, const EFI_TCP4_COMPLETION_TOKEN *token, EFI_STATUS started)
{
    if (EFI_ERROR(started))
        return started;
    while (!with->socket.done && keep_waiting(with->limit))
        with->tcp->Poll(with->tcp);
    return with->socket.done ? token->Status : EFI_TIMEOUT;
}

static const char *open_connection(exchange *with, const station *self, EFI_IPv4_ADDRESS server,
                                   uint16_t port)
{
    EFI_TCP4_CONFIG_DATA config = {
        .TimeToLive = TIME_TO_LIVE,
        .AccessPoint = {.StationAddress = self->address,
                        .SubnetMask = self->netmask,
                        .RemoteAddress = server,
                        .RemotePort = port,
                        .ActiveFlag = TRUE},
    };
    EFI_IPv4_ADDRESS anywhere = {{0}}, router = self->router;
    EFI_STATUS status = with->tcp->Configure(with->tcp, &config);
    if (EFI_ERROR(status))
        return "the firmware's TCP driver refused the addresses";
    if (is_set(router))
        with->tcp->Routes(with->tcp, FALSE, &anywhere, &anywhere, &router);
    arm(with, &with->connect.CompletionToken);
    status =
        finish(with, &with->connect.CompletionToken, with->tcp->Connect(with->tcp, &with->connect));
    if (status == EFI_CONNECTION_RESET || status == EFI_CONNECTION_REFUSED)
        return "the connection was refused";
    if (status == NETWORK_UNREACHABLE || status == HOST_UNREACHABLE)
        return "the server is unreachable";
    if (status == EFI_TIMEOUT)
        return "timed out connecting to the server";
    return EFI_ERROR(status) ? describe_status(status) : NULL;
}

static const char *describe_break(EFI_STATUS status)
{
    return status == EFI_TIMEOUT ? "timed out waiting for the server's reply"
                                 : "the server closed the connection without a reply";
}

static const char *send_request(exchange *with, hvp_bytes request)
{
    UINT32 size = (UINT32)request.size;
    with->sent = (EFI_TCP4_TRANSMIT_DATA){.Push = TRUE, .DataLength = size, .FragmentCount = 1};
    with->sent.FragmentTable[0] = (EFI_TCP4_FRAGMENT_DATA){size, (void *)request.data};
    with->transfer.Packet.TxData = &with->sent;
    arm(with, &with->transfer.CompletionToken);
    EFI_STATUS status = finish(with, &with->transfer.CompletionToken,
                               with->tcp->Transmit(with->tcp, &with->transfer));
    return EFI_ERROR(status) ? describe_break(status) : NULL;
}

static const char *judge_reply(exchange *with, unsigned code, hvp_bytes reason)
{
    if (code < FIRST_REDIRECT)
        return NULL;
    HVP_FORMAT(with->fault, "the server answered %u %.*s%s", code, HVP_SPAN(hvp_head(reason, 40)),
               code < FIRST_CLIENT_ERROR ? "; redirects are not followed" : "");
    return with->fault;
}

static const char *receive_reply(exchange *with)
{
    for (size_t size = 0; size < REPLY_SIZE;) {
        UINT32 room = (UINT32)(REPLY_SIZE - size);
        with->received = (EFI_TCP4_RECEIVE_DATA){.DataLength = room, .FragmentCount = 1};
        with->received.FragmentTable[0] = (EFI_TCP4_FRAGMENT_DATA){room, with->reply + size};
        with->transfer.Packet.RxData = &with->received;
        arm(with, &with->transfer.CompletionToken);
        EFI_STATUS status = finish(with, &with->transfer.CompletionToken,
                                   with->tcp->Receive(with->tcp, &with->transfer));
        if (EFI_ERROR(status) || !with->received.DataLength)
            return describe_break(status);
        size += hvp_min(with->received.DataLength, room);
        unsigned code;
        hvp_bytes reason;
        hvp_reply_state state = hvp_parse_reply(hvp_view(with->reply, size), &code, &reason);
        if (state == HVP_REPLY_COMPLETE)
            return judge_reply(with, code, reason);
        if (state == HVP_REPLY_MALFORMED)
            break;
    }
    return "the server's reply is not HTTP";
}

/* A polite close spares the server a reset while it is still writing. */
static void hang_up(exchange *with, bool politely)
{
    deadline goodbye = {0};
    if (politely && start_deadline(&goodbye, GOODBYE_MILLISECONDS)) {
        with->limit = &goodbye;
        arm(with, &with->close.CompletionToken);
        finish(with, &with->close.CompletionToken, with->tcp->Close(with->tcp, &with->close));
        with->limit = NULL;
    }
    end_deadline(&goodbye);
    with->tcp->Configure(with->tcp, NULL);
    close_child(&with->socket);
}

static const char *deliver(exchange *with, const hvp_url *url, hvp_bytes request)
{
    station self;
    EFI_IPv4_ADDRESS server;
    hvp_copy(&server, hvp_view(url->address.bytes, sizeof server));
    const char *fault = find_station(with->limit, &self);
    if (!fault && !url->address.size)
        fault = resolve_host(&self, url->host, with->limit, &server);
    if (fault)
        return fault;
    if (!open_child(self.card, &tcp4_service_guid, &tcp4_guid, &with->socket))
        return "the firmware could not open a socket";
    with->tcp = with->socket.protocol;
    fault = open_connection(with, &self, server, url->port);
    if (!fault)
        fault = send_request(with, request);
    if (!fault)
        fault = receive_reply(with);
    hang_up(with, !fault || fault == with->fault);
    return fault;
}

/* With no room it only measures. */
static size_t write_request(const hvp_url *url, const hvp_result *result, char *to, size_t room)
{
    hvp_buffer body, whole;
    hvp_sink measure = hvp_buffer_sink(&body, NULL, 0), sink = hvp_buffer_sink(&whole, to, room);
    hvp_render_json(result, &measure);
    hvp_write_post_head(url, body.length, &sink);
    hvp_render_json(result, &sink);
    return whole.length;
}

bool post_report(const hvp_result *result, const char *address, unsigned seconds)
{
    hvp_url url;
    hvp_parse_url(hvp_text(address), &url);
    size_t size = write_request(&url, result, NULL, 0);
    char *request = hvp_allocate(size + 1);
    deadline limit;
    exchange with = {.limit = &limit};
    const char *fault = "out of memory";
    flush_console();
    if (start_deadline(&limit, 1000 * seconds) && request)
        fault =
            deliver(&with, &url, hvp_view(request, write_request(&url, result, request, size + 1)));
    end_deadline(&limit);
    hvp_free(request);
    return !fault || say("cannot post to %s: %s", address, fault);
}
