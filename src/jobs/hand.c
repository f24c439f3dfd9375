#include "jobs/hand.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "jobs/delegating.h"
#include "jobs/parcel.h"
#include "jobs/venue.h"
#include "measure/cores.h"
#include "measure/machine.h"

typedef struct {
	Runner *runner;
	GPtrArray *configs;
	GHashTable *subjects;
	Venue *venue; /* of the latest games */
} Hand;

/* NULL at the end of input. */
static cJSON *read_line(void)
{
	char *line = NULL;
	size_t room = 0;
	ssize_t length = getline(&line, &room, stdin);
	cJSON *message = length > 0 ? json_parse(line, (size_t)length) : NULL;
	free(line);
	return message;
}

/* One call, so that the lines of two threads cannot mix. */
static void write_text(const char *line)
{
	puts(line);
	fflush(stdout);
}

static void write_line(const cJSON *message)
{
	g_autofree char *line = json_print(message);
	write_text(line);
}

/*
 * Shows that we are alive, whatever the task is doing. Over ssh, the end of input is the only sign
 * that the work is no longer wanted.
 */
static void *keep_in_touch(void *pulse_milliseconds)
{
	struct pollfd input = { STDIN_FILENO, POLLRDHUP };
	int milliseconds = GPOINTER_TO_INT(pulse_milliseconds);
	while (poll(&input, 1, milliseconds ? milliseconds : -1) <= 0)
		write_text("");
	interrupt_request();
	return NULL;
}

/* Unless it has a task plugin, Slurm does not confine a job to the cores that it was given. */
static int cores_granted(void)
{
	const char *given = g_getenv("SLURM_CPUS_PER_TASK");
	gint64 most = G_MAXINT;
	if (given)
		g_ascii_string_to_signed(given, 10, 1, G_MAXINT, &most, NULL);
	return MIN(cores_available(false), (int)most);
}

/* Makes an empty repository the current directory. Its path is as long as every other worker's. */
static Lock *settle_away(const cJSON *greeting, char **path, GError **error)
{
	g_autofree char *folder = cache_path("workers");
	g_autoptr(Lock) lock = NULL;
	if (!files_make_directory(folder, 0700, error))
		return NULL;
	for (int slot = 0; !lock && !*error; slot++) {
		g_free(*path);
		*path = g_strdup_printf("%s/%d", folder, slot);
		g_autofree char *lock_path = g_strconcat(*path, ".lock", NULL);
		lock = lock_take(lock_path, LOCK_EXCLUSIVE, error);
	}
	/* A launcher may hand on the variables that tie git to the other side's repository. */
	g_autoptr(GPtrArray) local =
		lock ? git_lines(GIT_ARGS("rev-parse", "--local-env-vars"), NULL, error) : NULL;
	if (!local)
		return NULL;
	ptr_array_each (const char, name, local)
		g_unsetenv(name);
	const char *format = json_get_string(greeting, "object_format", "");
	const char *platform = json_get_string(greeting, "platform", NULL);
	bool made = files_remove(*path, error) &&
		    git_run(&(Process){ GIT_ARGS("init", "--quiet",
						 "--template=", "--object-format", format, *path) },
			    error) &&
		    (!chdir(*path) || error_fail_errno(error, "enter", *path)) &&
		    (!platform ||
		     git_run(&(Process){ GIT_ARGS("config", "--", "crucible.platform", platform) },
			     error));
	return made ? g_steal_pointer(&lock) : NULL;
}

static bool play(Hand *hand, Subject *subject, const cJSON *task, cJSON *reply, GError **error)
{
	if (hand->venue && hand->venue->roster.subject != subject)
		g_clear_pointer(&hand->venue, venue_free);
	if (!hand->venue && !(hand->venue = venue_new(hand->runner, subject, error)))
		return false;
	return venue_serve(hand->venue, task, reply, error);
}

static cJSON *answer(Hand *hand, const cJSON *task)
{
	Runner *runner = hand->runner;
	int builds = runner->builds.count;
	double seconds = runner->builds.seconds;
	cJSON *reply = parcel_new();
	g_autoptr(GError) failure = NULL;
	Subject *subject = parcel_unpack(runner, task, hand->configs, hand->subjects, &failure);
	if (subject && subject->openings) {
		play(hand, subject, task, reply, &failure);
	} else if (subject) {
		g_clear_pointer(&hand->venue, venue_free);
		delegating_serve(runner, subject, task, reply, &failure);
	}
	json_put_string(reply, "cpu", machine_cpu());
	json_put_number(reply, "builds", runner->builds.count - builds);
	json_put_number(reply, "build_seconds", runner->builds.seconds - seconds);
	if (failure)
		delegating_put_failure(runner, reply, failure);
	return reply;
}

static void serve(Session *session)
{
	g_autoptr(GPtrArray) configs = ptr_array_owning(config_free);
	g_autoptr(GHashTable) subjects = g_hash_table_new(NULL, NULL);
	g_autofree char *cores = g_strdup_printf("%d", cores_granted());
	Hand hand = { runner_new(session), configs, subjects };
	hand.runner->launcher = NULL;
	hand.runner->serving = true;
	hand.runner->jobs = cores;
	hand.runner->builds.clean = true;
	/* Whoever confined us has shared the machine out already. */
	hand.runner->builds.has_turn = cores_are_confined();
	g_autoptr(cJSON) ready = parcel_new();
	json_put_number(ready, "cores", cores_granted());
	/* A login may have left its last line open. */
	write_text("");
	write_line(ready);
	for (cJSON *task; interrupt_check(NULL) && (task = read_line()); cJSON_Delete(task)) {
		g_autoptr(cJSON) reply = answer(&hand, task);
		if (interrupt_check(NULL))
			write_line(reply);
	}
	venue_free(hand.venue);
	runner_free(hand.runner);
	session->config = NULL;
}

bool hand_serve(Session *session, GError **error)
{
	g_autoptr(cJSON) greeting = read_line();
	if (json_get_count(greeting, "crucible") != PARCEL_VERSION)
		return error_fail(
			error, ERROR_INPUT,
			"this worker cannot read what it was sent; install the same version of git "
			"crucible on every machine");
	g_autofree char *path = NULL;
	bool away = json_get_bool(greeting, "away");
	g_autoptr(Lock) lock = away ? settle_away(greeting, &path, error) : NULL;
	if ((away && !lock) || !session_open(session, error))
		return false;
	interrupt_defer();
	int pulse = (int)(1000 * json_get_number(greeting, "pulse", 0));
	g_thread_unref(g_thread_new("input", keep_in_touch, GINT_TO_POINTER(pulse)));
	serve(session);
	if (!away)
		return true;
	g_autoptr(GArray) workdirs = workdirs_list(session->repo);
	array_each (StoredWorkdir, workdir, workdirs)
		if (workdir->own)
			workdir_remove(workdir->path);
	return files_remove(path, error);
}
