/* The notes to and from a remote: merged by union, never forced. */
#ifndef CRUCIBLE_JOBS_SHARING_H
#define CRUCIBLE_JOBS_SHARING_H

#include "git/remote.h"
#include "jobs/session.h"

typedef enum {
	NEWS_REGRESSION,
	NEWS_CULPRIT,
	NEWS_RESOLUTION,
	NEWS_REOPENING,
	NEWS_KINDS
} NewsKind;

/* The name of one of each, in the order of the enum. */
extern const char *const news_kind_names[];

/* What the calls below have done so far, even those that failed. */
typedef struct {
	Session *session;
	Gain gain;
	GPtrArray *news[NEWS_KINDS]; /* cJSON: of the gain's events, those worth telling */
	bool pushed;                 /* the remote gained something */
} Sharing;

Sharing sharing_begin(Session *session);
void sharing_release(Sharing *sharing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sharing, sharing_release)

/* What lets `git fetch` bring the remote's notes without touching ours. The caller frees it. */
char *sharing_refspec(const Remote *remote);

/* Merges whatever a plain `git fetch` has brought since the last time. A failure is a warning. */
void sharing_absorb(Sharing *sharing);

bool sharing_fetch(Sharing *sharing, const Remote *remote, GError **error);

/* If the remote has moved on, fetches, merges and tries again. */
bool sharing_push(Sharing *sharing, const Remote *remote, GError **error);

/* Fetches any objects that our own notes name and this clone lacks. It looks for every one. */
bool sharing_repair(const Sharing *sharing, const Remote *remote, GError **error);

/* Whether the remote had all our notes when it was last heard from. */
bool sharing_is_pushed(const Sharing *sharing, const Remote *remote);

/* "12 measurements, 1 regression", or "" if nothing has arrived. The caller frees it. */
char *sharing_describe_gain(const Sharing *sharing);

#endif
