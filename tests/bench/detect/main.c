/*
 * The detector on made-up histories: whole, as `detect` sees them, and value by value, as `add`
 * does. usage: bench-detect [--noise FILE] [--series N] [--seed N] [--whole] [ROW-PREFIX...]
 */
#include <stdio.h>
#include <time.h>

#include "base/containers.h"
#include "base/json.h"
#include "series.h"
#include "stats/estimate.h"

/* An alarm is right if it is detected this close to a planted step. */
#define SLACK 2

/* Two alarms closer than this to one step count as raising it twice. */
#define SAME_STEP 10

/* Values that arrive one by one begin with this many imported. */
#define IMPORTED 20

#define ONE(size) 100, { size }, 30, 10
#define SEVERAL(size) 200, { size, size, -(size), size }, 25, 15, 20

static const Plan plans[] = {
	{ "real-15", ONE(.15), .real = true },
	{ "real-30", ONE(.30), .real = true },
	{ "real-100", ONE(1), .real = true },
	{ "real-several", SEVERAL(.25), .real = true },
	{ "real-short", 30, { .30 }, 12, 8, .real = true },
	{ "real-new", 30, { .30 }, 12, 8, .real = true, .is_new = true },
	{ "real-creep", 200, .first = 40, .creep = .4, .real = true },
	{ "steady", ONE(.08), .noise = .002 },
	{ "normal-1", ONE(.07), .noise = .01 },
	{ "normal-3", ONE(.08), .noise = .03 },
	{ "normal-10", ONE(.20), .noise = .10 },
	{ "several", SEVERAL(.12), .noise = .03 },
	{ "close", 60, { .2, .2, -.2, .2 }, 20, 5, 4, .noise = .015 },
	{ "long", 2000, { .1, -.1, .1, .1, -.1, .1, -.1, .1 }, 30, 20, 20, .noise = .03 },
	{ "spikes", ONE(.10), .noise = .02, .spikes = .1 },
	{ "rare-spikes", ONE(.10), .noise = .02, .spikes = .01 },
	{ "wander", ONE(.15), .noise = .03, .memory = .7 },
	{ "pool", ONE(.10), .noise = .02, .pool = true },
	{ "pool-unnamed", ONE(.30), .noise = .02, .pool = true, .unnamed = true },
	{ "creep", 200, .first = 40, .creep = .09, .noise = .015 },
	{ "creep-long", 200, .first = 40, .creep = .4, .noise = .015 },
	{ "creep-quiet", 200, .first = 40, .creep = .4, .noise = .001 },
};

static const Criterion criterion = { BETTER_LOWER, true, 0.05, NAN };

typedef struct {
	Movement movement;
	int seen; /* the latest reading when it was raised */
} Alarm;

typedef struct {
	int planted, alarms, near, held, width, twice;
	int false_alarms, quiet_values; /* in histories where nothing was planted */
	GArray *delays;
	double values, seconds;
} Tally;

/* Records what the detector finds in readings `start` to `end`. */
static void look(Observation *readings, int start, int end, GArray *alarms)
{
	Course course = { criterion, readings + start, end - start,
			  .context = start ? DETECT_CONTEXT : 0 };
	g_autoptr(GArray) movements = detect(&course);
	array_each (Movement, movement, movements) {
		if (movement->detection != DETECT_REGRESSION || movement->recorded >= 0 ||
		    movement->continues >= 0)
			continue;
		movement->detected += start;
		movement->after += start;
		movement->until += start;
		for (int i = movement->after + 1; i <= movement->until; i++)
			readings[i].recorded = true;
		g_array_append_val(alarms, ((Alarm){ *movement, end - 1 }));
	}
}

static void score_step(Tally *tally, const GArray *alarms, int place, int reach)
{
	const Alarm *holding = NULL;
	bool near = false;
	int about = 0;
	array_each (Alarm, alarm, alarms) {
		near |= ABS(alarm->movement.detected - place) <= SLACK;
		about += ABS(alarm->movement.detected - place) < reach;
		if (!holding && alarm->movement.after < place && place <= alarm->movement.until)
			holding = alarm;
	}
	tally->planted++;
	tally->near += near;
	tally->twice += about > 1;
	if (!holding)
		return;
	tally->held++;
	tally->width += holding->movement.until - holding->movement.after;
	g_array_append_val(tally->delays, (double){ holding->seen - place + 1 });
}

static void try_series(const Plan *plan, const GPtrArray *recorded, GRand *random, bool arriving,
		       Tally *tally)
{
	g_autofree Observation *readings = g_new(Observation, plan->count);
	g_autoptr(GArray) alarms = array_new(Alarm);
	int places[MOST_STEPS];
	series_make(plan, recorded, random, readings, places);
	clock_t began = clock();
	int imported = plan->is_new ? 1 : IMPORTED;
	for (int end = arriving ? imported : plan->count; end <= plan->count; end++)
		look(readings, arriving ? MAX(0, end - DETECT_HISTORY) : 0, end, alarms);
	tally->seconds += (double)(clock() - began) / CLOCKS_PER_SEC;
	tally->values += plan->count;
	tally->alarms += (int)alarms->len;
	for (int i = 0; i < MOST_STEPS; i++)
		if (plan->steps[i] > 0)
			score_step(tally, alarms, places[i],
				   plan->apart ? MIN(plan->apart, SAME_STEP) : SAME_STEP);
	if (plan->creep > 0) {
		tally->planted++;
		tally->held += alarms->len > 0;
	} else if (plan->steps[0] == 0) {
		tally->false_alarms += (int)alarms->len;
		tally->quiet_values += plan->count;
	}
}

