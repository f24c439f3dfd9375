#include "publish/marks.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"
#include "publish/escape.h"
#include "publish/prose.h"

#define GITHUB_MESSAGE_BYTES 4000
#define MESSAGE_BYTES 16000 /* Gerrit takes 16 KiB */

#define TOOL "git-crucible"

typedef enum { LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTE, LEVELS } Level;

typedef enum { RULE_REGRESSION, RULE_SUSPECTED, RULE_UNMEASURED, RULE_SUMMARY, RULES } Rule;

static const struct {
	const char *name, *meaning;
	Level level;
} rules[] = {
	{ "regression", "A number has gone the wrong way by its threshold or more", LEVEL_ERROR },
	{ "suspected", "A number looks worse, but that may be noise", LEVEL_WARNING },
	{ "unmeasured", "It is not known what the change did to some numbers", LEVEL_WARNING },
	{ "summary", "What the change did to all numbers", LEVEL_NOTE },
};

typedef struct {
	Rule rule;
	char *message;
	char *fingerprint; /* holds no value, so it is the same when the range is measured again */
	Pin pin;
	const char *commit; /* the culprit, or NULL */
} Mark;

typedef struct {
	const Review *review;
	const char *label;
	Quote quote;
	guint most;  /* marks of series, at each level */
	bool sum_up; /* even if nothing is left out */
} Marking;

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
	const char *identity[] = { rules[rule].name,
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

static GArray *list_marks(const Marking *marking)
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

/* For the tools that have no mark without a place. */
static Pin place_of(const Mark *mark)
{
	const Pin *pin = &mark->pin;
	return (Pin){ pin->path ? pin->path : CONFIG_FILE, MAX(pin->first, 1), MAX(pin->last, 1) };
}

static cJSON *put_object(cJSON *object, const char *key)
{
	return json_put(object, key, cJSON_CreateObject());
}

static void append_json(GString *text, const cJSON *document)
{
	g_autofree char *json = json_print(document);
	g_autofree char *inert = escape_log_json(json);
	g_string_append_c(g_string_append(text, inert), '\n');
}

static char *print_json(const cJSON *document)
{
	GString *text = g_string_new("");
	append_json(text, document);
	return g_string_free(text, FALSE);
}

static char *github_escape(const char *text, bool property)
{
	g_autofree char *inert = escape_log(text);
	return escape_replace(inert, property ? ESCAPE_PAIRS("%", "%25", "\r", "%0D", "\n", "%0A",
							     ":", "%3A", ",", "%2C")
					      : ESCAPE_PAIRS("%", "%25"));
}

char *marks_github(const Review *review, const char *label)
{
	static const char *const levels[] = { "error", "warning", "notice" };
	g_autoptr(GArray) marks =
		list_marks(&(Marking){ review, label, quote_plain, GITHUB_MARKS, true });
	GString *text = g_string_new("");
	array_each (Mark, mark, marks) {
		g_autofree char *line = escape_line(mark->message, GITHUB_MESSAGE_BYTES);
		g_autofree char *message = github_escape(line, false);
		g_autofree char *path = mark->pin.path ? github_escape(mark->pin.path, true) : NULL;
		g_string_append_printf(text, "::%s ", levels[rules[mark->rule].level]);
		if (path)
			g_string_append_printf(text, "file=%s,", path);
		if (mark->pin.first)
			g_string_append_printf(text, "line=%d,endLine=%d,", mark->pin.first,
					       mark->pin.last);
		g_string_append_printf(text, "title=git crucible %s::%s\n", rules[mark->rule].name,
				       message);
	}
	return g_string_free(text, FALSE);
}

char *marks_gitlab(const Review *review, const char *label)
{
	static const char *const levels[] = { "major", "minor", "info" };
	g_autoptr(GArray) marks = list_marks(&(Marking){ review, label, quote_plain, MOST_MARKS });
	g_autoptr(cJSON) report = cJSON_CreateArray();
	array_each (Mark, mark, marks) {
		Pin place = place_of(mark);
		g_autofree char *check = g_strconcat(TOOL "/", rules[mark->rule].name, NULL);
		cJSON *item = json_append_object(report);
		json_put_string(item, "description", mark->message);
		json_put_string(item, "check_name", check);
		json_put_string(item, "fingerprint", mark->fingerprint);
		json_put_string(item, "severity", levels[rules[mark->rule].level]);
		cJSON *location = put_object(item, "location");
		json_put_string(location, "path", place.path);
		cJSON *lines = put_object(location, "lines");
		json_put_number(lines, "begin", place.first);
		json_put_number(lines, "end", place.last);
	}
	return print_json(report);
}

/* In a SARIF message, brackets make a link and braces a placeholder. */
static char *quote_sarif(const char *text)
{
	g_autofree char *line = quote_plain(text);
	return escape_replace(
		line, ESCAPE_PAIRS("\\", "\\\\", "[", "\\[", "]", "\\]", "{", "{{", "}", "}}"));
}

static void put_sarif_rules(cJSON *driver)
{
	cJSON *list = json_put(driver, "rules", cJSON_CreateArray());
	for (int i = 0; i < RULES; i++) {
		cJSON *rule = json_append_object(list);
		json_put_string(rule, "id", rules[i].name);
		json_put_string(put_object(rule, "shortDescription"), "text", rules[i].meaning);
		json_put_string(put_object(rule, "fullDescription"), "text", rules[i].meaning);
		json_put_string(put_object(rule, "help"), "text",
				"'git crucible annotate' reports on the whole range, and 'git "
				"crucible resolve' closes a regression.");
	}
}

static void put_sarif_result(cJSON *result, const Mark *mark)
{
	static const char *const levels[] = { "error", "warning", "note" };
	Pin place = place_of(mark);
	g_autofree char *uri = g_uri_escape_string(place.path, "/", FALSE);
	json_put_string(result, "ruleId", rules[mark->rule].name);
	json_put_string(result, "level", levels[rules[mark->rule].level]);
	json_put_string(put_object(result, "message"), "text", mark->message);
	json_put_string(put_object(result, "partialFingerprints"), "primaryLocationLineHash",
			mark->fingerprint);
	cJSON *location =
		put_object(json_append_object(json_put(result, "locations", cJSON_CreateArray())),
			   "physicalLocation");
	json_put_string(put_object(location, "artifactLocation"), "uri", uri);
	cJSON *region = put_object(location, "region");
	json_put_number(region, "startLine", place.first);
	json_put_number(region, "startColumn", 1);
	json_put_number(region, "endLine", place.last);
}

char *marks_sarif(const Review *review, const char *label)
{
	g_autoptr(GArray) marks = list_marks(&(Marking){ review, label, quote_sarif, MOST_MARKS });
	g_autoptr(cJSON) log = cJSON_CreateObject();
	json_put_string(log, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
	json_put_string(log, "version", "2.1.0");
	cJSON *run = json_append_object(json_put(log, "runs", cJSON_CreateArray()));
	cJSON *driver = put_object(put_object(run, "tool"), "driver");
	json_put_string(driver, "name", TOOL);
	put_sarif_rules(driver);
	g_autofree char *category = label ? g_strconcat(label, "/", NULL) : NULL;
	if (category)
		json_put_string(put_object(run, "automationDetails"), "id", category);
	cJSON *results = json_put(run, "results", cJSON_CreateArray());
	array_each (Mark, mark, marks)
		put_sarif_result(json_append_object(results), mark);
	return print_json(log);
}

char *marks_rdjsonl(const Review *review, const char *label)
{
	static const char *const levels[] = { "ERROR", "WARNING", "INFO" };
	/* reviewdog posts each message as a Markdown comment. */
	g_autoptr(GArray) marks = list_marks(&(Marking){ review, label, quote_code, MOST_MARKS });
	GString *text = g_string_new("");
	array_each (Mark, mark, marks) {
		Pin place = place_of(mark);
		g_autoptr(cJSON) line = cJSON_CreateObject();
		json_put_string(line, "message", mark->message);
		cJSON *location = put_object(line, "location");
		json_put_string(location, "path", place.path);
		cJSON *range = put_object(location, "range");
		json_put_number(put_object(range, "start"), "line", place.first);
		json_put_number(put_object(range, "end"), "line", place.last);
		json_put_string(line, "severity", levels[rules[mark->rule].level]);
		json_put_string(put_object(line, "source"), "name", TOOL);
		json_put_string(put_object(line, "code"), "value", rules[mark->rule].name);
		append_json(text, line);
	}
	return g_string_free(text, FALSE);
}

char *marks_gerrit(const Review *review, const char *label)
{
	g_autoptr(GArray) marks = list_marks(&(Marking){ review, label, quote_code, GERRIT_MARKS });
	g_autofree char *headline = prose_headline(review);
	g_autofree char *message = g_strconcat("git crucible: ", headline, NULL);
	g_autofree char *tag =
		g_strconcat("autogenerated:crucible", label ? "-" : NULL, label, NULL);
	g_autoptr(cJSON) input = cJSON_CreateObject();
	json_put_string(input, "message", message);
	json_put_string(input, "tag", tag);
	json_put_bool(input, "omit_duplicate_comments", true);
	cJSON *files = put_object(input, "comments");
	array_each (Mark, mark, marks) {
		/* Gerrit refuses the whole review if the patch set does not change a named file. */
		bool placed = mark->pin.path && !strcmp(mark->commit, review->head) &&
			      g_utf8_validate(mark->pin.path, -1, NULL);
		const char *path = placed ? mark->pin.path : "/PATCHSET_LEVEL";
		cJSON *list = cJSON_GetObjectItemCaseSensitive(files, path);
		cJSON *comment = json_append_object(
			list ? list : json_put(files, path, cJSON_CreateArray()));
		if (placed && mark->pin.first)
			json_put_number(comment, "line", mark->pin.first);
		json_put_string(comment, "message", mark->message);
		json_put_bool(comment, "unresolved", mark->rule == RULE_REGRESSION);
	}
	return print_json(input);
}
