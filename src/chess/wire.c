#include "chess/wire.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

#define EXIT_SECONDS 0.2 /* from closing its output to having exited */
#define EXIT_STEP_MICROSECONDS 500
#define PIPE_BYTES 65536

struct Wire {
	Resident child;
	int cancel;
	GString *errors;
	bool errors_ended;
	double overdue; /* a deadline that had passed when we last looked for output */
	bool dropping;  /* the rest of a long line */
	size_t begin, end;
	char bytes[WIRE_LINE_BYTES + 1];
};

Wire *wire_open(const Process *process, int cancel, GError **error)
{
	Resident child;
	if (!resident_start(&child, process, error))
		return NULL;
	Wire *wire = g_new0(Wire, 1);
	wire->child = child;
	wire->cancel = cancel;
	wire->errors = g_string_new(NULL);
	return wire;
}

static void read_errors(Wire *wire)
{
	char bytes[PIPE_BYTES];
	ssize_t length = read(wire->child.err, bytes, sizeof bytes);
	wire->errors_ended = length == 0;
	if (length <= 0)
		return;
	g_string_append_len(wire->errors, bytes, length);
	if (wire->errors->len > WIRE_STDERR_BYTES)
		g_string_erase(wire->errors, 0, (gssize)(wire->errors->len - WIRE_STDERR_BYTES));
}

/* Waits for `fd`, and drains stderr meanwhile. A deadline that has passed allows one last look. */
static WireStatus await(Wire *wire, int fd, short event, double deadline)
{
	while (wire->overdue != deadline) {
		struct pollfd fds[] = { { fd, event, 0 },
					{ wire->cancel, POLLIN, 0 },
					{ wire->errors_ended ? -1 : wire->child.err, POLLIN, 0 } };
		double wait = ceil((deadline - clock_seconds()) * 1000);
		if (wait <= 0)
			wire->overdue = deadline;
		poll(fds, G_N_ELEMENTS(fds), (int)CLAMP(wait, 0, 60000));
		if (fds[1].revents)
			return WIRE_CANCELLED;
		if (fds[2].revents)
			read_errors(wire);
		if (fds[0].revents)
			return WIRE_OK;
	}
	/* Something that it started may be holding its pipes open. */
	ProcessResult result;
	return resident_has_exited(&wire->child, &result) ? WIRE_CLOSED : WIRE_LATE;
}

WireStatus wire_write(Wire *wire, const char *text, size_t length, double deadline)
{
	WireStatus status = WIRE_OK;
	while (length && status == WIRE_OK) {
		ssize_t written = write(wire->child.in, text, length);
		if (written >= 0) {
			text += written;
			length -= (size_t)written;
		} else {
			status = errno == EAGAIN ? await(wire, wire->child.in, POLLOUT, deadline)
						 : WIRE_CLOSED;
		}
	}
	return status;
}

static WireStatus fill(Wire *wire, double deadline)
{
	wire->end -= wire->begin;
	memmove(wire->bytes, wire->bytes + wire->begin, wire->end);
	wire->begin = 0;
	WireStatus status = await(wire, wire->child.out, POLLIN, deadline);
	if (status != WIRE_OK)
		return status;
	ssize_t length =
		read(wire->child.out, wire->bytes + wire->end, WIRE_LINE_BYTES - wire->end);
	if (length <= 0)
		return length < 0 && errno == EAGAIN ? WIRE_OK : WIRE_CLOSED;
	wire->end += (size_t)length;
	return WIRE_OK;
}

/* NULL if there is no whole line yet. */
static char *cut_line(Wire *wire)
{
	char *line = wire->bytes + wire->begin;
	size_t length = wire->end - wire->begin;
	char *feed = memchr(line, '\n', length);
	char *end = memchr(line, '\r', feed ? (size_t)(feed - line) : length);
	end = end ? end : feed;
	if (!end && length < WIRE_LINE_BYTES)
		return NULL;
	bool dropped = wire->dropping;
	wire->dropping = !end;
	wire->begin = end ? (size_t)(end + 1 - wire->bytes) : wire->end;
	*(end ? end : line + length) = '\0';
	return dropped ? line + strlen(line) : line;
}

WireStatus wire_read(Wire *wire, double deadline, char **line)
{
	WireStatus status = WIRE_OK;
	while (status == WIRE_OK && !(*line = cut_line(wire)))
		status = fill(wire, deadline);
	return status;
}

static bool await_exit(const Wire *wire, double deadline, ProcessResult *result)
{
	while (!resident_has_exited(&wire->child, result)) {
		if (clock_seconds() >= deadline)
			return false;
		g_usleep(EXIT_STEP_MICROSECONDS);
	}
	return true;
}

char *wire_describe_end(Wire *wire)
{
	ProcessResult result;
	return await_exit(wire, clock_seconds() + EXIT_SECONDS, &result)
		       ? process_describe(&result)
		       : g_strdup("closed its input or output");
}

void wire_take_stderr(Wire *wire, GString *log)
{
	read_errors(wire);
	if (!wire->errors->len)
		return;
	g_autofree char *plain = text_without_escapes(wire->errors->str, wire->errors->len);
	g_autofree char *printable = text_printable(plain, true);
	g_string_append_printf(log, "%s\n", g_strchomp(printable));
	g_string_truncate(wire->errors, 0);
}

void wire_hang_up(Wire *wire)
{
	resident_hang_up(&wire->child);
}

void wire_close(Wire *wire, double deadline)
{
	ProcessResult result;
	wire_hang_up(wire);
	await_exit(wire, deadline, &result);
	resident_end(&wire->child);
	g_string_free(wire->errors, TRUE);
	g_free(wire);
}
