/* The keys that say how an engine's games are played. Private to src/config. */
#ifndef CRUCIBLE_CONFIG_ENGINE_H
#define CRUCIBLE_CONFIG_ENGINE_H

#include "config/recipe.h"

/* Checks them, fills in the defaults, and works out the summary's conditions and threads. */
bool engine_finish(Summary *summary, GError **error);

#endif
