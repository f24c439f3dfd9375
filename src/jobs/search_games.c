#include "jobs/search_games.h"

#include "base/containers.h"

/* A drop of one threshold takes about so many games for each halving, over (drop / noise)^2. */
#define GAMES_PER_HALVING 7.0

/* From this probability on, the hunt says that the drop looks gradual. */
#define LOOKS_GRADUAL 0.6

void search_games_tell(Search *search)
{
	const Builds *builds = &search->runner->builds;
	ptr_array_each (const Match, match, search->playing->matches->all) {
		Difference difference = { history_node(search->history, match->players[0]),
					  history_node(search->history, match->players[1]),
					  .runs = (int)fmin(score_pairs(&match->score),
							    G_MAXINT / 2) };
		difference.value = score_evidence(&match->score, &difference.variance);
		if (difference.node != NO_NODE && difference.against != NO_NODE && difference.runs)
			hunt_observe_difference(search->hunt, difference);
	}
	if (builds->count)
		hunt_set_costs(search->hunt, builds->seconds / builds->count,
			       playing_pair_seconds(search->playing));
}

static char *suggest_match(const Search *search)
{
	return g_strdup_printf("more games would tell most between " SHORT_ID " and " SHORT_ID
			       "; the hunt counts those of 'git crucible compare', on any machine",
			       search_commit(search, search->status->against),
			       search_commit(search, search->status->next));
}

static bool exceeds_budget(const Search *search, double games)
{
	Cost cost = runner_cost(search->runner, search->start);
	cost.games += (int)fmin(games, G_MAXINT / 2);
	cost.seconds += games / 2 * playing_pair_seconds(search->playing);
	return budget_is_spent(&search->request->budget, &cost);
}

static void announce(Search *search)
{
	double threshold = search->subject->criterion.threshold;
	const HuntRecord *record = search->journal.record;
	g_autoptr(GArray) range =
		graph_range(search->history->graph, history_node(search->history, record->good),
			    history_node(search->history, record->bad));
	g_autofree char *what = g_strdup_printf(
		"twice the drop needs a quarter of the games; finding a drop of %g " ELO_UNIT,
		threshold);
	playing_announce(search->playing, what,
			 GAMES_PER_HALVING * log2(range->len + 1) *
				 pow(USUAL_GAME_NOISE / threshold, 2));
	search->told_first = true;
}

/* Says early what the hunt is heading for, once each. */
static void forewarn(Search *search)
{
	const HuntStatus *status = search->status;
	const Session *session = search->runner->session;
	if (!search->told_first)
		announce(search);
	if (!search->told_gradual && status->gradual >= LOOKS_GRADUAL) {
		search->told_gradual = true;
		session_say(session, SAY_NOTICE,
			    "the drop looks gradual: so far no one commit seems to account for it");
	}
	if (search->told_cost ||
	    !isfinite(status->steps_left * playing_pair_seconds(search->playing)) ||
	    !exceeds_budget(search, 2 * status->steps_left))
		return;
	search->told_cost = true;
	g_autofree char *cost = playing_describe_cost(search->playing, 2 * status->steps_left);
	g_autofree char *advice = suggest_match(search);
	session_say(session, SAY_NOTICE,
		    "the budget will probably not do: a drop of this size needs %s\n%s", cost,
		    advice);
}

bool search_games_play(Search *search, GError **error)
{
	const char *commits[] = { search_commit(search, search->status->next),
				  search_commit(search, search->status->against) };
	forewarn(search);
	for (int left = search->status->batch; left > 0 && !search_is_out_of_budget(search);
	     left--) {
		if (!playing_start(search->playing, commits[0], commits[1], error))
			return false;
		if (playing_is_due(search->playing))
			break;
	}
	for (int i = 0; i < 2; i++) {
		const Build *build = builds_find(&search->runner->builds,
						 search->subject->blueprint, commits[i]);
		journal_touch(&search->journal, commits[i], build ? build->job->id : NULL);
	}
	return true;
}

void search_games_describe(const Search *search, GString *text)
{
	double left = 2 * search->status->steps_left;
	g_string_append_printf(text, ", %d games",
			       runner_cost(search->runner, search->start).games);
	if (!isfinite(left * playing_pair_seconds(search->playing)))
		return;
	g_autofree char *time = playing_describe_time(search->playing, left);
	g_string_append_printf(text, ", about %s to go", time);
}

static void remark_on(const Search *search, int node, int against, GPtrArray *remarks)
{
	Match match = matches_between(search->playing->matches, search_commit(search, node),
				      search_commit(search, against));
	g_autofree char *score = match_describe(&match);
	char *remark = match_remark(&match, &search->subject->summary->conditions);
	if (score_pairs(&match.score) > 0)
		g_ptr_array_add(remarks,
				g_strdup_printf(SHORT_ID " against " SHORT_ID ": %s",
						match.players[0], match.players[1], score));
	if (remark)
		g_ptr_array_add(remarks, remark);
}

void search_games_remark(const Search *search, GPtrArray *remarks)
{
	const HuntStatus *status = search->status;
	const HuntRecord *record = search->journal.record;
	array_each (Culprit, culprit, status->culprits)
		remark_on(search, culprit->node,
			  graph_parent(search->history->graph, culprit->node, 0), remarks);
	if (!status->culprits->len)
		remark_on(search, history_node(search->history, record->bad),
			  history_node(search->history, record->good), remarks);
	if (status->state != HUNT_RUNNING ||
	    !isfinite(status->steps_left * playing_pair_seconds(search->playing)))
		return;
	g_autofree char *cost = playing_describe_cost(search->playing, 2 * status->steps_left);
	g_ptr_array_add(remarks, g_strdup_printf("finishing takes %s", cost));
	g_ptr_array_add(remarks, suggest_match(search));
}
