#include "jobs/roster.h"

#include <string.h>

#include "base/containers.h"
#include "base/text.h"
#include "git/objects.h"

#define DIGEST_DIGITS 12

/* A forfeit is one strike; what costs more time, or is less of a chance event, is more. */
#define STALL_STRIKES 3
#define ABSENCE_STRIKES 5
#define STRIKES 10
#define STRIKES_IF_PROVEN 40

static void entrant_free(Entrant *entrant)
{
	g_strfreev(entrant->player.env);
	g_free(entrant);
}

void roster_init(Roster *roster, Runner *runner, Subject *subject)
{
	*roster = (Roster){ runner, subject,
			    g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)entrant_free) };
}

void roster_release(Roster *roster)
{
	g_hash_table_unref(roster->entrants);
}

char *player_describe(const char *id)
{
	const char *mark = strrchr(id, '@');
	return mark ? g_strndup(id, (gsize)(mark - id)) : g_strdup_printf(SHORT_ID, id);
}

static Entrant *enter(Roster *roster, const char *id, const char *program, const char *dir)
{
	Entrant *entrant = g_hash_table_lookup(roster->entrants, id);
	if (!entrant)
		g_hash_table_insert(roster->entrants, (char *)id, entrant = g_new0(Entrant, 1));
	entrant->id = id;
	entrant->outside = !id_is_valid(id);
	g_autofree char *shown = player_describe(id);
	g_autofree char *name =
		g_strconcat(roster->subject->blueprint->experiment->name, " ", shown, NULL);
	g_strfreev(entrant->player.env);
	entrant->player = (Player){ text_intern_string(entrant->outside ? shown : name),
				    text_intern_string(program), text_intern_string(dir),
				    site_environment(roster->runner->session->repo, dir,
						     entrant->outside ? NULL : id),
				    roster->subject->summary->option };
	return entrant;
}

const char *roster_invite(Roster *roster, const char *program, GError **error)
{
	g_autofree char *here = g_canonicalize_filename(program, NULL);
	g_autofree char *found =
		g_find_program_in_path(g_file_test(here, G_FILE_TEST_IS_REGULAR) ? here : program);
	g_autoptr(GMappedFile) file = found ? g_mapped_file_new(found, FALSE, NULL) : NULL;
	if (!file) {
		error_set(error, ERROR_INPUT,
			  "'%s' is no program that can be run; give the path of a UCI engine",
			  program);
		return NULL;
	}
	g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
	g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
	g_autofree char *name = g_filename_display_basename(found);
	g_autofree char *dir = g_path_get_dirname(found);
	g_autofree char *id = g_strdup_printf("%s@%.*s", name, DIGEST_DIGITS, digest);
	return enter(roster, text_intern_string(id), found, dir)->id;
}

static Build *build_of(const Roster *roster, const char *id)
{
	return builds_find(&roster->runner->builds, roster->subject->blueprint, id);
}

bool roster_is_ready(const Roster *roster, const char *id)
{
	const Entrant *entrant = g_hash_table_lookup(roster->entrants, id);
	const Build *build = build_of(roster, id);
	return entrant &&
	       (entrant->outside || (build && !strcmp(build->site.dir, entrant->player.dir)));
}

Entrant *roster_get(Roster *roster, const char *id, GError **error)
{
	Entrant *entrant = g_hash_table_lookup(roster->entrants, id);
	if (entrant && entrant->outside)
		return entrant;
	bool ready = roster_is_ready(roster, id);
	Build *build = runner_build(roster->runner, roster->subject, id, error);
	if (!build || ready)
		return build ? entrant : NULL;
	const char *binary = roster->subject->summary->binary;
	g_autofree char *program = g_build_filename(build->site.dir, binary, NULL);
	if (g_file_test(program, G_FILE_TEST_IS_EXECUTABLE) &&
	    g_file_test(program, G_FILE_TEST_IS_REGULAR))
		return enter(roster, id, program, build->site.dir);
	g_autoptr(GError) failure = NULL;
	error_set(&failure, ERROR_BUILD, "it left no program at '%s'; check 'binary', or --uci",
		  binary);
	runner_condemn(roster->runner, build, failure, error);
	return NULL;
}

Entrant *roster_get_away(Roster *roster, const char *id)
{
	Entrant *entrant = g_hash_table_lookup(roster->entrants, id);
	return entrant ? entrant : enter(roster, id, "", "/");
}

static void log_side(Roster *roster, const Side *side, double seconds)
{
	const Entrant *entrant = (const Entrant *)side->player;
	Build *build = entrant->outside ? NULL : build_of(roster, entrant->id);
	if (build)
		build->job->seconds += seconds;
	if (build && side->log->len)
		site_log(&build->site, "%s", side->log->str);
	const char *lack = NULL;
	for (const char *const *words = GIT_ARGS("has no option", "is not registered");
	     *words && !lack && !roster->warned; words++)
		lack = strstr(side->log->str, *words);
	if (lack)
		session_say(roster->runner->session, SAY_WARNING, "%s %.*s", entrant->player.name,
			    (int)strcspn(lack, "\n"), lack);
	roster->warned |= lack != NULL;
}

static int forfeits(const Side *side)
{
	int count = 0;
	for (int fault = 0; fault < FAULTS; fault++)
		count += side->faults[fault];
	return count;
}

void roster_review(Roster *roster, const Pair *pair)
{
	bool sound = pair->counts && forfeits(&pair->sides[0]) + forfeits(&pair->sides[1]) < 2;
	for (const Side *side = pair->sides; side < pair->sides + 2; side++) {
		Entrant *entrant = (Entrant *)side->player;
		log_side(roster, side, pair->seconds / 2);
		entrant->proven |= sound;
		entrant->strikes += side->absent * ABSENCE_STRIKES + forfeits(side) +
				    side->faults[FAULT_STALL] * (STALL_STRIKES - 1);
		if (sound)
			entrant->strikes = 0;
	}
}

bool roster_check(Roster *roster, const Side *side, GError **error)
{
	static const char *const deeds[] = { "crashes", "stalls", "runs out of time",
					     "plays an illegal move" };
	Entrant *entrant = (Entrant *)side->player;
	if (entrant->strikes < (entrant->proven ? STRIKES_IF_PROVEN : STRIKES))
		return true;
	int fault = 0;
	while (fault < FAULTS - 1 && !side->faults[fault])
		fault++;
	g_autoptr(GError) failure = NULL;
	if (side->absent)
		error_set(&failure, ERROR_RUN, "it does not start as a UCI engine");
	else
		error_set(&failure, ERROR_RUN, "it %s in every game", deeds[fault]);
	entrant->strikes = 0;
	if (entrant->outside)
		return error_fail(error, ERROR_INPUT, "'%s' cannot play: %s\n%s",
				  entrant->player.program, failure->message,
				  g_strchomp(side->log->str));
	Build *build = build_of(roster, entrant->id);
	if (!build)
		return error_fail(error, ERROR_RUN, SHORT_ID " fails on a worker: %s\n%s",
				  entrant->id, failure->message, g_strchomp(side->log->str));
	runner_condemn(roster->runner, build, failure, error);
	return false;
}
