/* Every limit on input, in one place. docs/limits.md states them for users. */
#ifndef CRUCIBLE_BASE_LIMITS_H
#define CRUCIBLE_BASE_LIMITS_H

#include <stddef.h>

#define MIB ((size_t)1024 * 1024)

#define LIMIT_CONFIG_BYTES (1 * MIB)
#define LIMIT_NAME_BYTES 1024
#define LIMIT_UNIT_BYTES 64
#define LIMIT_REASON_BYTES 4096
#define LIMIT_SAMPLES 100000
#define LIMIT_MAGNITUDE 1e100
#define LIMIT_NOTE_LINE_BYTES (4 * MIB)
#define LIMIT_OBJECT_BYTES (256 * MIB)
#define LIMIT_OVERLAY_BYTES (1024 * MIB)
#define LIMIT_OUTPUT_BYTES (16 * MIB)
#define LIMIT_LOG_BYTES (8 * MIB)
#define LIMIT_GAMES 100000000
#define LIMIT_BOARDS 1024
#define LIMIT_CLOCK_SECONDS 86400
#define LIMIT_WORK_DIRECTORIES 100

#endif
