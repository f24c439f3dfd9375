/* What the readers of the formats share. Nothing outside this folder includes it. */
#ifndef CRUCIBLE_FORMATS_READER_H
#define CRUCIBLE_FORMATS_READER_H

#include <string.h>

#include "base/containers.h"
#include "base/json.h"
#include "formats/report.h"

#define REASON_SKIPPED "skipped"
#define REASON_AGGREGATE "an aggregate of other rows"
#define REASON_NOT_FINITE "not a finite number"

#define BROKEN_JSON                                                                                \
	"the JSON is damaged or cut short; see that the harness ran to its end, and wrote "        \
	"nothing else there"

#define SPACE " \t\n"

void result_free(Result *result);

typedef struct {
	Report *report;
	char *text; /* the unread input: UTF-8 with LF line ends and no colour; may be written to */
	bool mended;   /* bytes that were not UTF-8 have become U+FFFD */
	size_t line;   /* for messages; 0: none */
	GError *error; /* the first failure, after which all that is added is ignored */
	void *state;   /* for the use of a format's visitor */
	char *buffer, *end;
	size_t name_bytes;
	GHashTable *index;
} Reader;

void reader_fail(Reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Takes `text`, to be read from its start in place of the input. */
void reader_replace_text(Reader *reader, char *text);

/* Takes the next line off `text`. NULL at the end, and after a failure. */
char *reader_line(Reader *reader);

/* A copy that lives as long as the report. Equal strings give the same pointer, and NULL NULL. */
const char *reader_keep(Reader *reader, const char *text);

/* Adds a sample to the result that `like` describes, whose strings are copied. */
void reader_add(Reader *reader, const Result *like, double value);
void reader_add_all(Reader *reader, const Result *like, const GArray *values);

/* The same, for the further metric "NAME:METRIC" of the benchmark that `like` describes. */
void reader_add_metric(Reader *reader, Result like, const char *metric, double value);

/* Whether a result was added with this name and no variant or commit. */
bool reader_has(Reader *reader, const char *name);

/* `reason` must outlive the report: pass a literal. */
void reader_omit(Reader *reader, const char *name, const char *reason);

/* Gives results that share a name their variants. */
void reader_finish(Reader *reader);

/* The whole of `word` as a number, or NaN. */
double word_number(const char *word);

/* Cuts the first word off `*text`. NULL if there is none. */
char *word_take(char **text);

/*
 * Finds a table's figures in `line`: the first words that fit `pattern`, in which 'n' is a number
 * and 'u' a unit of time. Gives the first duration, and leaves in `line` what came before them.
 */
bool words_find(char *line, const char *pattern, Quantity *found);

/* Makes `text` ready for reader_json(): NaN and Infinity, which JSON lacks, become null. */
void reader_expect_json(Reader *reader);

/*
 * Parses the value at `*at`, which lies in `reader->text`, and moves past it. Text that only looks
 * like JSON at first, such as "[INFO]", gives NULL; JSON that is damaged also fails the reader.
 */
cJSON *reader_json(Reader *reader, const char **at);

/* Visits each JSON document that begins a line. A visitor passes over those of other shapes. */
void reader_documents(Reader *reader, void (*visit)(Reader *reader, const cJSON *document));

/* A number, or a string that spells one; otherwise NaN. */
double json_loose_number(const cJSON *json);

/* A member that must be there. Its absence fails the reader, and gives "" or NaN. */
const char *reader_string(Reader *reader, const cJSON *object, const char *key);
double reader_number(Reader *reader, const cJSON *object, const char *key);

/* The member if it is an array, for cJSON_ArrayForEach; otherwise NULL. */
const cJSON *json_get_array(const cJSON *object, const char *key);

/* "a=1,b=2" for an object of strings, or NULL if it has none. The caller frees it. */
char *json_describe_parameters(const cJSON *object);

/* Whether a row's name marks it as an aggregate, where nothing else does. */
bool google_benchmark_is_aggregate(const char *name);

/* Each adds what it finds, and nothing if the text is of another format. */
void read_action(Reader *reader);
void read_bencher(Reader *reader);
void read_benchmarkdotnet(Reader *reader);
void read_catch2(Reader *reader);
void read_criterion(Reader *reader);
void read_csv(Reader *reader);
void read_git_perf(Reader *reader);
void read_go(Reader *reader);
void read_google_benchmark(Reader *reader);
void read_hyperfine(Reader *reader);
void read_jmh(Reader *reader);
void read_jsonl(Reader *reader);
void read_junit(Reader *reader);
void read_libtest(Reader *reader);
void read_pytest_benchmark(Reader *reader);

#endif
