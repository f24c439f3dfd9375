#include "publish/marking.h"

#include "base/containers.h"
#include "base/text.h"
#include "publish/escape.h"

#define MESSAGE_BYTES 16000 /* Gerrit takes 16 KiB */

const RuleText mark_rules[] = {
	{ "regression", "A number has gone the wrong way by its threshold or more", LEVEL_ERROR },
	{ "suspected", "A number looks worse, but that may be noise", LEVEL_WARNING },
	{ "unmeasured", "It is not known what the change did to some numbers", LEVEL_WARNING },
	{ "summary", "What the change did to all numbers", LEVEL_NOTE },
};

static void mark_clear(void *data)
{
	Mark *mark = data;
	g_free(mark->message);
	g_free(mark->fingerprint);
}

/* Takes the message. `effect` and `culprit` may be NULL. */
static void add_mark(GArray *marks, const Marking *marking, Rule rule, char *message,
		     const Effect *effect, const Blamed *culprit)
{
	g_autofree char *whole = message;
	const char *identity[] = { mark_rules[rule].name,
				   marking->label ? marking->label : "",
				   effect ? effect->move.series.name : "",
				   effect ? effect->move.series.platform : "",
				   culprit ? culprit->blame.commit : "",
				   NULL };
	Mark mark = { rule, escape_line(whole, MESSAGE_BYTES), text_digest(32, identity),
		      culprit ? culprit->pin : (Pin){ 0 }, culprit ? culprit->blame.commit : NULL };
	g_array_append_val(marks, mark);
}

static char *describe(const Marking *marking, const Effect *effect, const Blamed *culprit)
{
	g_autofree char *sentence = prose_effect(marking->review, effect, marking->quote);
	if (!culprit)
		return g_steal_pointer(&sentence);
	g_autofree char *blame = prose_culprit(effect, culprit, false, marking->quote);
	return g_strdup_printf("%s Culprit: %s.%s", sentence, blame,
			       culprit->pin.path ? " " PROSE_PIN_CAVEAT : "");
}

/* Marks each culprit of the effect's open regressions, or else the effect. Counts what is cut. */
static guint mark_effect(GArray *marks, const Marking *marking, const Effect *effect, guint *room)
{
	Rule rule = effect->outcome == OUTCOME_REGRESSED ? RULE_REGRESSION : RULE_SUSPECTED;
	g_autoptr(GPtrArray) culprits = g_ptr_array_new();
	array_each (Blamed, culprit, effect->culprits)
		if (!culprit->regression->decision.resolved)
			g_ptr_array_add(culprits, culprit);
	if (!culprits->len)
		g_ptr_array_add(culprits, NULL);
	guint shown = MIN(culprits->len, *room);
	for (guint i = 0; i < shown; i++)
		add_mark(marks, marking, rule, describe(marking, effect, culprits->pdata[i]),
			 effect, culprits->pdata[i]);
	*room -= shown;
	return culprits->len - shown;
}

static char *describe_gaps(const Marking *marking)
{
	enum { MOST_NAMED = 5 };
	const Review *review = marking->review;
	guint count = review->counts[OUTCOME_UNMEASURED], named = 0;
	GString *text = g_string_new(review->cut ? "History is cut in this shallow clone. " : "");
	if (!review->effects->len)
		g_string_append(text, "Nothing is measured at either end of the range. ");
	ptr_array_each (const Effect, effect, review->effects) {
		if (effect->outcome != OUTCOME_UNMEASURED || named++ >= MOST_NAMED)
			continue;
		g_autofree char *sentence = prose_effect(review, effect, marking->quote);
		g_string_append_printf(text, "%s ", sentence);
	}
	if (count > MOST_NAMED)
		g_string_append_printf(text, "Nor are %u more series.", count - MOST_NAMED);
	return g_strchomp(g_string_free(text, FALSE));
}

/* Worst first, but one commit that slowed a hundred benchmarks must not crowd out another. */
static GPtrArray *order_for_marks(const Review *review)
{
	GPtrArray *first = g_ptr_array_new(), *repeats = g_ptr_array_new();
	g_autoptr(GHashTable) blamed = string_table_new(NULL);
	ptr_array_each (Effect, effect, review->effects) {
		bool news = !effect->culprits->len;
		array_each (Blamed, culprit, effect->culprits)
			news |= g_hash_table_add(blamed, (char *)culprit->blame.commit);
		if (effect->outcome <= OUTCOME_SUSPECTED)
			g_ptr_array_add(news ? first : repeats, effect);
	}
	g_ptr_array_extend_and_steal(first, repeats);
	return first;
}

GArray *marks_choose(const Marking *marking)
{
	const Review *review = marking->review;
	GArray *marks = array_new(Mark);
	g_array_set_clear_func(marks, mark_clear);
	bool gaps = review->counts[OUTCOME_UNMEASURED] || review->gate == GATE_UNKNOWN;
	guint errors = marking->most, warnings = marking->most - gaps, left_out = 0;
	g_autoptr(GPtrArray) effects = order_for_marks(review);
	ptr_array_each (const Effect, effect, effects)
		left_out += mark_effect(marks, marking, effect,
					effect->outcome == OUTCOME_REGRESSED ? &errors : &warnings);
	if (gaps)
		add_mark(marks, marking, RULE_UNMEASURED, describe_gaps(marking), NULL, NULL);
	g_autofree char *headline = prose_headline(review);
	if (left_out || marking->sum_up)
		add_mark(marks, marking, RULE_SUMMARY,
			 g_strdup_printf(left_out ? "%s; %u more marks are left out to fit" : "%s",
					 headline, left_out),
			 NULL, NULL);
	return marks;
}
