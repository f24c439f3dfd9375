#include "jobs/choosing.h"

#include "base/text.h"
#include "formats/report.h"

bool choose_unit(Series *series, const char *stated, const Summary *summary, const Series *last,
		 GError **error)
{
	const char *usual = summary && summary_unit(summary) ? summary_unit(summary)
			    : last                           ? last->unit
							     : NULL;
	series->unit = text_intern_string(stated ? stated : usual ? usual : "");
	if (usual && !unit_converts(series->unit, usual))
		return error_fail(error, ERROR_INPUT,
				  "'%s' is measured in %s, which cannot be compared with %s; check "
				  "the unit, or use another series",
				  series->name, unit_describe(usual), unit_describe(series->unit));
	return unit_check(series->unit, error) &&
	       (!summary || !last || summary_check_units(summary, last->unit, series->unit, error));
}

bool choose_check_better(const char *better, GError **error)
{
	return !better || text_index(direction_names, better) >= 0 ||
	       error_fail(error, ERROR_INPUT,
			  "'%s' is no direction; write '--better lower' or '--better higher'",
			  better);
}

bool choose_direction(Series *series, const char *better, const Summary *summary,
		      const Series *last, GError **error)
{
	int stated = text_index(direction_names, better);
	bool configured = summary && summary_has(summary, "better");
	if (!choose_check_better(better, error))
		return false;
	if (configured && stated >= 0 && stated != (int)summary->better)
		return error_fail(
			error, ERROR_INPUT,
			CONFIG_FILE
			" says that %s is better for '%s'; change it there, or leave out --better",
			direction_names[summary->better], series->name);
	series->better = stated >= 0  ? (Direction)stated
			 : configured ? summary->better
			 : last       ? last->better
				      : direction_of_unit(series->unit);
	return true;
}
