/*
 * The requests that change something. Each asks first, and then runs the command of the same name,
 * so it has that command's checks, effects and words.
 */
#ifndef CRUCIBLE_TUI_ACTIONS_H
#define CRUCIBLE_TUI_ACTIONS_H

#include "tui/page.h"

typedef enum { ASKING_NOTHING, ASKING_CONSENT, ASKING_HOW, ASKING_REASON, ASKING_DONE } Asking;

typedef struct {
	Asking asking;
	Request request;
	char *id, *what; /* of the regression or job; and in words */
	bool fixed;
	GString *reason;
} Action;

/* Whether the request is an action that can be done to the target. */
bool action_applies(const Model *model, Request request, const Target *target);

/* Begins to ask about one that applies. The action keeps nothing of `target`. */
void action_begin(Action *action, Request request, const Target *target);

/* Takes a key. After the last it is ASKING_DONE, or ASKING_NOTHING if it was called off. */
void action_answer(Action *action, int key);

/* Appends the question, and the answer so far. */
void action_ask(const Action *action, GString *line, int width);

/* Runs and ends the action, and has the session say what came of it. */
void action_run(Action *action, const Session *session);

void action_end(Action *action);

/* Applies a key to a line of text that is being typed. */
void typing_edit(GString *text, int key);

/* Appends its end and a cursor, as far as `width` has room. */
void typing_show(const GString *text, GString *line, int width);

#endif
