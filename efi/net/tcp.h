/* A connection through the firmware's TCP driver, over IPv4 or IPv6. */
#ifndef HVP_EFI_TCP_H
#define HVP_EFI_TCP_H

#include "station.h"

typedef struct tcp_socket tcp_socket;

/* Starts to connect. NULL if the firmware gives no socket. */
tcp_socket *tcp_open(const station *from, const hvp_address *server, uint16_t port);

/* EFI_NOT_READY while it is still connecting. */
EFI_STATUS tcp_connection_status(tcp_socket *socket);

/* These two give EFI_TIMEOUT once `limit` has passed. After any error, only tcp_close is left. */
EFI_STATUS tcp_send(tcp_socket *socket, hvp_bytes bytes, deadline *limit);

/*
 * Waits for at least one byte. `size` is the room at `to`, and becomes how much came. A server
 * that has closed in good order gives EFI_CONNECTION_FIN.
 */
EFI_STATUS tcp_receive(tcp_socket *socket, uint8_t *to, size_t *size, deadline *limit);

/* Takes NULL too. */
void tcp_close(tcp_socket *socket);

#endif
