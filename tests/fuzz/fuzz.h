/* What the libFuzzer targets share. */
#ifndef CRUCIBLE_TESTS_FUZZ_H
#define CRUCIBLE_TESTS_FUZZ_H

#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t most);

/*
 * Declares a function that takes the place of `name`, if fuzz.mk lists that. It spares a target
 * the start of a process for each input, which costs far more than the reading.
 */
#define STAND_IN(name) __typeof__(name) __wrap_##name

/* The path of a file in memory that holds the input, until the next call. */
static inline const char *fuzz_file(const uint8_t *bytes, size_t length)
{
	static int fd;
	static char *path;
	if (!path) {
		fd = memfd_create("input", MFD_CLOEXEC);
		path = g_strdup_printf("/dev/fd/%d", fd);
	}
	g_assert_true(!ftruncate(fd, 0) && pwrite(fd, bytes, length, 0) == (ssize_t)length);
	return path;
}

#endif
