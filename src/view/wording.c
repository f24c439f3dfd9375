#include "view/wording.h"

char *measurement_describe(const Measurement *measurement)
{
	g_autofree char *value = unit_format(measurement->value, measurement->series.unit);
	return measurement->anchor ? g_strdup_printf("%s ± %.1f", value, measurement->margin)
				   : g_steal_pointer(&value);
}

char *commit_describe(const Commit *commit)
{
	g_autofree char *tags = g_strjoinv(", ", commit->tags);
	return *tags ? g_strdup_printf("(%s) %s", tags, commit->subject)
		     : g_strdup(commit->subject);
}
