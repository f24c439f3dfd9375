/*
 * The input is the note of one commit, in both refs. Reading and folding it never fails, and what
 * is shown of it is JSON. It runs in a scratch repository, whose refs it sets.
 */
#include <string.h>

#include "base/containers.h"
#include "fuzz.h"
#include "notes/ledger.h"
#include "notes/rating.h"
#include "view/documents.h"

#define COMMIT "cccccccccccccccccccccccccccccccccccccccc"

static void write_note(const Repo *repo, const GString *note)
{
	Objects *objects = objects_open(repo, NULL);
	ObjectId id;
	g_assert_true(objects_write(objects, OBJECT_BLOB, note, &id, NULL));
	g_autoptr(GString) text = g_string_new("100644 " COMMIT);
	id_append_bytes(g_string_append_c(text, '\0'), &id);
	g_assert_true(objects_write(objects, OBJECT_TREE, text, &id, NULL));
	g_string_printf(text, "tree %s\nauthor a <> 0 +0000\ncommitter a <> 0 +0000\n\n", id.hex);
	g_assert_true(objects_write(objects, OBJECT_COMMIT, text, &id, NULL));
	objects_free(objects);
	for (int ref = 0; ref < NOTES_REFS; ref++) {
		g_autofree char *path =
			g_strconcat(repo->git_dir, "/" NOTES_PREFIX, notes_ref_names[ref], NULL);
		g_assert_true(files_write(path, id.hex, NULL));
	}
}

static void check_document(cJSON *given)
{
	g_autoptr(cJSON) document = given;
	g_autofree char *text = json_print(document);
	g_autoptr(cJSON) again = json_parse(text, strlen(text));
	g_assert_true(again && g_utf8_validate(text, -1, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	static Repo *repo;
	repo = repo ? repo : repo_open(NULL);
	g_autoptr(GString) note = g_string_new_len((const char *)bytes, (gssize)length);
	write_note(repo, note);
	g_autoptr(Store) store = store_open(repo, NULL);
	g_autoptr(Ratings) ratings = ratings_new(store);
	g_autoptr(GPtrArray) measurements = ratings_read(ratings, COMMIT, NULL, NULL);
	g_autoptr(Ledger) ledger = ledger_load(store, NULL);
	g_assert_true(measurements && ledger);
	ptr_array_each (const Measurement, measurement, measurements)
		check_document(document_measurement(COMMIT, measurement));
	ptr_array_each (const Regression, regression, ledger->all)
		check_document(document_regression(regression));
	ptr_array_each (const HuntRecord, hunt, ledger->hunts)
		check_document(document_hunt(hunt, 1));
	return 0;
}
