#include "measure/executor.h"

#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/files.h"
#include "base/text.h"
#include "measure/filesize.h"
#include "measure/machine.h"
#include "measure/printed.h"

bool executor_is_exact(const Summary *summary)
{
	return summary->executor == EXECUTOR_FILESIZE;
}

bool executor_needs_quiet(const Summary *summary)
{
	return summary->executor == EXECUTOR_OUTPUT || summary->executor == EXECUTOR_REPORT ||
	       (summary->executor == EXECUTOR_TIME && summary->metric != METRIC_RSS);
}

bool executor_check(const Summary *summary, GError **error)
{
	if (summary->executor != EXECUTOR_INSTRUCTIONS)
		return true;
	if (summary->counter == COUNTER_CACHEGRIND) {
		g_autofree char *valgrind = g_find_program_in_path("valgrind");
		return valgrind ||
		       error_fail(error, ERROR_INPUT,
				  "'%s' counts with cachegrind; install valgrind", summary->name);
	}
	int counter = machine_count_instructions();
	if (counter < 0)
		return error_fail(
			error, ERROR_INPUT,
			"'%s' needs a hardware counter, and this machine gives none (%s); set "
			"'counter = cachegrind', or pass '--counter cachegrind'",
			summary->name, g_strerror(errno));
	close(counter);
	return true;
}

Command executor_command(const Summary *summary)
{
	return (Command){ .text = summary->run,
			  .timeout = summary->timeout,
			  .on_failure = ERROR_RUN,
			  .on_timeout = ERROR_TIMEOUT };
}

static bool sample_output(const Summary *summary, const Site *site, Quantity *sample,
			  GError **error)
{
	g_autoptr(GString) out = g_string_new("");
	g_autoptr(GString) err = g_string_new("");
	Command command = executor_command(summary);
	command.out = out;
	command.err = err;
	ProcessResult result;
	if (!site_run(site, &command, &result, error))
		return false;
	if (!printed_number(out, err, summary->pattern, sample, error))
		return false;
	if (summary->unit && !*sample->unit)
		sample->unit = text_intern_string(summary->unit);
	return true;
}

/* Adds up the number after `label` in each file of `dir`. */
static bool sum_reports(const char *dir, const char *label, double *total, GError **error)
{
	g_autoptr(GPtrArray) reports = files_list(dir);
	*total = 0;
	ptr_array_each (const char, name, reports) {
		g_autofree char *path = g_build_filename(dir, name, NULL);
		g_autofree char *text = files_read(path);
		const char *line = g_strrstr(text, label);
		if (line)
			*total += g_ascii_strtod(line + strlen(label), NULL);
	}
	return *total > 0 ||
	       error_fail(error, ERROR_RUN, "the run left no count behind; see its log");
}

/* Runs the command under a program that leaves a report for each process. */
static bool sample_wrapped(const Summary *summary, const Site *site, double *value, GError **error)
{
	g_autofree char *dir = g_strconcat(site->dir, ".reports", NULL);
	g_autofree char *report = g_build_filename(dir, "meter", NULL);
	g_autofree char *valgrind_out = g_strdup_printf("--cachegrind-out-file=%s/%%p", dir);
	const char *cachegrind[] = { "valgrind",          "--quiet",
				     "--tool=cachegrind", "--cache-sim=no",
				     "--branch-sim=yes",  "--trace-children=yes",
				     valgrind_out,        NULL };
	const char *meter[] = { MACHINE_OWN_PROGRAM, METER_FLAG,
				summary->executor == EXECUTOR_TIME ? "rss" : "instructions", report,
				NULL };
	Command command = executor_command(summary);
	command.wrapper = summary->counter == COUNTER_CACHEGRIND ? cachegrind : meter;
	ProcessResult result;
	return files_remove(dir, error) && files_make_directory(dir, 0777, error) &&
	       site_run(site, &command, &result, error) &&
	       sum_reports(dir, "summary: ", value, error);
}

bool executor_sample(const Summary *summary, const Site *site, Quantity *sample, GError **error)
{
	if (summary->executor == EXECUTOR_OUTPUT)
		return sample_output(summary, site, sample, error);
	sample->unit = text_intern_string(summary_unit(summary));
	if (summary->executor == EXECUTOR_FILESIZE)
		return filesize_measure(site, summary->file, summary->section, &sample->value,
					error);
	if (summary->executor == EXECUTOR_INSTRUCTIONS || summary->metric == METRIC_RSS)
		return sample_wrapped(summary, site, &sample->value, error);
	Command command = executor_command(summary);
	ProcessResult result;
	if (!site_run(site, &command, &result, error))
		return false;
	sample->value = summary->metric == METRIC_CPU ? result.cpu : result.wall;
	return true;
}
