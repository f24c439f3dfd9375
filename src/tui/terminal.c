#include "tui/terminal.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

/* How long the rest of an escape sequence may take to arrive. */
#define ESCAPE_MILLISECONDS 50

static const int fatal_signals[] = { SIGHUP,  SIGINT, SIGQUIT, SIGTERM, SIGABRT,
				     SIGSEGV, SIGBUS, SIGFPE,  SIGILL,  SIGTRAP };

/* There is one terminal, and signal handlers can reach nothing but globals. */
static struct {
	SCREEN *screen;
	struct termios modes;
	GString *farewell; /* undoes what curses has switched on */
	struct sigaction before[NSIG];
} terminal;

/* endwin() is not safe in a handler. */
static void on_fatal_signal(int number)
{
	ssize_t written G_GNUC_UNUSED =
		write(STDOUT_FILENO, terminal.farewell->str, terminal.farewell->len);
	tcsetattr(STDIN_FILENO, TCSAFLUSH, &terminal.modes);
	sigaction(number, &terminal.before[number], NULL);
	raise(number);
}

static void catch_signals(void)
{
	static const char *const capabilities[] = { "sgr0", "cnorm", "rmkx", "rmcup" };
	for (size_t i = 0; i < G_N_ELEMENTS(capabilities); i++) {
		const char *sequence = tigetstr(capabilities[i]);
		/* What follows "$<" is a delay, for terminals that need one. */
		if (sequence)
			g_string_append_len(terminal.farewell, sequence,
					    (gssize)strcspn(sequence, "$"));
	}
	struct sigaction action = { .sa_handler = on_fatal_signal };
	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
		if (terminal.before[fatal_signals[i]].sa_handler != SIG_IGN)
			sigaction(fatal_signals[i], &action, NULL);
}

static void choose_colors(void)
{
	if (!has_colors())
		return;
	start_color();
	short background = use_default_colors() == OK ? -1 : COLOR_BLACK;
	init_pair(INK_BAD, COLOR_RED, background);
	init_pair(INK_GOOD, COLOR_GREEN, background);
	init_pair(INK_ID, COLOR_YELLOW, background);
	init_pair(INK_KEY, COLOR_CYAN, background);
}

/*
 * Ctrl-Z would stop git, which has started us, and the shell would take the terminal while we were
 * still giving it back. So it comes as a key, and the signal is sent afterwards.
 */
static void claim_suspend_key(void)
{
	struct termios modes;
	tcgetattr(STDIN_FILENO, &modes);
	modes.c_cc[VSUSP] = _POSIX_VDISABLE;
	tcsetattr(STDIN_FILENO, TCSANOW, &modes);
	def_prog_mode();
}

static void suspend(void)
{
	struct sigaction stop = { .sa_handler = SIG_DFL }, of_curses;
	endwin();
	sigaction(SIGTSTP, &stop, &of_curses);
	kill(0, SIGTSTP);
	sigaction(SIGTSTP, &of_curses, NULL);
	/* The screen may have changed its size, of which only the shell was told. */
	raise(SIGWINCH);
	refresh();
}

bool terminal_open(bool color, GError **error)
{
	if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &terminal.modes))
		return error_fail(
			error, ERROR_INPUT,
			"the dashboard needs a terminal for its input and output; "
			"'git crucible log' and 'git crucible regressions' print the same");
	setlocale(LC_CTYPE, "");
	for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
		sigaction(fatal_signals[i], NULL, &terminal.before[fatal_signals[i]]);
	terminal.farewell = g_string_new("");
	terminal.screen = newterm(NULL, stdout, stdin);
	if (!terminal.screen || !tigetstr("cup")) {
		const char *name = g_getenv("TERM");
		terminal_close();
		return error_fail(error, ERROR_INPUT,
				  "the terminal type '%s' is unknown or cannot move its cursor; "
				  "set TERM to another, such as xterm-256color",
				  name ? name : "");
	}
	catch_signals();
	if (color)
		choose_colors();
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, TRUE);
	nodelay(stdscr, TRUE);
	set_escdelay(ESCAPE_MILLISECONDS);
	claim_suspend_key();
	return true;
}

