#include "web/server.h"

#include <civetweb.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "web/routes.h"

#define TOKEN_BYTES 16
#define TOKEN_DIGITS (2 * TOKEN_BYTES)

/* The page holds the rest of its policy, which a report needs too. */
#define GUARD_HEADERS                                                                              \
	"Content-Security-Policy: frame-ancestors 'none'\r\n"                                      \
	"Cross-Origin-Opener-Policy: same-origin\r\n"                                              \
	"Cross-Origin-Resource-Policy: same-origin\r\n"                                            \
	"Referrer-Policy: same-origin\r\n"                                                         \
	"X-Content-Type-Options: nosniff\r\n"                                                      \
	"Cache-Control: no-store\r\n"                                                              \
	"Connection: close\r\n"

struct Server {
	char *token, *url;
	/* One thread, since nothing below is safe for two, and civetweb's have small stacks. */
	GThreadPool *clerk;
	GMutex desk; /* held by it while it uses the dashboard */
	Dashboard *dashboard;
};

typedef struct {
	bool acts;
	const char *path;
	GHashTable *params;
	Answer answer;
	GAsyncQueue *done;
} Errand;

static void run_errand(void *data, void *owner)
{
	Server *server = owner;
	Errand *errand = data;
	g_autoptr(GAsyncQueue) done = g_async_queue_ref(errand->done);
	g_mutex_lock(&server->desk);
	errand->answer =
		routes_answer(server->dashboard, errand->acts, errand->path, errand->params);
	g_mutex_unlock(&server->desk);
	g_async_queue_push(done, errand);
}

/* On any port, so that a tunnel works. Another name could be a stranger's, pointed at us. */
static bool is_loopback(const char *host)
{
	return host && g_regex_match_simple("^(127\\.0\\.0\\.1|localhost|\\[::1\\])(:[0-9]+)?\\z",
					    host, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* What follows "/TOKEN/", or NULL. The time that it takes says nothing of the token. */
static const char *behind_token(const Server *server, const char *uri)
{
	if (!uri || strlen(uri) < TOKEN_DIGITS + 2)
		return NULL;
	int differs = (uri[0] ^ '/') | (uri[TOKEN_DIGITS + 1] ^ '/');
	for (int i = 0; i < TOKEN_DIGITS; i++)
		differs |= uri[i + 1] ^ server->token[i];
	return differs ? NULL : uri + TOKEN_DIGITS + 2;
}

/* NULL if it may come in. Browsers name the origin of every POST. */
static const char *why_forbidden(const struct mg_connection *connection, const Errand *errand)
{
	const char *host = mg_get_header(connection, "Host");
	const char *origin = mg_get_header(connection, "Origin");
	if (!is_loopback(host))
		return "the dashboard answers only as 127.0.0.1 or localhost";
	g_autofree char *own = g_strconcat("http://", host, NULL);
	if (origin ? strcmp(origin, own) != 0 : errand->acts)
		return "the request does not come from the dashboard's own page";
	return errand->path ? NULL
			    : "the token is missing or out of date; open the address that 'git "
			      "crucible serve' printed";
}

/* NULL if they are cut short or malformed. */
static GHashTable *read_params(struct mg_connection *connection, bool acts)
{
	const struct mg_request_info *request = mg_get_request_info(connection);
	size_t length = (size_t)MAX(request->content_length, 0);
	g_autofree char *body = g_malloc0(length + 1);
	if (length && mg_read(connection, body, length) != (int)length)
		return NULL;
	const char *text = acts ? body : request->query_string;
	return g_uri_parse_params(text ? text : "", -1, "&", G_URI_PARAMS_WWW_FORM, NULL);
}

static Answer consider(const Server *server, struct mg_connection *connection)
{
	const struct mg_request_info *request = mg_get_request_info(connection);
	Errand errand = { !strcmp(request->request_method, "POST"),
			  behind_token(server, request->local_uri_raw) };
	const char *objection = why_forbidden(connection, &errand);
	if (objection)
		return answer_refusal(403, objection);
	if (!errand.acts && strcmp(request->request_method, "GET") != 0)
		return answer_refusal(405, "the dashboard takes only GET and POST");
	if (request->content_length > LIMIT_REQUEST_BYTES ||
	    mg_get_header(connection, "Transfer-Encoding"))
		return answer_refusal(413, "the request must state its length, and that can be at "
					   "most " G_STRINGIFY(LIMIT_REQUEST_BYTES) " bytes");
	g_autoptr(GHashTable) params = errand.params = read_params(connection, errand.acts);
	if (!params)
		return answer_refusal(400, "the parameters are not URL-encoded UTF-8");
	g_autoptr(GAsyncQueue) done = errand.done = g_async_queue_new();
	g_thread_pool_push(server->clerk, &errand, NULL);
	g_async_queue_pop(done);
	return errand.answer;
}

static int on_request(struct mg_connection *connection)
{
	Answer answer = consider(mg_get_request_info(connection)->user_data, connection);
	size_t length = strlen(answer.body);
	mg_printf(connection,
		  "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n" GUARD_HEADERS
		  "\r\n",
		  answer.status, mg_get_response_code_text(connection, answer.status), answer.type,
		  length);
	mg_write(connection, answer.body, length);
	g_free(answer.body);
	return answer.status;
}

static char *new_token(GError **error)
{
	guint8 bytes[TOKEN_BYTES];
	if (getentropy(bytes, sizeof bytes) < 0) {
		(void)error_fail_errno(error, "make", "the token");
		return NULL;
	}
	char *token = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, sizeof bytes);
	token[TOKEN_DIGITS] = '\0';
	return token;
}

static bool listen_on(Server *server, int port, GError **error)
{
	const char *options[] = { "listening_ports",
				  text_intern("127.0.0.1:%d", port),
				  "num_threads",
				  "16",
				  "max_request_size",
				  G_STRINGIFY(LIMIT_REQUEST_BYTES),
				  "request_timeout_ms",
				  "10000",
				  "tcp_nodelay",
				  "1",
				  NULL };
	struct mg_server_port bound = { 0 };
	const struct mg_context *context =
		mg_start(&(struct mg_callbacks){ .begin_request = on_request }, server, options);
	if (!context)
		return error_fail(error, ERROR_SYSTEM,
				  "cannot listen on port %d of 127.0.0.1, which may be in use; "
				  "give another with --port",
				  port);
	mg_get_server_ports(context, 1, &bound);
	server->url = g_strdup_printf("http://127.0.0.1:%d/%s/", bound.port, server->token);
	return true;
}

Server *server_start(Dashboard *dashboard, int port, GError **error)
{
	mg_init_library(0);
	Server *server = g_new0(Server, 1);
	server->dashboard = dashboard;
	server->token = new_token(error);
	server->clerk =
		server->token ? g_thread_pool_new(run_errand, server, 1, TRUE, error) : NULL;
	if (server->clerk && listen_on(server, port, error))
		return server;
	if (server->clerk)
		g_thread_pool_free(server->clerk, FALSE, TRUE);
	g_free(server->token);
	g_free(server);
	return NULL;
}

/* mg_stop() would keep Ctrl-C waiting for up to two seconds. */
void server_retire(Server *server)
{
	g_mutex_lock(&server->desk);
}

const char *server_url(const Server *server)
{
	return server->url;
}
