#include "git/repo.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "base/units.h"

static const char *subcommand(const char *const *args)
{
	while (args[1] && (**args == '-' || strchr(*args, '=')))
		args++;
	return *args;
}

const char *git_reason(char *said, const char *fallback)
{
	const char *reason = g_strstrip(said);
	if (g_str_has_prefix(reason, "fatal: "))
		reason += strlen("fatal: ");
	return *reason ? reason : fallback;
}

bool git_run(const Process *process, GError **error)
{
	g_autoptr(GPtrArray) argv = g_ptr_array_new();
	g_ptr_array_add(argv, "git");
	for (const char *const *arg = process->argv; *arg; arg++)
		g_ptr_array_add(argv, (char *)*arg);
	g_ptr_array_add(argv, NULL);

	g_autoptr(GString) said = g_string_new("");
	Process git = *process;
	git.argv = (const char *const *)argv->pdata;
	git.err = sink_string(said);
	if (!git.out.take)
		git.out = git.err;
	ProcessResult result;
	if (!process_run(&git, &result, error))
		return false;
	if (result.exit_code == 0 || result.stopped)
		return true;
	g_autofree char *ending = process_describe(&result);
	return error_fail(error, ERROR_SYSTEM, "git %s: %s", subcommand(process->argv),
			  git_reason(said->str, ending));
}

char *git_output(const char *const *args, const char *input, GError **error)
{
	g_autoptr(GString) out = g_string_new("");
	if (!git_run(&(Process){ .argv = args, .input = input, .out = sink_string(out) }, error))
		return NULL;
	return g_strchomp(g_string_free(g_steal_pointer(&out), FALSE));
}

GPtrArray *git_split_lines(const char *text)
{
	g_autofree char **split = g_strsplit(text, "\n", -1);
	GPtrArray *lines = ptr_array_owning(g_free);
	for (char **line = split; *line; line++)
		g_ptr_array_add(lines, *line);
	return lines;
}

GPtrArray *git_lines(const char *const *args, const char *input, GError **error)
{
	g_autofree char *text = git_output(args, input, error);
	return text ? git_split_lines(text) : NULL;
}

/* The files that we write would not otherwise follow core.sharedRepository. */
static void share_as_configured(Repo *repo)
{
	const char *value = repo_config(repo, "core.sharedrepository", "umask");
	mode_t exact = (mode_t)strtoul(value, NULL, 8);
	if (text_index(GIT_ARGS("group", "true", "yes", "on", "1"), value) >= 0)
		umask(umask(0) & ~070U);
	else if (text_index(GIT_ARGS("all", "world", "everybody", "2"), value) >= 0)
		umask(umask(0) & ~075U);
	else if ((exact & 0600) == 0600)
		umask(~(exact | (exact & 0444) >> 2) & 0777);
}

Repo *repo_open(GError **error)
{
	enum { FORMAT, SHALLOW, INSIDE, OWN, COMMON, OBJECTS, REST };
	g_autoptr(GError) failure = NULL;
	g_autofree char *answer =
		git_output(GIT_ARGS("rev-parse", "--show-object-format", "--is-shallow-repository",
				    "--is-inside-work-tree", "--path-format=absolute", "--git-dir",
				    "--git-common-dir", "--git-path", "objects", "--local-env-vars",
				    "--show-cdup"),
			   NULL, &failure);
	g_auto(GStrv) lines = g_strsplit(answer ? answer : "", "\n", -1);
	if (g_strv_length(lines) <= REST) {
		error_set(error, ERROR_INPUT,
			  "%s\nrun this inside a repository, with git 2.36 or later",
			  failure ? failure->message : "git gave an unexpected answer");
		return NULL;
	}
	Repo *repo = g_new0(Repo, 1);
	repo->shallow = !strcmp(lines[SHALLOW], "true");
	repo->sha256 = !strcmp(lines[FORMAT], "sha256");
	repo->git_dir = g_strdup(lines[OWN]);
	repo->common_dir = g_strdup(lines[COMMON]);
	repo->objects_dir = g_strdup(lines[OBJECTS]);
	repo->state_dir = g_build_filename(repo->common_dir, "crucible", NULL);
	char **line = &lines[REST];
	g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
	for (; *line && g_str_has_prefix(*line, "GIT_"); line++)
		g_strv_builder_add(variables, *line);
	repo->local_variables = g_strv_builder_end(variables);
	if (*line || !strcmp(lines[INSIDE], "true"))
		repo->work_tree = realpath(*line ? *line : ".", NULL);
	share_as_configured(repo);
	return repo;
}

