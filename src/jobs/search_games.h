/* The part of a hunt's loop that is particular to engines, whose runs are pairs of games. */
#ifndef CRUCIBLE_JOBS_SEARCH_GAMES_H
#define CRUCIBLE_JOBS_SEARCH_GAMES_H

#include "jobs/search.h"

/* Tells the hunt every match within its history, and what games and builds cost. */
void search_games_tell(Search *search);

/* Starts the pairs that the hunt asks for. Fails as playing_start() does. */
bool search_games_play(Search *search, GError **error);

/* Adds the games so far and to come to a status line. */
void search_games_describe(const Search *search, GString *text);

/* Adds what each culprit's games showed or, if the hunt is undecided, what to play next. */
void search_games_remark(const Search *search, GPtrArray *remarks);

#endif
