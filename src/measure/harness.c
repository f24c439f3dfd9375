#include "measure/harness.h"

#include <fcntl.h>
#include <stdint.h>
#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "measure/executor.h"
#include "measure/matching.h"

/* POSIX's dialect, which Google Benchmark has, refuses a backslash before "]" or "}". */
static char *escape_regex(const char *name)
{
	GString *escaped = g_string_new("");
	for (; *name; name++)
		g_string_append_printf(escaped, strchr("\\^$.|?*+()[{", *name) ? "\\%c" : "%c",
				       *name);
	return g_string_free(escaped, FALSE);
}

static char *filter_command(const Summary *summary, const GPtrArray *benchmarks)
{
	if (!summary->filter || !benchmarks->len)
		return NULL;
	bool as_regex = strstr(summary->filter, FILTER_REGEX);
	g_autoptr(GString) list = g_string_new("");
	ptr_array_each (const char, name, benchmarks) {
		g_autofree char *part = as_regex ? escape_regex(name) : text_shell_word(name);
		g_string_append_printf(list, as_regex ? "%s^%s$" : "%s%s",
				       !list->len ? ""
				       : as_regex ? "|"
						  : " ",
				       part);
	}
	g_autofree char *words = as_regex ? text_shell_word(list->str) : g_strdup(list->str);
	g_autoptr(GString) filter = g_string_new(summary->filter);
	g_string_replace(filter, as_regex ? FILTER_REGEX : FILTER_NAMES, words, 0);
	g_string_prepend(g_string_prepend_c(filter, ' '), summary->run);
	return filter->len <= LIMIT_FILTER_BYTES ? g_strdup(filter->str) : NULL;
}

static void collect_file(const char *path, const struct stat *status, void *paths)
{
	if (S_ISREG(status->st_mode) && !g_str_has_suffix(path, "/.git"))
		g_ptr_array_add(paths, g_strdup(path));
}

static GPtrArray *list_files(const Summary *summary, const Site *site)
{
	GPtrArray *paths = ptr_array_owning(g_free);
	ptr_array_each (const char, pattern, summary->file)
		matching_walk(site->dir, pattern, collect_file, paths);
	return paths;
}

static bool add_report(GPtrArray *reports, const Summary *summary, const char *source,
		       const char *bytes, size_t length, GError **error)
{
	g_autoptr(GError) failure = NULL;
	Report *report = report_read(summary->format, bytes ? bytes : "", length, &failure);
	if (report)
		g_ptr_array_add(reports, report);
	return report || error_fail(error, ERROR_RUN, "%s: %s", source, failure->message);
}

/* When each file was last changed, to tell what a run has written from what was there. */
static char *stamp(const char *path)
{
	struct stat status = { 0 };
	lstat(path, &status);
	return g_strdup_printf("%s %ju %jd.%ld", path, (uintmax_t)status.st_ino,
			       (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static bool add_files(GPtrArray *reports, const Summary *summary, const Site *site,
		      GHashTable *stale, GError **error)
{
	g_autoptr(GPtrArray) paths = list_files(summary, site);
	ptr_array_each (const char, path, paths) {
		if (!g_hash_table_add(stale, stamp(path)))
			continue;
		const char *name = path + strlen(site->dir) + 1;
		g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
		if (!file)
			return error_fail(error, ERROR_RUN, "'%s' cannot be read", name);
		if (!add_report(reports, summary, name, g_mapped_file_get_contents(file),
				g_mapped_file_get_length(file), error))
			return false;
	}
	return reports->len ||
	       error_fail(error, ERROR_RUN,
			  "the run wrote no file that matches '%s'; give its path from the "
			  "repository's root",
			  (char *)summary->file->pdata[0]);
}

GPtrArray *harness_run(const Summary *summary, const Site *site, const GPtrArray *benchmarks,
		       GError **error)
{
	g_autoptr(GPtrArray) before = list_files(summary, site);
	g_autoptr(GHashTable) stale = string_table_owning(NULL);
	ptr_array_each (const char, path, before) {
		/* The file system's clock is too coarse to show a quick rewrite. */
		utimensat(AT_FDCWD, path, (struct timespec[]){ { 1, 0 }, { 1, 0 } },
			  AT_SYMLINK_NOFOLLOW);
		g_hash_table_add(stale, stamp(path));
	}
	g_autofree char *filtered = filter_command(summary, benchmarks);
	g_autoptr(GString) out = g_string_new("");
	Command command = executor_command(summary);
	command.text = filtered ? filtered : summary->run;
	command.out = summary->file->len ? NULL : out;
	g_autoptr(GPtrArray) reports = ptr_array_owning(report_free);
	if (!site_run(site, &command, &(ProcessResult){ 0 }, error))
		return NULL;
	if (out->len >= LIMIT_OUTPUT_BYTES) {
		error_set(error, ERROR_RUN,
			  "it printed %zu MiB or more; have it write a report, and set 'file'",
			  LIMIT_OUTPUT_BYTES / MIB);
		return NULL;
	}
	bool read = command.out
			    ? add_report(reports, summary, "its output", out->str, out->len, error)
			    : add_files(reports, summary, site, stale, error);
	return read ? g_steal_pointer(&reports) : NULL;
}
