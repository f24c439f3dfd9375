#include "jobs/checkup.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/text.h"
#include "git/history.h"
#include "jobs/hooks.h"
#include "jobs/queue.h"
#include "jobs/worker.h"
#include "measure/executor.h"
#include "measure/machine.h"
#include "measure/workdir.h"
#include "notes/ledger.h"

#define QUIET_NOISE 0.03
#define MEASUREMENTS_REF NOTES_PREFIX "measurements"

const char *const health_names[] = { "ok", "advice", "fault" };

typedef struct {
	Session *session;
	Repo *repo;
	GArray *findings;
	const char *topic;
} Checkup;

static void finding_clear(void *finding)
{
	g_free(((Finding *)finding)->text);
	g_free(((Finding *)finding)->fix);
}

static G_GNUC_PRINTF(4, 5) void find(const Checkup *checkup, Health health, const char *fix,
				     const char *format, ...)
{
	va_list args;
	va_start(args, format);
	Finding finding = { checkup->topic, health, g_strdup_vprintf(format, args), g_strdup(fix) };
	va_end(args);
	g_array_append_val(checkup->findings, finding);
}

/* Our errors name their own fix. */
static void find_error(const Checkup *checkup, const GError *error)
{
	find(checkup, HEALTH_FAULT, NULL, "%s", error->message);
}

static void check_config(const Checkup *checkup)
{
	g_autoptr(GError) failure = NULL;
	if (!session_load_config(checkup->session, &failure)) {
		find_error(checkup, failure);
		return;
	}
	const Config *config = checkup->session->config;
	ptr_array_each (const Summary, summary, config->summaries)
		if (!failure && summary->experiment)
			executor_check(summary, &failure);
	if (failure)
		find_error(checkup, failure);
	else if (config->present)
		find(checkup, HEALTH_OK, NULL, CONFIG_FILE " is sound");
	else
		find(checkup, HEALTH_ADVICE, "git crucible init",
		     "there is no " CONFIG_FILE ", so 'run' and the hooks have nothing to measure");
}

static bool uses_lfs(void)
{
	return git_run(&(Process){ .argv = GIT_ARGS("grep", "--quiet", "filter=lfs", "HEAD", "--",
						    ":(top).gitattributes") },
		       NULL);
}

static void check_repository(const Checkup *checkup)
{
	Repo *repo = checkup->repo;
	g_autofree char *version = git_output(GIT_ARGS("--version"), NULL, NULL);
	g_autofree char *identity = repo_identity(repo);
	find(checkup, HEALTH_OK, NULL, "%s; %s objects, refs in %s%s", version ? version : "git",
	     repo->sha256 ? "SHA-256" : "SHA-1",
	     repo_config(repo, "extensions.refstorage", "files"), repo->work_tree ? "" : ", bare");
	if (repo->shallow)
		find(checkup, HEALTH_ADVICE, "git fetch --unshallow",
		     "the clone is shallow: 'bisect' deepens it, but 'run' and 'log' see no "
		     "baseline "
		     "beyond the cut");
	if (!identity)
		find(checkup, HEALTH_ADVICE, "git config --global user.name NAME",
		     "you have no name set, so your decisions are recorded as someone's");
	if (!repo_config(repo, "filter.lfs.smudge", NULL) && uses_lfs())
		find(checkup, HEALTH_FAULT, "git lfs install",
		     "the project uses LFS and git here does not, so builds get pointer files");
}

static void check_locks(const Checkup *checkup)
{
	/* While we hold this, none of our own writers can be in the middle of a write. */
	G_GNUC_UNUSED g_autoptr(Lock) turn = repo_lock(checkup->repo, "notes", LOCK_WAIT, NULL);
	for (int ref = 0; ref < NOTES_REFS; ref++) {
		g_autofree char *path = g_strconcat(checkup->repo->common_dir, "/" NOTES_PREFIX,
						    notes_ref_names[ref], ".lock", NULL);
		if (g_file_test(path, G_FILE_TEST_EXISTS))
			find(checkup, HEALTH_FAULT, "remove it, unless git is still running",
			     "'%s' keeps the notes from being written", path);
	}
}

static bool count_record(cJSON **record G_GNUC_UNUSED, void *count)
{
	++*(size_t *)count;
	return true;
}