void terminal_close(void)
{
	if (terminal.screen)
		endwin();
	for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
		sigaction(fatal_signals[i], &terminal.before[fatal_signals[i]], NULL);
	g_clear_pointer(&terminal.screen, delscreen);
	g_string_free(g_steal_pointer(&terminal.farewell), TRUE);
}

static int read_key(void)
{
	static const int named[][2] = {
		{ KEY_UP, PRESS_UP },           { KEY_DOWN, PRESS_DOWN },
		{ KEY_LEFT, PRESS_LEFT },       { KEY_RIGHT, PRESS_RIGHT },
		{ KEY_PPAGE, PRESS_PAGE_UP },   { KEY_NPAGE, PRESS_PAGE_DOWN },
		{ KEY_HOME, PRESS_HOME },       { KEY_END, PRESS_END },
		{ KEY_BTAB, PRESS_BACK_TAB },   { KEY_ENTER, PRESS_ENTER },
		{ KEY_BACKSPACE, PRESS_ERASE },
	};
	wint_t key;
	int kind = get_wch(&key);
	if (kind == OK && key && key == terminal.modes.c_cc[VSUSP]) {
		suspend();
		return PRESS_OTHER;
	}
	if (kind != KEY_CODE_YES)
		return kind == ERR ? PRESS_NONE : key == '\b' ? PRESS_ERASE : (int)key;
	for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
		if (named[i][0] == (int)key)
			return named[i][1];
	return PRESS_OTHER;
}

int terminal_wait(int fd, double seconds)
{
	/* Held back until the wait, so that a resize just before it is not slept through. */
	sigset_t resize, usual;
	sigemptyset(&resize);
	sigaddset(&resize, SIGWINCH);
	pthread_sigmask(SIG_BLOCK, &resize, &usual);
	struct pollfd fds[] = { { STDIN_FILENO, POLLIN, 0 }, { fd, POLLIN, 0 } };
	struct timespec limit = { (time_t)seconds, (long)((seconds - (int)seconds) * 1e9) };
	int key = read_key();
	if (!key) {
		ppoll(fds, G_N_ELEMENTS(fds), seconds < 0 ? NULL : &limit, &usual);
		key = fds[0].revents & (POLLHUP | POLLERR | POLLNVAL) ? PRESS_GONE : read_key();
	}
	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	return key;
}

Box terminal_begin(void)
{
	erase();
	return (Box){ 0, LINES, COLS };
}

void terminal_show(void)
{
	refresh();
}

void terminal_forget(void)
{
	clearok(curscr, TRUE);
}

Box box_take(Box *box, int height)
{
	Box taken = { box->top, CLAMP(height, 0, box->height), box->width };
	box->top += taken.height;
	box->height -= taken.height;
	return taken;
}

static void use_ink(Ink ink, bool selected)
{
	attr_t weight = ink == INK_BOLD || ink == INK_KEY ? A_BOLD
			: ink == INK_DIM                  ? A_DIM
							  : A_NORMAL;
	bool colored = !selected && ink >= INK_BAD && COLORS;
	attr_set(selected ? A_REVERSE | (weight & A_BOLD) : weight, colored ? ink : 0, NULL);
}

static void draw(Box *box, const char *line, int from, bool selected)
{
	Box row = box_take(box, 1);
	if (!row.height)
		return;
	g_autoptr(GString) part = g_string_new("");
	line_add_part(part, line, from, row.width);
	line_pad(part, selected ? row.width : 0);
	move(row.top, 0);
	use_ink(INK_PLAIN, selected);
	for (const char *p = part->str; *p; p = g_utf8_next_char(p)) {
		wchar_t c = (wchar_t)g_utf8_get_char(p);
		if (is_ink(c))
			use_ink((Ink)c, selected);
		else
			addnwstr(&c, 1);
	}
}

void box_draw(Box *box, const char *line)
{
	draw(box, line, 0, false);
}

void box_draw_selected(Box *box, const char *line)
{
	draw(box, line, 0, true);
}

void box_draw_sheet(Box *box, const Sheet *sheet, int first, int from)
{
	for (guint i = (guint)MAX(first, 0); i < sheet->lines->len && box->height; i++)
		draw(box, ((GString *)sheet->lines->pdata[i])->str, from, false);
}
