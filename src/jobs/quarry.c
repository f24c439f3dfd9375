#include "jobs/quarry.h"

#include "base/containers.h"

static bool is_bisect(const Job *job)
{
	return job->command && g_str_equal(*job->command, "bisect");
}

const char *job_quarry(const Job *job)
{
	for (char **arg = job->command; is_bisect(job) && *arg; arg++)
		if (ledger_is_id(*arg))
			return *arg;
	return NULL;
}

static bool hunts_member(const Job *job, const Regression *member)
{
	ptr_array_each (const HuntRecord, hunt, member->hunts)
		if (!g_strcmp0(job->hunt, hunt->id))
			return true;
	return job_quarry(job) && g_str_has_prefix(member->id, job_quarry(job));
}

bool job_hunts(const Job *job, const Regression *regression)
{
	ptr_array_each (const Regression, member, regression->lead->members)
		if (hunts_member(job, member))
			return true;
	return false;
}

const Job *jobs_find_hunter(const GPtrArray *jobs, const Regression *regression)
{
	ptr_array_each (const Job, job, jobs) {
		if (job_is_over(job))
			break;
		if (job_hunts(job, regression))
			return job;
	}
	return NULL;
}

bool job_is_unrecorded_hunt(const Job *job, const Ledger *ledger)
{
	if (!job->hunt)
		return is_bisect(job);
	ptr_array_each (const HuntRecord, hunt, ledger->hunts)
		if (g_str_equal(hunt->id, job->hunt))
			return false;
	return true;
}
