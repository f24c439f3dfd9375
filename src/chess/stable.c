#include "chess/stable.h"

struct Stable {
	const Conditions *conditions;
	int capacity, cancel;
	GMutex lock;
	GPtrArray *idle; /* the longest idle first */
	int taken;
};

Stable *stable_new(const Conditions *conditions, int capacity, int cancel)
{
	Stable *stable = g_new(Stable, 1);
	*stable = (Stable){ conditions, capacity, cancel, .idle = g_ptr_array_new() };
	g_mutex_init(&stable->lock);
	return stable;
}

void stable_free(Stable *stable)
{
	engines_end((Engine **)stable->idle->pdata, stable->idle->len);
	g_ptr_array_unref(stable->idle);
	g_mutex_clear(&stable->lock);
	g_free(stable);
}

/* Call with the lock held. */
static Engine *steal_idle(Stable *stable, const Player *player)
{
	for (guint i = stable->idle->len; i--;)
		if (((Engine *)stable->idle->pdata[i])->player == player)
			return g_ptr_array_steal_index(stable->idle, i);
	return NULL;
}

Engine *stable_take(Stable *stable, const Player *player, GString *log)
{
	g_mutex_lock(&stable->lock);
	Engine *engine = steal_idle(stable, player);
	bool crowded = ++stable->taken + (int)stable->idle->len > stable->capacity;
	Engine *evicted =
		crowded && stable->idle->len ? g_ptr_array_steal_index(stable->idle, 0) : NULL;
	g_mutex_unlock(&stable->lock);
	if (evicted)
		engines_end(&evicted, 1);
	if (engine && engine_new_game(engine, stable->conditions->patience, log))
		return engine;
	/* Failing between games costs an engine nothing but a restart. */
	if (engine)
		engines_end(&engine, 1);
	engine = engine_start(player, stable->conditions, stable->cancel, log);
	if (!engine)
		stable_give_back(stable, NULL, false);
	return engine;
}

void stable_give_back(Stable *stable, Engine *engine, bool sound)
{
	if (engine && !sound)
		engines_end(&engine, 1);
	g_mutex_lock(&stable->lock);
	stable->taken--;
	if (sound)
		g_ptr_array_add(stable->idle, engine);
	g_mutex_unlock(&stable->lock);
}
