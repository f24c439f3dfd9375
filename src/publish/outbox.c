#include "publish/outbox.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/interrupt.h"
#include "base/limits.h"
#include "base/text.h"

/* Under the state folder, each with a folder for each endpoint. */
#define WAITING "outbox"
#define RECORDS "webhooks"

#define REFUSED "refused"
#define FIRST_BACKOFF 2
#define LONGEST_BACKOFF 3600

/* What is known of the endpoint at its present address. Times are seconds since 1970. */
typedef struct {
	int failures;
	bool gone;
	double retry_at, allowed_at;
	double rested_at; /* when a chat will again be good for a whole burst */
	char *failure;
} Standing;

static void standing_release(Standing *standing)
{
	g_free(standing->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Standing, standing_release)

static char *path_of(const Outbox *outbox, const char *kind, const char *name)
{
	return g_build_filename(outbox->repo->state_dir, kind, outbox->endpoint->name, name, NULL);
}

static char *make_folder(const Outbox *outbox, const char *kind, const char *name, GError **error)
{
	g_autofree char *path = path_of(outbox, kind, name);
	return files_make_directory(path, 0777, error) ? g_steal_pointer(&path) : NULL;
}

/* The names of the events in a folder, oldest first. Those being written have a suffix. */
static GPtrArray *list_events(const char *folder)
{
	GPtrArray *names = files_list(folder);
	for (guint i = names->len; i--;)
		if (!g_str_has_prefix(names->pdata[i], EVENT_ID_PREFIX) ||
		    strchr(names->pdata[i], '.'))
			g_ptr_array_remove_index(names, i);
	return names;
}

static guint count_events(const Outbox *outbox, const char *kind, const char *name)
{
	g_autofree char *folder = path_of(outbox, kind, name);
	g_autoptr(GPtrArray) names = list_events(folder);
	return names->len;
}

bool outboxes_hold_any(const Repo *repo)
{
	g_autofree char *root = g_build_filename(repo->state_dir, WAITING, NULL);
	g_autoptr(GPtrArray) names = files_list(root);
	ptr_array_each (const char, name, names) {
		g_autofree char *folder = g_build_filename(root, name, NULL);
		g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
		if (dir && g_dir_read_name(dir))
			return true;
	}
	return false;
}

bool outbox_add(const Outbox *outbox, const cJSON *event, GError **error)
{
	g_autofree char *folder = make_folder(outbox, WAITING, NULL, error);
	if (!folder)
		return false;
	if (count_events(outbox, WAITING, NULL) >= LIMIT_OUTBOX_EVENTS)
		return error_fail(error, ERROR_SYSTEM,
				  "%d events are waiting, so no more are kept; see 'git crucible "
				  "webhook flush'",
				  LIMIT_OUTBOX_EVENTS);
	g_autofree char *start =
		g_strdup_printf(EVENT_ID_PREFIX "%014" G_GINT64_MODIFIER "x", g_get_real_time());
	g_autofree char *id = text_random_id(start, 12);
	g_autofree char *path = g_build_filename(folder, id, NULL);
	g_autofree char *body = json_print(event);
	return g_file_set_contents_full(
		path, body, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666,
		error);
}

static char *address_digest(const Outbox *outbox)
{
	return text_digest(8, (const char *[]){ outbox->endpoint->url, NULL });
}

static Standing standing_load(const Outbox *outbox)
{
	g_autofree char *path = path_of(outbox, RECORDS, "standing");
	g_autofree char *text = files_read(path);
	g_autofree char *address = address_digest(outbox);
	g_autoptr(cJSON) json = json_parse(text, strlen(text));
	if (strcmp(json_get_string(json, "address", ""), address) != 0)
		return (Standing){ 0 };
	/* Once the clock has gone back, its times would be due as much too late. */
	const cJSON *times = json_get_number(json, "saved_at", 0) <= http_now() ? json : NULL;
	return (Standing){ json_get_count(json, "failures"),
			   json_get_bool(json, "gone"),
			   json_get_number(times, "retry_at", 0),
			   json_get_number(times, "allowed_at", 0),
			   json_get_number(times, "rested_at", 0),
			   g_strdup(json_get_string(json, "failure", NULL)) };
}

static bool standing_save(const Outbox *outbox, const Standing *standing, GError **error)
{
	g_autofree char *path = path_of(outbox, RECORDS, "standing");
	g_autofree char *address = address_digest(outbox);
	g_autoptr(cJSON) json = cJSON_CreateObject();
	json_put_string(json, "address", address);
	json_put_number(json, "failures", standing->failures);
	json_put_bool(json, "gone", standing->gone);
	json_put_number(json, "saved_at", http_now());
	json_put_number(json, "retry_at", standing->retry_at);
	json_put_number(json, "allowed_at", standing->allowed_at);
	json_put_number(json, "rested_at", standing->rested_at);
	json_put_string(json, "failure", standing->failure);
	g_autofree char *text = json_print(json);
	return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
					error);
}

