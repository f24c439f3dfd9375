#include "jobs/sources.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/text.h"
#include "git/history.h"
#include "git/objects.h"

/* Stops just past the limit, which report_read() then refuses. */
static bool take_bytes(void *text, const char *bytes, size_t length)
{
	return g_string_append_len(text, bytes, (gssize)length)->len <= LIMIT_REPORT_BYTES;
}

static bool read_file(const char *path, GString *text, GError **error)
{
	if (!path && isatty(STDIN_FILENO))
		return error_fail(error, ERROR_INPUT,
				  "it is a terminal; name a file, or pipe one in");
	FILE *file = path ? fopen(path, "rbe") : stdin;
	struct stat status;
	bool fits = !file || fstat(fileno(file), &status) ||
		    report_check_size((size_t)status.st_size, error);
	char block[BUFSIZ * 8];
	for (bool more = file && fits; more && !feof(file) && !ferror(file);)
		more = take_bytes(text, block, fread(block, 1, sizeof block, file));
	bool read = file && !ferror(file);
	if (!read)
		error_set(error, ERROR_INPUT, "cannot read it: %s", g_strerror(errno));
	if (file && path)
		fclose(file);
	return read && fits;
}

/* Adds "BLOB COMMIT" for each note, as `git cat-file` takes them. */
static bool list_notes(const char *ref, GString *notes, GError **error)
{
	g_autofree char *tree =
		git_output(GIT_ARGS("ls-tree", "-r", "--full-tree", ref), NULL, error);
	g_auto(GStrv) entries = g_strsplit(tree ? tree : "", "\n", -1);
	for (char **entry = entries; *entry; entry++) {
		const char *blob = strstr(*entry, " blob "), *tab = strchr(*entry, '\t');
		g_autoptr(GString) commit = g_string_new(tab ? tab + 1 : "");
		g_string_replace(commit, "/", "", 0);
		if (blob && id_is_valid(commit->str))
			g_string_append_printf(notes, "%.*s %s\n", (int)strcspn(blob + 6, "\t"),
					       blob + 6, commit->str);
	}
	return tree != NULL;
}

/* `batch` has a line "SIZE COMMIT" before each note. A line that is in two refs counts once. */
static void label_lines(const GString *batch, GString *text)
{
	g_autoptr(GPtrArray) labelled = ptr_array_owning(g_free);
	for (char *at = batch->str, *end = at + batch->len, *commit; at < end;) {
		size_t size = g_ascii_strtoull(at, &commit, 10);
		char *note = memchr(at, '\n', (size_t)(end - at));
		if (!note || size >= (size_t)(end - note) - 1)
			break;
		*note++ = '\0';
		note[size] = '\0';
		at = note + size + 1;
		for (char *line; (line = strsep(&note, "\n"));)
			g_ptr_array_add(labelled, g_strconcat(commit + 1, " ", line, "\n", NULL));
	}
	g_ptr_array_sort(labelled, text_compare);
	for (guint i = 0; i < labelled->len; i++)
		if (!i || text_compare(&labelled->pdata[i - 1], &labelled->pdata[i]))
			g_string_append(text, labelled->pdata[i]);
}

/* What git-perf has yet to push waits in refs of its own. */
static bool read_git_perf_notes(const char *ref, GString *text, GError **error)
{
	g_autofree char *waiting = g_strconcat(ref, "-write-*", NULL);
	g_autofree char *list =
		git_output(GIT_ARGS("for-each-ref", "--format=%(objectname)", "--", ref, waiting),
			   NULL, error);
	if (!list)
		return false;
	if (!*list)
		return error_fail(
			error, ERROR_INPUT,
			"there is no such ref; get it with 'git fetch origin " GIT_PERF_REF
			":" GIT_PERF_REF "'");
	g_auto(GStrv) tips = g_strsplit(list, "\n", -1);
	g_autoptr(GString) notes = g_string_new("");
	g_autoptr(GString) batch = g_string_new("");
	for (char **tip = tips; *tip; tip++)
		if (!list_notes(*tip, notes, error))
			return false;
	if (!git_run(&(Process){ GIT_ARGS("cat-file", "--buffer", "--batch=%(objectsize) %(rest)"),
				 .input = notes->str, .out = { take_bytes, batch } },
		     error))
		return false;
	if (batch->len > LIMIT_REPORT_BYTES)
		return error_fail(
			error, ERROR_INPUT,
			"it is larger than %zu MiB; drop old measurements with 'git perf remove'",
			LIMIT_REPORT_BYTES / MIB);
	label_lines(batch, text);
	return true;
}

