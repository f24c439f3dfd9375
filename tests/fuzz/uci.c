/*
 * The input is all that an engine says, on both of its streams, as it plays itself. The game comes
 * to a result, what is told of it is printable, and scores stay in range.
 */
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "chess/notation.h"
#include "chess/pgn.h"
#include "fuzz.h"

#define PATIENCE 5

STAND_IN(resident_start);
STAND_IN(resident_has_exited);
STAND_IN(resident_end);

/* The program is the file of what it says. */
bool __wrap_resident_start(Resident *resident, const Process *process, GError **error G_GNUC_UNUSED)
{
	*resident = (Resident){ 0, open("/dev/null", O_WRONLY), open(process->argv[0], O_RDONLY),
				open(process->argv[0], O_RDONLY) };
	return true;
}

bool __wrap_resident_has_exited(const Resident *resident G_GNUC_UNUSED, ProcessResult *result)
{
	*result = (ProcessResult){ 0 };
	return true;
}

void __wrap_resident_end(Resident *resident)
{
	close(resident->out);
	close(resident->err);
}

static void check_printable(const char *text)
{
	g_autofree char *line = g_strdelimit(g_strdup(text), "\n\t", ' ');
	g_assert_true(text_is_plain(line, G_MAXSIZE));
}

static void play(Engine *engine, const Conditions *conditions, GString *log)
{
	Side side = { engine->player, .log = log };
	Seat seat = { engine, &side }, *seats[] = { &seat, &seat };
	Position start;
	Game game;
	Outcome outcome;
	g_assert_null(fen_read(&start, FEN_START, conditions->chess960));
	game_begin(&game, &start);
	g_assert_true(referee_play(conditions, seats, &game, &outcome));
	g_assert_true(outcome.half_points >= 0 && outcome.half_points <= 2);
	g_assert_true(isfinite(side.nodes) && side.nodes >= 0 && side.searches <= game.length);
	pgn_append(log, conditions, seats, &game, &outcome);
	g_free(outcome.reason);
}

static void hear_out(Engine *engine)
{
	Reply reply;
	WireStatus status;
	while (!(status = engine_search(engine, "go\n", clock_seconds() + PATIENCE, &reply)))
		g_assert_true(abs(reply.score) <= SCORE_MATE);
	g_assert_true(status == WIRE_CLOSED);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	g_autoptr(GString) said = g_string_new_len((const char *)bytes, (gssize)length);
	/* This takes a short input to either side of the limit on a line. */
	g_autofree char *padding = g_strnfill(WIRE_LINE_BYTES - 20, ' ');
	g_string_replace(said, "~", padding, 3);
	g_autoptr(GPtrArray) options = g_ptr_array_new();
	g_ptr_array_add(options, "Hash=16");
	g_ptr_array_add(options, "Clear  Hash");
	Player player = { "fuzz", fuzz_file((uint8_t *)said->str, said->len), .options = options };
	Conditions conditions = { .time = PATIENCE,
				  .chess960 = length & 1,
				  .trim = length & 2,
				  .adjudicate = true,
				  .patience = PATIENCE };
	g_autoptr(GString) log = g_string_new("");
	Engine *engine = engine_start(&player, &conditions, -1, log);
	g_assert_true(engine || log->len);
	if (engine) {
		play(engine, &conditions, log);
		hear_out(engine);
		wire_take_stderr(engine->wire, log);
		engines_end(&engine, 1);
	}
	check_printable(log->str);
	return 0;
}
