#include "cli/contest_flags.h"

#include <string.h>

#include "base/limits.h"

void contest_flags_release(ContestFlags *flags)
{
	g_free(flags->elo0);
	g_free(flags->elo1);
	g_free(flags->alpha);
	g_free(flags->beta);
	g_free(flags->games);
	g_strfreev(flags->against);
}

static bool sets_test(const ContestFlags *flags)
{
	return flags->elo0 || flags->elo1 || flags->alpha || flags->beta || flags->normalized;
}

bool contest_flags_any(const ContestFlags *flags)
{
	return sets_test(flags) || flags->games || flags->against;
}

static bool parse_elo(const char *text, double *elo, GError **error)
{
	return !text ||
	       (quantity_parse_in(text, ELO_UNIT, elo, NULL) && fabs(*elo) <= LARGEST_HYPOTHESIS) ||
	       error_fail(error, ERROR_INPUT, "'%s' is no Elo difference; give one from -%d to %d",
			  text, LARGEST_HYPOTHESIS, LARGEST_HYPOTHESIS);
}

static bool parse_risk(const char *text, double *risk, GError **error)
{
	Quantity given = { *risk, "" };
	bool readable = !text || (quantity_parse(text, &given, NULL) &&
				  (!*given.unit || !strcmp(given.unit, "%")));
	*risk = *given.unit ? given.value / 100 : given.value;
	return !text || (readable && *risk > 0 && *risk < 0.5) ||
	       error_fail(error, ERROR_INPUT,
			  "'%s' is no error rate; give one above 0 and below 0.5, such as 0.05",
			  text);
}

bool contest_flags_parse(const ContestFlags *flags, double risk, ContestRules *rules,
			 GError **error)
{
	gint64 games = 0;
	if (flags->games &&
	    !g_ascii_string_to_signed(flags->games, 10, 1, LIMIT_GAMES, &games, NULL))
		return error_fail(error, ERROR_INPUT,
				  "'%s' is no number of games; write a whole number from 1 to %d",
				  flags->games, LIMIT_GAMES);
	if (games && sets_test(flags))
		return error_fail(
			error, ERROR_INPUT,
			"--games plays a fixed number, with no test; to bound a test, pass "
			"--budget %sgames",
			flags->games);
	if (flags->normalized && flags->against)
		return error_fail(
			error, ERROR_INPUT,
			"normalized Elo is of two engines that play each other; leave out "
			"--normalized or --against");
	*rules = (ContestRules){ { NAN, NAN, risk, risk, flags->normalized },
				 (int)games,
				 (const char *const *)flags->against };
	Sprt *sprt = &rules->sprt;
	return parse_elo(flags->elo0, &sprt->elo0, error) &&
	       parse_elo(flags->elo1, &sprt->elo1, error) &&
	       parse_risk(flags->alpha, &sprt->alpha, error) &&
	       parse_risk(flags->beta, &sprt->beta, error) &&
	       (!(sprt->elo0 >= sprt->elo1) ||
		error_fail(error, ERROR_INPUT,
			   "--elo0 must be below --elo1, as in --elo0 -10 --elo1 0"));
}
