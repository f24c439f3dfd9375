#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "publish/endpoint.h"
#include "publish/escape.h"
#include "publish/forge.h"
#include "publish/signature.h"

#define SECRET "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
#define SIGNATURE "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="

static void assert_gives(char *actual, const char *expected)
{
	assert_string_equal(actual, expected);
	g_free(actual);
}

static char *sign(const char *secrets)
{
	return signature_make(secrets, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330,
			      "{\"test\": 2432232314}");
}

static void signs_the_vector_of_standard_webhooks(void **state G_GNUC_UNUSED)
{
	assert_gives(sign(SECRET), SIGNATURE);
	assert_gives(sign(SECRET "  " SECRET), SIGNATURE " " SIGNATURE);
	assert_null(sign("whsec_c2hvcnQ="));
	assert_null(sign(SECRET "!!!!"));
	assert_null(sign(" "));
}

static void a_chat_is_known_by_any_of_its_hosts(void **state G_GNUC_UNUSED)
{
	assert_int_equal(dialect_guess("https://Hooks.Slack.com/services/a"), DIALECT_SLACK);
	assert_int_equal(dialect_guess("https://hooks.slack-gov.com/services/a"), DIALECT_SLACK);
	assert_int_equal(dialect_guess("https://discord.com/api/webhooks/1/a"), DIALECT_DISCORD);
	assert_int_equal(dialect_guess("https://ptb.discord.com/api/webhooks/1/a"),
			 DIALECT_DISCORD);
	assert_int_equal(dialect_guess("https://canary.discordapp.com/a"), DIALECT_DISCORD);
	assert_int_equal(dialect_guess("https://discord.com.example/a"), DIALECT_JSON);
	assert_int_equal(dialect_guess("https://not-discord.com/a"), DIALECT_JSON);
}

static void a_rate_limit_that_names_no_time_doubles_the_wait(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) body = g_string_new("You have exceeded a secondary rate limit");
	g_autoptr(GHashTable) headers = g_hash_table_new(g_str_hash, g_str_equal);
	HttpReply reply = { 403, body, .headers = headers };
	assert_int_equal(forge_rate_limit(&reply, 1), 60);
	assert_int_equal(forge_rate_limit(&reply, 2), 120);
	g_string_assign(body, "Resource not accessible by integration");
	assert_true(isnan(forge_rate_limit(&reply, 1)));
}

static void logs_hold_no_commands(void **state G_GNUC_UNUSED)
{
	assert_gives(escape_log("::a::\n \t::b\nc::d ###[e]\n\u00a0::f"),
		     "\\x3a:a::\n \t\\x3a:b\nc::d ###\\x5be]\n\u00a0\\x3a:f");
}

static void any_text_makes_one_short_line_and_one_code_span(void **state G_GNUC_UNUSED)
{
	static const char *const pieces[] = {
		"`", "``", "|", "\\", "\n", "é", "😀", "\xff", "a", " "
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int turn = 0; turn < 5000; turn++) {
		g_autoptr(GString) text = g_string_new("");
		for (int count = g_rand_int_range(random, 0, 20); count--;)
			g_string_append(text,
					pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
		size_t bytes = (size_t)g_rand_int_range(random, 4, 40);
		g_autofree char *line = escape_line(text->str, bytes);
		assert_true(strlen(line) <= bytes && g_utf8_validate(line, -1, NULL));
		g_autofree char *code = escape_code(text->str, bytes, true);
		g_autofree char *fence = g_strndup(code, strspn(code, "`"));
		assert_ptr_equal(strstr(code + strlen(fence), fence),
				 code + strlen(code) - strlen(fence));
		assert_null(strchr(code, '\n'));
		for (const char *bar = code; (bar = strchr(bar + 1, '|'));)
			assert_true(bar[-1] == '\\' && bar[-2] != '\\');
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(signs_the_vector_of_standard_webhooks),
		cmocka_unit_test(a_chat_is_known_by_any_of_its_hosts),
		cmocka_unit_test(a_rate_limit_that_names_no_time_doubles_the_wait),
		cmocka_unit_test(logs_hold_no_commands),
		cmocka_unit_test(any_text_makes_one_short_line_and_one_code_span),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
