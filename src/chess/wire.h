/* Lines to and from a child, with a deadline on everything and in bounded memory. */
#ifndef CRUCIBLE_CHESS_WIRE_H
#define CRUCIBLE_CHESS_WIRE_H

#include "base/limits.h"
#include "base/process.h"

typedef enum { WIRE_OK, WIRE_LATE, WIRE_CLOSED, WIRE_CANCELLED } WireStatus;

typedef struct Wire Wire;

/* Every wait ends with WIRE_CANCELLED while the descriptor `cancel` is readable. */
Wire *wire_open(const Process *process, int cancel, GError **error);

/* Closes the child's input. */
void wire_hang_up(Wire *wire);

/* Gives the child until `deadline` to exit, and kills whatever is left of it. */
void wire_close(Wire *wire, double deadline);

/* Deadlines are on clock_seconds(). */
WireStatus wire_write(Wire *wire, const char *text, size_t length, double deadline);

/* The next line, ended by LF or CR. The caller may alter it, and it lasts until the next call. */
WireStatus wire_read(Wire *wire, double deadline, char **line);

/* After WIRE_CLOSED: "exited with status 1", for example. */
char *wire_describe_end(Wire *wire);

/* Moves the end of what the child has written to stderr into `log`, as printable lines. */
void wire_take_stderr(Wire *wire, GString *log);

#endif
