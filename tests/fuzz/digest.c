/*
 * The input is a digest file whose checksums all hold. It is taken for damaged, or else what it
 * gives can be read to the end, and can be carried into the next file.
 */
#include "notes/extract.h"

#include <zlib.h>

#include "base/containers.h"
#include "fuzz.h"
#include "git/history.h"

STAND_IN(crc32_z);
STAND_IN(store_changes);

uLong __wrap_crc32_z(uLong sum G_GNUC_UNUSED, const Bytef *bytes G_GNUC_UNUSED,
		     z_size_t size G_GNUC_UNUSED)
{
	return 0;
}

GHashTable *__wrap_store_changes(Store *store G_GNUC_UNUSED, NotesRef ref G_GNUC_UNUSED,
				 const char *tree G_GNUC_UNUSED)
{
	return string_table_new(NULL);
}

static Store *store;
static GPtrArray *commits;
static char *path;

/* The layout is this machine's, so the sample is made here. */
int LLVMFuzzerInitialize(int *count G_GNUC_UNUSED, char ***words G_GNUC_UNUSED)
{
	store = store_open(repo_open(NULL), NULL);
	commits = history_list(GIT_ARGS("--max-count=4", "--tags"), NULL, NULL);
	path = g_build_filename(store_repo(store)->state_dir, "digest-recent", NULL);
	digest_keep_recent(store, commits);
	g_autofree char *sample = g_build_filename(g_getenv("FUZZ_CORPUS"), "sample", NULL);
	g_autofree char *bytes = NULL;
	gsize length;
	g_assert_true(g_file_get_contents(path, &bytes, &length, NULL) &&
		      files_write_bytes(sample, bytes, length, NULL));
	return 0;
}

static void check_slice(const Digest *digest, const Slice *slice)
{
	g_autoptr(Extract) extract = digest_extract(digest, slice, slice->from != NULL);
	ptr_array_each (const char, commit, commits) {
		int row = digest_row(digest, commit);
		if (!extract || row < 0)
			continue;
		ptr_array_each (const Measurement, measurement, extract_row(extract, row)) {
			g_assert_true(slice_holds(slice, measurement->series.name));
			g_assert_nonnull(direction_names[measurement->series.better]);
			g_free(g_strdup(measurement->time));
			cJSON_Delete(json_numbers(measurement->samples));
		}
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	g_assert_true(files_write_bytes(path, (const char *)bytes, length, NULL));
	g_autoptr(Digest) digest = digest_open_recent(store);
	if (!digest)
		return 0;
	g_ptr_array_unref(digest_unknown(digest));
	g_autoptr(GArray) slices = digest_slices(digest, NULL, 2);
	array_each (Slice, slice, slices)
		check_slice(digest, slice);
	g_autoptr(GPtrArray) none = g_ptr_array_new();
	digest_keep_recent(store, none);
	return 0;
}