static void check_notes(const Checkup *checkup)
{
	Store *store = checkup->session->store;
	g_autoptr(GError) failure = NULL;
	size_t records = 0;
	g_autoptr(Ledger) ledger =
		store_read(store, NOTES_MEASUREMENTS, NULL, NULL, count_record, &records, &failure)
			? ledger_load(store, &failure)
			: NULL;
	if (ledger)
		find(checkup, HEALTH_OK, NULL, "%zu record%s of measurements, %u regression%s",
		     records, text_plural(records), ledger->regressions->len,
		     text_plural(ledger->regressions->len));
	else
		find_error(checkup, failure);
	if (access(checkup->repo->objects_dir, W_OK))
		find(checkup, HEALTH_FAULT, "ask for write access, or work in a clone",
		     "you cannot write to '%s', so nothing can be recorded",
		     checkup->repo->objects_dir);
	check_locks(checkup);
	g_autoptr(GPtrArray) rewritten =
		git_lines(GIT_ARGS("config", "--get-all", "notes.rewriteRef"), NULL, NULL);
	for (guint i = 0; rewritten && i < rewritten->len; i++)
		if (!fnmatch(rewritten->pdata[i], MEASUREMENTS_REF, 0))
			find(checkup, HEALTH_ADVICE,
			     "make notes.rewriteRef name your other notes alone",
			     "a rebase copies records to commits that they are not about, where "
			     "they are passed over with a warning");
}

/* Of every remote and in both directions: any of them can overwrite records. */
static void check_refspecs(const Checkup *checkup)
{
	g_autoptr(GPtrArray) lines = git_lines(
		GIT_ARGS("config", "--get-regexp", "^remote\\..*\\.(fetch|push)$"), NULL, NULL);
	for (guint i = 0; lines && i < lines->len; i++) {
		char *key = lines->pdata[i], *refspec = strchr(key, ' ');
		if (!refspec)
			continue;
		*refspec++ = '\0';
		const char *colon = strchr(refspec, ':');
		bool forced = *refspec == '+';
		if (fnmatch(colon ? colon + 1 : refspec + forced, MEASUREMENTS_REF, 0) != 0)
			continue;
		g_autofree char *word = text_shell_word(refspec);
		g_autofree char *fix =
			g_strdup_printf("git config --unset --fixed-value %s %s", key, word);
		find(checkup, HEALTH_FAULT,
		     strstr(refspec, "refs/notes/") ? fix : "record in a clone that is no mirror",
		     "%s = %s %s", key, refspec,
		     forced ? "overwrites the records that only one side has"
			    : "fails as soon as both sides have new records");
	}
}

/* The id that a line of `git ls-remote` gives for the ref, or "". */
static char *listed_tip(const GPtrArray *lines, NotesRef ref)
{
	g_autofree char *end = g_strconcat("\t" NOTES_PREFIX, notes_ref_names[ref], NULL);
	ptr_array_each (const char, line, lines)
		if (g_str_has_suffix(line, end))
			return g_strndup(line, strlen(line) - strlen(end));
	return g_strdup("");
}

static bool holds(const char *tip, const char *other)
{
	if (!*other || !*tip)
		return !*other;
	/* Asked about a commit that it lacks, a partial clone would fetch it. */
	g_autoptr(GPtrArray) ends = g_ptr_array_new();
	g_ptr_array_add(ends, (char *)tip);
	g_ptr_array_add(ends, (char *)other);
	g_autoptr(GPtrArray) present = history_present(ends, NULL);
	return !strcmp(tip, other) || (present && present->len == 2 && history_reaches(tip, other));
}

static void check_remote(const Checkup *checkup)
{
	g_autoptr(GError) failure = NULL;
	Remote remote;
	check_refspecs(checkup);
	if (!remote_find(checkup->repo, NULL, &remote, &failure)) {
		bool named = repo_config(checkup->repo, "crucible.remote", NULL);
		find(checkup, named ? HEALTH_FAULT : HEALTH_ADVICE, NULL, "%s", failure->message);
		return;
	}
	g_autoptr(GPtrArray) lines = remote_list(&remote, GIT_ARGS(NOTES_PREFIX "*"), &failure);
	if (!lines) {
		find(checkup, HEALTH_FAULT, "check its address, the network and your credentials",
		     "%s cannot be reached: %s", remote.label, failure->message);
		return;
	}
	bool behind = false, ahead = false;
	for (int ref = 0; ref < NOTES_REFS; ref++) {
		g_autofree char *theirs = listed_tip(lines, ref);
		const char *ours = store_tip(checkup->session->store, ref);
		behind |= !holds(ours, theirs);
		ahead |= !holds(theirs, ours);
	}
	if (behind || ahead)
		find(checkup, HEALTH_ADVICE, !ahead ? "git crucible fetch" : "git crucible sync",
		     behind ? "%s has notes that this clone lacks"
			    : "this clone has notes that %s lacks",
		     remote.label);
	else
		find(checkup, HEALTH_OK, NULL, "%s has the same notes as this clone", remote.label);
}

/* Whether the files of husky, lefthook or pre-commit have our line. */
static bool is_managed(Hook hook)
{
	g_autofree char *call = g_strconcat("crucible hook ", hook_names[hook], NULL);
	return git_run(&(Process){ .argv = GIT_ARGS("grep", "--quiet", call, "--", ":/.husky",
						    ":/.lefthook", ":/lefthook.yml",
						    ":/.pre-commit-config.yaml") },
		       NULL);
}

