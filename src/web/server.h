/* The dashboard over HTTP, on loopback, for whoever has its address. */
#ifndef CRUCIBLE_WEB_SERVER_H
#define CRUCIBLE_WEB_SERVER_H

#include "web/dashboard.h"

/* For a request's line and headers together, and again for its body. */
#define LIMIT_REQUEST_BYTES 16384

typedef struct Server Server;

/* Port 0 takes any that is free. Until server_stop(), the dashboard is another thread's. */
Server *server_start(Dashboard *dashboard, int port, GError **error);

/* Answers the requests that have begun, and frees the server. */
void server_stop(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_stop)

/* With the token. */
const char *server_url(const Server *server);

#endif
