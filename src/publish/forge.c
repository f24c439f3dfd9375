#include "publish/forge.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "base/wall.h"
#include "publish/escape.h"
#include "publish/markdown.h"
#include "publish/prose.h"

#define ATTEMPTS 3
#define STATUS_BYTES 140
#define UNSTATED_WAIT 60  /* as GitHub asks, of a rate limit that names no time */
#define SUMMARY_BYTES MIB /* of one step, on GitHub */
#define LEAST_SUMMARY_BYTES 2000

/* One attempt at a series of calls. */
typedef struct {
	const Forge *forge;
	const Review *review;
	int number;   /* from 1 */
	int status;   /* of the latest call; 0 if there was no answer */
	double wait;  /* after a failure: the seconds until it is worth another attempt, or NaN */
	bool more;    /* the latest reply has a next page */
	bool limited; /* it failed for a rate limit */
} Attempt;

static bool is_github(const Attempt *attempt)
{
	return attempt->forge->ci->service == SERVICE_GITHUB;
}

double forge_rate_limit(const HttpReply *reply, int attempt)
{
	if (reply->status != 403 && reply->status != 429)
		return NAN;
	if (*http_header(reply, "retry-after"))
		return http_retry_after(reply);
	if (!strcmp(http_header(reply, "x-ratelimit-remaining"), "0"))
		return fmax(g_ascii_strtod(http_header(reply, "x-ratelimit-reset"), NULL) -
				    wall_now() + 1,
			    0);
	bool limited = reply->status == 429 || strstr(reply->body->str, "rate limit");
	return limited ? ldexp(UNSTATED_WAIT, attempt - 1) : NAN;
}

static void explain_refusal(Attempt *attempt, const HttpReply *reply, GError **error)
{
	const Ci *ci = attempt->forge->ci;
	g_autofree char *said = http_describe(reply, (const char *[]){ ci->token, NULL });
	attempt->wait = reply->status >= 500 ? http_retry_after(reply)
					     : forge_rate_limit(reply, attempt->number);
	bool denied = reply->status == 401 || reply->status == 403 || reply->status == 404;
	attempt->limited = !isnan(attempt->wait) && reply->status < 500;
	if (attempt->limited)
		error_set(error, ERROR_SYSTEM, "the rate limit holds for another %.0f s (%s)",
			  attempt->wait, said);
	else if (denied && ci->fork)
		error_set(error, ERROR_INPUT, "a request from a fork has no permission to (%s)",
			  said);
	else if (denied)
		error_set(error, ERROR_INPUT, "%s has no permission to (%s); give it %s",
			  ci->token_name, said,
			  is_github(attempt) ? "'pull-requests: write' and 'statuses: write'"
					     : "the scope 'api' and the role Reporter");
	else
		error_set(error, ERROR_SYSTEM, "the service answers %s", said);
}

/* The reply's JSON. `body` may be NULL. */
static cJSON *call(Attempt *attempt, const char *method, const char *path, const cJSON *body,
		   GError **error)
{
	const Ci *ci = attempt->forge->ci;
	g_autofree char *url = g_build_path("/", ci->api, path, NULL);
	g_autofree char *json = body ? json_print(body) : NULL;
	g_autofree char *token = g_strconcat("Authorization: Bearer ", ci->token, NULL);
	const char *headers[] = { g_strchomp(token),
				  is_github(attempt) ? "Accept: application/vnd.github+json" : NULL,
				  NULL };
	g_autoptr(HttpReply) reply = http_send(
		&attempt->forge->http,
		&(HttpRequest){ method, url, headers, json, LIMIT_FORGE_REPLY_BYTES }, error);
	attempt->status = reply ? reply->status : 0;
	attempt->wait = 0;
	if (!reply)
		return NULL;
	if (!http_succeeded(reply)) {
		explain_refusal(attempt, reply, error);
		return NULL;
	}
	/* The address of that page is not taken from the reply, since the token would go there. */
	attempt->more = strstr(http_header(reply, "link"), "rel=\"next\"") ||
			*http_header(reply, "x-next-page");
	cJSON *answer = json_parse(reply->body->str, reply->body->len);
	if (!answer && reply->cut)
		error_set(error, ERROR_SYSTEM,
			  "the service answers %d, but with more than %zu MiB; check its address",
			  reply->status, LIMIT_FORGE_REPLY_BYTES / MIB);
	else if (!answer)
		error_set(error, ERROR_SYSTEM, "the service answers %d, but not with JSON",
			  reply->status);
	return answer;
}

