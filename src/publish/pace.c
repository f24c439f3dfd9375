#include "publish/pace.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "base/wall.h"

#define FIRST_BACKOFF 2
#define LONGEST_BACKOFF 3600

void pace_release(Pace *pace)
{
	g_free(pace->failure);
}

static char *address_digest(const Endpoint *endpoint)
{
	return text_digest(8, (const char *[]){ endpoint->url, NULL });
}

Pace pace_load(const char *path, const Endpoint *endpoint)
{
	g_autofree char *text = files_read(path);
	g_autofree char *address = address_digest(endpoint);
	g_autoptr(cJSON) json = json_parse(text, strlen(text));
	if (strcmp(json_get_string(json, "address", ""), address) != 0)
		return (Pace){ 0 };
	/* Once the clock has gone back, its times would be due as much too late. */
	const cJSON *times = json_get_number(json, "saved_at", 0) <= wall_now() ? json : NULL;
	return (Pace){ json_get_count(json, "failures"),
		       json_get_bool(json, "gone"),
		       json_get_number(times, "retry_at", 0),
		       json_get_number(times, "allowed_at", 0),
		       json_get_number(times, "rested_at", 0),
		       g_strdup(json_get_string(json, "failure", NULL)) };
}

bool pace_save(const Pace *pace, const char *path, const Endpoint *endpoint, GError **error)
{
	g_autofree char *address = address_digest(endpoint);
	g_autoptr(cJSON) json = cJSON_CreateObject();
	json_put_string(json, "address", address);
	json_put_number(json, "failures", pace->failures);
	json_put_bool(json, "gone", pace->gone);
	json_put_number(json, "saved_at", wall_now());
	json_put_number(json, "retry_at", pace->retry_at);
	json_put_number(json, "allowed_at", pace->allowed_at);
	json_put_number(json, "rested_at", pace->rested_at);
	json_put_string(json, "failure", pace->failure);
	g_autofree char *text = json_print(json);
	return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
					error);
}

double pace_wait(const Pace *pace, Urge urge)
{
	double due = pace->allowed_at;
	if (urge != URGE_NOW)
		due = pace->gone ? INFINITY : fmax(due, pace->retry_at);
	if (urge == URGE_PATIENT)
		due = fmax(due, pace->rested_at - (CHAT_BURST - 1) * CHAT_PAUSE_SECONDS);
	return fmax(due - wall_now(), 0);
}

void pace_learn(Pace *pace, const Delivery *delivery, Dialect dialect)
{
	double now = wall_now();
	bool failed = delivery->result == DELIVERY_FAILED;
	g_free(pace->failure);
	pace->failure = delivery->result == DELIVERY_DONE ? NULL : g_strdup(delivery->answer);
	pace->gone = delivery->result == DELIVERY_GONE;
	pace->failures = failed ? pace->failures + 1 : 0;
	double backoff = fmin(FIRST_BACKOFF * pow(4, pace->failures - 1), LONGEST_BACKOFF);
	pace->retry_at = failed ? now + backoff * g_random_double_range(0.75, 1) : 0;
	pace->allowed_at = failed ? now + fmin(delivery->wait, LONGEST_REQUESTED) : 0;
	if (delivery->result == DELIVERY_DONE && dialect != DIALECT_JSON)
		pace->rested_at = fmin(fmax(pace->rested_at, now) + CHAT_PAUSE_SECONDS,
				       now + CHAT_BURST * CHAT_PAUSE_SECONDS);
}
