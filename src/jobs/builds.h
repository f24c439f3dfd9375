/* The builds that this process has made and still keeps, within a disk budget. */
#ifndef CRUCIBLE_JOBS_BUILDS_H
#define CRUCIBLE_JOBS_BUILDS_H

#include "jobs/job.h"
#include "jobs/subject.h"
#include "measure/workdir.h"

typedef struct {
	const Blueprint *blueprint;
	Workdir *workdir;
	Job *job;
	Site site;
	bool clean; /* not made on top of another commit's outputs */
} Build;

typedef struct {
	const Session *session;
	GQueue kept;       /* Build, the one used last at the head */
	Build *spare;      /* dropped, but its directory is the best place for the next */
	int capacity;      /* 0 until the size of a build is known */
	const char *owner; /* builds are left labelled for it, to be found by a later process */
	bool clean;        /* build from nothing, even where the experiment is incremental */
	int count;         /* builds begun */
	double seconds;    /* spent on them */
	char *last_job;
	bool has_turn; /* the machine is ours, and no turns are taken */
	bool waited;   /* for a turn, which is said once */
} Builds;

void builds_release(Builds *builds);

/* The commit's build, made if need be, and valid until the next call. Fails with ERROR_BUILD. */
Build *builds_get(Builds *builds, const Blueprint *blueprint, const char *commit, GError **error);

/* How much disk kept builds may take. */
bool builds_budget(Repo *repo, double *bytes, GError **error);

/* NULL if it is not kept. */
Build *builds_find(const Builds *builds, const Blueprint *blueprint, const char *commit);

/* Ends the job of each build of `commit`, or of all if that is NULL, and frees its directory. */
void builds_drop(Builds *builds, const char *commit);

/*
 * Takes a turn on this machine, against our own work in any repository: `alone` for a timing,
 * shared for anything else. Fails only if interrupted. `*turn` may be left NULL.
 */
bool builds_take_turn(Builds *builds, bool alone, Lock **turn, GError **error);

/* The file whose lock is a turn. The caller frees it. */
char *builds_turn_path(void);

#endif
