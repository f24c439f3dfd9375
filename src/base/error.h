/* The one error domain. Messages are lower case, quote their subject and name the next step. */
#ifndef CRUCIBLE_BASE_ERROR_H
#define CRUCIBLE_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
	ERROR_INPUT,       /* bad usage, config or input */
	ERROR_SYSTEM,      /* git, the disk or the system failed */
	ERROR_BUILD,       /* the user's build failed */
	ERROR_RUN,         /* the user's run failed, or yielded no number */
	ERROR_TIMEOUT,     /* the user's run outlasted its timeout */
	ERROR_INTERRUPTED, /* a signal asked us to stop */
} ErrorCode;

GQuark crucible_error_quark(void);

#define error_set(error, code, ...) g_set_error(error, crucible_error_quark(), code, __VA_ARGS__)

/* Sets the error and yields false, for `return error_fail(...)`. */
#define error_fail(error, code, ...) (error_set(error, code, __VA_ARGS__), false)

/* The same for a failed system call: "cannot VERB 'SUBJECT': strerror(errno)". */
#define error_fail_errno(error, verb, subject)                                                     \
	error_fail(error, ERROR_SYSTEM, "cannot %s '%s': %s", verb, subject, g_strerror(errno))

bool error_is(const GError *error, ErrorCode code);

/* Whether the fault lies with the commit being measured, and not with us or the user's input. */
bool error_is_commits(const GError *error);

#endif
