#include "git/refs.h"

#include <fcntl.h>
#include <unistd.h>

void refs_plan(GString *moves, const char *prefix, const char *name, const char *from,
	       const char *to)
{
	g_string_append_printf(moves, "update %s%s %s %s\n", prefix, name, to, from);
}

/*
 * git trusts the packed-refs that it has read while the file keeps its size, inode and second.
 * Packing twice can repeat all three, and the swap then compares against a stale value. So git is
 * given no cause to read the file before it has a lock, and today's inode is kept from coming back.
 */
bool refs_move(const Repo *repo, const GString *moves, const char *message, GError **error)
{
	g_autofree char *packed = g_build_filename(repo->common_dir, "packed-refs", NULL);
	int held = open(packed, O_RDONLY | O_CLOEXEC);
	Process git = { .argv = GIT_ARGS("-c", "core.warnAmbiguousRefs=false", "-c",
					 "core.fsync=reference", "-c",
					 "core.filesRefLockTimeout=3000", "-c",
					 "reftable.lockTimeout=3000", "update-ref", "-m", message,
					 "--stdin"),
			.input = moves->str,
			.kind = PROCESS_SHIELDED };
	bool moved = git_run(&git, error);
	if (held >= 0)
		close(held);
	return moved;
}
