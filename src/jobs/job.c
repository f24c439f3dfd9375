#include "jobs/job.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "git/objects.h"
#include "jobs/queue.h"

#define ID_LENGTH 8
#define TAIL_BYTES MIB
#define PUBLISH_SECONDS 0.25
#define RECORD_SUFFIX ".json"

const char *const job_state_names[] = { "queued", "running", "done", "failed", "cancelled", NULL };

/* Paths and arguments are bytes, which a JSON string cannot hold, so the record escapes them all.
 */
static const struct {
	const char *key;
	size_t offset;
	bool shown;
} strings[] = {
	{ "started", offsetof(Job, started), true },
	{ "failure", offsetof(Job, failure), true },
	{ "commit", offsetof(Job, commit), true },
	{ "experiment", offsetof(Job, experiment), true },
	{ "parent", offsetof(Job, parent), true },
	{ "status", offsetof(Job, status), true },
	{ "hunt", offsetof(Job, hunt), true },
	{ "dir", offsetof(Job, dir) },
	{ "git_dir", offsetof(Job, git_dir) },
	{ "work_tree", offsetof(Job, work_tree) },
	{ "ticket", offsetof(Job, ticket) },
};

#define string_of(job, i) G_STRUCT_MEMBER(char *, job, strings[i].offset)

bool job_is_id(const char *name)
{
	return *name == 'j' && text_is_hex(name + 1, ID_LENGTH) && !name[1 + ID_LENGTH];
}

Job *job_new(const Repo *repo, const char *id)
{
	Job *job = g_new0(Job, 1);
	job->id = id ? g_strdup(id) : text_random_id("j", ID_LENGTH);
	job->started = id ? NULL : text_now();
	job->log_path = g_strdup_printf("%s/" JOBS_FOLDER "/%s.log", repo->state_dir, job->id);
	job->record_path =
		g_strdup_printf("%s/" JOBS_FOLDER "/%s" RECORD_SUFFIX, repo->state_dir, job->id);
	return job;
}

Job *job_new_command(const Repo *repo, const char *const *command)
{
	Job *job = job_new(repo, NULL);
	job->command = g_strdupv((char **)command);
	job->dir = g_get_current_dir();
	job->git_dir = g_strdup(repo->git_dir);
	job->work_tree = g_strdup(repo->work_tree);
	return job;
}

static void put_members(cJSON *object, const Job *job, bool stored)
{
	json_put_string(object, "id", job->id);
	json_put_string(object, "state", job_state_names[job->state]);
	json_put_number(object, "seconds", round(job->seconds * 1000) / 1000);
	for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
		const char *text = string_of(job, i);
		g_autofree char *escaped = stored && text ? g_strescape(text, NULL) : NULL;
		if (stored || strings[i].shown)
			json_put_string(object, strings[i].key, escaped ? escaped : text);
	}
	cJSON *command = json_put(object, "command",
				  job->command ? cJSON_CreateArray() : cJSON_CreateNull());
	for (char **arg = job->command; arg && *arg; arg++) {
		g_autofree char *escaped = stored ? g_strescape(*arg, NULL) : NULL;
		cJSON_AddItemToArray(command, json_string(escaped ? escaped : *arg));
	}
	json_put(object, "progress",
		 job->progress ? cJSON_Duplicate(job->progress, true) : cJSON_CreateNull());
	if (stored) {
		json_put_number(object, "pid", job->pid);
		json_put_bool(object, "blameless", job->blameless);
	}
}

void job_put(cJSON *object, const Job *job)
{
	put_members(object, job, false);
}

bool job_save(Job *job, bool durable, GError **error)
{
	g_autoptr(cJSON) record = cJSON_CreateObject();
	put_members(record, job, true);
	g_autofree char *text = json_print(record);
	g_autofree char *draft = g_strdup_printf("%s.%d", job->record_path, (int)getpid());
	job->saved_at = clock_seconds();
	if (durable)
		return g_file_set_contents_full(
			job->record_path, text, -1,
			G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666, error);
	return files_write(draft, text, error) &&
	       (!rename(draft, job->record_path) ||
		error_fail_errno(error, "write", job->record_path));
}

void job_publish(Job *job)
{
	if (clock_seconds() - job->saved_at >= PUBLISH_SECONDS)
		job_save(job, false, NULL);
}

