/* A .crucible is refused as bad input, or else each of its summaries can be found by its name. */
#include "config/config.h"
#include "base/containers.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Config) config = config_load_file(fuzz_file(bytes, length), &error);
	g_assert_true(config ? !error : error_is(error, ERROR_INPUT));
	if (config)
		ptr_array_each (const Summary, summary, config->summaries)
			g_assert_nonnull(config_summary(config, summary->name));
	return 0;
}
