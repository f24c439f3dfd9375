#include "notes/redact.h"

#include <string.h>

char *redact_private(const char *value, const Repo *repo)
{
	g_autoptr(GString) text = g_string_new(value);
	if (repo->work_tree && strlen(repo->work_tree) > 1)
		g_string_replace(text, repo->work_tree, "$REPOSITORY", 0);
	if (strlen(g_get_home_dir()) > 1)
		g_string_replace(text, g_get_home_dir(), "$HOME", 0);
	g_autoptr(GRegex) local =
		g_regex_new("(?<![\\w.$~/}-])/(?!dev/(?!shm/)|usr/|bin/)(?:[\\w.+@-]++/)++",
			    G_REGEX_RAW, 0, NULL);
	g_autoptr(GRegex) secret = g_regex_new("(?i)(?:token|secret|passw(?:or)?d|key)\\w*+=\\K(?:'"
					       "[^']*+'|\"[^\"]*+\"|\\S++)|://\\K[^/\\s]+(?=@)",
					       G_REGEX_RAW, 0, NULL);
	g_autofree char *without_paths =
		g_regex_replace_literal(local, text->str, -1, 0, ".../", 0, NULL);
	return g_regex_replace_literal(secret, without_paths, -1, 0, "...", 0, NULL);
}