bool job_begin(Job *job, const Repo *repo, GError **error)
{
	g_autofree char *folder = repo_state_folder(repo, JOBS_FOLDER, error);
	job->lock = folder ? lock_take(job->log_path, LOCK_WAIT, error) : NULL;
	job->state = JOB_RUNNING;
	job->pid = (int)getpid();
	g_clear_pointer(&job->failure, g_free);
	g_free(job->started);
	job->started = text_now();
	if (!job->lock || !job_save(job, false, error))
		return false;
	job->log_fd = open(job->log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
	job->overflow = g_string_new("");
	job->saved_at = 0;
	return true;
}

Job *job_start(const Repo *repo, const Job *parent, const char *commit, const char *experiment,
	       GError **error)
{
	g_autoptr(Job) job = job_new(repo, NULL);
	job->commit = g_strdup(commit);
	job->experiment = g_strdup(experiment);
	job->parent = g_strdup(parent ? parent->id : NULL);
	return job_begin(job, repo, error) ? g_steal_pointer(&job) : NULL;
}

/* A log that cannot be written must not fail the measurement. */
static void log_write(const Job *job, const char *bytes, size_t length)
{
	ssize_t written G_GNUC_UNUSED = write(job->log_fd, bytes, length);
}

static bool log_take(void *data, const char *bytes, size_t length)
{
	Job *job = data;
	job->logged += length;
	if (job->logged <= LIMIT_LOG_BYTES - 2 * TAIL_BYTES) {
		log_write(job, bytes, length);
		return true;
	}
	if (job->overflow->len + length > 2 * TAIL_BYTES)
		g_string_erase(job->overflow, 0, (gssize)MIN(job->overflow->len, TAIL_BYTES));
	g_string_append_len(job->overflow, bytes, (gssize)length);
	return true;
}

Sink job_log(Job *job)
{
	return (Sink){ log_take, job };
}

void job_note(Job *job, const GError *failure)
{
	g_free(job->failure);
	job->failure = failure ? g_strdup(failure->message) : NULL;
	job->blameless = failure && !error_is_commits(failure);
	job->state = !failure                               ? JOB_DONE
		     : error_is(failure, ERROR_INTERRUPTED) ? JOB_CANCELLED
							    : JOB_FAILED;
}

static double seconds_since(const char *time)
{
	g_autoptr(GDateTime) then = time ? g_date_time_new_from_iso8601(time, NULL) : NULL;
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();
	return then ? fmax((double)g_date_time_difference(now, then) / G_USEC_PER_SEC, 0) : 0;
}

static void job_end(Job *job)
{
	static const char gap[] = "\n[the log is too long, and its middle is left out]\n";
	if (job->logged > (size_t)lseek(job->log_fd, 0, SEEK_END) + job->overflow->len)
		log_write(job, gap, strlen(gap));
	log_write(job, job->overflow->str, job->overflow->len);
	if (job->command)
		job->seconds = seconds_since(job->started);
	job_save(job, false, NULL);
	g_string_free(job->overflow, TRUE);
	close(job->log_fd);
}

void job_free(Job *job)
{
	if (!job)
		return;
	if (job->overflow)
		job_end(job);
	lock_release(job->lock);
	for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
		g_free(string_of(job, i));
	g_strfreev(job->command);
	cJSON_Delete(job->progress);
	g_free(job->id);
	g_free(job->log_path);
	g_free(job->record_path);
	g_free(job);
}

static void get_members(Job *job, cJSON *record)
{
	for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
		const char *text = json_get_string(record, strings[i].key, NULL);
		string_of(job, i) = text ? g_strcompress(text) : NULL;
	}
	g_autoptr(GPtrArray) args = json_get_strings(record, "command");
	job->command = args->len ? g_new0(char *, args->len + 1) : NULL;
	for (guint i = 0; i < args->len; i++)
		job->command[i] = g_strcompress(args->pdata[i]);
	if (cJSON_IsObject(json_get(record, "progress")))
		job->progress = cJSON_DetachItemFromObjectCaseSensitive(record, "progress");
	job->seconds = json_get_number(record, "seconds", 0);
	job->blameless = json_get_bool(record, "blameless");
	job->pid = json_get_count(record, "pid");
}

