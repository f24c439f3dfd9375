# shellcheck shell=bash
# Drives the dashboard in a tmux of the test's own, by keys and dumps of the screen.

terminal() {
	LC_ALL=C.UTF-8 tmux -u -f /dev/null -S "$T/tmux" "$@"
}

# dashboard [VARIABLE=VALUE...]: opens it at 80x24. Once it has ended, $T/status has its exit
# status, and the screen says whether the terminal's modes are as they were.
dashboard() {
	rm -f "$T/status"
	cat >"$T/session" <<-'SCRIPT'
		trap : INT QUIT
		ulimit -c 0
		echo 'the shell was here'
		modes=$(stty -g)
		sh -c 'echo $$ >"$T/pid" && exec env "$@" git-crucible tui' - "$@"
		echo $? >"$T/status"
		[ "$modes" != "$(stty -g)" ] || echo 'modes restored'
		exec cat
	SCRIPT
	terminal new-session -d -x 80 -y 24 sh "$T/session" "$@"
	shows '1 Timeline'
}

press() {
	terminal send-keys "$@"
}

type_in() {
	terminal send-keys -l -- "$1"
}

# Sets $screen, and checks it against each extended regular expression; against those that begin
# with "!", that no line matches.
screen_matches() {
	local pattern line found
	screen=$(terminal capture-pane -p)
	for pattern in "$@"; do
		found=
		while IFS= read -r line; do
			[[ ! $line =~ ${pattern#!} ]] || found=yes
		done <<<"$screen"
		case $pattern:$found in !*:yes | [!!]*:) return 1 ;; esac
	done
}

# shows PATTERN...: waits for such a screen.
shows() {
	# Tracing every command for bats would take longer than all the rest.
	(
		trap - DEBUG
		LC_ALL=C.UTF-8
		for ((turn = 0; turn < 1500; turn++)); do
			screen_matches "$@" && exit
			sleep 0.02
		done
		printf '%s\nexpected: %s\n' "$screen" "$*"
		exit 1
	)
}

# ended STATUS: it has exited so, and left the terminal as it found it.
ended() {
	shows '^the shell was here' 'modes restored' '!Timeline'
	same "status $(<"$T/status")" "status $1"
	same "$(terminal display -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}')" '0 1 0'
}

quit() {
	press Q
	ended 0
}
