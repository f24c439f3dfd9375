#include "publish/marks.h"

#include <string.h>

#include "base/containers.h"
#include "base/limits.h"
#include "publish/escape.h"
#include "publish/marking.h"

#define GITHUB_MESSAGE_BYTES 4000

#define TOOL "git-crucible"

/* For the tools that have no mark without a place. */
static Pin place_of(const Mark *mark)
{
	const Pin *pin = &mark->pin;
	return (Pin){ pin->path ? pin->path : CONFIG_FILE, MAX(pin->first, 1), MAX(pin->last, 1) };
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
		marks_choose(&(Marking){ review, label, quote_plain, GITHUB_MARKS, true });
	GString *text = g_string_new("");
	array_each (Mark, mark, marks) {
		g_autofree char *line = escape_line(mark->message, GITHUB_MESSAGE_BYTES);
		g_autofree char *message = github_escape(line, false);
		g_autofree char *path = mark->pin.path ? github_escape(mark->pin.path, true) : NULL;
		g_string_append_printf(text, "::%s ", levels[mark_rules[mark->rule].level]);
		if (path)
			g_string_append_printf(text, "file=%s,", path);
		if (mark->pin.first)
			g_string_append_printf(text, "line=%d,endLine=%d,", mark->pin.first,
					       mark->pin.last);
		g_string_append_printf(text, "title=git crucible %s::%s\n",
				       mark_rules[mark->rule].name, message);
	}
	return g_string_free(text, FALSE);
}

char *marks_gitlab(const Review *review, const char *label)
{
	static const char *const levels[] = { "major", "minor", "info" };
	g_autoptr(GArray) marks =
		marks_choose(&(Marking){ review, label, quote_plain, MOST_MARKS });
	g_autoptr(cJSON) report = cJSON_CreateArray();
	array_each (Mark, mark, marks) {
		Pin place = place_of(mark);
		g_autofree char *check = g_strconcat(TOOL "/", mark_rules[mark->rule].name, NULL);
		cJSON *item = json_append_object(report);
		json_put_string(item, "description", mark->message);
		json_put_string(item, "check_name", check);
		json_put_string(item, "fingerprint", mark->fingerprint);
		json_put_string(item, "severity", levels[mark_rules[mark->rule].level]);
		cJSON *location = json_put_object(item, "location");
		json_put_string(location, "path", place.path);
		cJSON *lines = json_put_object(location, "lines");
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
		json_put_string(rule, "id", mark_rules[i].name);
		json_put_string(json_put_object(rule, "shortDescription"), "text",
				mark_rules[i].meaning);
		json_put_string(json_put_object(rule, "fullDescription"), "text",
				mark_rules[i].meaning);
		json_put_string(json_put_object(rule, "help"), "text",
				"'git crucible annotate' reports on the whole range, and 'git "
				"crucible resolve' closes a regression.");
	}
}

static void put_sarif_result(cJSON *result, const Mark *mark)
{
	static const char *const levels[] = { "error", "warning", "note" };
	Pin place = place_of(mark);
	g_autofree char *uri = g_uri_escape_string(place.path, "/", FALSE);
	json_put_string(result, "ruleId", mark_rules[mark->rule].name);
	json_put_string(result, "level", levels[mark_rules[mark->rule].level]);
	json_put_string(json_put_object(result, "message"), "text", mark->message);
	json_put_string(json_put_object(result, "partialFingerprints"), "primaryLocationLineHash",
			mark->fingerprint);
	cJSON *location = json_put_object(
		json_append_object(json_put(result, "locations", cJSON_CreateArray())),
		"physicalLocation");
	json_put_string(json_put_object(location, "artifactLocation"), "uri", uri);
	cJSON *region = json_put_object(location, "region");
	json_put_number(region, "startLine", place.first);
	json_put_number(region, "startColumn", 1);
	json_put_number(region, "endLine", place.last);
}

char *marks_sarif(const Review *review, const char *label)
{
	g_autoptr(GArray) marks =
		marks_choose(&(Marking){ review, label, quote_sarif, MOST_MARKS });
	g_autoptr(cJSON) log = cJSON_CreateObject();
	json_put_string(log, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
	json_put_string(log, "version", "2.1.0");
	cJSON *run = json_append_object(json_put(log, "runs", cJSON_CreateArray()));
	cJSON *driver = json_put_object(json_put_object(run, "tool"), "driver");
	json_put_string(driver, "name", TOOL);
	put_sarif_rules(driver);
	g_autofree char *category = label ? g_strconcat(label, "/", NULL) : NULL;
	if (category)
		json_put_string(json_put_object(run, "automationDetails"), "id", category);
	cJSON *results = json_put(run, "results", cJSON_CreateArray());
	array_each (Mark, mark, marks)
		put_sarif_result(json_append_object(results), mark);
	return print_json(log);
}

char *marks_rdjsonl(const Review *review, const char *label)
{
	static const char *const levels[] = { "ERROR", "WARNING", "INFO" };
	/* reviewdog posts each message as a Markdown comment. */
	g_autoptr(GArray) marks = marks_choose(&(Marking){ review, label, quote_code, MOST_MARKS });
	GString *text = g_string_new("");
	array_each (Mark, mark, marks) {
		Pin place = place_of(mark);
		g_autoptr(cJSON) line = cJSON_CreateObject();
		json_put_string(line, "message", mark->message);
		cJSON *location = json_put_object(line, "location");
		json_put_string(location, "path", place.path);
		cJSON *range = json_put_object(location, "range");
		json_put_number(json_put_object(range, "start"), "line", place.first);
		json_put_number(json_put_object(range, "end"), "line", place.last);
		json_put_string(line, "severity", levels[mark_rules[mark->rule].level]);
		json_put_string(json_put_object(line, "source"), "name", TOOL);
		json_put_string(json_put_object(line, "code"), "value",
				mark_rules[mark->rule].name);
		append_json(text, line);
	}
	return g_string_free(text, FALSE);
}

char *marks_gerrit(const Review *review, const char *label)
{
	g_autoptr(GArray) marks =
		marks_choose(&(Marking){ review, label, quote_code, GERRIT_MARKS });
	g_autofree char *headline = prose_headline(review);
	g_autofree char *message = g_strconcat("git crucible: ", headline, NULL);
	g_autofree char *tag =
		g_strconcat("autogenerated:crucible", label ? "-" : NULL, label, NULL);
	g_autoptr(cJSON) input = cJSON_CreateObject();
	json_put_string(input, "message", message);
	json_put_string(input, "tag", tag);
	json_put_bool(input, "omit_duplicate_comments", true);
	cJSON *files = json_put_object(input, "comments");
	/* Gerrit takes a merge to change only what differs from its own merge of the parents. */
	g_autofree char *second = g_strconcat(review->head, "^2", NULL);
	bool merge =
		git_run(&(Process){ GIT_ARGS("rev-parse", "--verify", "--quiet", second) }, NULL);
	array_each (Mark, mark, marks) {
		/* Gerrit refuses the whole review if the patch set does not change a named file. */
		bool placed = !merge && mark->pin.path && !strcmp(mark->commit, review->head) &&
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