Job *job_load(const Repo *repo, const char *id, GError **error)
{
	g_autoptr(Job) job = job_new(repo, id);
	/* Asked before and after, so that a job that begins or ends meanwhile is not taken for
	 * dead. */
	bool alive = job_is_id(id) && lock_is_held(job->log_path);
	g_autofree char *text = job_is_id(id) ? files_read(job->record_path) : g_strdup("");
	g_autoptr(cJSON) record = json_parse(text, strlen(text));
	if (!record) {
		error_set(error, ERROR_INPUT,
			  "there is no job '%s' here; a job's log stays in the clone that ran it",
			  id);
		return NULL;
	}
	get_members(job, record);
	int state = text_index(job_state_names, json_get_string(record, "state", NULL));
	if (state == JOB_DONE || state == JOB_FAILED)
		job->state = state;
	else if (state == JOB_RUNNING && (alive || lock_is_held(job->log_path)))
		job->state = JOB_RUNNING;
	else
		job->state = queue_holds(repo, job->ticket) ? JOB_QUEUED : JOB_CANCELLED;
	if (job->state == JOB_RUNNING && job->command)
		job->seconds = seconds_since(job->started);
	if (job->state != JOB_FAILED)
		g_clear_pointer(&job->failure, g_free);
	return g_steal_pointer(&job);
}

bool job_is_over(const Job *job)
{
	return job->state > JOB_RUNNING;
}

static int in_order(const void *a, const void *b)
{
	const Job *x = *(Job *const *)a, *y = *(Job *const *)b;
	int first = x->state == JOB_RUNNING ? 0 : 1 + job_is_over(x);
	int second = y->state == JOB_RUNNING ? 0 : 1 + job_is_over(y);
	if (first != second)
		return first - second;
	return x->state == JOB_QUEUED ? strcmp(x->ticket, y->ticket)
				      : g_strcmp0(y->started, x->started);
}

GPtrArray *jobs_list(const Repo *repo)
{
	g_autofree char *folder = g_build_filename(repo->state_dir, JOBS_FOLDER, NULL);
	g_autoptr(GPtrArray) names = files_list(folder);
	GPtrArray *jobs = ptr_array_owning(job_free);
	ptr_array_each (char, name, names) {
		Job *job = g_str_has_suffix(name, RECORD_SUFFIX)
				   ? job_load(repo, g_strdelimit(name, ".", '\0'), NULL)
				   : NULL;
		if (job)
			g_ptr_array_add(jobs, job);
	}
	g_ptr_array_sort(jobs, in_order);
	return jobs;
}

char *job_describe(const Job *job)
{
	if (!job->command)
		return g_strdup_printf("build %s at " SHORT_ID,
				       job->experiment ? job->experiment : "",
				       job->commit ? job->commit : "");
	GString *text = g_string_new("");
	for (char **arg = job->command; *arg; arg++) {
		g_autofree char *word =
			id_is_valid(*arg) ? g_strdup_printf(SHORT_ID, *arg) : text_shell_word(*arg);
		g_string_append_printf(text, "%s%s", text->len ? " " : "", word);
	}
	return g_string_free(text, FALSE);
}

char *job_news(const Job *job)
{
	const char *news = job->failure ? job->failure : job->status ? job->status : "";
	return g_strndup(news, strcspn(news, "\n"));
}

char *job_follow_log(const Job *job, size_t *offset)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new(job->log_path, FALSE, NULL);
	size_t length = file ? g_mapped_file_get_length(file) : 0;
	if (length <= *offset)
		return g_strdup("");
	const char *start = g_mapped_file_get_contents(file) + *offset;
	const char *end = memrchr(start, '\n', length - *offset);
	length = job_is_over(job) ? length - *offset : end ? (size_t)(end + 1 - start) : 0;
	*offset += length;
	return text_without_escapes(start, length);
}

char *job_read_log(const Job *job, int lines)
{
	g_autofree char *bytes = NULL;
	gsize length;
	if (!g_file_get_contents(job->log_path, &bytes, &length, NULL))
		return g_strdup("");
	g_autofree char *text = g_strchomp(text_without_escapes(bytes, length));
	const char *start = lines ? text + strlen(text) : text;
	while (start > text && (start[-1] != '\n' || --lines))
		start--;
	return g_strdup(start);
}
