#include "jobs/contest.h"

#include "base/containers.h"
#include "base/text.h"
#include "hunt/hunt.h"
#include "notes/rating.h"
#include "stats/sequential.h"

/* Among several matches, one goes on until it leads the others by this share of its pairs. */
#define STINT_SHARE 0.1

/* An outside engine is given up after so many lopsided pairs against each commit. */
#define HOPELESS_PAIRS 50

/* Node counts that differ by this factor are pointed out. */
#define UNEQUAL_NODES 1.1

typedef struct {
	Playing *playing;
	const ContestRequest *request;
	Contest *contest;
	double threshold;
	double pairs;    /* of all its matches */
	double *started; /* by match: its pairs, with those that are pending */
	guint turn;      /* the match that is being played */
} Judge;

void contest_release(Contest *contest)
{
	g_clear_pointer(&contest->matches, g_array_unref);
}

char *match_describe(const Match *match)
{
	double pairs = score_pairs(&match->score), points = 0;
	for (int i = 0; i < OUTCOMES; i++)
		points += match->score.pairs[i] * outcome_points(i);
	Elo elo = score_elo(&match->score);
	if (pairs == 0)
		return g_strdup("no games");
	g_autofree char *size =
		score_is_lopsided(&match->score)
			? g_strdup_printf("%s %+.0f",
					  elo.value < 0 ? "perhaps below" : "perhaps above",
					  elo.value)
			: g_strdup_printf("%+.1f ± %.1f", round(10 * elo.value) / 10 + 0.0,
					  elo.margin);
	return g_strdup_printf("%.0f games, %.1f%%, %s " ELO_UNIT, 2 * pairs, 100 * points / pairs,
			       size);
}

static void remark_forfeits(GString *text, const char *name, const Effort *effort)
{
	static const char *const causes[] = { "by a crash", "by stalling", "on time",
					      "by an illegal move" };
	for (int fault = 0; fault < FAULTS; fault++)
		if (effort->faults[fault])
			g_string_append_printf(
				text, "%s lost %d game%s %s\n", name, effort->faults[fault],
				text_plural((size_t)effort->faults[fault]), causes[fault]);
}

char *match_remark(const Match *match, const Conditions *conditions)
{
	g_autofree char *first = player_describe(match->players[0]);
	g_autofree char *second = player_describe(match->players[1]);
	double nodes[] = { effort_nodes(&match->efforts[0]), effort_nodes(&match->efforts[1]) };
	GString *text = g_string_new("");
	if (score_is_identical(&match->score))
		g_string_append(text, "the two play identically\n");
	if (fabs(log(nodes[0] / nodes[1])) > log(UNEQUAL_NODES))
		g_string_append_printf(text,
				       "the two sides searched different node counts: %.0f a move "
				       "for %s, %.0f for "
				       "%s\n%s",
				       nodes[0], first, nodes[1], second,
				       conditions->nodes || conditions->depth
					       ? "that can pass for a change in strength; a clock "
						 "(--tc) tells if it is one\n"
					       : "");
	remark_forfeits(text, first, &match->efforts[0]);
	remark_forfeits(text, second, &match->efforts[1]);
	g_strchomp(text->str);
	return g_string_free(text, !text->len);
}

static bool list_matches(const Judge *judge, GError **error)
{
	const ContestRequest *request = judge->request;
	const char *base = text_intern_string(request->base),
		   *head = text_intern_string(request->head);
	GArray *matches = judge->contest->matches;
	if (base == head)
		return error_fail(error, ERROR_INPUT,
				  "both sides are " SHORT_ID "; name two different commits", base);
	if (!request->rules.against)
		g_array_append_val(matches, ((Match){ { head, base } }));
	for (const char *const *program = request->rules.against; program && *program; program++) {
		const char *id = venue_invite(judge->playing->venue, *program, error);
		if (!id)
			return false;
		array_each (Match, match, matches)
			if (match->players[1] == id)
				return error_fail(error, ERROR_INPUT,
						  "'%s' is given twice; name each engine once",
						  *program);
		g_array_append_val(matches, ((Match){ { base, id } }));
		g_array_append_val(matches, ((Match){ { head, id } }));
	}
	return true;
}

