#include "view/documents.h"

#include "base/containers.h"
#include "view/wording.h"

cJSON *document_measurement(const char *commit, const Measurement *measurement)
{
	cJSON *object = cJSON_CreateObject();
	json_put_string(object, "commit", commit);
	series_put(object, &measurement->series);
	json_put_number(object, "value", measurement->value);
	json_put(object, "samples", json_numbers(measurement->samples));
	if (measurement->anchor) {
		json_put_number(object, "margin", measurement->margin);
		json_put_string(object, "anchor", measurement->anchor);
	}
	return object;
}

static cJSON *document_shift(const Shift *shift)
{
	cJSON *object = cJSON_CreateObject();
	g_autofree char *reason = shift_reason(shift);
	move_put(object, &shift->move);
	json_put_string(object, "verdict", detection_names[shift->movement.detection]);
	json_put_string(object, "ground", ground_names[shift->movement.ground]);
	json_put_string(object, "reason", reason);
	json_put_number(object, "noise", shift->movement.noise);
	if (shift->regression)
		json_put_string(object, "regression", shift->regression);
	return object;
}

/* The members from the series' name to the key of the value, which most points share. */
static void write_series(PointWriter *writer, GString *out, const Series *series)
{
	const Series *last = &writer->series;
	if (!series_same(last, series) || last->recipe != series->recipe ||
	    last->unit != series->unit || last->better != series->better) {
		cJSON *object = cJSON_CreateObject();
		series_put(object, series);
		json_write(g_string_truncate(writer->members, 0), object);
		writer->members->str[0] = writer->members->str[writer->members->len - 1] = ',';
		g_string_append(writer->members, "\"value\":");
		writer->series = *series;
	}
	g_string_append_len(out, writer->members->str, (gssize)writer->members->len);
}

void document_write_point(PointWriter *writer, GString *out, const Point *point)
{
	const Measurement *measurement = point->measurement;
	json_write_string(g_string_append(out, "{\"commit\":"), point->commit);
	write_series(writer, out, &measurement->series);
	json_write_number(out, measurement->value);
	g_string_append(out, ",\"samples\":[");
	for (guint i = 0; i < measurement->samples->len; i++)
		json_write_number(i ? g_string_append_c(out, ',') : out,
				  array_data(double, measurement->samples)[i]);
	g_string_append_c(out, ']');
	if (measurement->anchor) {
		json_write_number(g_string_append(out, ",\"margin\":"), measurement->margin);
		json_write_string(g_string_append(out, ",\"anchor\":"), measurement->anchor);
	}
	json_write_number(g_string_append(out, ",\"change\":"), measurement->value - point->before);
	if (point->recipe_changed)
		g_string_append(out, ",\"recipe_changed\":true");
	if (point->detected)
		json_write_string(g_string_append(out, ",\"regression\":"), point->detected->id);
	if (point->blamed)
		json_write_string(g_string_append(out, ",\"culprit_of\":"), point->blamed->id);
	if (point->shift) {
		g_string_append_printf(
			out, ",\"%s\":", detection_names[point->shift->movement.detection]);
		json_write(out, document_shift(point->shift));
	}
	g_string_append_c(out, '}');
}

static void put_culprits(cJSON *object, const GArray *culprits, double whole, const char *unit)
{
	cJSON *list = json_put(object, "culprits", cJSON_CreateArray());
	array_each (Blame, blame, culprits) {
		cJSON *culprit = json_append_object(list);
		blame_put(culprit, "commit", blame);
		json_put_number(culprit, "relative",
				unit_relative_change(blame->before, blame->after, unit));
		json_put_number(culprit, "share", (blame->after - blame->before) / whole);
	}
}

static void put_decision(cJSON *object, const Decision *decision)
{
	if (!decision->who)
		return;
	cJSON *member = json_put_object(object, decision->resolved ? "resolution" : "reopened");
	if (decision->resolved)
		json_put_string(member, "how", decision->how);
	json_put_string(member, "who", decision->who);
	json_put_string(member, "when", decision->when);
	json_put_string(member, "why", decision->why);
}

cJSON *document_regression(const Regression *regression)
{
	const Regression *lead = regression->lead;
	const Move *move = &regression->move;
	const HuntRecord *hunt = regression_group_hunt(regression);
	cJSON *object = cJSON_CreateObject();
	json_put_string(object, "id", regression->id);
	json_put_string(object, "state", regression_state(regression));
	move_put(object, move);
	put_culprits(object, lead->culprits, move->detected.value - move->baseline.value,
		     move->series.unit);
	json_put_string(object, "hunt_state", hunt ? hunt_state_names[hunt->state] : NULL);
	cJSON *others = json_put(object, "same_as", cJSON_CreateArray());
	ptr_array_each (const Regression, member, lead->members)
		if (member != regression)
			cJSON_AddItemToArray(others, json_string(member->id));
	put_decision(object, &lead->decision);
	return object;
}

cJSON *document_regression_view(const RegressionView *view)
{
	const Move *move = &view->regression->move;
	cJSON *object = document_regression(view->regression);
	json_put(object, "hunt",
		 view->hunt ? document_hunt(view->hunt, move->detected.value - move->baseline.value)
			    : cJSON_CreateNull());
	cJSON *range = json_put(object, "range", cJSON_CreateArray());
	array_each (RangeRow, row, view->rows) {
		cJSON *entry = json_append_object(range);
		json_put_string(entry, "commit", row->commit);
		json_put_string(entry, "subject",
				commits_find(view->commits, row->commit)->subject);
		value_put(entry, "value", row->value);
		json_put_string(entry, "verdict", row->probed ? verdict_names[row->verdict] : NULL);
		json_put_bool(entry, "culprit", row->culprit);
	}
	return object;
}

cJSON *document_hunt(const HuntRecord *hunt, double whole)
{
	cJSON *object = cJSON_CreateObject();
	json_put_string(object, "id", hunt->id);
	series_put(object, &hunt->series);
	json_put_string(object, "state", hunt_state_names[hunt->state]);
	json_put_string(object, "strategy", hunt->strategy);
	put_culprits(object, hunt->culprits, whole, hunt->series.unit);
	json_put(object, "suspects", json_strings(hunt->suspects));
	cJSON *probes = json_put(object, "probes", cJSON_CreateArray());
	array_each (ProbeRecord, probe, hunt->probes)
		probe_put(json_append_object(probes), "commit", probe);
	json_put_string(object, "job", hunt->job);
	json_put_string(object, "command", hunt->command);
	cost_put(object, &hunt->cost);
	return object;
}

cJSON *document_shifts(const GArray *shifts)
{
	cJSON *list = cJSON_CreateArray();
	array_each (Shift, shift, shifts)
		cJSON_AddItemToArray(list, document_shift(shift));
	return list;
}

cJSON *document_scan(const Scan *scan)
{
	cJSON *object = cJSON_CreateObject();
	json_put_number(object, "series", (double)scan->series);
	json_put_number(object, "values", (double)scan->values);
	json_put_number(object, "known", (double)scan->known);
	json_put(object, "regressions", document_shifts(scan->raised));
	json_put(object, "suspected", document_shifts(scan->suspected));
	json_put(object, "improvements", document_shifts(scan->improved));
	return object;
}