static bool send_body(Attempt *attempt, const char *method, const char *path, const cJSON *body,
		      GError **error)
{
	g_autoptr(cJSON) answer = call(attempt, method, path, body, error);
	return answer != NULL;
}

/* The id of the token's user. That of a GitHub job or app is no user's, and gives NaN. */
static bool identify(Attempt *attempt, double *user, GError **error)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(cJSON) answer = call(attempt, "GET", "user", NULL, &failure);
	*user = json_get_number(answer, "id", NAN);
	if (answer || (is_github(attempt) && error_is(failure, ERROR_INPUT)))
		return true;
	g_propagate_error(error, g_steal_pointer(&failure));
	return false;
}

/* Anyone can write the marker, and could then reword a review that we put in their comment. */
static bool is_ours(const cJSON *comment, const char *marker, double user)
{
	const cJSON *author = json_get(comment, json_get(comment, "author") ? "author" : "user");
	return g_str_has_prefix(json_get_string(comment, "body", ""), marker) &&
	       (isnan(user) ? !strcmp(json_get_string(author, "type", ""), "Bot")
			    : json_get_number(author, "id", NAN) == user);
}

/* Sets `*found` to our comment among those at `path`, if there is one. */
static bool find_comment(Attempt *attempt, const char *path, const char *marker, cJSON **found,
			 GError **error)
{
	double user;
	if (!identify(attempt, &user, error))
		return false;
	for (int page = 1; page <= LIMIT_FORGE_PAGES; page++) {
		g_autofree char *query =
			g_strdup_printf("%s?per_page=100&page=%d%s", path, page,
					is_github(attempt) ? "" : "&order_by=created_at&sort=asc");
		g_autoptr(cJSON) comments = call(attempt, "GET", query, NULL, error);
		const cJSON *comment;
		cJSON_ArrayForEach (comment, comments)
			if (!*found && is_ours(comment, marker, user))
				*found = cJSON_Duplicate(comment, true);
		if (!comments || *found || !attempt->more)
			return comments != NULL;
	}
	attempt->wait = NAN;
	return error_fail(error, ERROR_SYSTEM, "the request has more than %d pages of comments",
			  LIMIT_FORGE_PAGES);
}

/* Each attempt looks first, since a comment may have been made though its answer was lost. */
static bool try_comment(Attempt *attempt, GError **error)
{
	const Forge *forge = attempt->forge;
	const Ci *ci = forge->ci;
	bool github = is_github(attempt);
	g_autofree char *path = g_strdup_printf(github ? "repos/%s/issues/%d/comments"
						       : "projects/%s/merge_requests/%d/notes",
						ci->project, ci->number);
	g_autofree char *marker =
		g_strdup_printf("<!-- git-crucible:%s -->", forge->label ? forge->label : "");
	g_autofree char *report =
		markdown_render(attempt->review, forge->label, LIMIT_COMMENT_BYTES);
	/* GitLab stores a comment without its last newline. */
	g_autofree char *text = g_strconcat(marker, "\n", g_strchomp(report), NULL);
	g_autoptr(cJSON) body = cJSON_CreateObject();
	json_put_string(body, "body", text);
	g_autoptr(cJSON) found = NULL;
	if (!find_comment(attempt, path, marker, &found, error))
		return false;
	if (!found)
		return send_body(attempt, "POST", path, body, error);
	double id = json_get_number(found, "id", 0);
	g_autofree char *own =
		github ? g_strdup_printf("repos/%s/issues/comments/%.0f", ci->project, id)
		       : g_strdup_printf("%s/%.0f", path, id);
	if (!strcmp(json_get_string(found, "body", ""), text) ||
	    send_body(attempt, github ? "PATCH" : "PUT", own, body, error))
		return true;
	/* It has just been deleted. */
	if (attempt->status == 404)
		attempt->wait = 0;
	return false;
}

