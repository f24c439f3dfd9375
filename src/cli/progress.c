#include "cli/progress.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"

/* How often a status that comes with no build is shown. */
#define LIVE_SECONDS 0.1
#define LOGGED_SECONDS 5

void progress_init(Progress *progress)
{
	*progress = (Progress){ .live = isatty(STDERR_FILENO) &&
					g_strcmp0(g_getenv("TERM"), "dumb") != 0,
				.status = g_string_new(""),
				.printed_at = clock_seconds() };
}

static void clear(Progress *progress)
{
	if (progress->shown)
		fputs("\r\033[K", stderr);
	progress->shown = false;
}

void progress_release(Progress *progress)
{
	clear(progress);
	g_string_free(g_steal_pointer(&progress->status), TRUE);
}

static void print(const char *label, const char *text)
{
	g_autofree char *printable = text_printable(text, true);
	fprintf(stderr, "%s%s\n", label, printable);
}

static void show(Progress *progress, const char *activity)
{
	const char *status = progress->status->str;
	g_autofree char *raw =
		g_strconcat(status, *status && *activity ? ": " : "", activity, NULL);
	g_autofree char *line = text_printable(raw, false);
	struct winsize size = { 0 };
	progress->printed_at = clock_seconds();
	if (!progress->live) {
		print("", line);
		return;
	}
	/* A line that wraps cannot be rewritten. */
	int columns = !ioctl(STDERR_FILENO, TIOCGWINSZ, &size) && size.ws_col ? size.ws_col : 80;
	while (*line && text_width(line) >= columns)
		*g_utf8_prev_char(line + strlen(line)) = '\0';
	fprintf(stderr, "\r%s\033[K", line);
	progress->shown = *line;
}

void progress_say(void *data, Say kind, const char *text)
{
	Progress *progress = data;
	if (kind == SAY_STATUS) {
		g_string_assign(progress->status, text);
		if (!*text)
			clear(progress);
		else if (clock_seconds() - progress->printed_at >=
			 (progress->live ? LIVE_SECONDS : LOGGED_SECONDS))
			show(progress, "");
	} else if (kind == SAY_ACTIVITY) {
		if (*text || progress->live)
			show(progress, text);
	} else {
		clear(progress);
		print(kind == SAY_WARNING ? "warning: " : "", text);
	}
}

void progress_error(const char *message)
{
	print("error: ", message);
}
