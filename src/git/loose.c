#include "git/loose.h"

#include <zlib.h>

#include "base/durable.h"

Loose loose_new(GChecksumType hash, ObjectType type, const GString *content)
{
	Loose loose = { type, .bytes = g_string_new("") };
	g_string_printf(loose.bytes, "%s %zu%c", object_type_names[type], content->len, '\0');
	loose.start = loose.bytes->len;
	g_string_append_len(loose.bytes, content->str, (gssize)content->len);
	g_autofree char *id =
		g_compute_checksum_for_string(hash, loose.bytes->str, (gssize)loose.bytes->len);
	id_set(&loose.id, id);
	return loose;
}

void loose_clear(void *loose)
{
	g_string_free(((Loose *)loose)->bytes, TRUE);
}

char *loose_path(const char *id, const char *objects_dir)
{
	return g_strdup_printf("%s/%.2s/%s", objects_dir, id, id + 2);
}

bool loose_write(const Loose *all, size_t count, const char *objects_dir, GError **error)
{
	/* git passes over files so named, and prunes those that a crash has left. */
	g_autoptr(Durable) files = durable_new("tmp_obj_");
	for (const Loose *loose = all; loose < all + count; loose++) {
		uLongf size = compressBound(loose->bytes->len);
		g_autofree Bytef *deflated = g_malloc(size);
		g_autofree char *path = loose_path(loose->id.hex, objects_dir);
		if (compress2(deflated, &size, (const Bytef *)loose->bytes->str, loose->bytes->len,
			      Z_BEST_SPEED) != Z_OK)
			g_error("out of memory");
		if (!durable_add(files, path, deflated, size, error))
			return false;
	}
	return durable_finish(files, error);
}
