#include "base/error.h"

GQuark crucible_error_quark(void)
{
	return g_quark_from_static_string("crucible-error");
}

bool error_is(const GError *error, ErrorCode code)
{
	return g_error_matches(error, crucible_error_quark(), code);
}

bool error_is_commits(const GError *error)
{
	return error_is(error, ERROR_BUILD) || error_is(error, ERROR_RUN) ||
	       error_is(error, ERROR_TIMEOUT);
}
