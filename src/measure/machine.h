/* The machine that we measure on. What only Linux has is behind these. */
#ifndef CRUCIBLE_MEASURE_MACHINE_H
#define CRUCIBLE_MEASURE_MACHINE_H

#include "git/repo.h"

/* A path that starts this same program. */
#define MACHINE_OWN_PROGRAM "/proc/self/exe"

/* `crucible.platform`, or else "os-arch". Interned. */
const char *machine_platform(Repo *repo, GError **error);

/* The processor's model, or "". Interned. */
const char *machine_cpu(void);

/*
 * A descriptor that counts the instructions, outside the kernel, of the programs that our later
 * children execute. -1, with errno set, if there is no such counter.
 */
int machine_count_instructions(void);

/* The count, once those children have exited; 0 if the counter missed part of their time. */
double machine_read_count(int counter);

/* How much the time of a short, fixed loop varies now: its deviation over its mean. */
double machine_noise(void);

/* The command line, as a string vector, of each process above us, nearest first. */
GPtrArray *machine_ancestors(void);

#endif
