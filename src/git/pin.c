#include "git/pin.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"

/* Longer than any line of a patch's headers. */
#define HEADER_BYTES 20000

/* Without lines, `start` is the line before the gap. */
typedef struct {
	int start, count;
} Span;

typedef struct {
	Span before, after;
} Hunk;

typedef struct {
	char *before, *after; /* `after` is NULL if the file was deleted */
	bool binary;
	GArray *hunks;
} FileChange;

typedef struct {
	GPtrArray *files;
	GString *line;
} Patch;

static void file_change_free(FileChange *file)
{
	g_free(file->before);
	g_free(file->after);
	g_array_unref(file->hunks);
	g_free(file);
}

static void set_path(char **path, const char *text, size_t length)
{
	g_autofree char *inner =
		*text == '"' && length > 1 ? g_strndup(text + 1, length - 2) : NULL;
	g_free(*path);
	*path = inner ? g_strcompress(inner) : g_strndup(text, length);
}

static Span parse_span(char **text)
{
	Span span = { (int)g_ascii_strtoll(*text + 2, text, 10), 1 };
	if (**text == ',')
		span.count = (int)g_ascii_strtoll(*text + 1, text, 10);
	return span;
}

static char *after_prefix(char *line, const char *prefix)
{
	return g_str_has_prefix(line, prefix) ? line + strlen(prefix) : NULL;
}

static void parse_line(GPtrArray *files, char *line)
{
	FileChange *file = files->len ? files->pdata[files->len - 1] : NULL;
	char *rest;
	if ((rest = after_prefix(line, "diff --git "))) {
		g_ptr_array_add(files, file = g_new0(FileChange, 1));
		file->hunks = array_new(Hunk);
		/* The two names are the same, unless further lines tell of a rename. */
		set_path(&file->before, rest, strlen(rest) / 2);
		file->after = g_strdup(file->before);
	} else if (!file) {
		return;
	} else if ((rest = after_prefix(line, "rename from "))) {
		set_path(&file->before, rest, strlen(rest));
	} else if ((rest = after_prefix(line, "rename to "))) {
		set_path(&file->after, rest, strlen(rest));
	} else if (after_prefix(line, "deleted file ")) {
		g_clear_pointer(&file->after, g_free);
	} else if (after_prefix(line, "Binary files ")) {
		file->binary = true;
	} else if ((rest = after_prefix(line, "@@"))) {
		Hunk hunk = { parse_span(&rest) };
		hunk.after = parse_span(&rest);
		g_array_append_val(file->hunks, hunk);
	}
}

static bool patch_take(void *data, const char *bytes, size_t length)
{
	const Patch *patch = data;
	for (const char *end = bytes + length; bytes < end;) {
		const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
		if (patch->line->len < HEADER_BYTES)
			g_string_append_len(patch->line, bytes, (newline ? newline : end) - bytes);
		if (!newline)
			break;
		parse_line(patch->files, patch->line->str);
		g_string_truncate(patch->line, 0);
		bytes = newline + 1;
	}
	return true;
}

/* FileChange, between two commits or of one. */
static GPtrArray *patch_read(const char *const *commits, const GPtrArray *paths, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add_many(builder, "--no-replace-objects", "-c", "core.quotePath=false",
				"diff-tree", "-r", "-M", "-U0", "--no-prefix", "--no-commit-id",
				"--root", "--diff-merges=first-parent", NULL);
	g_strv_builder_addv(builder, (const char **)commits);
	g_strv_builder_add(builder, "--");
	for (guint i = 0; paths && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		g_autofree char *spec = g_strconcat(":(top)", strcmp(path, ".") ? path : "", NULL);
		g_strv_builder_add(builder, spec);
	}
	g_auto(GStrv) args = g_strv_builder_end(builder);
	g_autoptr(GPtrArray) files = ptr_array_owning(file_change_free);
	g_autoptr(GString) line = g_string_new("");
	Patch patch = { files, line };
	Process git = { .argv = (const char *const *)args, .out = { patch_take, &patch } };
	return git_run(&git, error) ? g_steal_pointer(&files) : NULL;
}

typedef struct {
	Pin pin;
	double weight;
} Choice;

static void consider(Choice *best, const char *path, int first, int count, double weight)
{
	if (weight <= best->weight)
		return;
	first = MAX(first, 1);
	*best = (Choice){ { text_intern_string(path), first, first + MAX(count, 1) - 1 }, weight };
}

/* The first of `edits` that does not lie wholly above `line`. */
static guint first_edit(const GArray *edits, int line)
{
	guint low = 0, high = edits->len;
	while (low < high) {
		guint middle = (low + high) / 2;
		Span before = array_data(Hunk, edits)[middle].before;
		if (before.start + MAX(before.count, 1) <= line)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static int line_after(Span span)
{
	return span.start + MAX(span.count, 1);
}

/* Carries the hunk's lines through the file's later `edits`, and considers each piece. */
static void follow(const Hunk *hunk, const char *path, const GArray *edits, Choice *best)
{
	const Hunk *all = array_data(Hunk, edits);
	int line = MAX(hunk->after.start, 1), end = line + MAX(hunk->after.count, 1);
	/* A removal has one line to show for all that it took. */
	int weight = hunk->after.count ? 1 : hunk->before.count;
	for (guint i = first_edit(edits, line); line < end; i++) {
		int shift = i ? line_after(all[i - 1].after) - line_after(all[i - 1].before) : 0;
		int stop = i < edits->len ? line_after(all[i].before) - all[i].before.count : end;
		int intact = MIN(stop, end) - line;
		consider(best, path, line + shift, intact, (double)intact * weight);
		if (stop >= end)
			break;
		consider(best, path, all[i].after.start, all[i].after.count, 0.5);
		line = line_after(all[i].before);
	}
}

static Pin choose(const GPtrArray *own, const GPtrArray *later)
{
	g_autoptr(GArray) none = array_new(Hunk);
	g_autoptr(GHashTable) by_path = string_table_new(NULL);
	ptr_array_each (FileChange, file, later)
		g_hash_table_insert(by_path, file->before, file);
	Choice best = { 0 };
	ptr_array_each (const FileChange, file, own) {
		const FileChange *since =
			file->after ? g_hash_table_lookup(by_path, file->after) : NULL;
		const char *path = since ? since->after : file->after;
		double whole = file->binary ? 1.5 : 0.25;
		if (!path)
			continue;
		if (!file->hunks->len && whole > best.weight)
			best = (Choice){ { text_intern_string(path) }, whole };
		array_each (Hunk, hunk, file->hunks)
			follow(hunk, path, since ? since->hunks : none, &best);
	}
	return best.pin;
}

bool pin_find(const char *commit, const char *head, const GPtrArray *paths, Pin *pin,
	      GError **error)
{
	g_autoptr(GPtrArray) later = strcmp(commit, head) != 0
					     ? patch_read(GIT_ARGS(commit, head), NULL, error)
					     : g_ptr_array_new();
	for (; later; paths = NULL) {
		g_autoptr(GPtrArray) own = patch_read(GIT_ARGS(commit), paths, error);
		if (!own)
			break;
		*pin = choose(own, later);
		if (pin->path || !paths || !paths->len)
			return true;
	}
	return false;
}
