#include "tui/actions.h"

#include "base/limits.h"
#include "jobs/errand.h"

static const char *const commands[REQUESTS] = {
	[REQUEST_HUNT] = "bisect",   [REQUEST_RESOLVE] = "resolve", [REQUEST_REOPEN] = "reopen",
	[REQUEST_CANCEL] = "cancel", [REQUEST_RETRY] = "retry",
};

void typing_edit(GString *text, int key)
{
	if (key == CONTROL('u'))
		g_string_truncate(text, 0);
	else if (key == PRESS_ERASE && text->len)
		g_string_truncate(text,
				  (gsize)(g_utf8_prev_char(text->str + text->len) - text->str));
	else if (g_unichar_validate((gunichar)key) && !g_unichar_iscntrl((gunichar)key) &&
		 text->len + (gsize)g_unichar_to_utf8((gunichar)key, NULL) <= LIMIT_REASON_BYTES)
		g_string_append_unichar(text, (gunichar)key);
}

void typing_show(const GString *text, GString *line, int width)
{
	g_autoptr(GString) typed = g_string_new("");
	line_add(typed, INK_PLAIN, "%s█", text->str);
	int room = width - line_width(line->str), hidden = line_width(typed->str) - room;
	line_add_part(line, typed->str, MAX(hidden, 0), room);
}

bool action_applies(const Model *model, Request request, const Target *target)
{
	const Regression *lead = target->regression ? target->regression->lead : NULL;
	const Job *job = target->job;
	switch (request) {
	case REQUEST_HUNT:
		return lead && !model_hunter(model, lead);
	case REQUEST_RESOLVE:
		return lead && !lead->decision.resolved;
	case REQUEST_REOPEN:
		return lead && lead->decision.resolved;
	case REQUEST_CANCEL:
		return job && !job_is_over(job);
	case REQUEST_RETRY:
		return job && job_is_over(job) && job->state != JOB_DONE;
	default:
		return false;
	}
}

void action_begin(Action *action, Request request, const Target *target)
{
	bool on_job = request == REQUEST_CANCEL || request == REQUEST_RETRY;
	*action = (Action){ request == REQUEST_RESOLVE  ? ASKING_HOW
			    : request == REQUEST_REOPEN ? ASKING_REASON
							: ASKING_CONSENT,
			    request, g_strdup(on_job ? target->job->id : target->regression->id),
			    on_job ? job_describe(target->job)
				   : g_strdup(target->regression->move.series.name),
			    .reason = g_string_new("") };
}

void action_end(Action *action)
{
	g_free(action->id);
	g_free(action->what);
	if (action->reason)
		g_string_free(action->reason, TRUE);
	*action = (Action){ 0 };
}

void action_answer(Action *action, int key)
{
	if (action->asking == ASKING_HOW && (key == 'f' || key == 'a')) {
		action->fixed = key == 'f';
		action->asking = ASKING_REASON;
	} else if (action->asking == ASKING_CONSENT
			   ? key == 'y'
			   : action->asking == ASKING_REASON && key == PRESS_ENTER) {
		action->asking = ASKING_DONE;
	} else if (action->asking == ASKING_REASON && key != PRESS_ESCAPE) {
		typing_edit(action->reason, key);
	} else {
		action_end(action);
	}
}

void action_ask(const Action *action, GString *line, int width)
{
	const char *command = commands[action->request];
	line_add(line, INK_BOLD, "%c%s %s", g_ascii_toupper(*command), command + 1, action->id);
	if (action->asking == ASKING_REASON) {
		line_add(line, INK_BOLD, "%s, because: ",
			 action->request == REQUEST_REOPEN ? ""
			 : action->fixed                   ? " as fixed"
							   : " as accepted");
		typing_show(action->reason, line, width);
		return;
	}
	g_autoptr(GString) what = g_string_new(""), choices = g_string_new("");
	line_add(what, INK_PLAIN, " (%s)", action->what);
	line_add(choices, INK_KEY, "%s",
		 action->asking == ASKING_HOW    ? " as [f]ixed or [a]ccepted?"
		 : action->asking == ASKING_DONE ? "…"
						 : "? [y/n]");
	line_add_part(line, what->str, 0, width - line_width(line->str) - line_width(choices->str));
	g_string_append(line, choices->str);
}

void action_run(Action *action, const Session *session)
{
	g_autoptr(GPtrArray) args = g_ptr_array_new();
	g_ptr_array_add(args, (char *)commands[action->request]);
	g_ptr_array_add(args, action->id);
	if (action->request == REQUEST_HUNT)
		g_ptr_array_add(args, "--detach");
	if (action->fixed)
		g_ptr_array_add(args, "--fixed");
	g_autofree char *reason = g_strconcat("--reason=", action->reason->str, NULL);
	if (action->reason->len)
		g_ptr_array_add(args, reason);
	g_ptr_array_add(args, NULL);
	g_autoptr(GError) error = NULL;
	g_autofree char *answer = errand_run((const char *const *)args->pdata, &error);
	if (answer)
		session_say(session, SAY_NOTICE, "%s", answer);
	else
		session_say(session, SAY_WARNING, "error: %s", error->message);
	action_end(action);
}