static void check_script(const Checkup *checkup, const char *folder, Hook hook)
{
	const char *name = hook_names[hook];
	const char *install = repo_config_is_true(checkup->repo, HOOKS_MEASURE_KEY)
				      ? "git crucible hook install"
				      : "git crucible hook install --no-measure";
	g_autofree char *fix = g_strconcat(install, hook == HOOK_PRE_PUSH ? " --share" : "", NULL);
	g_autofree char *line = g_strdup_printf("add this line to it: " HOOKS_LINE, name);
	ScriptState state = hook_inspect(folder, hook);
	g_autofree char *kept = hook_read_kept(folder, hook);
	if (state == SCRIPT_OURS && hook == HOOK_PRE_PUSH && !*kept && uses_lfs())
		find(checkup, HEALTH_FAULT,
		     "git crucible hook uninstall && git lfs update && git crucible hook install "
		     "--share",
		     "our pre-push has kept LFS from installing its own, so pushes lack its files");
	else if (state == SCRIPT_OURS || state == SCRIPT_CALLS ||
		 (state > SCRIPT_CALLS && is_managed(hook)))
		find(checkup, HEALTH_OK, NULL, "%s is in place", name);
	else if (state == SCRIPT_ABSENT)
		find(checkup, hook == HOOK_POST_REWRITE ? HEALTH_ADVICE : HEALTH_FAULT, fix,
		     "%s is turned on, but '%s' lacks it", name, folder);
	else if (state == SCRIPT_STALE)
		find(checkup, HEALTH_ADVICE, fix,
		     "'%s/%s' is of another version, edited, or not executable", folder, name);
	else
		find(checkup, HEALTH_ADVICE, state == SCRIPT_TRACKED ? line : fix,
		     "'%s/%s' does not seem to call git crucible", folder, name);
}

static void check_hooks(const Checkup *checkup)
{
	Repo *repo = checkup->repo;
	g_autofree char *folder = hooks_folder(NULL);
	bool shares = repo_config_is_true(repo, HOOKS_SHARE_KEY);
	if (!folder || (!shares && !repo_config_is_true(repo, HOOKS_MEASURE_KEY))) {
		find(checkup, HEALTH_OK, NULL, "off; 'git crucible hook install' turns them on");
		return;
	}
	for (int hook = 0; hook < HOOKS; hook++)
		if (repo_config_is_true(repo, hook_key(hook)))
			check_script(checkup, folder, hook);
	g_autofree char *program = g_find_program_in_path("git-crucible");
	if (!program)
		find(checkup, HEALTH_FAULT, "make install",
		     "git-crucible is not on the PATH, so the hooks do nothing");
	Remote remote;
	if (shares && remote_find(repo, NULL, &remote, NULL) && !hooks_fetch_brings_notes(&remote))
		find(checkup, HEALTH_FAULT, "git crucible hook install --share",
		     "'git fetch' does not bring the notes of %s", remote.label);
	g_autoptr(GPtrArray) tickets = queue_tickets(repo);
	size_t waiting = tickets->len;
	if (waiting && !worker_is_running(repo))
		find(checkup, HEALTH_ADVICE, "git crucible " WORKER_COMMAND,
		     "the worker has stopped with %zu job%s queued", waiting, text_plural(waiting));
}

static void check_machine(const Checkup *checkup)
{
	g_autoptr(GError) failure = NULL;
	g_autofree char *cache = cache_path(NULL);
	const char *platform = machine_platform(checkup->repo, &failure);
	if (!platform)
		find_error(checkup, failure);
	if (!files_make_directory(cache, 0700, NULL) || access(cache, W_OK))
		find(checkup, HEALTH_FAULT, "set XDG_CACHE_HOME to a folder of yours",
		     "builds happen in '%s', which cannot be written", cache);
	double noise = machine_noise();
	bool quiet = noise <= QUIET_NOISE;
	find(checkup, quiet ? HEALTH_OK : HEALTH_ADVICE,
	     quiet ? NULL : "stop other work, or count instructions; noise costs a hunt more runs",
	     "%s: the time of a fixed loop varies by %.1f%%", platform ? platform : "this machine",
	     100 * noise);
}

static GArray *findings_new(void)
{
	GArray *findings = array_new(Finding);
	g_array_set_clear_func(findings, finding_clear);
	return findings;
}

GArray *checkup_refspecs(Session *session)
{
	GArray *findings = findings_new();
	check_refspecs(&(Checkup){ session, session->repo, findings, "remote" });
	return findings;
}

GArray *checkup_run(Session *session)
{
	static const struct {
		const char *topic;
		void (*check)(const Checkup *checkup);
	} checks[] = { { "config", check_config }, { "repository", check_repository },
		       { "notes", check_notes },   { "remote", check_remote },
		       { "hooks", check_hooks },   { "machine", check_machine } };
	GArray *findings = findings_new();
	for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
		checks[i].check(&(Checkup){ session, session->repo, findings, checks[i].topic });
	return findings;
}
