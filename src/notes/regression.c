#include "notes/regression.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "git/history.h"
#include "git/objects.h"
#include "git/patch.h"
#include "git/sketch.h"

#define ID_LENGTH 10

char *regression_id(const Series *series, const char *baseline, const char *detected)
{
	g_autofree char *digest =
		text_digest(ID_LENGTH, (const char *[]){ series->name, series->platform, baseline,
							 detected, NULL });
	return g_strconcat("r", digest, NULL);
}

void end_put(cJSON *object, const char *key, End end)
{
	cJSON *member = json_put_object(object, key);
	json_put_string(member, "commit", end.commit);
	value_put(member, "value", end.value);
}

static bool end_get(const cJSON *event, const char *key, End *end)
{
	const cJSON *member = json_get(event, key);
	*end = (End){ json_get_string(member, "commit", NULL), value_get(member, "value") };
	return id_is_valid(end->commit) && !isnan(end->value);
}

void threshold_put(cJSON *object, const Criterion *criterion, const char *unit)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];
	g_ascii_formatd(digits, sizeof digits, "%.12g",
			criterion->threshold * (criterion->relative ? 100 : 1));
	/* A bare amount is in the series' unit, even when that unit is itself "%". */
	bool bare = !*unit || !strcmp(unit, "%");
	g_autofree char *threshold = criterion->relative
					     ? g_strconcat(digits, "%", NULL)
					     : g_strconcat(digits, bare ? NULL : " ", unit, NULL);
	json_put_string(object, "threshold", threshold);
	if (!isnan(criterion->limit))
		json_put_number(object, "limit", criterion->limit);
}

void move_put(cJSON *object, const Move *move)
{
	series_put(object, &move->series);
	threshold_put(object, &move->criterion, move->series.unit);
	end_put(object, "baseline", move->baseline);
	end_put(object, "detected", move->detected);
	if (!move->after)
		return;
	cJSON *wider = json_put_object(object, "suspect_range");
	json_put_string(wider, "after", move->after);
	json_put_string(wider, "until", move->until);
}

static bool move_get(const cJSON *event, Move *move)
{
	if (!series_get(event, &move->series) ||
	    !criterion_parse(&move->criterion, move->series.better,
			     json_get_string(event, "threshold", ""), NULL, move->series.unit,
			     NULL))
		return false;
	move->criterion.limit = json_get_number(event, "limit", NAN);
	move->after = json_get_string(json_get(event, "suspect_range"), "after", NULL);
	move->until = json_get_string(json_get(event, "suspect_range"), "until", NULL);
	if (!id_is_valid(move->after) || !id_is_valid(move->until))
		move->after = move->until = NULL;
	return end_get(event, "baseline", &move->baseline) &&
	       end_get(event, "detected", &move->detected) && isfinite(move->baseline.value) &&
	       !strcmp(move->detected.commit, json_get_string(event, "commit", ""));
}

char *move_describe(const Move *move)
{
	double before = move->baseline.value, after = move->detected.value;
	g_autofree char *from = unit_format(before, move->series.unit);
	g_autofree char *to = unit_format(after, move->series.unit);
	g_autofree char *change = unit_format_change(before, after, move->series.unit);
	if (isinf(after))
		return g_strdup_printf("%s was %s and now times out", move->series.name, from);
	return g_strdup_printf("%s %s from %s to %s: %s", move->series.name,
			       after > before ? "rose" : "fell", from, to, change);
}

Regression *regression_parse(const cJSON *event)
{
	Move move;
	if (!move_get(event, &move))
		return NULL;
	g_autofree char *derived =
		regression_id(&move.series, move.baseline.commit, move.detected.commit);
	const char *id = json_get_string(event, "regression", "");
	if (strcmp(id, derived) != 0)
		return NULL;
	const char *time = json_get_string(event, "time", "");
	Regression *regression = g_new(Regression, 1);
	*regression = (Regression){ .id = id,
				    .move = move,

				    .last_seen = time,
				    .hunts = g_ptr_array_new(),
				    .decisions = g_ptr_array_new(),
				    .lead = regression,
				    .members = g_ptr_array_new(),
				    .culprits = array_new(Blame) };
	return regression;
}

void regression_free(Regression *regression)
{
	g_ptr_array_unref(regression->hunts);
	g_ptr_array_unref(regression->decisions);
	g_ptr_array_unref(regression->members);
	g_array_unref(regression->culprits);
	g_free(regression);
}

cJSON *regression_add(Store *store, const Move *move)
{
	g_autofree char *id =
		regression_id(&move->series, move->baseline.commit, move->detected.commit);
	g_autofree char *what = move_describe(move);
	g_autofree char *text = g_strdup_printf("regression %s: %s since " SHORT_ID " on %s", id,
						what, move->baseline.commit, move->series.platform);
	cJSON *event = store_add(store, NOTES_REGRESSIONS, move->detected.commit, "detected", text);
	json_put_string(event, "regression", id);
	move_put(event, move);
	return event;
}