static void print_row(const Plan *plan, bool arriving, const Tally *tally)
{
	const double *delays = array_data(double, tally->delays);
	printf("%-13s %-8s %5.1f%% %7.2f", plan->name, arriving ? "arriving" : "whole",
	       100.0 * tally->held / tally->planted,
	       1e3 * tally->false_alarms / tally->quiet_values);
	if (tally->delays->len)
		printf(" %6.1f%% %8.1f%% %6.1f %5.1f%%", 100.0 * tally->near / tally->planted,
		       100.0 * tally->near / tally->alarms, (double)tally->width / tally->held,
		       100.0 * tally->twice / tally->planted);
	else
		printf(" %20.1f alarms each",
		       (double)(tally->alarms - tally->false_alarms) / tally->planted);
	if (arriving && tally->delays->len)
		printf(" %6.0f %5.0f", estimate_quantile(0.5, delays, tally->delays->len),
		       estimate_quantile(0.9, delays, tally->delays->len));
	else
		printf(" %6s %5s", "-", "-");
	printf(" %8.2f\n", 1e6 * tally->seconds / tally->values);
	fflush(stdout);
}

/* Every second series has nothing planted in it. */
static void run_row(const Plan *plan, const GPtrArray *recorded, bool arriving, int count, int seed)
{
	g_autoptr(GRand) random =
		g_rand_new_with_seed_array((guint32[]){ (guint32)seed, g_str_hash(plan->name) }, 2);
	g_autoptr(GArray) delays = array_new(double);
	Tally tally = { .delays = delays };
	Plan quiet = *plan;
	quiet.creep = 0;
	for (int i = 0; i < MOST_STEPS; i++)
		quiet.steps[i] = 0;
	for (int i = 0; i < MAX(2, count * 100 / MAX(100, plan->count)); i++)
		try_series(i % 2 ? plan : &quiet, recorded, random, arriving, &tally);
	print_row(plan, arriving, &tally);
}

/* {"series": {NAME: [factor...]}}. Gives the length of the longest, or 0. */
static int read_noise(const char *path, GPtrArray *recorded)
{
	g_autofree char *text = NULL;
	gsize length;
	g_autoptr(cJSON) file =
		g_file_get_contents(path, &text, &length, NULL) ? json_parse(text, length) : NULL;
	const cJSON *all = json_get(file, "series");
	int longest = 0;
	for (const cJSON *series = all ? all->child : NULL; series; series = series->next) {
		GArray *values = json_get_numbers(all, series->string);
		if (!values)
			return 0;
		g_ptr_array_add(recorded, values);
		longest = MAX(longest, (int)values->len);
	}
	return longest;
}

static bool is_chosen(const Plan *plan, char **prefixes)
{
	bool chosen = !*prefixes;
	for (; *prefixes; prefixes++)
		chosen |= g_str_has_prefix(plan->name, *prefixes);
	return chosen;
}

int main(int argc, char **argv)
{
	g_autofree char *noise = NULL;
	int count = 1000, seed = 0;
	gboolean whole = FALSE;
	const GOptionEntry entries[] = {
		{ "noise", 0, 0, G_OPTION_ARG_FILENAME, &noise, "Recorded noise", "FILE" },
		{ "series", 'n', 0, G_OPTION_ARG_INT, &count, "Series of 100 in a row (1000)",
		  "N" },
		{ "seed", 's', 0, G_OPTION_ARG_INT, &seed, "Another set of histories", "N" },
		{ "whole", 0, 0, G_OPTION_ARG_NONE, &whole, "Leave out the slower rows", NULL },
		{ NULL }
	};
	g_autoptr(GOptionContext) context = g_option_context_new("[ROW-PREFIX...]");
	g_autoptr(GError) error = NULL;
	g_autoptr(GPtrArray) recorded = ptr_array_owning(g_array_unref);
	g_option_context_add_main_entries(context, entries, NULL);
	bool parsed = g_option_context_parse(context, &argc, &argv, &error);
	int longest = parsed && noise ? read_noise(noise, recorded) : 0;
	if (!parsed || (noise && !longest)) {
		fprintf(stderr, "bench-detect: %s\n",
			error ? error->message : "--noise names no file of series");
		return 2;
	}
	printf("%-13s %-8s %6s %7s %7s %9s %6s %6s %6s %5s %8s\n", "row", "values", "found",
	       "false/k", "recall", "precision", "width", "twice", "delay", "p90", "us/value");
	for (int arriving = 0; arriving <= !whole; arriving++)
		for (const Plan *plan = plans; plan < plans + G_N_ELEMENTS(plans); plan++)
			if (is_chosen(plan, argv + 1) && (!plan->real || plan->count <= longest) &&
			    (arriving || !plan->is_new))
				run_row(plan, recorded, arriving, count, seed);
	return 0;
}
