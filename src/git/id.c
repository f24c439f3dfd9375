#include "git/id.h"

#include <string.h>

#include "base/text.h"

bool id_is_valid(const char *text)
{
	return text && text_is_hex(text, SHA1_DIGITS) &&
	       (!text[SHA1_DIGITS] || strlen(text) == ID_DIGITS);
}

void id_set(ObjectId *id, const char *hex)
{
	g_strlcpy(id->hex, hex, sizeof id->hex);
}

void id_from_bytes(ObjectId *id, const unsigned char *bytes, size_t count)
{
	static const char digits[] = "0123456789abcdef";
	for (size_t i = 0; i < count; i++) {
		id->hex[2 * i] = digits[bytes[i] >> 4];
		id->hex[2 * i + 1] = digits[bytes[i] & 15];
	}
	id->hex[2 * count] = '\0';
}

void id_append_bytes(GString *out, const ObjectId *id)
{
	for (const char *pair = id->hex; *pair; pair += 2)
		g_string_append_c(out, (char)(g_ascii_xdigit_value(pair[0]) * 16 +
					      g_ascii_xdigit_value(pair[1])));
}