/* The culprits or, without any, the suspect range; NULL if this clone lacks that. */
static GPtrArray *list_responsible(const Regression *regression)
{
	const HuntRecord *hunt = regression_hunt(regression);
	const Move *move = &regression->move;
	if (!hunt || !hunt->culprits->len)
		return history_list(GIT_ARGS("--no-merges", move->detected.commit, "--not",
					     move->baseline.commit),
				    NULL, NULL);
	GPtrArray *commits = g_ptr_array_new();
	array_each (Blame, blame, hunt->culprits)
		g_ptr_array_add(commits, (char *)blame->commit);
	return commits;
}

static void put_sketch(cJSON *event, const Regression *regression, const GPtrArray *responsible)
{
	const HuntRecord *hunt = regression_hunt(regression);
	const Move *move = &regression->move;
	g_autofree char *commits =
		hunt && hunt->culprits->len
			? history_input(responsible)
			: g_strdup_printf("%s %s\n", move->detected.commit, move->baseline.commit);
	g_autoptr(GHashTable) lines = sketch_lines(commits);
	g_autofree char *sketch = sketch_make(lines);
	json_put_string(event, "sketch", sketch);
}

static void put_patches(cJSON *event, const Regression *regression)
{
	const Move *move = &regression->move;
	g_autoptr(GPtrArray) commits = list_responsible(regression);
	g_autoptr(GPtrArray) present = commits ? history_present(commits, NULL) : NULL;
	if (!present || present->len < commits->len || commits->len > LIMIT_PATCHES)
		return;
	g_autoptr(GHashTable) patches = patch_ids(commits);
	cJSON *list = json_put(event, "patches", cJSON_CreateArray());
	ptr_array_each (const char, commit, commits)
		if (g_hash_table_contains(patches, commit))
			cJSON_AddItemToArray(list,
					     json_string(g_hash_table_lookup(patches, commit)));
	g_autofree char *whole = patch_id_between(move->baseline.commit, move->detected.commit);
	json_put_string(event, "squashed", whole);
	put_sketch(event, regression, commits);
}

void regression_decide(Store *store, const Regression *lead, const Decision *decision)
{
	const char *kind = decision->resolved ? "resolved" : "reopened";
	ptr_array_each (const Regression, member, lead->members) {
		g_autofree char *text = g_strdup_printf(
			"regression %s %s%s%s by %s%s%s", member->id, kind,
			decision->how ? " as " : "", decision->how ? decision->how : "",
			decision->who, *decision->why ? ": " : "", decision->why);
		cJSON *event = store_add(store, NOTES_REGRESSIONS, member->move.detected.commit,
					 kind, text);
		json_put_string(event, "regression", member->id);
		if (decision->resolved)
			json_put_string(event, "how", decision->how);
		if (!g_strcmp0(decision->how, "accepted"))
			put_patches(event, member);
		json_put_string(event, "who", decision->who);
		json_put_string(event, "why", decision->why);
		cJSON *answers = json_put(event, "answers", cJSON_CreateArray());
		ptr_array_each (const cJSON, earlier, member->decisions)
			cJSON_AddItemToArray(answers,
					     json_string(json_get_string(earlier, "id", "")));
	}
}

void regression_settle_decisions(Regression *regression)
{
	GPtrArray *decisions = regression->decisions;
	g_autoptr(GHashTable) answered = string_table_new(NULL);
	ptr_array_each (const cJSON, event, decisions) {
		g_autoptr(GPtrArray) ids = json_get_strings(event, "answers");
		ptr_array_each (char, id, ids)
			g_hash_table_add(answered, id);
	}
	g_autoptr(GPtrArray) standing = g_ptr_array_new();
	for (guint i = decisions->len; i--;)
		if (!g_hash_table_contains(answered,
					   json_get_string(decisions->pdata[i], "id", "")))
			g_ptr_array_add(standing, decisions->pdata[i]);
	regression->decisions = g_steal_pointer(&standing);
	g_ptr_array_unref(decisions);
}

Decision regression_own_decision(const Regression *regression)
{
	Decision decision = { 0 };
	ptr_array_each (const cJSON, event, regression->decisions) {
		bool resolved = !strcmp(json_get_string(event, "kind", ""), "resolved");
		if (!decision.who || (decision.resolved && !resolved))
			decision = (Decision){ resolved,
					       resolved ? json_get_string(event, "how", "") : NULL,
					       json_get_string(event, "who", ""),
					       json_get_string(event, "time", ""),
					       json_get_string(event, "why", ""),
					       event };
	}
	return decision;
}

static bool names_all_of(const HuntRecord *hunt, const HuntRecord *other)
{
	guint shared = 0;
	array_each (Blame, own, hunt->culprits)
		array_each (Blame, blame, other->culprits)
			shared += !strcmp(own->commit, blame->commit);
	return shared >= other->culprits->len;
}

static bool says_more(const HuntRecord *hunt, const HuntRecord *than)
{
	if (!hunt->culprits->len)
		return !than->culprits->len && hunt->state == HUNT_GRADUAL &&
		       than->state != HUNT_GRADUAL;
	return (than->first_parent && !hunt->first_parent) ||
	       (hunt->culprits->len > than->culprits->len && names_all_of(hunt, than));
}

const HuntRecord *regression_hunt(const Regression *regression)
{
	const HuntRecord *best = NULL;
	ptr_array_each (const HuntRecord, hunt, regression->hunts)
		if (!best || says_more(hunt, best))
			best = hunt;
	return best;
}
