/* What the libFuzzer targets share. */
#ifndef CRUCIBLE_TESTS_FUZZ_H
#define CRUCIBLE_TESTS_FUZZ_H

#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* The path of a file in memory that holds the input, until the next call. Children can open it. */
static inline const char *fuzz_file(const uint8_t *bytes, size_t length)
{
	static int fd;
	static char *path;
	if (!path) {
		fd = memfd_create("input", 0);
		path = g_strdup_printf("/dev/fd/%d", fd);
	}
	g_assert_true(!ftruncate(fd, 0) && pwrite(fd, bytes, length, 0) == (ssize_t)length);
	return path;
}

#endif
