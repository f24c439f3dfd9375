/* The one way to start a child: an argument vector, a deadline, and always reaped. */
#ifndef CRUCIBLE_BASE_PROCESS_H
#define CRUCIBLE_BASE_PROCESS_H

#include <sys/types.h>

#include "base/error.h"

typedef enum {
	/* Shares our terminal, and so our Ctrl-C. */
	PROCESS_PLAIN,
	/* Finishes whatever happens to us: for short writes that must not be cut. */
	PROCESS_SHIELDED,
	/*
	 * Has no terminal, and a process group that is killed when it exits, when it times out,
	 * when we are interrupted and when we die, even of SIGKILL.
	 */
	PROCESS_CONTAINED,
} ProcessKind;

/* Takes a piece of output. Returning false stops the child. */
typedef struct {
	bool (*take)(void *data, const char *bytes, size_t length);
	void *data;
} Sink;

typedef struct {
	const char *const *argv; /* the program is looked up in our own PATH */
	char **env;              /* NULL: ours */
	const char *dir;         /* NULL: ours */
	const char *input;       /* NULL: /dev/null */
	Sink out, err;           /* unset: ours */
	double timeout;          /* seconds; 0: none */
	ProcessKind kind;
	/* If contained, it gets a few seconds to finish when we die: a signal can leave git's
	 * locks. */
	bool lingers;
	/* If set, is called once the child has started. Its output waits meanwhile. */
	void (*meanwhile)(void *data);
	void *data;
} Process;

typedef struct {
	int exit_code; /* -1 if it did not exit by itself */
	int signal;
	bool timed_out;
	bool stopped;     /* by a sink */
	double wall, cpu; /* seconds, with the descendants that it waited for */
} ProcessResult;

/* A sink that appends to `text`. */
Sink sink_string(GString *text);

/*
 * Runs a child to its end. Fails only if it cannot be started, or with ERROR_INTERRUPTED if an
 * interrupt cut it short. How it ended is in `result`.
 */
bool process_run(const Process *process, ProcessResult *result, GError **error);

/*
 * A long-lived child that we talk to, through pipes that do not block. Its process group is killed
 * when we end it and when we die. Unlike process_run(), these functions suit any thread.
 */
typedef struct {
	pid_t pid;
	int in, out, err;
	bool shielded;
} Resident;

/*
 * Of `process`, only argv, env and dir apply, and the kind PROCESS_SHIELDED: for a child that has
 * none of its own and ends with its input, so that it needs no guard.
 */
bool resident_start(Resident *resident, const Process *process, GError **error);

/* If so, `result` gets its exit code or signal. It must still be ended. */
bool resident_has_exited(const Resident *resident, ProcessResult *result);

/* Empties one of its pipes, keeping the last `most` bytes in `tail`, which may be NULL. */
void resident_read_tail(int fd, GString *tail, size_t most);

/* Closes its input. */
void resident_hang_up(Resident *resident);

/* Kills its group, reaps it and closes the pipes. */
void resident_end(Resident *resident);

/* "exited with status 2", "was killed by signal 11 (Segmentation fault)", "timed out after 5 s" */
char *process_describe(const ProcessResult *result);

/* Seconds on a clock that never steps back. */
double clock_seconds(void);

#endif
