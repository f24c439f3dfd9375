#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/text.h"

#define FLUSH_BYTES 65536

static const char *const style_codes[] = { "", "1", "2", "31", "32", "33" };
static const char *const falsehoods[] = { "never", "false", "no", "off", "0", NULL };

typedef struct {
	char *text;
	Style style;
} Cell;

void output_init(Output *out)
{
	*out = (Output){ .text = g_string_new(""),
			 .color = -1,
			 .scratch = ptr_array_owning(g_free) };
}

void output_configure(Output *out, Repo *repo)
{
	out->repo = repo;
}

static bool wants_color(Repo *repo)
{
	const char *refusal = g_getenv("NO_COLOR");
	if (!repo || (refusal && *refusal))
		return false;
	const char *setting =
		repo_config(repo, "color.crucible", repo_config(repo, "color.ui", "auto"));
	if (!g_ascii_strcasecmp(setting, "always"))
		return true;
	bool terminal = isatty(STDOUT_FILENO) || g_getenv("GIT_PAGER_IN_USE");
	return terminal && text_index(falsehoods, setting) < 0 &&
	       g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool output_has_color(Output *out)
{
	if (out->color < 0)
		out->color = wants_color(out->repo);
	return out->color;
}

static void write_out(Output *out)
{
	if (out->copy.take)
		out->copy.take(out->copy.data, out->text->str, out->text->len);
	bool written = fwrite(out->text->str, 1, out->text->len, stdout) == out->text->len &&
		       !fflush(stdout);
	/* A reader that has seen enough, such as head, is no failure. */
	out->failed |= !written && errno != EPIPE;
	g_string_truncate(out->text, 0);
}

void output_flush(Output *out)
{
	if (!out->paged || !isatty(STDOUT_FILENO))
		write_out(out);
}

static bool page(const Output *out, Repo *repo)
{
	if (!out->paged || !out->text->len || !isatty(STDOUT_FILENO) ||
	    text_index(falsehoods, repo_config(repo, "pager.crucible", "true")) >= 0)
		return false;
	g_autofree char *pager = git_output(GIT_ARGS("var", "GIT_PAGER"), NULL, NULL);
	if (!pager || !*pager || !strcmp(pager, "cat"))
		return false;
	/* As git sets them. */
	g_auto(GStrv) env = g_environ_setenv(
		g_environ_setenv(g_get_environ(), "LESS", "FRX", FALSE), "LV", "-c", FALSE);
	Process process = { .argv = (const char *[]){ "/bin/sh", "-c", pager, NULL },
			    .env = env,
			    .input = out->text->str };
	ProcessResult result;
	/* Ctrl-C is the pager's to handle. */
	interrupt_defer();
	process_run(&process, &result, NULL);
	return result.exit_code != 127;
}

bool output_finish(Output *out, Repo *repo)
{
	if (!page(out, repo))
		write_out(out);
	g_string_free(out->text, TRUE);
	g_ptr_array_unref(out->scratch);
	return !out->failed;
}

static void append_styled(Output *out, Style style, const char *text)
{
	if (style && *text && output_has_color(out))
		g_string_append_printf(out->text, "\033[%sm%s\033[m", style_codes[style], text);
	else
		g_string_append(out->text, text);
}

static char *format_printable(const char *format, va_list args)
{
	g_autofree char *raw = g_strdup_vprintf(format, args);
	return text_printable(raw, false);
}

void out_text(Output *out, Style style, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *text = format_printable(format, args);
	va_end(args);
	append_styled(out, style, text);
}

void out_line(Output *out, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *text = format_printable(format, args);
	va_end(args);
	g_string_append(out->text, text);
	out_blank(out);
}

void out_blank(Output *out)
{
	g_string_append_c(out->text, '\n');
	if (out->text->len > FLUSH_BYTES)
		output_flush(out);
}

void out_block(Output *out, const char *indent, const char *text)
{
	g_autofree char *printable = text_printable(text, true);
	g_auto(GStrv) lines = g_strsplit(printable, "\n", -1);
	for (char **line = lines; *line; line++)
		g_string_append_printf(out->text, "%s%s\n", **line ? indent : "", *line);
}

void out_json(Output *out, cJSON *document)
{
	json_write(out->text, document);
	out_blank(out);
}

void out_json_begin_array(Output *out)
{
	g_string_append_c(out->text, '[');
}

GString *out_json_next(Output *out)
{
	if (out->elements++) {
		g_string_append_c(out->text, ',');
		out_blank(out);
	}
	return out->text;
}

void out_json_element(Output *out, cJSON *element)
{
	json_write(out_json_next(out), element);
}

void out_json_end_array(Output *out)
{
	out_line(out, "]");
}

const char *out_keep(Output *out, char *text)
{
	g_ptr_array_add(out->scratch, text);
	return text;
}

Table table_new(const char *align)
{
	return (Table){ align, array_new(Cell) };
}

void table_cell(Table *table, Style style, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	Cell cell = { format_printable(format, args), style };
	va_end(args);
	g_array_append_val(table->cells, cell);
}

static void print_row(Output *out, const char *align, const int *widths, const Cell *cells)
{
	int gap = 0;
	for (size_t column = 0; align[column]; column++) {
		int padding = widths[column] - text_width(cells[column].text);
		if (*cells[column].text) {
			g_string_append_printf(out->text, "%*s",
					       gap + (align[column] == 'r' ? padding : 0), "");
			append_styled(out, cells[column].style, cells[column].text);
			gap = align[column] == 'r' ? 2 : padding + 2;
		} else if (widths[column]) {
			gap += padding + 2;
		}
	}
	out_blank(out);
}

void out_table(Output *out, const char *indent, Table *table)
{
	size_t columns = strlen(table->align);
	g_autofree int *widths = g_new0(int, columns);
	Cell *cells = array_data(Cell, table->cells);
	for (size_t i = 0; i < table->cells->len; i++)
		widths[i % columns] = MAX(widths[i % columns], text_width(cells[i].text));
	for (size_t i = 0; i + columns <= table->cells->len; i += columns) {
		g_string_append(out->text, indent);
		print_row(out, table->align, widths, &cells[i]);
	}
	array_each (Cell, cell, table->cells)
		g_free(cell->text);
	g_array_unref(table->cells);
}
