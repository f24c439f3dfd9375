/*
 * A job is a command of ours that builds or measures, or one commit's build with its runs. Its
 * record and log are local and disposable.
 */
#ifndef CRUCIBLE_JOBS_JOB_H
#define CRUCIBLE_JOBS_JOB_H

#include "base/json.h"
#include "git/repo.h"

#define JOBS_FOLDER "jobs"

typedef enum { JOB_QUEUED, JOB_RUNNING, JOB_DONE, JOB_FAILED, JOB_CANCELLED } JobState;

/* In the order of the enum, NULL-terminated. */
extern const char *const job_state_names[];

/* A string that does not apply is NULL. */
typedef struct {
	char *id;
	JobState state;
	char *started; /* or queued */
	char *failure;
	bool blameless; /* the failure was not of the commit that it measured */
	double seconds;
	char *log_path;

	/* Of a build. */
	char *commit, *experiment;
	char *parent; /* the command that made it */

	/* Of a command. */
	char **command;                  /* what follows "git crucible" */
	char *dir, *git_dir, *work_tree; /* where it was given */
	char *ticket;                    /* its name in the queue, if it was queued */
	char *status;                    /* how far it has come, or what came of it */
	char *hunt;                      /* the latest that it has worked on, */
	cJSON *progress; /* and how that stands: "phase", and "suspects" with their odds */
	int pid;

	/* Private, and only in the process that runs it. */
	char *record_path;
	Lock *lock;
	int log_fd;
	size_t logged;
	GString *overflow;
	double saved_at;
} Job;

/* A job that is not yet on disk. `id` is NULL for a new one. */
Job *job_new(const Repo *repo, const char *id);

/* The same, for a command that is given here and now. */
Job *job_new_command(const Repo *repo, const char *const *command);

/* This process runs the job from now on, until job_free(). */
bool job_begin(Job *job, const Repo *repo, GError **error);

/* Both of those, for a build. `parent` may be NULL. */
Job *job_start(const Repo *repo, const Job *parent, const char *commit, const char *experiment,
	       GError **error);

/* With `durable`, the record survives a power cut. */
bool job_save(Job *job, bool durable, GError **error);

/* Saves what has changed of its status, unless that was done a moment ago. */
void job_publish(Job *job);

/* Appends to the log. Of more than LIMIT_LOG_BYTES, the start and the end are kept. */
Sink job_log(Job *job);

/* Notes how the latest step ended: `failure` is NULL if it went well. */
void job_note(Job *job, const GError *failure);

/* A job that this process runs ends here, in the state of its latest step. */
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* One whose process has died reads as cancelled, or as queued if it is still in the queue. */
Job *job_load(const Repo *repo, const char *id, GError **error);

bool job_is_over(const Job *job);

/* Every job: running, then queued in their order, then the rest, latest first. */
GPtrArray *jobs_list(const Repo *repo);

/* The log as text, or its last `lines` lines if that is not 0. The caller frees it. */
char *job_read_log(const Job *job, int lines);

/* Its whole lines from byte `*offset` on, which is moved past them. The caller frees them. */
char *job_follow_log(const Job *job, size_t *offset);

/* "bisect r7682dcf86c", or "build app at 06580582e4". The caller frees it. */
char *job_describe(const Job *job);

/* Why it failed, or else its status, on one line; or "". The caller frees it. */
char *job_news(const Job *job);

/* Adds the members that --json has. */
void job_put(cJSON *object, const Job *job);

/* Whether `name` has the form of a job's id. */
bool job_is_id(const char *name);

#endif
