#include "git/batch.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/limits.h"

/* The unanswered questions must fit in a pipe, or git and we would wait for each other. */
#define MOST_ASKED 96
#define CHUNK_BYTES 65536
#define LAST_WORDS_BYTES 1024

struct Batch {
	Resident git; /* its pid is 0 unless it runs */
	GArray *ids;  /* ObjectId */
	guint answered, asked;
	GString *output; /* unread from `at` on */
	size_t at;
	GString *last_words;
};

Batch *batch_new(void)
{
	Batch *batch = g_new(Batch, 1);
	*batch = (Batch){ .ids = array_new(ObjectId),
			  .output = g_string_new(""),
			  .last_words = g_string_new("") };
	return batch;
}

static void stop(Batch *batch)
{
	if (batch->git.pid)
		resident_end(&batch->git);
	batch->git.pid = 0;
	batch->asked = batch->answered;
	batch->at = g_string_truncate(batch->output, 0)->len;
}

void batch_free(Batch *batch)
{
	stop(batch);
	g_array_unref(batch->ids);
	g_string_free(batch->output, TRUE);
	g_string_free(batch->last_words, TRUE);
	g_free(batch);
}

bool batch_start(Batch *batch, GError **error)
{
	if (batch->git.pid)
		return true;
	g_auto(GStrv) env = git_local_environment();
	/* What was measured is still recorded after Ctrl-C, so git must not hear that. */
	Process git = { GIT_ARGS("git", "--no-replace-objects", "cat-file",
				 "--batch=%(objectsize) %(objecttype)"),
			env, .kind = PROCESS_SHIELDED };
	g_string_truncate(batch->last_words, 0);
	return resident_start(&batch->git, &git, error);
}

static const char *id_at(const Batch *batch, guint index)
{
	return array_data(ObjectId, batch->ids)[index].hex;
}

static bool ask(Batch *batch, GError **error)
{
	if (batch->asked == batch->ids->len || batch->asked - batch->answered > MOST_ASKED / 2)
		return true;
	if (!batch_start(batch, error))
		return false;
	g_autoptr(GString) lines = g_string_new("");
	for (; batch->asked < MIN(batch->ids->len, batch->answered + MOST_ASKED); batch->asked++)
		g_string_append_c(g_string_append(lines, id_at(batch, batch->asked)), '\n');
	/* If git is gone, the wait for its answer tells why. */
	if (write(batch->git.in, lines->str, lines->len) != (ssize_t)lines->len)
		resident_hang_up(&batch->git);
	return true;
}

/* Waits for some output, and gives its length, or 0 at its end. */
static size_t receive(Batch *batch, char *into, size_t room, GError **error)
{
	struct pollfd pipes[] = { { batch->git.out, POLLIN, 0 }, { batch->git.err, POLLIN, 0 } };
	ssize_t length;
	while ((length = read(batch->git.out, into, room)) < 0 && errno == EAGAIN)
		if (poll(pipes, G_N_ELEMENTS(pipes), -1) > 0 && pipes[1].revents)
			resident_read_tail(batch->git.err, batch->last_words, LAST_WORDS_BYTES);
	if (length > 0)
		return (size_t)length;
	resident_read_tail(batch->git.err, batch->last_words, LAST_WORDS_BYTES);
	error_set(error, ERROR_SYSTEM, "%s", git_reason(batch->last_words->str, "git gave up"));
	return 0;
}

/* Lasts until the next call. */
static char *take_line(Batch *batch, GError **error)
{
	GString *output = batch->output;
	char *end;
	while (!(end = memchr(output->str + batch->at, '\n', output->len - batch->at))) {
		size_t kept = g_string_erase(output, 0, (gssize)batch->at)->len;
		batch->at = 0;
		size_t length =
			receive(batch, g_string_set_size(output, kept + CHUNK_BYTES)->str + kept,
				CHUNK_BYTES, error);
		g_string_truncate(output, kept + length);
		if (!length)
			return NULL;
	}
	char *line = output->str + batch->at;
	*end = '\0';
	batch->at += (size_t)(end - line) + 1;
	return line;
}

/* Takes the line end after them too. */
static GBytes *take_bytes(Batch *batch, size_t size, GError **error)
{
	g_autofree char *bytes = g_malloc(size + 1);
	size_t done = MIN(size + 1, batch->output->len - batch->at);
	memcpy(bytes, batch->output->str + batch->at, done);
	batch->at += done;
	for (size_t length; done <= size; done += length)
		if (!(length = receive(batch, bytes + done, size + 1 - done, error)))
			return NULL;
	return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

/* As batch_read(), of the next object. After anything amiss, git is started afresh. */
static bool take_answer(Batch *batch, ObjectType type, GBytes **content, GError **error)
{
	*content = NULL;
	char *name, *line = ask(batch, error) ? take_line(batch, error) : NULL;
	bool read = line && (!g_str_has_suffix(line, " missing") ||
			     error_fail(error, ERROR_SYSTEM, "it is missing or damaged"));
	size_t size = read ? g_ascii_strtoull(line, &name, 10) : 0;
	if (read && size <= LIMIT_OBJECT_BYTES && !strcmp(g_strchug(name), object_type_names[type]))
		read = (*content = take_bytes(batch, size, error)) != NULL;
	batch->answered++;
	if (!*content)
		stop(batch);
	return read;
}

void batch_expect(Batch *batch, GArray *ids)
{
	if (batch->asked > batch->answered)
		stop(batch);
	g_array_unref(batch->ids);
	batch->ids = ids;
	batch->asked = batch->answered = 0;
	ask(batch, NULL);
}

bool batch_suits(const Batch *batch, const char *id)
{
	return batch->answered == batch->ids->len || !strcmp(id_at(batch, batch->answered), id);
}

bool batch_read(Batch *batch, const char *id, ObjectType type, GBytes **content, GError **error)
{
	if (batch->answered == batch->ids->len) {
		g_array_unref(batch->ids);
		batch->ids = array_new(ObjectId);
		id_set(array_data(ObjectId, g_array_set_size(batch->ids, 1)), id);
		batch->asked = batch->answered = 0;
	}
	return take_answer(batch, type, content, error);
}
