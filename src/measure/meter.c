#include "measure/executor.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure/machine.h"

#define CANNOT_RUN 126
#define KILLED 128

int meter_main(char **args)
{
	enum { WHAT, REPORT, COMMAND };
	if (g_strv_length(args) <= COMMAND)
		return CANNOT_RUN;
	bool counting = !strcmp(args[WHAT], "instructions");
	int counter = counting ? machine_count_instructions() : -1;
	/* Not process_run(): only a real fork leaves this program's libraries out of the peak. */
	pid_t child = fork();
	if (!child) {
		execv(args[COMMAND], &args[COMMAND]);
		_exit(CANNOT_RUN);
	}
	int status;
	struct rusage usage;
	if (child < 0 || wait4(child, &status, 0, &usage) < 0)
		return CANNOT_RUN;
	double amount = counting ? machine_read_count(counter) : (double)usage.ru_maxrss * 1024;
	g_autofree char *report = g_strdup_printf("summary: %.0f\n", amount);
	if (!g_file_set_contents_full(args[REPORT], report, -1, G_FILE_SET_CONTENTS_NONE, 0666,
				      NULL))
		return CANNOT_RUN;
	return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status);
}
