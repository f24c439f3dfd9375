/* Go's benchmark format, plain or inside the events of `go test -json`. */
#include "base/text.h"
#include "formats/reader.h"

typedef struct {
	Reader *reader;
	const char *package, *cpu;
	GPtrArray *settings;    /* "key=value", for the other configuration lines */
	GHashTable *directions; /* unit to the word after "better=" */
	bool testing; /* inside a run of `go test`, where "key: value" is a benchmark's own output
		       */
	const char *running; /* a name whose figures have yet to come */
} Go;

static void read_event(Reader *reader, const cJSON *event)
{
	g_string_append(reader->state, json_get_string(event, "Output", ""));
}

static void unwrap_events(Reader *reader)
{
	reader->state = g_string_new("");
	reader_documents(reader, read_event);
	reader_replace_text(reader, g_string_free(reader->state, FALSE));
}

static bool is_benchmark(const char *word)
{
	return g_str_has_prefix(word, "Benchmark") &&
	       !g_unichar_islower(g_utf8_get_char(word + strlen("Benchmark")));
}

static char *full_name(const Go *go, const char *name)
{
	return go->package ? g_strconcat(go->package, ".", name, NULL) : g_strdup(name);
}

/* Less the "-8" that stands for GOMAXPROCS. */
static char *filter_name(const char *name)
{
	const char *dash = strrchr(name, '-');
	bool procs = dash && dash[1] && !dash[1 + strspn(dash + 1, G_CSET_DIGITS)];
	return g_strndup(name, procs ? (size_t)(dash - name) : strlen(name));
}

static bool is_cost(const char *unit)
{
	const char *dash = strrchr(unit, '-');
	return unit_is_known(dash ? dash + 1 : unit) || !strcmp(unit, "allocs/op");
}

static void add_figure(const Go *go, Result like, const char *unit, double value)
{
	like.unit = unit;
	like.better = direction_of_unit(unit);
	like.optional = !unit_is_rate(unit) && !is_cost(unit);
	like.certainty = like.optional ? DIRECTION_UNKNOWN : DIRECTION_STATED;
	if (!strcmp(unit, "ns/op"))
		reader_add(go->reader, &like, value);
	else
		reader_add_metric(go->reader, like, unit, value);
}

/* The words of "ITERATIONS VALUE UNIT [VALUE UNIT...]", or NULL. */
static GPtrArray *split_figures(char *text)
{
	g_autoptr(GPtrArray) words = g_ptr_array_new();
	for (char *word; (word = word_take(&text)); g_ptr_array_add(words, word)) {
		char *end;
		g_ascii_strtod(word, &end);
		bool fits = !words->len      ? !word[strspn(word, G_CSET_DIGITS)]
			    : words->len % 2 ? !*end
					     : unit_check(word, NULL);
		if (!fits)
			return NULL;
	}
	return words->len >= 3 && words->len % 2 ? g_steal_pointer(&words) : NULL;
}

static void read_figures(Go *go, char *text)
{
	g_autoptr(GPtrArray) words = split_figures(text);
	if (!words)
		return;
	g_autofree char *name = full_name(go, go->running);
	g_autofree char *benchmark = filter_name(go->running);
	g_autoptr(GString) variant = g_string_new("");
	ptr_array_each (const char, setting, go->settings)
		g_string_append_printf(variant, "%s%s", variant->len ? "," : "", setting);
	for (guint i = 1; i < words->len; i += 2)
		add_figure(go, (Result){ name, benchmark, variant->str, .cpu = go->cpu },
			   words->pdata[i + 1], word_number(words->pdata[i]));
	go->running = NULL;
}

static void omit(Go *go, const char *benchmark, const char *reason)
{
	g_autofree char *name = full_name(go, benchmark);
	reader_omit(go->reader, name, reason);
	go->running = NULL;
}

static void keep_setting(Go *go, const char *key, const char *value)
{
	char *setting = g_strconcat(key, "=", value, NULL);
	for (guint i = go->settings->len; i--;)
		if (!strncmp(go->settings->pdata[i], setting, strlen(key) + 1))
			g_ptr_array_remove_index(go->settings, i);
	guint at = 0;
	while (at < go->settings->len && strcmp(go->settings->pdata[at], setting) < 0)
		at++;
	if (go->settings->len < MOST_SETTINGS && strlen(setting) <= LONGEST_SETTING)
		g_ptr_array_insert(go->settings, (int)at, setting);
	else
		g_free(setting);
}

/* "key: value". False if the line is something else. */
static bool read_setting(Go *go, char *line)
{
	char *colon = line + strcspn(line, ": \t");
	if (!g_ascii_islower(*line) || g_str_has_prefix(line, "panic:") || *colon != ':' ||
	    (colon[1] && !g_ascii_isspace(colon[1])))
		return false;
	*colon = '\0';
	const char *value = g_strstrip(colon + 1);
	if (!strcmp(line, "goos"))
		go->testing = true;
	else if (!strcmp(line, "pkg"))
		go->package = reader_keep(go->reader, value);
	else if (!strcmp(line, "cpu"))
		go->cpu = value;
	else if (!go->testing)
		keep_setting(go, line, value);
	return true;
}

/* "Unit NAME better=higher" */
static void read_unit(Go *go, char *rest)
{
	char *unit = word_take(&rest);
	for (char *word; (word = word_take(&rest));)
		if (g_str_has_prefix(word, "better="))
			g_hash_table_insert(go->directions, unit, word + strlen("better="));
}

static bool read_verdict(Go *go, char *line, const char *mark, const char *reason)
{
	char *rest = strstr(line, mark);
	if (!rest)
		return false;
	rest += strlen(mark);
	const char *word = word_take(&rest);
	if (word && is_benchmark(word))
		omit(go, word, reason);
	return true;
}

/* What a benchmark prints comes between its name and its figures. */
static void read_line(Go *go, char *line)
{
	if (read_verdict(go, line, "--- FAIL: ", REASON_FAILED) ||
	    read_verdict(go, line, "--- SKIP: ", REASON_SKIPPED) || read_setting(go, line))
		return;
	if (!strcmp(line, "PASS") || !strcmp(line, "FAIL"))
		go->testing = false;
	if (g_str_has_prefix(line, "Unit ")) {
		read_unit(go, line + strlen("Unit "));
		return;
	}
	if (is_benchmark(line))
		go->running = reader_keep(go->reader, word_take(&line));
	if (go->running && g_str_has_prefix(g_strchug(line), "panic: "))
		omit(go, go->running, REASON_FAILED);
	else if (go->running)
		read_figures(go, line);
}

void read_go(Reader *reader)
{
	if (strstr(reader->text, "\"Action\":\"output\""))
		unwrap_events(reader);
	g_autoptr(GPtrArray) settings = ptr_array_owning(g_free);
	g_autoptr(GHashTable) directions = string_table_new(NULL);
	Go go = { reader, .settings = settings, .directions = directions };
	for (char *line; (line = reader_line(reader));)
		read_line(&go, line);
	ptr_array_each (Result, result, reader->report->results) {
		int better =
			text_index(direction_names, g_hash_table_lookup(directions, result->unit));
		if (better >= 0) {
			result->better = (Direction)better;
			result->certainty = DIRECTION_STATED;
		}
	}
}
