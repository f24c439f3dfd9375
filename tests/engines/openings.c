/* Prints openings as FEN, and on stderr what they cost, for tests/bench/matches. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "chess/game.h"
#include "chess/notation.h"
#include "chess/opening.h"

int main(int argc, char **argv)
{
	if (argc < 4 || argc > 5) {
		fputs("usage: openings chess|chess960 SEED COUNT [BOOK]\n", stderr);
		return 2;
	}
	g_autoptr(GError) error = NULL;
	g_autoptr(Openings) openings = openings_new(argv[4], !strcmp(argv[1], "chess960"),
						    strtoull(argv[2], NULL, 10), &error);
	if (!openings) {
		fprintf(stderr, "openings: %s\n", error->message);
		return 1;
	}
	long count = strtol(argv[3], NULL, 10);
	clock_t loaded = clock();
	for (long i = 0; i < count; i++) {
		char fen[FEN_BYTES];
		Opening *opening = openings_next(openings);
		puts(fen_write(&opening_game(opening)->now, fen));
		opening_free(opening);
	}
	fprintf(stderr, "%.2f s of CPU to load, %.1f us for each opening\n",
		(double)loaded / CLOCKS_PER_SEC,
		(double)(clock() - loaded) * 1e6 / CLOCKS_PER_SEC / (double)MAX(count, 1));
	return 0;
}
