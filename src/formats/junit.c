/* JUnit XML: how long each test that passed took, in seconds. */
#include "base/text.h"
#include "formats/reader.h"

typedef struct {
	Reader *reader;
	GPtrArray *suites; /* the names of those that are open */
	int depth;
	bool ended;
	/* Of the open test case. */
	const char *name, *own_name, *time, *reason;
} Junit;

static bool is(const char *element, const char *name)
{
	return !g_ascii_strcasecmp(element, name);
}

static const char *attribute(const char **names, const char **values, const char *name)
{
	int found = text_index(names, name);
	return found < 0 ? "" : values[found];
}

static void begin_case(Junit *junit, const char **names, const char **values)
{
	static const char *const not_run[] = { "notrun", "disabled", "skipped", NULL };
	const char *class = attribute(names, values, "classname");
	const char *own = attribute(names, values, "name");
	g_autofree char *name = *class && strcmp(class, own) != 0
					? g_strconcat(class, ".", own, NULL)
					: g_strdup(own);
	junit->name = reader_keep(junit->reader, name);
	junit->own_name = reader_keep(junit->reader, own);
	junit->time = reader_keep(junit->reader, attribute(names, values, "time"));
	junit->reason = text_index(not_run, attribute(names, values, "status")) >= 0
				? REASON_SKIPPED
			: !*junit->time ? "no time is given"
					: NULL;
}

static void begin_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *element,
			  const char **names, const char **values, void *data, GError **error)
{
	Junit *junit = data;
	if (++junit->depth > LIMIT_REPORT_XML_DEPTH)
		error_set(error, ERROR_INPUT,
			  "elements are nested more than %d deep; check that it is a report",
			  LIMIT_REPORT_XML_DEPTH);
	else if (is(element, "testsuite"))
		g_ptr_array_add(junit->suites, g_strdup(attribute(names, values, "name")));
	else if (is(element, "testcase"))
		begin_case(junit, names, values);
	else if (is(element, "failure") || is(element, "error"))
		junit->reason = REASON_FAILED;
	else if (is(element, "skipped"))
		junit->reason = REASON_SKIPPED;
}

static void end_case(Junit *junit)
{
	const GPtrArray *suites = junit->suites;
	Result like = { junit->name, junit->own_name,
			suites->len ? suites->pdata[suites->len - 1] : NULL, "s" };
	g_autoptr(GError) unfit = NULL;
	double seconds;
	if (junit->reason)
		reader_omit(junit->reader, junit->name, junit->reason);
	else if (quantity_parse_in(junit->time, like.unit, &seconds, &unfit))
		reader_add(junit->reader, &like, seconds);
	else
		reader_fail(junit->reader, "the time of '%.200s': %s", junit->name, unfit->message);
	junit->name = NULL;
}

static void end_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *element, void *data,
			GError **error G_GNUC_UNUSED)
{
	Junit *junit = data;
	junit->ended = !--junit->depth;
	if (is(element, "testsuite"))
		g_ptr_array_set_size(junit->suites, (int)junit->suites->len - 1);
	else if (is(element, "testcase") && junit->name)
		end_case(junit);
}

/* The next "<testsuite" or "<testsuites", past what else was printed. */
static char *find_root(char *text)
{
	while ((text = strchr(text, '<')) && g_ascii_strncasecmp(text + 1, "testsuite", 9))
		text++;
	return text;
}

/* Feeds the parser a tag at a time, to stop where the root ends. */
static char *read_document(Reader *reader, char *at)
{
	static const GMarkupParser parser = { begin_element, end_element };
	g_autoptr(GPtrArray) suites = ptr_array_owning(g_free);
	Junit junit = { reader, suites };
	g_autoptr(GMarkupParseContext) context =
		g_markup_parse_context_new(&parser, 0, &junit, NULL);
	g_autoptr(GError) failure = NULL;
	while (*at && !junit.ended && !failure && !reader->error) {
		size_t length = strcspn(at, ">");
		length += at[length] != '\0';
		g_markup_parse_context_parse(context, at, (gssize)length, &failure);
		at += length;
	}
	if (failure)
		reader_fail(reader, "the XML is damaged; have it written again\n%.300s",
			    failure->message);
	else if (!junit.ended)
		reader_fail(reader, "the XML is cut short; see whether the tests ran to their end");
	return at;
}

void read_junit(Reader *reader)
{
	for (char *at = reader->text; !reader->error && (at = find_root(at));)
		at = read_document(reader, at);
}