static void weigh_directly(Contest *contest)
{
	const Score *score = &array_data(Match, contest->matches)->score;
	const Sprt *sprt = &contest->sprt;
	Elo elo = score_elo(score);
	contest->result = (Comparison){ CHANGE_UNSURE, 0, elo.value, elo.value - elo.margin,
					elo.value + elo.margin };
	contest->ratio = sprt_ratio(sprt, score);
	contest->accepted = sprt_result(sprt, contest->ratio);
	if (score_is_identical(score))
		contest->accepted = sprt->elo0 + sprt->elo1 < 0 ? SPRT_H1 : SPRT_H0;
}

static void weigh_through_outsiders(Contest *contest)
{
	const Match *matches = array_data(Match, contest->matches);
	const Sprt *sprt = &contest->sprt;
	g_autoptr(GPtrArray) list = g_ptr_array_new();
	array_each (Match, match, contest->matches)
		if (score_pairs(&match->score) > 0)
			g_ptr_array_add(list, match);
	g_autoptr(GHashTable) strengths = ratings_fit(list, matches[0].players[0]);
	const Strength *head = g_hash_table_lookup(strengths, matches[1].players[0]);
	if (!head || head->anchor != matches[0].players[0])
		return;
	double margin = MARGIN_ERRORS * sqrt(head->variance);
	contest->result = (Comparison){ CHANGE_UNSURE, 0, head->value, head->value - margin,
					head->value + margin };
	contest->ratio = normal_log_ratio(head->value, head->variance, sprt->elo0, sprt->elo1);
	contest->accepted = sprt_result(sprt, contest->ratio);
}

/* A test of a loss that fails is a regression; a test of a gain that fails need not be one. */
static ChangeVerdict verdict_of(const Judge *judge)
{
	const Contest *contest = judge->contest;
	const Comparison *result = &contest->result;
	double middle = (contest->sprt.elo0 + contest->sprt.elo1) / 2;
	if (contest->sequential && contest->accepted == SPRT_OPEN)
		return CHANGE_UNSURE;
	if (contest->sequential && contest->accepted == SPRT_H0)
		return middle < 0 || result->high < 0 ? CHANGE_WORSE : CHANGE_SAME;
	if (contest->sequential)
		return middle > 0 || result->low > 0 ? CHANGE_BETTER : CHANGE_SAME;
	if (result->high < 0 && result->head <= -PAIRED_SHARE * judge->threshold)
		return CHANGE_WORSE;
	if (result->low > 0)
		return CHANGE_BETTER;
	return result->low > -judge->threshold ? CHANGE_SAME : CHANGE_UNSURE;
}

static void weigh(Judge *judge)
{
	Contest *contest = judge->contest;
	judge->pairs = 0;
	array_each (Match, match, contest->matches) {
		*match = matches_between(judge->playing->matches, match->players[0],
					 match->players[1]);
		judge->pairs += score_pairs(&match->score);
	}
	if (judge->pairs == 0)
		return;
	(judge->request->rules.against ? weigh_through_outsiders : weigh_directly)(contest);
	contest->result.verdict = verdict_of(judge);
}

static void say_status(const Judge *judge)
{
	const Contest *contest = judge->contest;
	const Comparison *result = &contest->result;
	g_autofree char *score =
		contest->matches->len == 1
			? match_describe(array_data(Match, contest->matches))
			: g_strdup_printf("%.0f games, %+.1f ± %.1f " ELO_UNIT, 2 * judge->pairs,
					  result->head, result->high - result->head);
	g_autofree char *test =
		g_strdup_printf(", LLR %.2f (%.2f, %.2f)", contest->ratio,
				sprt_lower(&contest->sprt), sprt_upper(&contest->sprt));
	if (!isnan(result->head))
		session_say(judge->playing->runner->session, SAY_STATUS, "%s%s", score,
			    contest->sequential ? test : "");
}

/* Changing players costs an engine's start, so each match gets a stint. */
static const Match *next_match(Judge *judge)
{
	double *started = judge->started, own = started[judge->turn];
	for (guint i = 0; i < judge->contest->matches->len; i++)
		if (own - started[i] >= fmax(1, STINT_SHARE * own) &&
		    started[i] < started[judge->turn])
			judge->turn = i;
	started[judge->turn]++;
	return &array_data(Match, judge->contest->matches)[judge->turn];
}

