#include "jobs/retracting.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "measure/machine.h"
#include "notes/ledger.h"
#include "notes/rating.h"

/* "BM_sort" would otherwise take "BM_sort/8" with it. */
static void keep_namesakes(GPtrArray *found, const char *name)
{
	bool any = false;
	ptr_array_each (const Measurement, measurement, found)
		any |= measurement->series.name == name;
	for (guint i = found->len; any && i--;)
		if (((Measurement *)found->pdata[i])->series.name != name)
			g_ptr_array_remove_index(found, i);
}

GPtrArray *retracting_run(const Session *session, const RetractRequest *request, GError **error)
{
	const char *commit = request->commit, *const names[] = { request->series, NULL };
	const char *platform =
		request->platform ? request->platform : machine_platform(session->repo, error);
	g_autoptr(Ratings) ratings = ratings_new(session->store);
	g_autoptr(GPtrArray) found = platform ? ratings_read(ratings, commit, names, error) : NULL;
	if (!found)
		return NULL;
	measurements_keep(found, platform, NULL);
	keep_namesakes(found, text_intern_string(request->series));
	if (!found->len) {
		error_set(error, ERROR_INPUT,
			  SHORT_ID " has no measurement of '%s' on %s; 'git crucible show " SHORT_ID
				   "' lists those it has",
			  commit, request->series, platform, commit);
		return NULL;
	}
	ptr_array_each (const Measurement, measurement, found)
		measurement_retract(session->store, commit, measurement, request->reason);
	return store_commit(session->store, "Retract a measurement", error)
		       ? g_steal_pointer(&found)
		       : NULL;
}

bool retracting_point_out(const Session *session, const char *commit, const GPtrArray *retracted,
			  GError **error)
{
	g_autoptr(Ledger) ledger = ledger_load(session->store, error);
	if (!ledger)
		return false;
	ptr_array_each (const Regression, regression, ledger->all) {
		const Move *move = &regression->move;
		bool rests = !strcmp(move->baseline.commit, commit) ||
			     !strcmp(move->detected.commit, commit);
		if (rests && !regression->lead->decision.resolved &&
		    measurements_find(retracted, &move->series, false))
			session_say(session, SAY_NOTICE,
				    "the regression %s rests on it and stays open; to close it: "
				    "git crucible resolve %s",
				    regression->id, regression->id);
	}
	return true;
}
