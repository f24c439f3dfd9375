#include "cli/present_contest.h"

#include "base/containers.h"

static const char *const accepted_names[] = { NULL, "H0", "H1" };

Style verdict_style(ChangeVerdict verdict)
{
	return verdict == CHANGE_WORSE    ? STYLE_BAD
	       : verdict == CHANGE_BETTER ? STYLE_GOOD
					  : STYLE_PLAIN;
}

static void print_match(Output *out, const Match *match, const Conditions *conditions)
{
	const double *pairs = match->score.pairs;
	Elo elo = score_elo(&match->score);
	g_autofree char *remark = match_remark(match, conditions);
	out_line(out, "  %s against %s: %s", out_keep(out, player_describe(match->players[0])),
		 out_keep(out, player_describe(match->players[1])),
		 out_keep(out, match_describe(match)));
	if (score_pairs(&match->score) > 0 && !score_is_identical(&match->score))
		out_line(out,
			 "    pairs [%.0f, %.0f, %.0f, %.0f, %.0f], normalized Elo %+.1f ± %.1f, "
			 "LOS "
			 "%.1f%%",
			 pairs[0], pairs[1], pairs[2], pairs[3], pairs[4], elo.normalized,
			 elo.normalized_margin, 100 * elo.superiority);
	if (remark)
		out_block(out, "    ", remark);
}

void present_contest(Output *out, const Contrast *contrast)
{
	const Contest *contest = &contrast->contest;
	const Summary *summary = contrast->subject->summary;
	const Comparison *result = &contest->result;
	const Sprt *sprt = &contest->sprt;
	out_text(out, STYLE_BOLD, "%s", summary->name);
	out_text(out, STYLE_PLAIN, " at %s: ", out_keep(out, summary_describe_games(summary)));
	out_text(out, verdict_style(result->verdict), "%s", contrast_verdict(contrast));
	if (contest->matches->len > 1 && !isnan(result->head))
		out_text(out, STYLE_PLAIN, ", %+.1f ± %.1f " ELO_UNIT,
			 round(10 * result->head) / 10 + 0.0, result->high - result->head);
	out_blank(out);
	if (contrast->failure)
		return;
	array_each (Match, match, contest->matches)
		print_match(out, match, &summary->conditions);
	if (contest->sequential && !score_is_identical(&array_data(Match, contest->matches)->score))
		out_line(out, "  SPRT [%g, %g]%s: LLR %.2f (%.2f, %.2f), %s%s", sprt->elo0,
			 sprt->elo1, sprt->normalized ? " normalized" : "", contest->ratio,
			 sprt_lower(sprt), sprt_upper(sprt),
			 contest->accepted ? accepted_names[contest->accepted] : "",
			 contest->accepted ? " accepted" : "undecided; the same command goes on");
}

static void put_match(cJSON *object, const Match *match, const Conditions *conditions)
{
	Elo elo = match_put(object, match);
	g_autofree char *remark = match_remark(match, conditions);
	json_put_number(object, "elo", elo.value);
	json_put_number(object, "normalized_elo", elo.normalized);
	json_put_number(object, "normalized_margin", elo.normalized_margin);

	json_put_string(object, "remark", remark);
}

void contest_put(cJSON *object, const Contrast *contrast)
{
	const Contest *contest = &contrast->contest;
	cJSON *matches = json_put(object, "matches", cJSON_CreateArray());
	array_each (Match, match, contest->matches)
		put_match(json_append_object(matches), match,
			  &contrast->subject->summary->conditions);
	cJSON *test = json_put(object, "sprt",
			       contest->sequential ? cJSON_CreateObject() : cJSON_CreateNull());
	if (!contest->sequential)
		return;
	json_put_number(test, "elo0", contest->sprt.elo0);
	json_put_number(test, "elo1", contest->sprt.elo1);
	json_put_bool(test, "normalized", contest->sprt.normalized);
	json_put_number(test, "llr", contest->ratio);
	json_put_number(test, "lower", sprt_lower(&contest->sprt));
	json_put_number(test, "upper", sprt_upper(&contest->sprt));
	json_put_string(test, "accepted", accepted_names[contest->accepted]);
}
