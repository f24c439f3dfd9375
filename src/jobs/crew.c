#include "jobs/crew.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/limits.h"
#include "base/units.h"
#include "jobs/hand.h"
#include "jobs/parcel.h"
#include "jobs/worker.h"
#include "measure/machine.h"

/* A task that has cost so many workers, or so many that never came up, is the end of it. */
#define MOST_LOSSES 3

#define DEFAULT_PATIENCE "2min"
#define PULSES 8 /* that a worker sends in that time */

#define LEAVE_SECONDS 10
#define LAST_WORDS_BYTES 2048
#define CHUNK_BYTES 65536

typedef struct {
	const Subject *subject;
	cJSON *request;
	bool pinned, abandoned;
	int losses;
} Task;

typedef struct {
	Resident child;
	GString *unsent, *heard, *last_words;
	size_t sent;
	bool ready, pinned, gone;
	bool relied_on; /* it has answered a pinned task */
	bool muddled;   /* its lines are altered, or are not its own alone */
	double silence; /* seconds that we have listened since its last output */
	Task *task;
	GHashTable *has; /* what it was given: subjects, commits and objects, as text */
} Member;

struct Crew {
	const Session *session;
	const char *launcher;
	int size, cores;
	int false_starts; /* in a row */
	double patience;  /* seconds of silence that lose a worker; 0: any */
	bool told_of_wait;
	GPtrArray *members;
	GQueue waiting; /* Task */
	GQueue replies; /* cJSON */
};

static void task_free(Task *task)
{
	cJSON_Delete(task->request);
	g_free(task);
}

static void member_free(Member *member)
{
	resident_end(&member->child);
	g_string_free(member->unsent, TRUE);
	g_string_free(member->heard, TRUE);
	g_string_free(member->last_words, TRUE);
	g_clear_pointer(&member->task, task_free);
	g_hash_table_unref(member->has);
	g_free(member);
}

Crew *crew_new(const Session *session, const char *launcher, int size)
{
	Crew *crew = g_new(Crew, 1);
	*crew = (Crew){ session, launcher, size, 1, .members = ptr_array_owning(member_free) };
	return crew;
}

/* A launcher that is killed outright cannot give its allocation back. */
static void ask_to_leave(Member *member, bool at_once)
{
	resident_hang_up(&member->child);
	if (!at_once)
		return;
	kill(-member->child.pid, SIGTERM);
	kill(-member->child.pid, SIGCONT);
}

/* Its output ends only when the launcher has gone too, and not just the shell above that. */
static void see_off(const Member *member, double deadline)
{
	struct pollfd out = { member->child.out, POLLIN };
	while (clock_seconds() < deadline && !(out.revents & POLLHUP)) {
		poll(&out, 1, 100);
		resident_read_tail(member->child.out, NULL, 0);
		resident_read_tail(member->child.err, NULL, 0);
	}
}

static void dismiss_all(const Crew *crew)
{
	ptr_array_each (Member, member, crew->members)
		ask_to_leave(member, member->task || !member->ready);
	double deadline = clock_seconds() + LEAVE_SECONDS;
	ptr_array_each (const Member, member, crew->members)
		see_off(member, deadline);
}

void crew_free(Crew *crew)
{
	if (!crew)
		return;
	dismiss_all(crew);
	crew_abandon(crew);
	g_ptr_array_unref(crew->members);
	g_free(crew);
}

int crew_size(const Crew *crew)
{
	return crew->size;
}

int crew_cores(const Crew *crew)
{
	return crew->cores;
}

void crew_abandon(Crew *crew)
{
	g_queue_clear_full(&crew->waiting, (GDestroyNotify)task_free);
	g_queue_clear_full(&crew->replies, (GDestroyNotify)cJSON_Delete);
	ptr_array_each (Member, member, crew->members)
		if (member->task)
			member->task->abandoned = true;
}

void crew_submit(Crew *crew, const Subject *subject, cJSON *task, bool pinned)
{
	Task own = { subject, task, pinned };
	g_queue_push_tail(&crew->waiting, g_memdup2(&own, sizeof own));
}

static void send_line(Member *member, cJSON *message)
{
	g_autofree char *line = json_print(message);
	g_string_append_c(g_string_append(member->unsent, line), '\n');
	cJSON_Delete(message);
}

