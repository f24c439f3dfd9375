/* The part of git/repo.h that reads the user's git config. */
#include "git/repo.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "base/units.h"

static GHashTable *read_config(void)
{
	GHashTable *config = string_table_owning(g_free);
	g_autoptr(GString) list = g_string_new("");
	git_run(&(Process){ .argv = GIT_ARGS("config", "-z", "--list"), .out = sink_string(list) },
		NULL);
	for (const char *entry = list->str; entry < list->str + list->len;
	     entry += strlen(entry) + 1) {
		size_t length = strcspn(entry, "\n");
		g_hash_table_insert(config, g_strndup(entry, length),
				    g_strdup(entry[length] ? entry + length + 1 : "true"));
	}
	return config;
}

static GHashTable *config_of(Repo *repo)
{
	if (!repo->config)
		repo->config = read_config();
	return repo->config;
}

const char *repo_config(Repo *repo, const char *key, const char *fallback)
{
	const char *value = g_hash_table_lookup(config_of(repo), key);
	return value ? value : fallback;
}

bool repo_config_size(Repo *repo, const char *key, const char *fallback, double *bytes,
		      GError **error)
{
	g_autofree char *lower = g_ascii_strdown(key, -1);
	bool read = quantity_parse_in(repo_config(repo, lower, fallback), "B", bytes, error);
	if (!read)
		g_prefix_error(error, "%s: ", key);
	return read;
}

bool repo_config_is_true(Repo *repo, const char *key)
{
	return text_truth(repo_config(repo, key, "")) > 0;
}

char *repo_config_lines(Repo *repo, const char *const *prefixes)
{
	g_autoptr(GList) names =
		g_list_sort(g_hash_table_get_keys(config_of(repo)), (GCompareFunc)strcmp);
	GString *lines = g_string_new("");
	for (const GList *name = names; name; name = name->next)
		for (const char *const *prefix = prefixes; *prefix; prefix++)
			if (g_str_has_prefix(name->data, *prefix))
				g_string_append_printf(lines, "%s=%s\n", (char *)name->data,
						       repo_config(repo, name->data, ""));
	return g_string_free(lines, FALSE);
}

static char *identity_part(Repo *repo, const char *variable, const char *key)
{
	const char *value = g_getenv(variable);
	char *part = g_strdup(value ? value : repo_config(repo, key, ""));
	return g_strstrip(g_strdelimit(part, "<>\n", ' '));
}

char *repo_identity(Repo *repo)
{
	g_autofree char *name = identity_part(repo, "GIT_AUTHOR_NAME", "user.name");
	g_autofree char *email = identity_part(repo, "GIT_AUTHOR_EMAIL", "user.email");
	return *name ? g_strdup_printf("%s <%s>", name, email) : NULL;
}
