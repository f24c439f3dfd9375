#include "publish/ci.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "git/objects.h"

/* The first of the variables that is set and not empty, or NULL. */
static const char *first_set(const char *const *names)
{
	for (; *names; names++)
		if (g_getenv(*names) && *g_getenv(*names))
			return g_getenv(*names);
	return NULL;
}

#define VARIABLE(...) first_set((const char *const[]){ __VA_ARGS__, NULL })

/* Both services write zeros where there is no commit. */
static const char *commit_or_null(const char *id)
{
	return id_is_valid(id) && id[strspn(id, "0")] ? text_intern_string(id) : NULL;
}

static const char *repository_of(const cJSON *end)
{
	return json_get_string(json_get(end, "repo"), "full_name", "");
}

static void read_github_event(Ci *ci, const cJSON *event)
{
	const cJSON *request = json_get(event, "pull_request"),
		    *group = json_get(event, "merge_group");
	const cJSON *base = json_get(request, "base"), *head = json_get(request, "head");
	/* For a pull request, GITHUB_SHA is a merge that no branch will ever hold. */
	ci->base = commit_or_null(request ? json_get_string(base, "sha", NULL)
				  : group ? json_get_string(group, "base_sha", NULL)
					  : json_get_string(event, "before", NULL));
	ci->head = commit_or_null(request ? json_get_string(head, "sha", NULL)
					  : VARIABLE("GITHUB_SHA"));
	ci->number = json_get_count(request, "number");
	ci->fork = strcmp(repository_of(base), repository_of(head)) != 0;
	ci->privileged =
		ci->fork && !g_strcmp0(VARIABLE("GITHUB_EVENT_NAME"), "pull_request_target");
}

static bool detect_github(Ci *ci, GError **error)
{
	*ci = (Ci){ SERVICE_GITHUB, .api = VARIABLE("GITHUB_API_URL"),
		    .project = VARIABLE("GITHUB_REPOSITORY"),
		    .token = VARIABLE("GITHUB_TOKEN", "GH_TOKEN"), .token_name = "GITHUB_TOKEN" };
	const char *server = VARIABLE("GITHUB_SERVER_URL"), *run = VARIABLE("GITHUB_RUN_ID");
	g_autofree char *url =
		server && run && ci->project
			? g_strdup_printf("%s/%s/actions/runs/%s", server, ci->project, run)
			: NULL;
	ci->job_url = text_intern_string(url);
	const char *path = VARIABLE("GITHUB_EVENT_PATH");
	g_autofree char *text = NULL;
	gsize length = 0;
	g_autoptr(cJSON) event = path && g_file_get_contents(path, &text, &length, NULL)
					 ? json_parse(text, length)
					 : NULL;
	read_github_event(ci, event);
	return event || !path ||
	       error_fail(error, ERROR_INPUT,
			  "GITHUB_EVENT_PATH names '%s', which cannot be read as JSON; in a "
			  "container, mount it, or unset it and give the range",
			  path);
}

static void detect_gitlab(Ci *ci)
{
	const char *number = VARIABLE("CI_MERGE_REQUEST_IID");
	/* In a pipeline for merged results, CI_COMMIT_SHA is a merge that no branch will hold. */
	*ci = (Ci){
		SERVICE_GITLAB,
		commit_or_null(VARIABLE("CI_MERGE_REQUEST_TARGET_BRANCH_SHA",
					"CI_MERGE_REQUEST_DIFF_BASE_SHA", "CI_COMMIT_BEFORE_SHA")),
		commit_or_null(VARIABLE("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", "CI_COMMIT_SHA")),
		VARIABLE("CI_API_V4_URL"),
		VARIABLE("CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID"),
		number ? (int)g_ascii_strtoll(number, NULL, 10) : 0,
		VARIABLE("GITLAB_TOKEN"),
		"GITLAB_TOKEN",
		.fork = g_strcmp0(VARIABLE("CI_MERGE_REQUEST_PROJECT_ID"),
				  VARIABLE("CI_MERGE_REQUEST_SOURCE_PROJECT_ID")) != 0,
	};
	/* A container that the job starts may get the variable without the file. */
	const char *file = VARIABLE("CI_SERVER_TLS_CA_FILE");
	if (file && g_file_test(file, G_FILE_TEST_IS_REGULAR))
		ci->authorities = text_intern_string(file);
}

bool ci_detect(Ci *ci, GError **error)
{
	*ci = (Ci){ SERVICE_NONE };
	if (VARIABLE("GITHUB_ACTIONS"))
		return detect_github(ci, error);
	if (VARIABLE("GITLAB_CI"))
		detect_gitlab(ci);
	return true;
}
