#include "publish/endpoint.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "measure/site.h"
#include "publish/http.h"
#include "publish/signature.h"

#define DEFAULT_NAME "default"

const char *const dialect_names[] = { "json", "slack", "discord", NULL };

enum { FIELD_URL, FIELD_FORMAT, FIELD_EVENTS, FIELD_SECRET, FIELDS };
static const char *const field_names[] = { "url", "format", "events", "secret", NULL };

/* An endpoint's settings as they were given. */
typedef struct {
	const char *values[FIELDS];
	const char *nearest; /* the field that an unknown one may have meant */
} Draft;

/* `key` is "NAME", `separator` and a field, or a field alone. CI gives a fork empty secrets. */
static void set_field(GHashTable *drafts, const char *key, char separator, const char *value)
{
	const char *last = strrchr(key, separator), *field = last ? last + 1 : key;
	g_autofree char *name = last ? g_ascii_strdown(key, last - key) : g_strdup(DEFAULT_NAME);
	Draft *draft = g_hash_table_lookup(drafts, g_strdelimit(name, "_", '-'));
	if (!draft)
		g_hash_table_insert(drafts, g_steal_pointer(&name), draft = g_new0(Draft, 1));
	int index = text_index(field_names, field);
	if (index < 0)
		draft->nearest = text_nearest(field_names, field);
	else if (*value || index == FIELD_URL)
		draft->values[index] = value;
}

Dialect dialect_guess(const char *url)
{
	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
	const char *host = g_uri_get_host(uri);
	if (g_regex_match_simple("^hooks\\.slack(-gov)?\\.com$", host, G_REGEX_CASELESS, 0))
		return DIALECT_SLACK;
	/* Its test clients hand out addresses under hosts of their own. */
	if (g_regex_match_simple("(^|\\.)discord(app)?\\.com$", host, G_REGEX_CASELESS, 0))
		return DIALECT_DISCORD;
	return DIALECT_JSON;
}

/* Gives the fault, or NULL. A word is a type, or the part of one before its dot. */
static char *parse_events(Endpoint *endpoint, const char *list)
{
	g_auto(GStrv) words = g_strsplit_set(list, ", \t", -1);
	for (char **word = words; *word; word++) {
		size_t length = strlen(*word);
		unsigned named = g_ascii_strcasecmp(*word, "all") ? 0 : ~0U;
		for (int type = 0; type < EVENT_TYPES; type++)
			if (!g_ascii_strncasecmp(event_type_names[type], *word, length) &&
			    strchr(".", event_type_names[type][length]))
				named |= 1U << type;
		if (length && !named)
			return g_strdup_printf("one of its events is unknown; did you mean '%s', "
					       "or the part before its dot?",
					       text_nearest(event_type_names, *word));
		endpoint->events |= named;
	}
	return NULL;
}

/* Gives the fault, or NULL. No value is quoted, since any could be a misplaced secret. */
static char *fill_in(Endpoint *endpoint, const Draft *draft)
{
	const char *const *values = draft->values;
	const char *name = endpoint->name;
	if (!*name || strlen(name) > LIMIT_WEBHOOK_NAME_BYTES || *name == '-' ||
	    name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "-")])
		return g_strdup_printf("its name is unfit; use up to %d letters, digits and dashes",
				       LIMIT_WEBHOOK_NAME_BYTES);
	if (draft->nearest)
		return g_strdup_printf("it has an unknown key; did you mean '%s'?", draft->nearest);
	endpoint->url = g_strstrip(g_strdup(values[FIELD_URL] ? values[FIELD_URL] : ""));
	if (!http_is_url(endpoint->url))
		return g_strdup("it needs a 'url' that begins with https:// or http://");
	int dialect = values[FIELD_FORMAT] ? text_index(dialect_names, values[FIELD_FORMAT])
					   : (int)dialect_guess(endpoint->url);
	if (dialect < 0)
		return g_strdup("its format is unknown; write json, slack or discord");
	endpoint->dialect = dialect;
	if (values[FIELD_SECRET]) {
		endpoint->secret = g_strstrip(g_strdup(values[FIELD_SECRET]));
		g_autofree char *signature = signature_make(endpoint->secret, "", 0, "");
		if (!signature)
			return g_strdup("its secret is unfit; write '" SECRET_PREFIX
					"' and then 24 to 64 bytes in base64, as from 'openssl "
					"rand -base64 32'");
	}
	if (values[FIELD_EVENTS])
		return parse_events(endpoint, values[FIELD_EVENTS]);
	endpoint->events = dialect == DIALECT_JSON ? ~0U : ~(1U << EVENT_MEASURED);
	return NULL;
}

static void endpoint_free(Endpoint *endpoint)
{
	g_free(endpoint->name);
	g_free(endpoint->url);
	g_free(endpoint->secret);
	g_free(endpoint->fault);
	g_free(endpoint);
}

GPtrArray *endpoints_load(Repo *repo)
{
	g_autoptr(GHashTable) drafts = string_table_owning(g_free);
	g_autofree char *settings =
		repo_config_lines(repo, (const char *[]){ ENDPOINT_KEYS, NULL });
	g_auto(GStrv) lines = g_strsplit(settings, "\n", -1);
	for (char **line = lines; *line; line++)
		if (g_str_has_prefix(g_strdelimit(*line, "=", '\0'), ENDPOINT_KEYS))
			set_field(drafts, *line + strlen(ENDPOINT_KEYS), '.',
				  repo_config(repo, *line, ""));
	g_auto(GStrv) variables = g_listenv();
	for (char **name = variables; *name; name++)
		if (g_str_has_prefix(*name, WEBHOOK_VARIABLES))
			set_field(drafts, *name + strlen(WEBHOOK_VARIABLES), '_', g_getenv(*name));

	GPtrArray *endpoints = ptr_array_owning(endpoint_free);
	g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(drafts), (GCompareFunc)strcmp);
	for (const GList *name = names; name; name = name->next) {
		const Draft *draft = g_hash_table_lookup(drafts, name->data);
		if (!g_strcmp0(draft->values[FIELD_URL], ""))
			continue;
		Endpoint *endpoint = g_new0(Endpoint, 1);
		endpoint->name = g_strdup(name->data);
		endpoint->fault = fill_in(endpoint, draft);
		g_ptr_array_add(endpoints, endpoint);
	}
	return endpoints;
}

const Endpoint *endpoints_find(const GPtrArray *endpoints, const char *name)
{
	ptr_array_each (const Endpoint, endpoint, endpoints)
		if (!g_ascii_strcasecmp(endpoint->name, name))
			return endpoint;
	return NULL;
}