static bool check_opponents(const Judge *judge, GError **error)
{
	const GArray *matches = judge->contest->matches;
	bool hopeless = matches->len > 1 && judge->contest->sequential;
	array_each (Match, match, matches) {
		const Match *partner =
			array_data(Match, matches) + ((match - array_data(Match, matches)) ^ 1);
		hopeless = hopeless && score_pairs(&match->score) >= HOPELESS_PAIRS &&
			   score_is_lopsided(&match->score) &&
			   score_elo(&match->score).value == score_elo(&partner->score).value;
	}
	return !hopeless ||
	       error_fail(error, ERROR_INPUT,
			  "the games against '%s' are so one-sided that they cannot tell the two "
			  "apart; choose an engine that is nearer in strength",
			  *judge->request->rules.against);
}

static bool is_over(const Judge *judge, Cost start)
{
	const ContestRequest *request = judge->request;
	Budget budget = request->budget;
	Cost cost = runner_cost(judge->playing->runner, start);
	if (!budget.runs && !(budget.seconds > 0) && judge->contest->sequential)
		budget.runs = MOST_GAMES;
	return budget_is_spent(&budget, &cost) ||
	       (judge->contest->sequential ? judge->contest->accepted != SPRT_OPEN
					   : 2 * judge->pairs >= request->rules.games);
}

static void announce(const Judge *judge)
{
	const Contest *contest = judge->contest;
	Playing *playing = judge->playing;
	if (judge->pairs > 0)
		session_say(playing->runner->session, SAY_NOTICE,
			    "the notes have %.0f games of this match already", 2 * judge->pairs);
	/* Through an outsider, a difference has twice the variance and takes twice the games. */
	double games = sprt_expected_games(&contest->sprt) * (contest->matches->len > 1 ? 4 : 1);
	if (contest->sequential)
		playing_announce(playing, "between equals, the test", games);
	else
		playing_announce(playing, "the match",
				 judge->request->rules.games - 2 * judge->pairs);
}

static bool play(Judge *judge, GError **error)
{
	Playing *playing = judge->playing;
	Runner *runner = playing->runner;
	Cost start = runner_cost(runner, (Cost){ 0 });
	int games = judge->request->rules.games;
	g_autofree double *started = judge->started = g_new(double, judge->contest->matches->len);
	weigh(judge);
	for (guint i = 0; i < judge->contest->matches->len; i++)
		started[i] = score_pairs(&array_data(Match, judge->contest->matches)[i].score);
	if (is_over(judge, start) && judge->pairs > 0)
		session_say(runner->session, SAY_NOTICE, "the games in the notes settle it");
	else
		announce(judge);
	for (; !is_over(judge, start); weigh(judge)) {
		if (!check_opponents(judge, error))
			return false;
		say_status(judge);
		bool enough = games && 2 * (judge->pairs + venue_pending(playing->venue)) >= games;
		const Match *match = enough ? NULL : next_match(judge);
		if (enough ? !playing_settle(playing, error)
			   : !playing_start(playing, match->players[0], match->players[1], error))
			return false;
		if (playing_is_due(playing) && !playing_commit(playing, error))
			return false;
	}
	return true;
}

bool contest_run(Playing *playing, const ContestRequest *request, Contest *contest, GError **error)
{
	Judge judge = { playing, request, contest, playing->subject->criterion.threshold };
	*contest = (Contest){ { CHANGE_UNSURE, NAN, NAN, -INFINITY, INFINITY },
			      !request->rules.games,
			      request->rules.sprt,
			      .matches = array_new(Match) };
	Sprt *sprt = &contest->sprt;
	if (isnan(sprt->elo1))
		sprt->elo1 = isnan(sprt->elo0) || sprt->elo0 < 0 ? 0 : sprt->elo0 + judge.threshold;
	if (isnan(sprt->elo0))
		sprt->elo0 = sprt->elo1 > 0 ? 0 : sprt->elo1 - judge.threshold;
	bool played = list_matches(&judge, error) && play(&judge, error);
	venue_stop(playing->venue);
	session_say(playing->runner->session, SAY_STATUS, "%s", "");
	if (!played)
		weigh(&judge);
	contest->head_failed = !played && !g_strcmp0(playing->venue->failed, request->head);
	return playing_commit(playing, played ? error : NULL) && played;
}