static bool try_status(Attempt *attempt, GError **error)
{
	static const char *const states[] = { "success", "failure", "error" };
	const Forge *forge = attempt->forge;
	g_autofree char *path =
		g_strdup_printf("repos/%s/statuses/%s", forge->ci->project, attempt->review->head);
	g_autofree char *context =
		g_strconcat("git-crucible", forge->label ? "/" : NULL, forge->label, NULL);
	g_autofree char *headline = prose_headline(attempt->review);
	g_autofree char *description = escape_line(headline, STATUS_BYTES);
	g_autoptr(cJSON) body = cJSON_CreateObject();
	json_put_string(body, "state", states[attempt->review->gate]);
	json_put_string(body, "context", context);
	json_put_string(body, "description", description);
	if (forge->ci->job_url)
		json_put_string(body, "target_url", forge->ci->job_url);
	return send_body(attempt, "POST", path, body, error);
}

static bool check_job(const Ci *ci, GError **error)
{
	if (!ci->api || !ci->project)
		return error_fail(error, ERROR_INPUT,
				  "this is no job of GitHub Actions or GitLab CI; elsewhere, post "
				  "the output of '--format markdown' yourself");
	if (!ci->token)
		return error_fail(
			error, ERROR_INPUT, "%s is not set; %s", ci->token_name,
			ci->fork ? "a request from a fork gets no secrets"
				 : "put a token that may comment in the job's environment");
	g_autofree char *token = g_strchomp(g_strdup(ci->token));
	return text_is_plain(token, LIMIT_TOKEN_BYTES) ||
	       error_fail(error, ERROR_INPUT, "%s holds more than a token; set it again",
			  ci->token_name);
}

static bool persist(Forge *forge, const Review *review, bool (*try)(Attempt *, GError **),
		    GError **error)
{
	if (!check_job(forge->ci, error))
		return false;
	if (forge->rate_limited)
		return error_fail(error, ERROR_SYSTEM, "the rate limit still holds");
	for (int number = 1;; number++) {
		Attempt attempt = { forge, review, number };
		g_autoptr(GError) failure = NULL;
		if (try(&attempt, &failure))
			return true;
		if (number == ATTEMPTS || !(attempt.wait <= LIMIT_FORGE_WAIT)) {
			forge->rate_limited = attempt.limited;
			g_propagate_error(error, g_steal_pointer(&failure));
			return false;
		}
		if (!wall_pause(fmax(attempt.wait, 0.5 * number), error))
			return false;
	}
}

bool forge_comment(Forge *forge, const Review *review, GError **error)
{
	if (forge->ci->service && !forge->ci->number)
		return error_fail(error, ERROR_INPUT,
				  "this job is not for a pull or merge request");
	return persist(forge, review, try_comment, error);
}

bool forge_status(Forge *forge, const Review *review, GError **error)
{
	return forge->ci->service != SERVICE_GITHUB || persist(forge, review, try_status, error);
}

/* Earlier commands of the step may have used some of its room. */
bool forge_summary(const Review *review, const char *label, GError **error)
{
	const char *path = g_getenv("GITHUB_STEP_SUMMARY");
	struct stat status = { 0 };
	if (!path || !*path)
		return true;
	stat(path, &status);
	if ((size_t)status.st_size > SUMMARY_BYTES - LEAST_SUMMARY_BYTES)
		return error_fail(error, ERROR_INPUT, "the job summary of this step is full");
	g_autofree char *text =
		markdown_render(review, label, SUMMARY_BYTES - (size_t)status.st_size - 1);
	g_autofree char *apart = g_strconcat("\n", text, NULL);
	return files_redirect(path, apart, true, error);
}
