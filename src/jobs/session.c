#include "jobs/session.h"

#include <string.h>

#include "jobs/announcing.h"
#include "jobs/packing.h"

static void announce(void *session, const char *text)
{
	session_say(session, SAY_NOTICE, "%s", text);
}

bool session_open(Session *session, GError **error)
{
	session->repo = repo_open(error);
	if (!session->repo)
		return false;
	session->repo->announce = announce;
	session->repo->announce_data = session;
	session->store = store_open(session->repo, error);
	if (!session->store)
		return false;
	store_warm_up(session->store);
	store_observe(session->store, announce_records, session);
	return true;
}

bool session_load_config(Session *session, GError **error)
{
	session->config = config_load(session->repo, error);
	return session->config != NULL;
}

void session_close(Session *session)
{
	if (session->store && !session->sends_itself)
		announce_leftovers(session);
	if (session->store && store_has_written(session->store))
		packing_if_due(session);
	g_clear_pointer(&session->endpoints, g_ptr_array_unref);
	g_clear_pointer(&session->config, config_free);
	g_clear_pointer(&session->store, store_free);
	g_clear_pointer(&session->repo, repo_free);
}

static void tell_job(Job *job, Say kind, const char *text)
{
	g_autofree char *line =
		g_strconcat(kind == SAY_WARNING ? "warning: " : "", text, "\n", NULL);
	if (kind != SAY_STATUS && *text)
		job_log(job).take(job, line, strlen(line));
	if (kind == SAY_STATUS || (kind == SAY_ACTIVITY && !job->progress)) {
		g_free(job->status);
		job->status = g_strdup(text);
	}
	/* Nothing more is said until the slow thing is over. */
	if (kind == SAY_ACTIVITY && *text)
		job_save(job, false, NULL);
	else
		job_publish(job);
}

void session_say(const Session *session, Say kind, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *text = g_strdup_vprintf(format, args);
	va_end(args);
	if (session->job)
		tell_job(session->job, kind, text);
	session->say(session->say_data, kind, text);
}
