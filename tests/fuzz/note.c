/*
 * The input is the notes of a line of ten commits, in both refs. "@3" is short for the id of commit
 * 3, and "r03" names the regression from commit 0 to it. Reading and folding never fail, what is
 * shown is JSON, values are finite, and each regression is in one group.
 */
#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "fuzz.h"
#include "git/patch.h"
#include "git/ranges.h"
#include "notes/group.h"
#include "notes/ledger.h"
#include "notes/rating.h"
#include "notes/tree.h"
#include "view/documents.h"

#define COMMITS 10
#define DIGITS 40

static Store *store;
static char *commits[COMMITS];
static GString *notes[COMMITS];

STAND_IN(note_trees_read);
STAND_IN(patch_ids);
STAND_IN(ranges_list);
STAND_IN(text_digest);

bool __wrap_note_trees_read(NoteTrees *trees G_GNUC_UNUSED, const char *root G_GNUC_UNUSED,
			    const char *commit, NoteVisitor visit, void *data,
			    GError **error G_GNUC_UNUSED)
{
	for (int i = 0; i < COMMITS; i++)
		if (!commit || !strcmp(commit, commits[i]))
			visit(&(NoteText){ commits[i], NULL, notes[i]->str, notes[i]->len }, data);
	return true;
}

/* Commits 5 to 9 repeat the patches of 0 to 4. */
GHashTable *__wrap_patch_ids(const GPtrArray *ids)
{
	GHashTable *patches = string_table_new(NULL);
	ptr_array_each (char, id, ids)
		g_hash_table_insert(patches, id, commits[g_ascii_xdigit_value(*id) % 5]);
	return patches;
}

GPtrArray *__wrap_ranges_list(const Repo *repo G_GNUC_UNUSED, const GPtrArray *ends,
			      GError **error G_GNUC_UNUSED)
{
	GPtrArray *ranges = ptr_array_owning(g_free);
	for (char **pair = (char **)ends->pdata; ranges->len < ends->len / 2; pair += 2) {
		char **range = g_new0(char *, COMMITS + 1);
		g_ptr_array_add(ranges, range);
		for (int i = 0; i < COMMITS; i++)
			if (strcmp(commits[i], pair[0]) > 0 && strcmp(commits[i], pair[1]) <= 0)
				*range++ = commits[i];
	}
	return ranges;
}

/* Only regression_id() calls it. No mutation would hit on a true digest. */
char *__wrap_text_digest(int digits G_GNUC_UNUSED, const char *const *parts)
{
	return g_strdup_printf("%c%c", *parts[2], *parts[3]);
}

int LLVMFuzzerInitialize(int *count G_GNUC_UNUSED, char ***words G_GNUC_UNUSED)
{
	store = store_open(repo_open(NULL), NULL);
	for (int i = 0; i < COMMITS; i++) {
		commits[i] = g_strnfill(DIGITS, (char)('0' + i));
		notes[i] = g_string_new("");
	}
	return 0;
}

/* Each line goes to the first commit that it names. */
static void lay_out(const char *text, size_t length)
{
	for (int i = 0; i < COMMITS; i++)
		g_string_truncate(notes[i], 0);
	const char *line;
	for (size_t at = 0, size;
	     note_next_line(&(NoteText){ .text = text, .length = length }, &at, &line, &size);) {
		const char *mark = size ? memchr(line, '@', size - 1) : NULL;
		GString *note = notes[mark && g_ascii_isdigit(mark[1]) ? mark[1] - '0' : 0];
		for (size_t i = 0; i < size; i++)
			if (line[i] == '@' && i + 1 < size && g_ascii_isdigit(line[i + 1]))
				g_string_append(note, commits[line[++i] - '0']);
			else
				g_string_append_c(note, line[i]);
		g_string_append_c(note, '\n');
	}
}

static void check_document(cJSON *given)
{
	g_autoptr(cJSON) document = given;
	g_autofree char *text = json_print(document);
	g_autoptr(cJSON) again = json_parse(text, strlen(text));
	g_assert_true(again && g_utf8_validate(text, -1, NULL));
}

