#include "publish/http.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <math.h>
#include <string.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/units.h"
#include "base/wall.h"
#include "publish/escape.h"

#define LIBRARY "libcurl.so.4"
#define DEFAULT_TIMEOUT "20s"
#define DESCRIPTION_BYTES 300
#define TELLING_BYTES 6 /* a shorter part of a secret is no secret */

/* The header's macro of this name would swallow our calls. */
#undef curl_easy_setopt

#define EACH_FUNCTION(X)                                                                           \
	X(curl_easy_init)                                                                          \
	X(curl_easy_setopt)                                                                        \
	X(curl_easy_perform)                                                                       \
	X(curl_easy_cleanup)                                                                       \
	X(curl_easy_strerror)                                                                      \
	X(curl_slist_append)                                                                       \
	X(curl_slist_free_all)                                                                     \
	X(curl_getdate)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration */
#define DECLARE(name) __typeof__(name) *name;
#define LOAD(name) found = (curl.name = dlsym(library, #name)) && found;

static struct {
	EACH_FUNCTION(DECLARE)
} curl;

/* Linking the library would slow the start of every command by half. */
static bool load_library(GError **error)
{
	void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
	bool found = library != NULL;
	if (found) {
		EACH_FUNCTION(LOAD)
	}
	return found ||
	       error_fail(error, ERROR_SYSTEM,
			  "cannot load " LIBRARY "; install libcurl (on Debian, libcurl4)");
}

bool http_settings(Repo *repo, HttpSettings *settings, GError **error)
{
	const char *file = g_getenv("GIT_SSL_CAINFO");
	if (!file)
		file = repo_config(repo, "http.sslcainfo", "");
	g_autofree char *path = g_str_has_prefix(file, "~/")
					? g_build_filename(g_get_home_dir(), file + 2, NULL)
					: g_strdup(file);
	settings->authorities = *path ? text_intern_string(path) : NULL;
	const char *timeout = repo_config(repo, "crucible.httptimeout", DEFAULT_TIMEOUT);
	return (quantity_parse_in(timeout, "s", &settings->timeout, NULL) &&
		settings->timeout >= 0.001 && settings->timeout <= LONGEST_TIMEOUT) ||
	       error_fail(error, ERROR_INPUT,
			  "crucible.httpTimeout is '%s'; give a duration of up to an hour, such "
			  "as " DEFAULT_TIMEOUT,
			  timeout);
}

bool http_is_url(const char *url)
{
	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
	return uri && text_is_plain(url, G_MAXUINT16) && !strchr(url, ' ') &&
	       text_index((const char *[]){ "http", "https", NULL }, g_uri_get_scheme(uri)) >= 0 &&
	       g_uri_get_host(uri) && *g_uri_get_host(uri);
}

typedef struct {
	HttpReply *reply;
	size_t most;
} Exchange;

static size_t take_body(const char *bytes, size_t size G_GNUC_UNUSED, size_t length, void *data)
{
	const Exchange *exchange = data;
	HttpReply *reply = exchange->reply;
	size_t taken = MIN(length, exchange->most - reply->body->len);
	g_string_append_len(reply->body, bytes, (gssize)taken);
	reply->cut = taken < length;
	return taken;
}

static size_t take_header(const char *bytes, size_t size G_GNUC_UNUSED, size_t length, void *data)
{
	HttpReply *reply = data;
	g_autofree char *line = g_strndup(bytes, length);
	const char *colon = strchr(line, ':');
	if (g_str_has_prefix(line, "HTTP/")) {
		reply->status = (int)g_ascii_strtoll(line + strcspn(line, " "), NULL, 10);
		g_hash_table_remove_all(reply->headers);
	} else if (colon && g_hash_table_size(reply->headers) < MOST_HEADERS) {
		g_hash_table_insert(reply->headers, g_ascii_strdown(line, colon - line),
				    g_strstrip(g_strdup(colon + 1)));
	}
	return length;
}

static int is_interrupted(void *data G_GNUC_UNUSED, curl_off_t a G_GNUC_UNUSED,
			  curl_off_t b G_GNUC_UNUSED, curl_off_t c G_GNUC_UNUSED,
			  curl_off_t d G_GNUC_UNUSED)
{
	return !interrupt_check(NULL);
}

