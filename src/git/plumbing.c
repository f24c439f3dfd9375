#include "git/plumbing.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/limits.h"

const char *const object_type_names[] = { "commit", "tree", "blob" };

/* A git command that answers each line that it is sent. */
typedef struct {
	GPid pid;
	FILE *questions, *answers;
} Server;

struct Plumbing {
	Server reader, writers[G_N_ELEMENTS(object_type_names)];
	char *folder; /* for content on its way to a writer */
};

Plumbing *plumbing_new(void)
{
	return g_new0(Plumbing, 1);
}

/* What was measured is still recorded after Ctrl-C, so a server must not hear that. */
static void leave_terminal(void *unused G_GNUC_UNUSED)
{
	setsid();
}

static bool server_start(Server *server, const char *const *argv, GError **error)
{
	g_auto(GStrv) env = g_environ_setenv(g_get_environ(), "GIT_FLUSH", "1", TRUE);
	int in, out;
	if (!g_spawn_async_with_pipes(NULL, (char **)argv, env,
				      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
					      G_SPAWN_CLOEXEC_PIPES,
				      leave_terminal, NULL, &server->pid, &in, &out, NULL, error))
		return false;
	server->questions = fdopen(in, "w");
	server->answers = fdopen(out, "r");
	return true;
}

static void server_stop(Server *server)
{
	if (!server->pid)
		return;
	fclose(server->questions);
	fclose(server->answers);
	waitpid(server->pid, NULL, 0);
	*server = (Server){ 0 };
}

/* The first line of the answer, without its end. */
static char *server_ask(Server *server, const char *const *argv, const char *question,
			GError **error)
{
	if (!server->pid && !server_start(server, argv, error))
		return NULL;
	g_autofree char *line = NULL;
	fprintf(server->questions, "%s\n", question);
	if (!fflush(server->questions) && getline(&line, &(size_t){ 0 }, server->answers) > 0)
		return g_strchomp(g_steal_pointer(&line));
	server_stop(server);
	error_set(error, ERROR_SYSTEM, "git gave up");
	return NULL;
}

void plumbing_free(Plumbing *plumbing)
{
	if (!plumbing)
		return;
	server_stop(&plumbing->reader);
	for (size_t i = 0; i < G_N_ELEMENTS(plumbing->writers); i++)
		server_stop(&plumbing->writers[i]);
	if (plumbing->folder)
		files_remove(plumbing->folder, NULL);
	g_free(plumbing->folder);
	g_free(plumbing);
}

bool plumbing_read(Plumbing *plumbing, const char *id, ObjectType type, GBytes **content,
		   GError **error)
{
	Server *reader = &plumbing->reader;
	g_autofree char *header = server_ask(reader,
					     GIT_ARGS("git", "--no-replace-objects", "cat-file",
						      "--batch=%(objectsize) %(objecttype)"),
					     id, error);
	if (!header)
		return false;
	if (g_str_has_suffix(header, " missing"))
		return error_fail(error, ERROR_SYSTEM, "it is missing");
	char *name;
	size_t size = g_ascii_strtoull(header, &name, 10);
	*content = NULL;
	if (size > LIMIT_OBJECT_BYTES || strcmp(g_strchug(name), object_type_names[type]) != 0) {
		server_stop(reader);
		return true;
	}
	/* A line end follows the content. */
	g_autofree char *bytes = g_malloc(size + 1);
	if (fread(bytes, 1, size + 1, reader->answers) <= size) {
		server_stop(reader);
		return error_fail(error, ERROR_SYSTEM, "it is cut short");
	}
	*content = g_bytes_new_take(g_steal_pointer(&bytes), size);
	return true;
}

bool plumbing_write(Plumbing *plumbing, ObjectType type, const GString *content, ObjectId *id,
		    GError **error)
{
	if (!plumbing->folder)
		plumbing->folder = g_dir_make_tmp("git-crucible-XXXXXX", error);
	if (!plumbing->folder)
		return false;
	g_autofree char *path = g_build_filename(plumbing->folder, "object", NULL);
	if (!files_write_bytes(path, content->str, content->len, error))
		return false;
	g_autofree char *answer =
		server_ask(&plumbing->writers[type],
			   GIT_ARGS("git", "-c", "core.fsync=loose-object", "hash-object", "-w",
				    "-t", object_type_names[type], "--no-filters", "--stdin-paths"),
			   path, error);
	if (answer)
		id_set(id, answer);
	return answer != NULL;
}
