#include "measure/machine.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/limits.h"
#include "base/text.h"

char **machine_own_command(const char *const *args)
{
	/* Its own name lets people find the process; the link works even after an upgrade. */
	g_autofree char *path = g_file_read_link(MACHINE_OWN_PROGRAM, NULL);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add(builder, path && g_file_test(path, G_FILE_TEST_EXISTS)
					    ? path
					    : MACHINE_OWN_PROGRAM);
	g_strv_builder_addv(builder, (const char **)args);
	return g_strv_builder_end(builder);
}

const char *machine_platform(Repo *repo, GError **error)
{
	const char *configured = repo_config(repo, "crucible.platform", "");
	if (!text_is_plain(configured, LIMIT_NAME_BYTES)) {
		error_set(error, ERROR_INPUT,
			  "crucible.platform is unfit as a name; set it to one such as 'linux-ci'");
		return NULL;
	}
	struct utsname system;
	if (*configured || uname(&system))
		return text_intern_string(*configured ? configured : "unknown");
	g_autofree char *os = g_ascii_strdown(system.sysname, -1);
	g_autofree char *platform = g_strconcat(os, "-", system.machine, NULL);
	return text_intern_string(platform);
}

const char *machine_boot_id(void)
{
	g_autofree char *id = files_read("/proc/sys/kernel/random/boot_id");
	return text_intern_string(g_strchomp(id));
}

const char *machine_cpu(void)
{
	/* By line: the kernel takes its time over each further core. */
	FILE *info = fopen("/proc/cpuinfo", "re");
	g_autofree char *line = NULL;
	const char *model = "";
	for (size_t size = 0; info && !*model && getline(&line, &size, info) > 0;) {
		char *colon = strchr(line, ':');
		if (colon &&
		    (g_str_has_prefix(line, "model name") || g_str_has_prefix(line, "CPU part")))
			model = g_strstrip(colon + 1);
	}
	if (info)
		fclose(info);
	return text_intern_string(model);
}

int machine_count_instructions(void)
{
	struct perf_event_attr event = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof event,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
		.inherit = 1,
		.enable_on_exec = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
	return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

double machine_read_count(int counter)
{
	struct {
		guint64 count, enabled, running;
	} reading;
	if (read(counter, &reading, sizeof reading) != sizeof reading)
		return 0;
	return reading.running >= reading.enabled ? (double)reading.count : 0;
}

double machine_noise(void)
{
	enum { ROUNDS = 40, STEPS = 2000000 };
	double sum = 0, squares = 0;
	for (int round = 0; round < ROUNDS; round++) {
		double started = clock_seconds();
		volatile guint64 state = 1;
		for (int step = 0; step < STEPS; step++)
			state = state * 3 + 1;
		double seconds = clock_seconds() - started;
		sum += seconds;
		squares += seconds * seconds;
	}
	return sqrt(fmax(ROUNDS * squares / (sum * sum) - 1, 0));
}

static char **read_command_line(gint64 process)
{
	g_autofree char *path = g_strdup_printf("/proc/%" G_GINT64_FORMAT "/cmdline", process);
	g_autofree char *bytes = NULL;
	gsize length = 0;
	g_file_get_contents(path, &bytes, &length, NULL);
	g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
	for (gsize at = 0; at < length; at += strlen(bytes + at) + 1)
		g_strv_builder_add(argv, bytes + at);
	return g_strv_builder_end(argv);
}

static gint64 parent_of(gint64 process)
{
	static const char label[] = "\nPPid:";
	g_autofree char *path = g_strdup_printf("/proc/%" G_GINT64_FORMAT "/status", process);
	g_autofree char *status = files_read(path);
	const char *line = strstr(status, label);
	return line ? g_ascii_strtoll(line + strlen(label), NULL, 10) : 0;
}

GPtrArray *machine_ancestors(void)
{
	GPtrArray *lines = ptr_array_owning(g_strfreev);
	for (gint64 process = getppid(); process > 0; process = parent_of(process))
		g_ptr_array_add(lines, read_command_line(process));
	return lines;
}
