#include "hunt/track.h"

#include "base/containers.h"
#include "stats/sequential.h"

#define NO_STOP (-1)

/* Rounding shows within this many runs if it matters at all. */
#define GRAIN_RUNS 48

static void find_stops(Track *track, const Evidence *evidence)
{
	const Line *line = track->line;
	GArray *stops = array_new(Stop);
	for (int position = 0; position <= line->last; position++) {
		int node = line->nodes[position];
		const NodeEvidence *known = &evidence->nodes[node];
		bool measured =
			(known->runs || known->compared) && !evidence_broken(evidence, node);
		if (measured || position == 0 || position == line->last)
			g_array_append_val(stops, ((Stop){ .position = position }));
	}
	track->gaps = (int)stops->len - 1;
	track->stops = (Stop *)(void *)g_array_free(stops, FALSE);
}

/* Nodes fall as positions rise. */
static int stop_of(const Track *track, int node)
{
	for (int low = 0, high = track->gaps; low <= high;) {
		int middle = (low + high) / 2;
		int found = track->line->nodes[track->stops[middle].position];
		if (found == node)
			return middle;
		if (found > node)
			low = middle + 1;
		else
			high = middle - 1;
	}
	return NO_STOP;
}

static void gather_runs(Track *track, const Evidence *evidence)
{
	track->runs = g_new0(Run, evidence->readings->len);
	for (int i = 0, previous = -1, sitting = 0; i < (int)evidence->readings->len; i++) {
		const Reading *reading = &array_data(Reading, evidence->readings)[i];
		int stop = stop_of(track, reading->node);
		if (stop == NO_STOP)
			continue;
		track->runs[track->run_count++] =
			(Run){ .stop = stop,
			       .elapsed = i - previous,
			       .height = scale_height(&track->scale, reading->value),
			       .cold = !track->stops[stop].runs++,
			       .resumed = previous < 0 || reading->sitting != sitting };
		previous = i;
		sitting = reading->sitting;
	}
}

static void gather_contrasts(Track *track, const Evidence *evidence)
{
	track->contrasts = g_new(Contrast, evidence->differences->len);
	array_each (Difference, difference, evidence->differences) {
		Contrast contrast = { stop_of(track, difference->against),
				      stop_of(track, difference->node),
				      track->scale.sign * difference->value,
				      1 / difference->variance, difference->runs };
		if (contrast.from == NO_STOP || contrast.to == NO_STOP)
			continue;
		track->contrasts[track->contrast_count++] = contrast;
		track->span = fmax(track->span, fabs(contrast.rise) + sqrt(difference->variance));
	}
}

static void measure_spread(Track *track)
{
	double heights[GRAIN_RUNS], low = INFINITY, high = -INFINITY;
	int count = 0, stride = track->run_count / GRAIN_RUNS + 1;
	for (int i = 0; i < track->run_count; i++) {
		low = MIN(low, track->runs[i].height);
		high = MAX(high, track->runs[i].height);
		if (i % stride == 0)
			heights[count++] = track->runs[i].height;
	}
	track->grain = smallest_step(heights, count);
	track->span = fmax(track->span, high - low);
	if (track->span <= 0)
		track->span = DBL_EPSILON;
}

void track_init(Track *track, const Line *line, const Evidence *evidence, Direction better)
{
	*track = (Track){ .line = line, .scale = scale_choose(evidence, better) };
	find_stops(track, evidence);
	gather_runs(track, evidence);
	gather_contrasts(track, evidence);
	measure_spread(track);
}

void track_release(Track *track)
{
	g_free(track->stops);
	g_free(track->runs);
	g_free(track->contrasts);
}

int track_latest(const Track *track)
{
	return track->run_count ? track->runs[track->run_count - 1].stop : 0;
}

int track_width(const Track *track, int gap)
{
	return track->stops[gap + 1].position - track->stops[gap].position;
}

double track_share(const Track *track, int gap)
{
	const double *weight = track->line->weight;
	return (weight[track->stops[gap + 1].position] - weight[track->stops[gap].position]) /
	       weight[track->line->last];
}
