/* The input is all that an engine says. Its end is noticed, and its scores stay in range. */
#include <signal.h>
#include <stdlib.h>

#include "chess/uci.h"
#include "fuzz.h"

#define PATIENCE 5

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	signal(SIGPIPE, SIG_IGN);
	/* Every engine gets through the handshake in the end, since waiting for one is slow. */
	g_autoptr(GString) said = g_string_new_len((const char *)bytes, (gssize)length);
	g_string_append(said, "\n\nuciok\nreadyok\nreadyok\n");
	g_autofree char *path =
		g_strconcat("FUZZ_INPUT=", fuzz_file((uint8_t *)said->str, said->len), NULL);
	g_autoptr(GPtrArray) options = g_ptr_array_new();
	g_ptr_array_add(options, "Hash=16");
	g_ptr_array_add(options, "Clear  Hash");
	Player player = { "fuzz", g_getenv("FUZZ_ENGINE"), NULL, (char *[]){ path, NULL },
			  options };
	g_autoptr(GString) log = g_string_new("");
	Engine *engine = engine_start(&player, &(Conditions){ .patience = PATIENCE }, -1, log);
	g_assert_nonnull(engine);
	Reply reply;
	WireStatus status;
	while (!(status = engine_search(engine, "go\n", clock_seconds() + PATIENCE, &reply)))
		g_assert_true(abs(reply.score) <= SCORE_MATE);
	g_assert_true(status == WIRE_CLOSED);
	engines_end(&engine, 1);
	return 0;
}
