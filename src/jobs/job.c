#include "jobs/job.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"

#define ID_LENGTH 8
#define TAIL_BYTES MIB

const char *const job_state_names[] = { "running", "done", "failed", "cancelled", NULL };

bool job_is_id(const char *name)
{
	return *name == 'j' && text_is_hex(name + 1, ID_LENGTH) && !name[1 + ID_LENGTH];
}

static Job *job_new(const Repo *repo, const char *id)
{
	Job *job = g_new(Job, 1);
	*job = (Job){ .id = g_strdup(id),
		      .log_path = g_strdup_printf("%s/jobs/%s.log", repo->state_dir, id),
		      .record_path = g_strdup_printf("%s/jobs/%s.json", repo->state_dir, id),
		      .log_fd = -1 };
	return job;
}

void job_put(cJSON *object, const Job *job)
{
	json_put_string(object, "id", job->id);
	json_put_string(object, "commit", job->commit);
	json_put_string(object, "experiment", job->experiment);
	json_put_string(object, "state", job_state_names[job->state]);
	json_put_string(object, "failure", job->failure);
	json_put_string(object, "started", job->started);
	json_put_number(object, "seconds", round(job->seconds * 1000) / 1000);
}

static bool job_save(const Job *job, GError **error)
{
	g_autoptr(cJSON) record = cJSON_CreateObject();
	job_put(record, job);
	g_autofree char *text = json_print(record);
	return files_write(job->record_path, text, error);
}

Job *job_start(const Repo *repo, const char *commit, const char *experiment, GError **error)
{
	g_autofree char *folder = repo_state_folder(repo, "jobs", error);
	g_autofree char *id = text_random_id("j", ID_LENGTH);
	g_autoptr(Job) job = job_new(repo, id);
	job->commit = g_strdup(commit);
	job->experiment = g_strdup(experiment);
	job->started = text_now();
	job->lock = folder ? lock_take(job->log_path, LOCK_WAIT, error) : NULL;
	if (!job->lock || !job_save(job, error))
		return NULL;
	job->log_fd = open(job->log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
	job->overflow = g_string_new("");
	return g_steal_pointer(&job);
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
	job->state = !failure                               ? JOB_DONE
		     : error_is(failure, ERROR_INTERRUPTED) ? JOB_CANCELLED
							    : JOB_FAILED;
}

static void job_end(Job *job)
{
	static const char gap[] = "\n[the log is too long, and its middle is left out]\n";
	if (job->logged > (size_t)lseek(job->log_fd, 0, SEEK_END) + job->overflow->len)
		log_write(job, gap, strlen(gap));
	log_write(job, job->overflow->str, job->overflow->len);
	job_save(job, NULL);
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
	g_free(job->id);
	g_free(job->commit);
	g_free(job->experiment);
	g_free(job->started);
	g_free(job->failure);
	g_free(job->log_path);
	g_free(job->record_path);
	g_free(job);
}

Job *job_load(const Repo *repo, const char *id, GError **error)
{
	g_autoptr(Job) job = job_new(repo, id);
	g_autofree char *text = NULL;
	gsize length;
	bool alive = job_is_id(id) && lock_is_held(job->log_path);
	if (!job_is_id(id) || !g_file_get_contents(job->record_path, &text, &length, NULL)) {
		error_set(error, ERROR_INPUT,
			  "there is no job '%s' here; a job's log stays in the clone that ran it",
			  id);
		return NULL;
	}
	g_autoptr(cJSON) record = json_parse(text, length);
	int state = text_index(job_state_names, json_get_string(record, "state", NULL));
	job->state = state > JOB_RUNNING ? state : alive ? JOB_RUNNING : JOB_CANCELLED;
	job->commit = g_strdup(json_get_string(record, "commit", ""));
	job->experiment = g_strdup(json_get_string(record, "experiment", ""));
	job->started = g_strdup(json_get_string(record, "started", ""));
	job->failure = g_strdup(json_get_string(record, "failure", NULL));
	job->seconds = json_get_number(record, "seconds", 0);
	return g_steal_pointer(&job);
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