void repo_free(Repo *repo)
{
	if (!repo)
		return;
	g_free(repo->common_dir);
	g_free(repo->git_dir);
	g_free(repo->objects_dir);
	g_free(repo->work_tree);
	g_free(repo->state_dir);
	g_strfreev(repo->local_variables);
	g_clear_pointer(&repo->config, g_hash_table_unref);
	g_free(repo);
}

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
	return text_index(GIT_ARGS("true", "yes", "on", "1"), repo_config(repo, key, "")) >= 0;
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

static char *verify(const char *revision)
{
	char *id = git_output(
		GIT_ARGS("rev-parse", "--verify", "--quiet", "--end-of-options", revision), NULL,
		NULL);
	if (id && *id == '^')
		g_clear_pointer(&id, g_free);
	return id;
}

char *repo_resolve(const Repo *repo, const char *revision, GError **error)
{
	/* A suffix would become part of the pattern in ":/text". */
	g_autofree char *object = *revision == ':' ? verify(revision) : g_strdup(revision);
	g_autofree char *peeled = object ? g_strconcat(object, "^{commit}", NULL) : NULL;
	char *id = peeled ? verify(peeled) : NULL;
	if (id || !interrupt_check(error))
		return id;
	const char *advice = "name a commit, tag or branch that 'git log' knows";
	if (!strcmp(revision, "HEAD"))
		advice = "this branch has no commits yet, so commit something first";
	else if (repo->shallow)
		advice = "this clone is shallow, and 'git fetch --unshallow --tags' gets the rest";
	error_set(error, ERROR_INPUT, "unknown revision '%s'; %s", revision, advice);
	return NULL;
}

bool repo_is_dirty(const Repo *repo)
{
	const char *const *args =
		GIT_ARGS("--no-optional-locks", "status", "--porcelain", "--untracked-files=no",
			 "--", ":/", ":(top,exclude).crucible");
	g_autofree char *changes = repo->work_tree ? git_output(args, NULL, NULL) : NULL;
	return changes && *changes;
}

char *repo_top_file(const Repo *repo, const char *name)
{
	g_autofree char *path =
		g_build_filename(repo->work_tree ? repo->work_tree : repo->state_dir, name, NULL);
	if (repo->work_tree)
		return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
	g_autofree char *blob = g_strconcat("HEAD:", name, NULL);
	g_autoptr(GString) text = g_string_new("");
	Process git = { .argv = GIT_ARGS("cat-file", "blob", blob), .out = sink_string(text) };
	return git_run(&git, NULL) && files_make_directory(repo->state_dir, 0777, NULL) &&
			       g_file_set_contents(path, text->str, (gssize)text->len, NULL)
		       ? g_steal_pointer(&path)
		       : NULL;
}

char *repo_state_folder(const Repo *repo, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(repo->state_dir, name, NULL);
	return files_make_directory(path, 0777, error) ? g_steal_pointer(&path) : NULL;
}

Lock *repo_lock(const Repo *repo, const char *name, LockFlags flags, GError **error)
{
	g_autofree char *folder = repo_state_folder(repo, "locks", error);
	g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
	return path ? lock_take(path, flags, error) : NULL;
}
