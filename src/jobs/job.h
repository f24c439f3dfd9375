/* A job is the build of one commit and its runs. Its record and log are local and disposable. */
#ifndef CRUCIBLE_JOBS_JOB_H
#define CRUCIBLE_JOBS_JOB_H

#include "base/files.h"
#include "base/json.h"
#include "git/repo.h"

typedef enum { JOB_RUNNING, JOB_DONE, JOB_FAILED, JOB_CANCELLED } JobState;

/* In the order of the enum, NULL-terminated. */
extern const char *const job_state_names[];

typedef struct {
	char *id, *commit, *experiment, *started;
	JobState state;
	char *failure;  /* or NULL */
	double seconds; /* spent building and running */
	char *log_path;

	/* Private, and only in the process that runs it. */
	char *record_path;
	Lock *lock;
	int log_fd;
	size_t logged;
	GString *overflow;
} Job;

Job *job_start(const Repo *repo, const char *commit, const char *experiment, GError **error);

/* Appends to the log. Of more than LIMIT_LOG_BYTES, the start and the end are kept. */
Sink job_log(Job *job);

/* Notes how the latest step ended: `failure` is NULL if it went well. */
void job_note(Job *job, const GError *failure);

/* A job that this process started ends here, in the state of its latest step. */
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* A job whose process has died reads as cancelled. */
Job *job_load(const Repo *repo, const char *id, GError **error);

/* The log as text, or its last `lines` lines if that is not 0. The caller frees it. */
char *job_read_log(const Job *job, int lines);

void job_put(cJSON *object, const Job *job);

/* Whether `name` has the form of a job's id. */
bool job_is_id(const char *name);

#endif
