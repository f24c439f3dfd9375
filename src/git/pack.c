#include "git/pack.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "base/containers.h"
#include "git/plumbing.h"

#define HEADER "PACK\0\0\0\2\0\0\0\0" /* version 2, and room for the count */

struct Pack {
	GString *bytes;
	GHashTable *ids;
	GChecksum *sum;
	z_stream stream;
};

Pack *pack_new(size_t digits)
{
	Pack *pack = g_new(Pack, 1);
	*pack = (Pack){ g_string_new_len(HEADER, sizeof HEADER - 1), string_table_owning(NULL),
			g_checksum_new(digits == ID_DIGITS ? G_CHECKSUM_SHA256 : G_CHECKSUM_SHA1) };
	if (deflateInit(&pack->stream, Z_BEST_SPEED) != Z_OK)
		g_error("out of memory");
	return pack;
}

void pack_free(Pack *pack)
{
	if (!pack)
		return;
	deflateEnd(&pack->stream);
	g_checksum_free(pack->sum);
	g_hash_table_unref(pack->ids);
	g_string_free(pack->bytes, TRUE);
	g_free(pack);
}

/* The type, counted from 1, and four bits of the size; then seven bits a byte. */
static void append_entry_header(GString *bytes, ObjectType type, size_t size)
{
	size_t byte = ((size_t)type + 1) << 4 | (size & 0xf);
	for (size >>= 4; size; size >>= 7) {
		g_string_append_c(bytes, (char)(byte | 0x80));
		byte = size & 0x7f;
	}
	g_string_append_c(bytes, (char)byte);
}

static void append_deflated(Pack *pack, const GString *content)
{
	z_stream *stream = &pack->stream;
	deflateReset(stream);
	size_t start = pack->bytes->len, room = deflateBound(stream, content->len);
	g_string_set_size(pack->bytes, start + room);
	stream->next_in = (Bytef *)content->str;
	stream->avail_in = (uInt)content->len;
	stream->next_out = (Bytef *)pack->bytes->str + start;
	stream->avail_out = (uInt)room;
	deflate(stream, Z_FINISH);
	g_string_truncate(pack->bytes, start + stream->total_out);
}

void pack_add(Pack *pack, ObjectType type, const GString *content, ObjectId *id)
{
	g_autofree char *header = g_strdup_printf("%s %zu", object_type_names[type], content->len);
	g_checksum_reset(pack->sum);
	g_checksum_update(pack->sum, (const guchar *)header, (gssize)strlen(header) + 1);
	g_checksum_update(pack->sum, (const guchar *)content->str, (gssize)content->len);
	id_set(id, g_checksum_get_string(pack->sum));
	if (!g_hash_table_add(pack->ids, g_strdup(id->hex)))
		return;
	append_entry_header(pack->bytes, type, content->len);
	append_deflated(pack, content);
}

bool pack_has(const Pack *pack, const char *id)
{
	return g_hash_table_contains(pack->ids, id);
}

bool pack_write(Pack *pack, const char *objects_dir, GError **error)
{
	GString *bytes = pack->bytes;
	guint32 count = GUINT32_TO_BE(g_hash_table_size(pack->ids));
	memcpy(bytes->str + sizeof HEADER - 1 - sizeof count, &count, sizeof count);
	ObjectId name;
	g_checksum_reset(pack->sum);
	g_checksum_update(pack->sum, (const guchar *)bytes->str, (gssize)bytes->len);
	id_set(&name, g_checksum_get_string(pack->sum));
	id_append_bytes(bytes, &name);
	/* No reader looks at a pack until it has an index. */
	g_autofree char *path = g_strdup_printf("%s/pack/pack-%s.pack", objects_dir, name.hex);
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *partial = g_strdup_printf("%s/tmp_idx_%s", folder, name.hex);
	g_autofree char *index = g_strdup_printf("%s/pack-%s.idx", folder, name.hex);
	return files_make_directory(folder, 0777, error) &&
	       g_file_set_contents_full(
		       path, bytes->str, (gssize)bytes->len,
		       G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0444, error) &&
	       git_run(&(Process){ GIT_ARGS("-c", "core.fsync=pack-metadata", "-c",
					    "pack.writeReverseIndex=false", "index-pack", "-o",
					    partial, path) },
		       error) &&
	       (!rename(partial, index) || error_fail_errno(error, "rename", partial));
}
