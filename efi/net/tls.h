/*
 * TLS over a socket, by the firmware's TLS driver and the CAs that are enrolled in the firmware.
 * hvprobe only carries the records. The server's chain and name are always verified.
 */
#ifndef HVP_EFI_TLS_H
#define HVP_EFI_TLS_H

#include "tcp.h"

typedef struct tls_session tls_session;

/* Needs no network. Returns NULL, or why it failed; call tls_close in either case. */
const char *tls_open(hvp_bytes host, tls_session **session);

/* Returns NULL, or why the server is not to be trusted or not understood. */
const char *tls_shake_hands(tls_session *session, tcp_socket *socket, deadline *limit);

EFI_STATUS tls_send(tls_session *session, hvp_bytes bytes, deadline *limit);

/* The text of the next record, which may be empty. It lasts until the next call. */
EFI_STATUS tls_receive(tls_session *session, hvp_bytes *text, deadline *limit);

/* Takes NULL too. The socket stays open. */
void tls_close(tls_session *session);

#endif
