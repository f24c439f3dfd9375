/* The part of review.h that makes its JSON. */
#include "view/review.h"

#include "base/containers.h"
#include "view/documents.h"

static void put_culprit(cJSON *object, const Blamed *culprit)
{
	const Pin *pin = &culprit->pin;
	blame_put(object, "commit", &culprit->blame);
	json_put_string(object, "regression", culprit->regression->id);
	json_put_string(object, "subject", culprit->commit->subject);
	json_put_string(object, "author", culprit->commit->author);
	json_put_string(object, "path", pin->path);
	json_put_number(object, "line", pin->first ? (double)pin->first : NAN);
	json_put_number(object, "end_line", pin->last ? (double)pin->last : NAN);
}

static void put_effect(cJSON *object, const Effect *effect)
{
	double before = effect->move.baseline.value, after = effect->move.detected.value;
	series_put(object, &effect->move.series);
	threshold_put(object, &effect->move.criterion, effect->move.series.unit);
	json_put_string(object, "outcome", outcome_names[effect->outcome]);
	json_put_string(object, "remark", effect->remark);
	json_put_number(object, "base", before);
	json_put_number(object, "head", after);
	json_put_number(object, "change", after - before);
	json_put_number(object, "relative", effect->rating ? NAN : relative_change(before, after));
	json_put_number(object, "margin", effect->margin);
	cJSON *regressions = json_put(object, "regressions", cJSON_CreateArray());
	ptr_array_each (const Regression, lead, effect->regressions)
		cJSON_AddItemToArray(regressions, document_regression(lead));
	cJSON *culprits = json_put(object, "culprits", cJSON_CreateArray());
	array_each (Blamed, culprit, effect->culprits)
		put_culprit(json_append_object(culprits), culprit);
}

cJSON *review_document(const Review *review)
{
	cJSON *document = cJSON_CreateObject();
	json_put_string(document, "base", review->base);
	json_put_string(document, "head", review->head);
	json_put_number(document, "commits", review->commit_count);
	json_put_bool(document, "cut", review->cut);
	json_put_string(document, "gate", gate_names[review->gate]);
	cJSON *counts = json_put_object(document, "counts");
	for (int outcome = 0; outcome < OUTCOME_KINDS; outcome++)
		json_put_number(counts, outcome_names[outcome], review->counts[outcome]);
	cJSON *list = json_put(document, "series", cJSON_CreateArray());
	ptr_array_each (const Effect, effect, review->effects)
		put_effect(json_append_object(list), effect);
	return document;
}
