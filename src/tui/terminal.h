/* The screen and the keyboard. Nothing else uses curses. */
#ifndef CRUCIBLE_TUI_TERMINAL_H
#define CRUCIBLE_TUI_TERMINAL_H

#include "base/error.h"
#include "tui/line.h"

/* A key is a Unicode character, or one of these. */
enum {
	PRESS_NONE = 0,
	PRESS_ENTER = '\n',
	PRESS_ESCAPE = 27,
	PRESS_ERASE = 127,
	PRESS_UP = 0x110000,
	PRESS_DOWN,
	PRESS_LEFT,
	PRESS_RIGHT,
	PRESS_PAGE_UP,
	PRESS_PAGE_DOWN,
	PRESS_HOME,
	PRESS_END,
	PRESS_BACK_TAB,
	PRESS_OTHER, /* also a change of size */
	PRESS_GONE,  /* the terminal has hung up */
};

#define CONTROL(letter) ((letter)&0x1f)

/* Whole rows of the screen. */
typedef struct {
	int top, height, width;
} Box;

/* Takes over the terminal. It is given back by terminal_close(), or by any signal that ends us. */
bool terminal_open(bool color, GError **error);
void terminal_close(void);

/* The next key; PRESS_NONE if `fd` turns readable first or `seconds` pass. Both may be negative. */
int terminal_wait(int fd, double seconds);

/* Begins an empty frame, and returns the whole screen. */
Box terminal_begin(void);

/* Shows the frame. */
void terminal_show(void);

/* Makes the next frame be sent in full. */
void terminal_forget(void);

/* Takes `height` rows off the top of the box, or as many as it has. */
Box box_take(Box *box, int height);

/* Takes a row off the top, and draws the line in it. */
void box_draw(Box *box, const char *line);

/* The same, in reverse video across the screen. */
void box_draw_selected(Box *box, const char *line);

/* The same for as many lines of the sheet as fit, from line `first` and column `from`. */
void box_draw_sheet(Box *box, const Sheet *sheet, int first, int from);

#endif