Source *source_read(Format format, const char *name, GError **error)
{
	if (!name || !strcmp(name, "-"))
		name = format == FORMAT_GIT_PERF ? GIT_PERF_REF : NULL;
	g_autoptr(Source) source = g_new(Source, 1);
	*source = (Source){ name ? g_strdup_printf("'%s'", name) : g_strdup("standard input"),
			    .commits = g_hash_table_new(NULL, NULL) };
	g_autoptr(GString) text = g_string_new("");
	if (format == FORMAT_GIT_PERF ? read_git_perf_notes(name, text, error)
				      : read_file(name, text, error))
		source->report =
			report_take(format, g_string_free_to_bytes(g_steal_pointer(&text)), error);
	if (source->report)
		return g_steal_pointer(&source);
	source_blame(source, NULL, error);
	return NULL;
}

void source_free(Source *source)
{
	if (!source)
		return;
	report_free(source->report);
	g_hash_table_unref(source->commits);
	g_free(source->label);
	g_free(source);
}

bool source_blame(const Source *source, const Result *result, GError **error)
{
	if (result && result->line)
		g_prefix_error(error, "line %u: ", result->line);
	g_prefix_error(error, "cannot import %s: ", source->label);
	return false;
}

/* Full ids go this way, so that a partial clone does not ask its remote for each that it lacks. */
static bool resolve_ids(Source *source, const GPtrArray *ids, GError **error)
{
	g_autoptr(GPtrArray) present = ids->len ? history_present(ids, error) : g_ptr_array_new();
	g_autoptr(GHashTable) set = string_table_new(NULL);
	if (!present)
		return false;
	ptr_array_each (char, id, present)
		g_hash_table_add(set, id);
	ptr_array_each (char, id, ids)
		if (g_hash_table_contains(set, id))
			g_hash_table_insert(source->commits, id, (char *)text_intern_string(id));
	return true;
}

static bool resolve_names(Source *source, const GPtrArray *names, GError **error)
{
	if (!names->len)
		return true;
	g_autoptr(GString) input = g_string_new("");
	ptr_array_each (const char, name, names)
		g_string_append_printf(input, "%s^{commit}\n", name);
	g_autofree char *output = git_output(
		GIT_ARGS("cat-file", "--buffer", "--batch-check=%(objectname)"), input->str, error);
	char *rest = output;
	for (guint i = 0; rest && i < names->len; i++) {
		const char *id = strsep(&rest, "\n");
		if (id_is_valid(id))
			g_hash_table_insert(source->commits, names->pdata[i],
					    (char *)text_intern_string(id));
	}
	return output != NULL;
}

/* For the few that the batches could not find: an unusual spelling, or an error that explains. */
static bool resolve_one(Source *source, const Repo *repo, const char *revision, GHashTable *unknown,
			GError **error)
{
	bool kept = unknown && id_is_valid(revision);
	g_autoptr(GError) failure = NULL;
	g_autofree char *id = kept ? g_strdup(revision) : repo_resolve(repo, revision, &failure);
	if (failure) {
		g_set_error(error, failure->domain, failure->code, "%s%s", failure->message,
			    id_is_valid(revision) ? ", or pass --keep-unknown" : "");
		return false;
	}
	if (kept)
		g_hash_table_add(unknown, (char *)text_intern_string(id));
	g_hash_table_insert(source->commits, (char *)revision, (char *)text_intern_string(id));
	return true;
}

bool source_resolve(Source *source, const Repo *repo, GHashTable *unknown, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	ptr_array_each (const Result, result, source->report->results) {
		char *revision = (char *)result->commit;
		if (revision && !strchr(revision, '\n') &&
		    g_hash_table_insert(source->commits, revision, NULL))
			g_ptr_array_add(id_is_valid(revision) ? ids : names, revision);
	}
	if (!resolve_ids(source, ids, error) || !resolve_names(source, names, error))
		return source_blame(source, NULL, error);
	ptr_array_each (const Result, result, source->report->results)
		if (result->commit && !g_hash_table_lookup(source->commits, result->commit) &&
		    !resolve_one(source, repo, result->commit, unknown, error))
			return source_blame(source, result, error);
	return true;
}