static bool read_patience(Crew *crew, GError **error)
{
	const char *text =
		repo_config(crew->session->repo, "crucible.launchertimeout", DEFAULT_PATIENCE);
	return (quantity_parse_in(text, "s", &crew->patience, NULL) &&
		(!crew->patience || (crew->patience >= 1 && crew->patience <= LONGEST_PATIENCE))) ||
	       error_fail(
		       error, ERROR_INPUT,
		       "crucible.launcherTimeout is '%s'; give a duration from a second to a day, "
		       "such as " DEFAULT_PATIENCE ", or 0 for none",
		       text);
}

static bool hire(Crew *crew, GError **error)
{
	if (crew->launcher && !read_patience(crew, error))
		return false;
	g_autofree char *line =
		g_strconcat(crew->launcher, " git-crucible " WORKER_COMMAND " " HAND_OPTION, NULL);
	g_auto(GStrv) argv = crew->launcher
				     ? g_strdupv((char *[]){ "/bin/sh", "-c", line, NULL })
				     : machine_own_command(GIT_ARGS(WORKER_COMMAND, HAND_OPTION));
	Resident child;
	if (!resident_start(&child, &(Process){ (const char *const *)argv }, error))
		return false;
	Member *member = g_new(Member, 1);
	*member = (Member){ child, g_string_new(""), g_string_new(""), g_string_new(""),
			    .has = string_table_owning(NULL) };
	g_ptr_array_add(crew->members, member);
	send_line(member,
		  parcel_greeting(crew->session->repo, crew->launcher, crew->patience / PULSES));
	return true;
}

/* Of those that are free, the one that has most of the task's commits. */
static Member *choose(const Crew *crew, const Task *task)
{
	g_autoptr(GPtrArray) commits = json_get_strings(task->request, "commits");
	Member *best = NULL;
	int most = -1;
	ptr_array_each (Member, member, crew->members) {
		if (task->pinned && member->pinned)
			return member->task ? NULL : member;
		int had = 0;
		ptr_array_each (const char, commit, commits)
			had += g_hash_table_contains(member->has, commit);
		if (member->ready && !member->task && had > most) {
			best = member;
			most = had;
		}
	}
	return best;
}

static bool assign(Crew *crew, GError **error)
{
	Member *member;
	while (crew->waiting.length && (member = choose(crew, g_queue_peek_head(&crew->waiting)))) {
		Task *task = member->task = g_queue_pop_head(&crew->waiting);
		member->pinned |= task->pinned;
		cJSON *parcel = parcel_pack(crew->session, task->subject, task->request,
					    crew->launcher, member->has, error);
		if (!parcel)
			return false;
		send_line(member, parcel);
	}
	guint coming = 0;
	ptr_array_each (const Member, each, crew->members)
		coming += !each->ready;
	for (; coming < crew->waiting.length && (int)crew->members->len < crew->size; coming++)
		if (!hire(crew, error))
			return false;
	return true;
}

/* A launcher or a login may print lines of its own. */
static void hear_line(Crew *crew, Member *member, const char *line, size_t length)
{
	if (!g_strstr_len(line, (gssize)length, PARCEL_OPENING))
		return;
	g_autoptr(cJSON) reply = json_parse(line, length);
	/* Its first line, and no other, tells its cores. */
	member->muddled |= !reply || member->ready == (json_get(reply, "cores") != NULL);
	if (member->muddled)
		return;
	if (!member->ready) {
		member->ready = true;
		crew->false_starts = 0;
		crew->cores = MAX(crew->cores, MIN(json_get_count(reply, "cores"), LIMIT_BOARDS));
		return;
	}
	Task *task = g_steal_pointer(&member->task);
	member->relied_on |= task && task->pinned;
	if (task && !task->abandoned) {
		json_put(reply, "task", g_steal_pointer(&task->request));
		g_queue_push_tail(&crew->replies, g_steal_pointer(&reply));
	}
	g_clear_pointer(&task, task_free);
}

static void exchange(Crew *crew, Member *member)
{
	char bytes[CHUNK_BYTES];
	GString *unsent = member->unsent, *heard = member->heard;
	ssize_t length =
		write(member->child.in, unsent->str + member->sent, unsent->len - member->sent);
	member->sent =
		length < 0 && errno == EPIPE ? unsent->len : member->sent + (size_t)MAX(length, 0);
	if (member->sent == unsent->len)
		member->sent = g_string_truncate(unsent, 0)->len;
	bool exited = resident_has_exited(&member->child, &(ProcessResult){ 0 });
	while (heard->len < LIMIT_PARCEL_BYTES &&
	       (length = read(member->child.out, bytes, sizeof bytes)) > 0) {
		size_t searched = heard->len;
		member->silence = 0;
		g_string_append_len(heard, bytes, length);
		for (char *end; (end = memchr(heard->str + searched, '\n', heard->len - searched));
		     searched = 0) {
			hear_line(crew, member, heard->str, (size_t)(end - heard->str));
			g_string_erase(heard, 0, end + 1 - heard->str);
		}
	}
	member->gone = exited || heard->len >= LIMIT_PARCEL_BYTES;
	resident_read_tail(member->child.err, member->last_words, LAST_WORDS_BYTES);
}

