#include "jobs/errand.h"

#include <string.h>

#include "base/process.h"
#include "measure/machine.h"

#define ERROR_LABEL "error: "
#define STATUS_OF_BAD_INPUT 2

char *errand_run(const char *const *command, GError **error)
{
	g_auto(GStrv) argv = machine_own_command(command);
	g_autoptr(GString) out = g_string_new(""), said = g_string_new("");
	Process process = { (const char *const *)argv, .out = sink_string(out),
			    .err = sink_string(said), .kind = PROCESS_SHIELDED };
	ProcessResult result;
	if (!process_run(&process, &result, error))
		return NULL;
	if (!result.exit_code)
		return g_strdup(g_strchomp(out->str));
	const char *why = strstr(g_strchomp(said->str), ERROR_LABEL);
	g_autofree char *end = process_describe(&result);
	if (why)
		error_set(error,
			  result.exit_code == STATUS_OF_BAD_INPUT ? ERROR_INPUT : ERROR_SYSTEM,
			  "%s", why + strlen(ERROR_LABEL));
	else
		error_set(error, ERROR_SYSTEM, "'git crucible %s' %s", *command, end);
	return NULL;
}