static void check_matches(const Series *series)
{
	g_autoptr(Matches) matches = matches_load(store, series, NULL);
	ptr_array_each (const Match, match, matches->all) {
		Elo elo = score_elo(&match->score);
		g_assert_true(isfinite(elo.value) && isfinite(elo.margin));
		cJSON *document = cJSON_CreateObject();
		match_put(document, match);
		check_document(document);
	}
}

static void check_commit(Ratings *ratings, const char *commit)
{
	g_autoptr(GPtrArray) measurements = ratings_read(ratings, commit, NULL, NULL);
	g_autoptr(GPtrArray) plain = measurements_read_plain(store, commit);
	g_assert_true(measurements && (!plain || plain->len == measurements->len));
	ptr_array_each (const Measurement, measurement, measurements) {
		g_assert_true(isfinite(measurement->value) && isfinite(measurement->margin));
		check_document(document_measurement(commit, measurement));
		g_free(unit_format(measurement->value, measurement->series.unit));
		if (measurement->anchor)
			check_matches(&measurement->series);
	}
}

static void check_ledger(void)
{
	g_autoptr(Ledger) ledger = ledger_load(store, NULL);
	guint members = 0;
	ptr_array_each (const Regression, lead, ledger->regressions)
		members += lead->members->len;
	g_assert_true(members == ledger->all->len);
	ptr_array_each (const Regression, regression, ledger->all) {
		const Regression *known;
		g_assert_true(group_find_known(ledger->repo, ledger->all, &regression->move, &known,
					       NULL));
		g_assert_true(regression->lead->lead == regression->lead);
		check_document(document_regression(regression));
		g_free(move_describe(&regression->move));
	}
	ptr_array_each (const HuntRecord, hunt, ledger->hunts)
		check_document(document_hunt(hunt, 1));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	lay_out((const char *)bytes, length);
	g_autoptr(Ratings) ratings = ratings_new(store);
	for (int i = 0; i < COMMITS; i++)
		check_commit(ratings, commits[i]);
	check_ledger();
	return 0;
}

/* Changes one value, or repeats one line under another id, so that the rest is still JSON. */
static void mutate(GString *text, unsigned seed)
{
	static const char *const values[] = {
		"0",       "-1",      "1",       "0.5",    "1e8",         "1e9",
		"1e100",   "-1e100",  "1e308",   "-1e308", "1e999",       "5e-324",
		"null",    "true",    "[]",      "{}",     "\"\"",        "\"@0\"",
		"\"@2\"",  "\"@3\"",  "\"@7\"",  "\"ms\"", "\"%\"",       "\"Elo\"",
		"\"sum\"", "\"r03\"", "\"r25\"", "\"h1\"", "\"\\u001b\"", "\"\\u0000\"",
	};
	const char *at = text->str + seed / 256 % (text->len + 1);
	if (seed % 256 < G_N_ELEMENTS(values) * 7) {
		at += strcspn(at, ":[");
		at += *at != '\0';
		gssize place = at - text->str;
		g_string_erase(text, place, (gssize)strcspn(at, ",]}\n"));
		g_string_insert(text, place, values[seed % 256 % G_N_ELEMENTS(values)]);
	} else if ((at = strstr(at, "\"id\":\""))) {
		at += strlen("\"id\":\"");
		g_autofree char *rest = g_strndup(at, strcspn(at, "\n"));
		g_string_append_printf(text, "{\"v\":1,\"id\":\"%x%s\n", seed % 16, rest);
	}
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t most, unsigned seed)
{
	g_autoptr(GString) text = g_string_new_len((const char *)bytes, (gssize)length);
	mutate(text, seed / 2);
	if (seed % 2 || text->len > most)
		return LLVMFuzzerMutate(bytes, length, most);
	memcpy(bytes, text->str, text->len);
	return text->len;
}
