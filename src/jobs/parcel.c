#include "jobs/parcel.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "jobs/freight.h"

cJSON *parcel_new(void)
{
	cJSON *parcel = cJSON_CreateObject();
	json_put_number(parcel, "crucible", PARCEL_VERSION);
	return parcel;
}

cJSON *parcel_greeting(const Repo *repo, bool away, double pulse)
{
	cJSON *greeting = parcel_new();
	json_put_number(greeting, "pulse", pulse);
	json_put_bool(greeting, "away", away);
	json_put_string(greeting, "object_format", repo->sha256 ? "sha256" : "sha1");
	json_put_string(greeting, "platform", repo_config((Repo *)repo, "crucible.platform", NULL));
	return greeting;
}

static void put_keys(cJSON *list, const Summary *summary)
{
	for (const Key *key = keys; key->name; key++) {
		g_autoptr(GPtrArray) values = key_values(key, summary);
		/* Openings are chosen here. */
		for (guint i = 0; strcmp(key->name, "book") != 0 && i < values->len; i++) {
			g_autofree char *escaped = g_strescape(values->pdata[i], NULL);
			cJSON *setting = json_append_object(list);
			json_put_number(setting, "scope", key->scope);
			json_put_string(setting, "key", key->name);
			json_put_string(setting, "value", escaped);
		}
	}
}

cJSON *parcel_pack(const Session *session, const Subject *subject, const cJSON *task, bool away,
		   GHashTable *has, GError **error)
{
	g_autoptr(cJSON) parcel = cJSON_Duplicate(task, true);
	const char *name = subject->series.name;
	json_put_string(parcel, "series", name);
	if (g_hash_table_add(has, g_strdup(name))) {
		put_keys(json_put(parcel, "keys", cJSON_CreateArray()), subject->summary);
		json_put_string(parcel, "blueprint", subject->blueprint->digest);
		json_put_string(parcel, "platform", subject->series.platform);
		if (away)
			json_put(parcel, "overlay", overlay_pack(subject->blueprint->overlay));
	}
	g_autoptr(GPtrArray) commits = json_get_strings(task, "commits");
	cJSON *freights = json_put(parcel, "freights", cJSON_CreateArray());
	ptr_array_each (const char, commit, commits)
		if (g_hash_table_add(has, g_strdup(commit)) && away &&
		    !freight_pack(json_append_object(freights), session, commit, has, error))
			return NULL;
	return g_steal_pointer(&parcel);
}

static Config *read_keys(const cJSON *parcel, GError **error)
{
	g_autoptr(Config) config = config_of_one(json_get_string(parcel, "series", ""), error);
	Summary *summary = config ? config->summaries->pdata[0] : NULL;
	const cJSON *settings = summary ? json_get(parcel, "keys") : NULL, *setting;
	cJSON_ArrayForEach (setting, settings) {
		const Key *key = key_find(json_get_count(setting, "scope"),
					  json_get_string(setting, "key", ""), error);
		g_autofree char *value = g_strcompress(json_get_string(setting, "value", ""));
		if (!key || !key_set(key, key_owner(key, summary), value, error))
			return NULL;
	}
	return summary && summary_finish(summary, error) ? g_steal_pointer(&config) : NULL;
}

static bool check_alike(const Subject *subject, const cJSON *parcel, GError **error)
{
	const char *platform = json_get_string(parcel, "platform", "");
	if (strcmp(subject->series.platform, platform) != 0)
		return error_fail(
			error, ERROR_INPUT,
			"the worker's platform is %s, and ours %s; if its values are the ones to "
			"keep, run 'git config crucible.platform %s'",
			subject->series.platform, platform, subject->series.platform);
	return !g_strcmp0(subject->blueprint->digest, json_get_string(parcel, "blueprint", NULL)) ||
	       error_fail(
		       error, ERROR_INPUT,
		       "the fingerprint of '%s' prints something else on the worker; give both the "
		       "same toolchain",
		       subject->blueprint->experiment->name);
}

Subject *parcel_unpack(Runner *runner, const cJSON *parcel, GPtrArray *configs,
		       GHashTable *subjects, GError **error)
{
	Session *session = runner->session;
	const char *name = text_intern_string(json_get_string(parcel, "series", ""));
	const cJSON *freights = json_get(parcel, "freights"), *freight;
	cJSON_ArrayForEach (freight, freights)
		if (!freight_store(freight, session->repo, error))
			return NULL;
	if (g_hash_table_contains(subjects, name))
		return g_hash_table_lookup(subjects, name);
	Config *config = read_keys(parcel, error);
	if (!config)
		return NULL;
	g_ptr_array_add(configs, session->config = config);
	const Summary *summary = config->summaries->pdata[0];
	const cJSON *overlay = json_get(parcel, "overlay");
	/* Once added, its files are read whatever git is told to ignore. */
	if (cJSON_GetArraySize(overlay) &&
	    !(overlay_unpack(overlay, session->repo->work_tree, error) &&
	      git_run(&(Process){ GIT_ARGS("add", "--force", "--all") }, error)))
		return NULL;
	Subject *subject = runner_prepare(runner, summary, NULL, error);
	if (!subject || !check_alike(subject, parcel, error))
		return NULL;
	g_hash_table_insert(subjects, (char *)name, subject);
	return subject;
}
