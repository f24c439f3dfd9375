#include "git/pack.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/containers.h"
#include "base/durable.h"

#define HEADER "PACK\0\0\0\2\0\0\0\0" /* version 2, and room for the count */

struct Pack {
	GString *bytes;
	GHashTable *ids;
	GChecksumType hash;
	z_stream stream;
};

Pack *pack_new(GChecksumType hash)
{
	Pack *pack = g_new(Pack, 1);
	*pack = (Pack){ g_string_new_len(HEADER, sizeof HEADER - 1), string_table_owning(NULL),
			hash };
	if (deflateInit(&pack->stream, Z_BEST_SPEED) != Z_OK)
		g_error("out of memory");
	return pack;
}

void pack_free(Pack *pack)
{
	if (!pack)
		return;
	deflateEnd(&pack->stream);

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

static void append_deflated(Pack *pack, const char *content, size_t length)
{
	z_stream *stream = &pack->stream;
	deflateReset(stream);
	size_t start = pack->bytes->len, room = deflateBound(stream, length);
	g_string_set_size(pack->bytes, start + room);
	stream->next_in = (Bytef *)content;
	stream->avail_in = (uInt)length;
	stream->next_out = (Bytef *)pack->bytes->str + start;
	stream->avail_out = (uInt)room;
	deflate(stream, Z_FINISH);
	g_string_truncate(pack->bytes, start + stream->total_out);
}

void pack_add(Pack *pack, const Loose *object)
{
	if (!g_hash_table_add(pack->ids, g_strdup(object->id.hex)))
		return;
	size_t length = object->bytes->len - object->start;
	append_entry_header(pack->bytes, object->type, length);
	append_deflated(pack, object->bytes->str + object->start, length);
}

bool pack_has(const Pack *pack, const char *id)
{
	return g_hash_table_contains(pack->ids, id);
}

size_t pack_size(const Pack *pack)
{
	return pack->bytes->len;
}

/* Counts the objects and appends the checksum, which names the pack. */
static ObjectId finish(Pack *pack)
{
	GString *bytes = pack->bytes;
	guint32 count = GUINT32_TO_BE(g_hash_table_size(pack->ids));
	memcpy(bytes->str + sizeof HEADER - 1 - sizeof count, &count, sizeof count);
	g_autofree char *sum =
		g_compute_checksum_for_string(pack->hash, bytes->str, (gssize)bytes->len);
	ObjectId name;
	id_set(&name, sum);
	id_append_bytes(bytes, &name);
	return name;
}

/* No reader looks at a pack until it has an index, but a repack may list it for removal before. */
bool pack_write(Pack *pack, const char *objects_dir, GPtrArray *keeps, GError **error)
{
	ObjectId name = finish(pack);
	g_autofree char *path = g_strdup_printf("%s/pack/pack-%s.pack", objects_dir, name.hex);
	g_autofree char *partial = g_strdup_printf("%s/pack/tmp_idx_%s", objects_dir, name.hex);
	g_autofree char *index = g_strdup_printf("%s/pack/pack-%s.idx", objects_dir, name.hex);
	char *keep = g_strdup_printf("%s/pack/pack-%s.keep", objects_dir, name.hex);
	g_ptr_array_add(keeps, keep);
	g_autoptr(Durable) file = durable_new("tmp_pack_");
	bool written = durable_add(file, path, pack->bytes->str, pack->bytes->len, error) &&
		       files_write(keep, "git crucible is writing notes\n", error) &&
		       durable_finish(file, error) &&
		       git_run(&(Process){ GIT_ARGS("-c", "core.fsync=pack-metadata", "-c",
						    "pack.writeReverseIndex=false", "index-pack",
						    "-o", partial, path),
					   .kind = PROCESS_SHIELDED },
			       error) &&

		       (!rename(partial, index) || error_fail_errno(error, "rename", partial));
	if (!written && !g_file_test(index, G_FILE_TEST_EXISTS)) {
		unlink(path);
		unlink(partial);
	}
	return written;
}
