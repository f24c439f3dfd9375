#include "web/page.h"

#include <string.h>

#include "base/embed.h"

EMBED(page_frame, "src/web/assets/page.html");
EMBED(page_style, "src/web/assets/style.css");
EMBED(script_dom, "src/web/assets/dom.js");
EMBED(script_app, "src/web/assets/app.js");
EMBED(script_parts, "src/web/assets/parts.js");
EMBED(script_dialogs, "src/web/assets/dialogs.js");
EMBED(script_chart, "src/web/assets/chart.js");
EMBED(script_hunts, "src/web/assets/hunts.js");
EMBED(script_regressions, "src/web/assets/regressions.js");
EMBED(script_overview, "src/web/assets/overview.js");
EMBED(script_timeline, "src/web/assets/timeline.js");
EMBED(script_jobs, "src/web/assets/jobs.js");
EMBED(script_palette, "src/web/assets/palette.js");
EMBED(script_main, "src/web/assets/main.js");

/* A page from file:// cannot import modules, so they become one, each after those that it uses. */
static char *join_scripts(void)
{
	g_autofree char *all =
		g_strconcat(script_dom, script_app, script_parts, script_dialogs, script_chart,
			    script_hunts, script_regressions, script_overview, script_timeline,
			    script_jobs, script_palette, script_main, NULL);
	g_autoptr(GRegex) imports = g_regex_new("^import [^;]*;\n", G_REGEX_MULTILINE, 0, NULL);
	return g_regex_replace_literal(imports, all, -1, 0, "", 0, NULL);
}

/* As a content security policy names the one text that it allows. */
static char *hash_of(const char *text)
{
	guint8 digest[32];
	gsize length = sizeof digest;
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	g_checksum_update(sum, (const guchar *)text, -1);
	g_checksum_get_digest(sum, digest, &length);
	return g_base64_encode(digest, length);
}

/* Without a "<", nothing in it can end the element that holds it. */
static void append_inert(GString *html, const cJSON *documents)
{
	g_autofree char *json = json_print(documents);
	for (const char *rest = json; *rest;) {
		size_t length = strcspn(rest, "<");
		g_string_append_len(html, rest, (gssize)length);
		g_string_append(html, rest[length] ? "\\u003c" : "");
		rest += length + (rest[length] != '\0');
	}
}

char *page_html(const cJSON *documents)
{
	g_autofree char *script = join_scripts();
	g_autofree char *script_hash = hash_of(script), *style_hash = hash_of(page_style);
	g_autofree char *policy = g_strdup_printf(
		"default-src 'none'; script-src 'sha256-%s'; style-src 'sha256-%s'; img-src data:; "
		"connect-src %s; base-uri 'none'; form-action 'none'; "
		"require-trusted-types-for 'script'",
		script_hash, style_hash, documents ? "'none'" : "'self'");
	GString *html = g_string_new(page_frame);
	g_string_replace(html, "@POLICY@", policy, 1);
	g_string_replace(html, "@STYLE@", page_style, 1);
	if (documents) {
		g_string_append(html, "<script id=\"documents\" type=\"application/json\">");
		append_inert(html, documents);
		g_string_append(html, "</script>\n");
	}
	g_string_append(html, "<script type=\"module\">");
	g_string_append(html, script);
	g_string_append(html, "</script>\n");
	return g_string_free(html, FALSE);
}
