/* The dashboard over HTTP, on loopback, for whoever has its address. */
#ifndef CRUCIBLE_WEB_SERVER_H
#define CRUCIBLE_WEB_SERVER_H

#include "base/limits.h"
#include "web/dashboard.h"

typedef struct Server Server;

/* Port 0 takes any that is free. Until server_retire(), the dashboard is another thread's. */
Server *server_start(Dashboard *dashboard, int port, GError **error);

/* Finishes the request in hand, and answers no other. The port and the memory go with the process.
 */
void server_retire(Server *server);

/* With the token. */
const char *server_url(const Server *server);

#endif
