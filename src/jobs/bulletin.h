/* What background work has to say, kept for the next commit or command: one line for each topic. */
#ifndef CRUCIBLE_JOBS_BULLETIN_H
#define CRUCIBLE_JOBS_BULLETIN_H

#include "jobs/session.h"

typedef enum { TOPIC_MEASURING, TOPIC_SHARING, TOPICS } Topic;

typedef enum { RANK_ROUTINE, RANK_FAILURE, RANK_REGRESSION } Rank;

/* Of the lines posted since the last telling, the latest of the highest rank stands. */
void bulletin_post(const Repo *repo, Topic topic, Rank rank, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/* Says each topic's line, once. Needs only the session's repository. */
void bulletin_tell(const Session *session);

#endif
