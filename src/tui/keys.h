/* What keys ask for. One table serves the keyboard, the hints and the help. */
#ifndef CRUCIBLE_TUI_KEYS_H
#define CRUCIBLE_TUI_KEYS_H

typedef enum {
	REQUEST_NONE,
	REQUEST_DOWN,
	REQUEST_UP,
	REQUEST_LEFT,
	REQUEST_RIGHT,
	REQUEST_PAGE_DOWN,
	REQUEST_PAGE_UP,
	REQUEST_HALF_DOWN,
	REQUEST_HALF_UP,
	REQUEST_FIRST,
	REQUEST_LAST,

	REQUEST_TAB, /* the key is its number */
	REQUEST_NEXT_TAB,
	REQUEST_PREVIOUS_TAB,
	REQUEST_OPEN,
	REQUEST_SERIES,
	REQUEST_REGRESSION,
	REQUEST_LOG,
	REQUEST_BACK,
	REQUEST_CLOSE,
	REQUEST_QUIT,

	REQUEST_HUNT,
	REQUEST_RESOLVE,
	REQUEST_REOPEN,
	REQUEST_CANCEL,
	REQUEST_RETRY,

	REQUEST_FILTER,
	REQUEST_ALL,
	REQUEST_MORE,
	REQUEST_ZOOM_IN,
	REQUEST_ZOOM_OUT,
	REQUEST_OLDER_MARK,
	REQUEST_NEWER_MARK,
	REQUEST_RELOAD,
	REQUEST_HELP,
	REQUESTS,
} Request;

typedef struct {
	int keys[4];
	const char *spelling, *help;
	const char *hint;    /* a word for the bottom line, or NULL */
	const char *section; /* of the help, if one begins here */
} Binding;

/* By Request. */
extern const Binding bindings[REQUESTS];

Request request_of(int key);

#endif
