#include "detect/detect.h"

#include "stats/estimate.h"

#define FEWEST_MOVES 3 /* to judge noise by */
#define DEVIATIONS 3.0 /* by which a move must stand out */

/*
 * The deviation of the move from one value to the next. Only a series that goes both up and down
 * has noise, and the median ignores the few moves that were real steps.
 */
static double usual_move(const double *earlier, size_t count)
{
	double moves[2 * DETECT_HISTORY];
	size_t known = MIN(count, DETECT_HISTORY) - 1;
	bool up = false, down = false;
	for (size_t i = 0; i < known; i++) {
		moves[2 * i] = earlier[i] - earlier[i + 1];
		moves[2 * i + 1] = -moves[2 * i];
		up |= moves[2 * i] > 0;
		down |= moves[2 * i] < 0;
	}
	return known >= FEWEST_MOVES && up && down ? estimate_deviation(moves, 2 * known) : 0;
}

/* Whether the baseline was one lucky value, and `value` is merely back where the series was. */
static bool undoes_outlier(const Criterion *criterion, double value, const double *earlier,
			   size_t count, double noise)
{
	if (count < 2 || !criterion_regressed(criterion, earlier[0], earlier[1]))
		return false;
	double distance = fabs(value - earlier[1]);
	return distance <= noise || !criterion_reaches(criterion, earlier[1], distance);
}

Detection detect(const Criterion *criterion, double value, const double *earlier, size_t count,
		 bool exact)
{
	if (!criterion_regressed(criterion, earlier[0], value))
		return DETECT_STEADY;
	bool crosses_limit = criterion_over_limit(criterion, value) &&
			     !criterion_over_limit(criterion, earlier[0]);
	if (exact || crosses_limit)
		return DETECT_REGRESSION;
	double noise = DEVIATIONS * usual_move(earlier, count);
	/* Noise is judged from the recent level, which is surer than the baseline alone. */
	double level = noise > 0 ? estimate(AGGREGATE_MEDIAN, earlier, 3) : earlier[0];
	bool stands_out = criterion_worsening(criterion, earlier[0], value) > noise ||
			  criterion_worsening(criterion, level, value) > noise;
	return stands_out && !undoes_outlier(criterion, value, earlier, count, noise)
		       ? DETECT_REGRESSION
		       : DETECT_WITHIN_NOISE;
}
