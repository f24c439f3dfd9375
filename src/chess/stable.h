/* Keeps engines alive between games. Any thread may call. */
#ifndef CRUCIBLE_CHESS_STABLE_H
#define CRUCIBLE_CHESS_STABLE_H

#include "chess/uci.h"

typedef struct Stable Stable;

/*
 * No more than `capacity` engines live at once, if no more are taken: the one that has been idle
 * longest makes room. `conditions` is borrowed, and `cancel` is as for wire_open().
 */
Stable *stable_new(const Conditions *conditions, int capacity, int cancel);

/* Every engine must be back. */
void stable_free(Stable *stable);

/* An engine that is ready for a new game, or NULL with the cause in `log`. */
Engine *stable_take(Stable *stable, const Player *player, GString *log);

/* An engine that is not `sound` is ended. */
void stable_give_back(Stable *stable, Engine *engine, bool sound);

#endif