/* By default, libcurl verifies TLS and follows no redirect. */
static void configure(CURL *handle, const HttpSettings *settings, const HttpRequest *request,
		      Exchange *exchange)
{
	curl.curl_easy_setopt(handle, CURLOPT_URL, request->url);
	curl.curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
	curl.curl_easy_setopt(handle, CURLOPT_USERAGENT, "git-crucible");
	curl.curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
	curl.curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)(settings->timeout * 1000));
	curl.curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
	curl.curl_easy_setopt(handle, CURLOPT_WRITEDATA, exchange);
	curl.curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
	curl.curl_easy_setopt(handle, CURLOPT_HEADERDATA, exchange->reply);
	curl.curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, is_interrupted);
	curl.curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
	if (request->json)
		curl.curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->json);
	if (settings->authorities)
		curl.curl_easy_setopt(handle, CURLOPT_CAINFO, settings->authorities);
}

static CURLcode perform(const HttpSettings *settings, const HttpRequest *request, HttpReply *reply)
{
	CURL *handle = curl.curl_easy_init();
	if (!handle)
		return CURLE_FAILED_INIT;
	struct curl_slist *headers = curl.curl_slist_append(NULL, "Expect:");
	if (request->json)
		headers = curl.curl_slist_append(headers, "Content-Type: application/json");
	for (const char *const *header = request->headers; *header; header++)
		headers = curl.curl_slist_append(headers, *header);
	Exchange exchange = { reply, request->most };
	configure(handle, settings, request, &exchange);
	curl.curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
	CURLcode code = curl.curl_easy_perform(handle);
	curl.curl_easy_cleanup(handle);
	curl.curl_slist_free_all(headers);
	return code;
}

static const char *advise(CURLcode code)
{
	if (code == CURLE_PEER_FAILED_VERIFICATION)
		return "; for an authority of your own, set http.sslCAInfo";
	if (code == CURLE_SSL_CACERT_BADFILE)
		return "; check http.sslCAInfo and GIT_SSL_CAINFO, or install the system's "
		       "certificates (on Debian, ca-certificates)";
	return "";
}

HttpReply *http_send(const HttpSettings *settings, const HttpRequest *request, GError **error)
{
	if (!http_is_url(request->url)) {
		error_set(error, ERROR_SYSTEM, "the address is neither http nor https");
		return NULL;
	}
	if (!load_library(error))
		return NULL;
	g_autoptr(HttpReply) reply = g_new(HttpReply, 1);
	*reply = (HttpReply){ .body = g_string_new(""), .headers = string_table_owning(g_free) };
	CURLcode code = perform(settings, request, reply);
	if (code == CURLE_OK || reply->cut)
		return g_steal_pointer(&reply);
	/* libcurl's longer messages name the host. */
	const char *reason = curl.curl_easy_strerror(code);
	if (interrupt_check(error))
		error_set(error, ERROR_SYSTEM, "no answer (%s)%s", reason, advise(code));
	return NULL;
}

void http_reply_free(HttpReply *reply)
{
	if (!reply)
		return;
	g_string_free(reply->body, TRUE);
	g_hash_table_unref(reply->headers);
	g_free(reply);
}

bool http_succeeded(const HttpReply *reply)
{
	return reply->status / 100 == 2;
}

const char *http_header(const HttpReply *reply, const char *name)
{
	const char *value = g_hash_table_lookup(reply->headers, name);
	return value ? value : "";
}

double http_retry_after(const HttpReply *reply)
{
	const char *value = http_header(reply, "retry-after");
	char *end;
	double seconds = g_ascii_strtod(value, &end);
	if (*end)
		seconds = (double)curl.curl_getdate(value, NULL) - wall_now();
	return fmax(seconds, 0);
}

static void redact(GString *text, const char *secret)
{
	g_auto(GStrv) parts = g_strsplit_set(secret, "/?&=@:#+ ", -1);
	if (strlen(secret) > 1)
		g_string_replace(text, secret, "***", 0);
	for (char **part = parts; *part; part++)
		if (strlen(*part) >= TELLING_BYTES)
			g_string_replace(text, *part, "***", 0);
}

char *http_describe(const HttpReply *reply, const char *const *secrets)
{
	if (reply->status / 100 == 3)
		return g_strdup_printf("%d: redirects are not followed", reply->status);
	g_autoptr(cJSON) json = json_parse(reply->body->str, reply->body->len);
	const char *message = json_get_string(json, "message", reply->body->str);
	/* Far enough beyond what is shown that no secret is cut in two there. */
	g_autofree char *start = g_strndup(message, G_MAXUINT16);
	g_autoptr(GString) said = g_string_new(g_strstrip(g_strdelimit(start, "\r\n\t", ' ')));
	for (; *secrets; secrets++)
		redact(said, *secrets);
	g_autofree char *line = escape_line(said->str, DESCRIPTION_BYTES);
	g_autofree char *inert = escape_log(line);
	return g_strdup_printf("%d%s%s", reply->status, *inert ? ": " : "", inert);
}
