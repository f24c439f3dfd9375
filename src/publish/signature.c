#include "publish/signature.h"

#include <string.h>

#define FEWEST_KEY_BYTES 24
#define MOST_KEY_BYTES 64

/* NULL if the secret is unfit. */
static char *sign_once(const char *secret, const char *content)
{
	const char *text =
		secret + (g_str_has_prefix(secret, SECRET_PREFIX) ? strlen(SECRET_PREFIX) : 0);
	gsize length;
	g_autofree guchar *key = g_base64_decode(text, &length);
	if (text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+/=")] || strlen(text) % 4 ||
	    length < FEWEST_KEY_BYTES || length > MOST_KEY_BYTES)
		return NULL;
	g_autoptr(GHmac) hmac = g_hmac_new(G_CHECKSUM_SHA256, key, length);
	guint8 digest[32];
	length = sizeof digest;
	g_hmac_update(hmac, (const guchar *)content, -1);
	g_hmac_get_digest(hmac, digest, &length);
	return g_base64_encode(digest, length);
}

char *signature_make(const char *secrets, const char *id, gint64 timestamp, const char *body)
{
	g_autofree char *content =
		g_strdup_printf("%s.%" G_GINT64_FORMAT ".%s", id, timestamp, body);
	g_auto(GStrv) words = g_strsplit(secrets, " ", -1);
	g_autoptr(GString) header = g_string_new("");
	for (char **word = words; *word; word++) {
		if (!**word)
			continue;
		g_autofree char *signature = sign_once(*word, content);
		if (!signature)
			return NULL;
		g_string_append_printf(header, "%sv1,%s", header->len ? " " : "", signature);
	}
	return header->len ? g_string_free(g_steal_pointer(&header), FALSE) : NULL;
}
