/* What cJSON needs around it to keep numbers exact and text valid. */
#ifndef CRUCIBLE_BASE_JSON_H
#define CRUCIBLE_BASE_JSON_H

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* One JSON value filling `length` bytes, but for trailing space; otherwise NULL. */
cJSON *json_parse(const char *text, size_t length);

/* Compact text, on one line. The caller frees it. */
char *json_print(const cJSON *json);

/* Appends that text, and deletes `json`. */
void json_write(GString *out, cJSON *json);

/* The same for json_number() and json_string(), which a long document has no time to build. */
void json_write_number(GString *out, double value);
void json_write_string(GString *out, const char *text);

/* A number that reads back bit for bit; null if it is not finite. */
cJSON *json_number(double value);
cJSON *json_numbers(const GArray *doubles);

/* Makes the numbers inside a parsed value print as json_number()'s. Getters no longer see them. */
void json_keep_exact(cJSON *json);

/* A string made valid UTF-8; null for NULL. */
cJSON *json_string(const char *text);
cJSON *json_strings(const GPtrArray *strings);

/* Adds a member and returns it. `key` must outlive the object: pass a literal. */
cJSON *json_put(cJSON *object, const char *key, cJSON *value);
void json_put_number(cJSON *object, const char *key, double value);
void json_put_string(cJSON *object, const char *key, const char *text);
void json_put_bool(cJSON *object, const char *key, bool value);

/* Any bytes, as base64. The getter gives NULL if the member is no string. */
void json_put_bytes(cJSON *object, const char *key, const char *bytes, size_t length);
GBytes *json_get_bytes(const cJSON *object, const char *key);

/* Puts an empty object in an object, or appends one to an array, and returns it. */
cJSON *json_put_object(cJSON *object, const char *key);
cJSON *json_append_object(cJSON *array);

/* Getters take NULL for `object`. A member that is absent or of another type gives the default. */
const cJSON *json_get(const cJSON *object, const char *key);
const char *json_get_string(const cJSON *object, const char *key, const char *fallback);
double json_get_number(const cJSON *object, const char *key, double fallback);
int json_get_count(const cJSON *object, const char *key); /* 0 unless a sane positive integer */
bool json_get_bool(const cJSON *object, const char *key);

/* The member as an array of finite doubles, or NULL if it is anything else. */
GArray *json_get_numbers(const cJSON *object, const char *key);

/* The strings in an array member, borrowed. Never NULL. */
GPtrArray *json_get_strings(const cJSON *object, const char *key);

#endif
