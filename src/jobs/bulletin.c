#include "jobs/bulletin.h"

#include <string.h>

#define LOCK_NAME "bulletin"

static char *topic_path(const Repo *repo, Topic topic)
{
	static const char *const names[] = { "measuring.json", "sharing.json" };
	return g_build_filename(repo->state_dir, names[topic], NULL);
}

static cJSON *read_entry(const char *path)
{
	g_autofree char *text = files_read(path);
	return json_parse(text, strlen(text));
}

void bulletin_post(const Repo *repo, Topic topic, Rank rank, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *line = g_strdelimit(g_strdup_vprintf(format, args), "\n", '\0');
	va_end(args);
	G_GNUC_UNUSED g_autoptr(Lock) lock = repo_lock(repo, LOCK_NAME, LOCK_WAIT, NULL);
	g_autofree char *path = topic_path(repo, topic);
	g_autoptr(cJSON) old = read_entry(path);
	int old_rank = json_get_count(old, "rank");
	g_autoptr(cJSON) entry = cJSON_CreateObject();
	json_put_string(entry, "line",
			(int)rank < old_rank ? json_get_string(old, "line", "") : line);
	json_put_number(entry, "rank", MAX((int)rank, old_rank));
	json_put_number(entry, "count", json_get_count(old, "count") + 1);
	g_autofree char *text = json_print(entry);
	files_write(path, text, NULL);
}

void bulletin_tell(const Session *session)
{
	for (int topic = 0; topic < TOPICS; topic++) {
		g_autofree char *path = topic_path(session->repo, topic);
		g_autoptr(Lock) lock = g_file_test(path, G_FILE_TEST_EXISTS)
					       ? repo_lock(session->repo, LOCK_NAME, 0, NULL)
					       : NULL;
		g_autoptr(cJSON) entry = lock ? read_entry(path) : NULL;
		if (!entry || !files_remove(path, NULL))
			continue;
		int others = json_get_count(entry, "count") - 1;
		g_autofree char *rest =
			g_strdup_printf(" (and %d more; see 'git crucible log')", others);
		session_say(session, SAY_NOTICE, "crucible: %s%s",
			    json_get_string(entry, "line", ""),
			    others > 0 && topic == TOPIC_MEASURING ? rest : "");
	}
}
