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
#define PACE "standing"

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

static Pace load_pace(const Outbox *outbox)
{
	g_autofree char *path = path_of(outbox, RECORDS, PACE);
	return pace_load(path, outbox->endpoint);
}

OutboxStatus outbox_status(const Outbox *outbox, Urge urge)
{
	Pace pace = load_pace(outbox);
	guint waiting = count_events(outbox, WAITING, NULL);
	return (OutboxStatus){ waiting,
			       count_events(outbox, RECORDS, REFUSED),
			       waiting ? pace_wait(&pace, urge) : INFINITY,
			       pace.failures,
			       pace.gone,
			       pace.failure };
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
		       guint first, guint end, Pace *pace, GError **error)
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
	pace_learn(pace, &delivery, outbox->endpoint->dialect);
	g_autofree char *path = path_of(outbox, RECORDS, PACE);
	return pace_save(pace, path, outbox->endpoint, error);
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
	g_auto(Pace) pace = load_pace(outbox);
	guint batch = outbox->endpoint->dialect == DIALECT_JSON ? 1 : names->len;
	for (guint first = 0; first < names->len && !pace_wait(&pace, urge); first += batch) {
		if (!interrupt_check(error) ||
		    !send_batch(outbox, settings, names, first, first + batch, &pace, error))
			return false;
		*sent += pace.failure ? 0 : batch;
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