static double standing_wait(const Standing *standing, Urge urge)
{
	double due = standing->allowed_at;
	if (urge != URGE_NOW)
		due = standing->gone ? INFINITY : fmax(due, standing->retry_at);
	if (urge == URGE_PATIENT)
		due = fmax(due, standing->rested_at - (CHAT_BURST - 1) * CHAT_PAUSE_SECONDS);
	return fmax(due - http_now(), 0);
}

static void standing_learn(Standing *standing, const Delivery *delivery, Dialect dialect)
{
	double now = http_now();
	bool failed = delivery->result == DELIVERY_FAILED;
	g_free(standing->failure);
	standing->failure = delivery->result == DELIVERY_DONE ? NULL : g_strdup(delivery->answer);
	standing->gone = delivery->result == DELIVERY_GONE;
	standing->failures = failed ? standing->failures + 1 : 0;
	double backoff = fmin(FIRST_BACKOFF * pow(4, standing->failures - 1), LONGEST_BACKOFF);
	standing->retry_at = failed ? now + backoff * g_random_double_range(0.75, 1) : 0;
	standing->allowed_at = failed ? now + fmin(delivery->wait, LONGEST_REQUESTED) : 0;
	if (delivery->result == DELIVERY_DONE && dialect != DIALECT_JSON)
		standing->rested_at = fmin(fmax(standing->rested_at, now) + CHAT_PAUSE_SECONDS,
					   now + CHAT_BURST * CHAT_PAUSE_SECONDS);
}

OutboxStatus outbox_status(const Outbox *outbox, Urge urge)
{
	Standing standing = standing_load(outbox);
	guint waiting = count_events(outbox, WAITING, NULL);
	return (OutboxStatus){ waiting,
			       count_events(outbox, RECORDS, REFUSED),
			       waiting ? standing_wait(&standing, urge) : INFINITY,
			       standing.failures,
			       standing.gone,
			       standing.failure };
}

void outbox_status_release(OutboxStatus *status)
{
	g_free(status->failure);
}

/* Moves an event to another folder, or with NULL removes it. */
static bool move_event(const char *from, const char *name, const char *to, GError **error)
{
	g_autofree char *source = g_build_filename(from, name, NULL);
	g_autofree char *target = to ? g_build_filename(to, name, NULL) : NULL;
	return !(to ? rename(source, target) : unlink(source)) ||
	       error_fail_errno(error, "move", source);
}

/* One attempt at the events `first` to `end` of `names`. */
static bool send_batch(const Outbox *outbox, const HttpSettings *settings, const GPtrArray *names,
		       guint first, guint end, Standing *standing, GError **error)
{
	g_autofree char *folder = path_of(outbox, WAITING, NULL);
	g_autoptr(GPtrArray) bodies = ptr_array_owning(g_free);
	for (guint i = first; i < end; i++) {
		g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
		g_ptr_array_add(bodies, files_read(path));
	}
	g_auto(Delivery) delivery =
		delivery_attempt(settings, outbox->endpoint, names->pdata[first], bodies);
	bool refused = delivery.result == DELIVERY_REFUSED;
	g_autofree char *aside = refused ? make_folder(outbox, RECORDS, REFUSED, error) : NULL;
	if (refused && !aside)
		return false;
	for (guint i = first; (refused || delivery.result == DELIVERY_DONE) && i < end; i++)
		if (!move_event(folder, names->pdata[i], aside, error))
			return false;
	standing_learn(standing, &delivery, outbox->endpoint->dialect);
	return standing_save(outbox, standing, error);
}

static Lock *take_turn(const Outbox *outbox, GError **error)
{
	g_autofree char *folder = make_folder(outbox, RECORDS, NULL, error);
	g_autofree char *path = path_of(outbox, RECORDS, "turn");
	return folder ? lock_take(path, LOCK_WAIT, error) : NULL;
}

bool outbox_send(const Outbox *outbox, const HttpSettings *settings, Urge urge, guint *sent,
		 GError **error)
{
	g_autoptr(Lock) turn = take_turn(outbox, error);
	if (!turn)
		return false;
	g_autofree char *folder = path_of(outbox, WAITING, NULL);
	g_autoptr(GPtrArray) names = list_events(folder);
	g_auto(Standing) standing = standing_load(outbox);
	guint batch = outbox->endpoint->dialect == DIALECT_JSON ? 1 : names->len;
	for (guint first = 0; first < names->len && !standing_wait(&standing, urge);
	     first += batch) {
		if (!interrupt_check(error) ||
		    !send_batch(outbox, settings, names, first, first + batch, &standing, error))
			return false;
		*sent += standing.failure ? 0 : batch;
		urge = MIN(urge, URGE_EAGER);
	}
	return true;
}

void outbox_take_back(const Outbox *outbox)
{
	g_autofree char *aside = path_of(outbox, RECORDS, REFUSED);
	g_autofree char *folder = path_of(outbox, WAITING, NULL);
	g_autoptr(GPtrArray) names = list_events(aside);
	ptr_array_each (const char, name, names)
		move_event(aside, name, folder, NULL);
}

char *outbox_sender_lock(const Outbox *outbox)
{
	g_autofree char *folder = make_folder(outbox, RECORDS, NULL, NULL);
	return folder ? g_build_filename(folder, "sender", NULL) : NULL;
}