/* One that has not begun may be in a queue, for any time. */
static void heed_silence(Crew *crew, Member *member)
{
	if (member->gone || !crew->patience || member->silence < crew->patience)
		return;
	g_autofree char *time = unit_format(crew->patience, "s");
	if (member->ready) {
		session_say(crew->session, SAY_WARNING,
			    "a worker has been silent for %s, which is crucible.launcherTimeout",
			    time);
		ask_to_leave(member, true);
		see_off(member, clock_seconds() + LEAVE_SECONDS);
		member->gone = true;
	} else if (!crew->told_of_wait) {
		g_autofree char *said = g_strchomp(g_strdup(member->last_words->str));
		session_say(crew->session, SAY_NOTICE,
			    "still waiting for crucible.launcher to start a worker, after %s%s%s",
			    time, *said ? "\n" : "", said);
		crew->told_of_wait = true;
	}
}

static bool mourn(Crew *crew, Member *member, GError **error)
{
	Task *task = g_steal_pointer(&member->task);
	const char *said = g_strchomp(member->last_words->str);
	crew->false_starts += !member->ready;
	bool hopeless = (task && ++task->losses >= MOST_LOSSES) ||
			crew->false_starts >= MOST_LOSSES * crew->size;
	if (task && task->abandoned)
		task_free(task);
	else if (task)
		g_queue_push_head(&crew->waiting, task);
	if (member->relied_on)
		return error_fail(
			error, ERROR_SYSTEM,
			"the worker that took the timings is lost; the same command goes on with "
			"another\n%s",
			said);
	if (hopeless)
		return error_fail(
			error, ERROR_SYSTEM,
			"%s; check crucible.launcher, and that git-crucible is in its PATH\n%s",
			member->ready ? "workers keep being lost" : "no worker starts", said);
	if (member->ready)
		session_say(crew->session, SAY_WARNING,
			    "a worker is lost, and its work goes to another");
	return true;
}

static void await(const Crew *crew)
{
	g_autoptr(GArray) fds = array_new(struct pollfd);
	g_array_append_val(fds, ((struct pollfd){ interrupt_wake_fd(), POLLIN }));
	ptr_array_each (const Member, member, crew->members) {
		const Resident *child = &member->child;
		g_array_append_val(
			fds, ((struct pollfd){ member->unsent->len ? child->in : -1, POLLOUT }));
		g_array_append_val(fds, ((struct pollfd){ child->out, POLLIN }));
		g_array_append_val(fds, ((struct pollfd){ child->err, POLLIN }));
	}
	double step = crew->patience / PULSES, began = clock_seconds();
	poll(array_data(struct pollfd, fds), fds->len, step ? (int)(1000 * step) : -1);
	interrupt_wake_clear();
	/* If that took longer, we were stopped, and the launcher may have been too. */
	ptr_array_each (Member, member, crew->members)
		member->silence += fmin(clock_seconds() - began, step);
}

static bool hear_all(Crew *crew, GError **error)
{
	for (guint i = crew->members->len; i--;) {
		Member *member = crew->members->pdata[i];
		exchange(crew, member);
		if (member->muddled)
			return error_fail(error, ERROR_SYSTEM,
					  "crucible.launcher must start one worker, and leave its "
					  "input and output alone; give srun -n1 and no --label or "
					  "--pty, and ssh no -t");
		heed_silence(crew, member);
		if (!member->gone)
			continue;
		bool bearable = mourn(crew, member, error);
		g_ptr_array_remove_index(crew->members, i);
		if (!bearable)
			return false;
	}
	return true;
}

cJSON *crew_wait(Crew *crew, GError **error)
{
	interrupt_wake_fd();
	while (interrupt_check(error)) {
		if (!hear_all(crew, error) || !assign(crew, error))
			return NULL;
		if (!crew->replies.length) {
			await(crew);
			continue;
		}
		/* Those that have just been given a task must not wait for the caller. */
		ptr_array_each (Member, member, crew->members)
			if (member->unsent->len)
				exchange(crew, member);
		return g_queue_pop_head(&crew->replies);
	}
	return NULL;
}
