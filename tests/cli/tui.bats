#!/usr/bin/env bats

load helpers
load tui

teardown() {
	terminal kill-server 2>/dev/null || true
	rm -f "$T/hold"
	eventually rm -rf "$T"
}

# An open regression of app/size from c0 to c7, whose culprit is c5. A build waits while $T/hold
# exists.
regressed() {
	levels 5x1000 3x2000
	# shellcheck disable=SC2016 # for the build's shell
	BUILD='sh $T/build' configure
	cat >"$T/build" <<-'SCRIPT'
		printf 'meter 1%%\rmeter 99%%\n\033[31mred\033[0m\tword \033]2;owned\007\n'
		while [ -e "$T/hold" ]; do sleep 0.02; done
		echo 'let go'
		truncate -s "$(cat level)" app
	SCRIPT
	crucible 0 run --rev c0
	crucible 0 run --no-bisect
	regression=$(first_regression)
}

short() {
	id --short=10 "$1"
}

# values SERIES VALUE...: one on each of c0, c1...
values() {
	local name=$1 number=0 value
	shift
	for value in "$@"; do
		echo "c$((number++)),$name,$value,B"
	done | sed '1i commit,series,value,unit' | git crucible import --format csv
}

@test "tui refuses what is no terminal, and names what to use" {
	crucible 2 tui
	says "needs a terminal"
	crucible 2 tui --json
	says "prints no JSON"
	terminal new-session -d 'TERM=dumb git crucible tui; TERM=unheard-of git crucible tui; cat'
	shows "'dumb' is unknown or cannot move" "'unheard-of' is unknown"
}

@test "each empty tab names a command, and the first commit and value show by themselves" {
	dashboard
	shows '\[1 Timeline]' "'git crucible fetch'"
	press Tab Enter r j /
	press Escape
	shows '\[2 Regressions]' 'No regressions are recorded' 'q quit'
	press l
	shows '\[3 Bisect]' "crucible bisect'"
	press Right
	shows '\[4 Jobs]' "'git crucible watch'"
	press '?'
	shows 'Help' 'j Down +down'
	press G
	shows 'this help' '!j Down'
	press q BTab h Left
	shows '\[1 Timeline]'
	levels 1
	crucible 0 add new/size 64KiB
	shows '> new/size .* 64 KiB'
	git checkout -q --orphan other
	shows 'no measurements on HEAD'
	press a
	shows '> new/size .* 64 KiB' 'all$'
	press q
	ended 0
}

@test "a hunt is started, followed, cancelled, retried and its regression resolved" {
	regressed
	touch "$T/hold"
	dashboard
	shows '> app/size .* \+100.0% +regressed' 'Regressions \(1\)' '└─═+!$' 'c0 .* c7$'
	press 2 b n
	shows "> $regression +open +app/size .* not hunted" 'threshold +5%, lower is better' '!y/n'
	crucible 0 jobs --json
	json 'map(.command[0])' '["run","run"]'
	press b
	shows "Bisect $regression \(app/size\)\? \[y/n]"
	press y 3
	shows '> running +app/size' 'Jobs \(1\)'
	press c y
	shows '> cancelled +app/size' 't retry'
	press t y
	shows 'running +app/size' 'Jobs \(1\)'
	press 4
	shows 'running .* build app'
	press j Enter
	shows '^meter 99%$' '^red     word ' 'running: build app' '!let go'
	rm "$T/hold"
	shows '^let go' 'Regressions \(1\) +3 Bisect +\[4 Jobs]'
	press 3 g
	shows "> found +app/size .* $(short c5) change 5" "$(short c4) +1000 B +good"
	press Enter
	shows "culprit +$(short c5)" 'level +\| 2 \+-' 'Suspect range, 7 commits'
	press G
	shows "$(short c5) .* bad +culprit"
	press r f
	type_in '--all 直した; quit?x'
	press BSpace Enter
	shows 'is resolved as fixed' 'o reopen' '!Regressions \('
	crucible 0 show "$regression"
	prints 'fixed      by Test <test@example.org>'
	prints ': --all 直した; quit?'$'\n'
	press o Enter g
	shows '^state +open' 'Regressions \(1\)'
	same "$(terminal display -p '#{pane_title}' | grep -c owned)" 0
	quit
}

@test "a live hunt shows the odds of its suspects, and a failed one leads to the log" {
	levels 2x1000 2x1100
	cat >"$T/build" <<-'SCRIPT'
		case $(cat serial) in 0 | 3) exit ;; esac
		while [ -e "$T/hold" ]; do sleep 0.02; done
		echo 'no such header' && exit 1
	SCRIPT
	cat >"$T/noisy" <<-'SCRIPT'
		echo >>"$T/runs"
		echo $(($(cat level) + $(wc -l <"$T/runs") * 7 % 11 * 8))
	SCRIPT
	touch "$T/hold"
	dashboard
	crucible 0 bisect --good c0 --build "sh $T/build" --output "sh $T/noisy" --detach
	press 3
	shows '^status +narrowing' '^suspects +3 left' '█░+ +3[0-9]\.[0-9]% .*change 2'
	rm "$T/hold"
	shows '> failed ' 'skipped' '!Jobs \('
	press L
	shows 'failed: build .* at' '^no such header'
	quit
}

@test "a refused action says why" {
	regressed
	dashboard
	echo '[nonsense' >.crucible
	shows 'moves are not judged: .*crucible'
	rm .crucible
	press b y
	shows '^error: .*(app/size|\.crucible)' '!Jobs \('
	quit
}

@test "a chart keeps a spike among more values than it has columns, and marks lead to it" {
	levels 200x1
	# shellcheck disable=SC2046 # one word for each value
	values app/size $(yes 100 | head -n 40) 900 $(yes 100 | head -n 109) $(yes 300 | head -n 50)
	dashboard
	shows 'newest 100 measured commits' '100 values' '!900 B'
	press m
	shows '200 values' '^ 900 B ┤ +[^ ]{1,2}$' '!newest'
	press Enter n
	shows "> $(short c150) +300 B +\+200.0% +regression" ' 50/200 '
	press + + h
	shows "> $(short c149)" '50 of 200 values' '!900 B'
	press / 9 0 0 Space B Enter
	shows "> $(short c40) +900 B" ' 1/1 '
	press BSpace
	shows "> $(short c40)" ' 160/200 '
	press N N Enter
	shows 'app/size › r[0-9a-f]+ ' '^detected +300 B' '^reason +\+200 B .* counts: it reaches'
	press s
	shows 'Timeline › app/size ─'
	quit
}

@test "at 80 columns, two platforms leave room for the state" {
	levels 20x1
	# shellcheck disable=SC2046 # one word for each value
	values bench/a-name-of-some-length $(yes 100000 | head -n 19) 171100
	git -c crucible.platform=linux-x86_64-gcc-13-with-lto crucible add app/size 1
	dashboard
	shows 'PLATFORM .* STATE$' '^> bench/.* ▁+█ +167.1 KiB +\+71.1% +regressed$'
	press 2
	shows '^> .* not hunted$'
	quit
}

@test "a chart of every branch does not join their tips" {
	levels 1
	local tip
	for tip in 1 2; do
		git branch "tip$tip" "$(git commit-tree -p c0 -m $tip 'c0^{tree}')"
		crucible 0 add a/b $tip --rev "tip$tip"
	done
	dashboard
	press a
	shows '2 values' '^ +2 ┤ *[^ ]$' '^ +1 ┤ *[^ ]$' '!│.*[^ ]'
	quit
}

@test "color.ui turns colour off, and color.crucible has the last word" {
	levels 1
	git config color.ui never
	dashboard
	lacks "$(terminal capture-pane -pe)" $'\e[36m'
	terminal kill-session
	rm "$T/tmux"
	git config color.crucible auto
	dashboard
	[[ $(terminal capture-pane -pe) == *$'\e[36m'* ]]
	quit
}

@test "a rating is shown with its interval" {
	levels 1 2
	# shellcheck disable=SC2016 # for the build's shell
	crucible 0 init toy --uci toy --nodes 50 --build 'cp $TEST_ENGINES/toy .'
	git crucible compare c0 c1 --engine toy --budget 4games || [ $? -eq 1 ]
	dashboard
	shows '> toy/elo .* Elo ± [0-9]' 'higher is better, 2 values'
	press Enter
	shows "> $(short c1) .* Elo ± [0-9]" '!sample'
	quit
}

@test "other people's text stays text, at any size and in any locale" {
	git commit -q --allow-empty -m "$(printf '\033]2;owned\007\t%%s %s' "$(printf '語%.0s' {1..60})")"
	crucible 0 add 'wide/日本語' 1
	crucible 0 add "long/$(printf 'x%.0s' {1..200})/end" 2
	dashboard
	shows '> long/x+…x+/end +▁ +2$' '^  wide/日本語 +▁ +1$'
	press j Enter
	shows '\\x1b]2;owned\\x07\\x09%s 語+ ?…$' 'q back$'
	local size
	for size in 1x1 20x5 33x15; do
		terminal resize-window -x "${size%x*}" -y "${size#*x}"
		press '?' q 2 3 4 1
	done
	shows '^─ Timeline › wide/日本語 ─+ 1/1 ─$' '^─{33}$'
	terminal resize-window -x 200 -y 50
	shows '^─{200}$' '語{60}$'
	same "$(terminal display -p '#{pane_title}' | grep -c owned)" 0
	terminal kill-session
	rm "$T/tmux"
	dashboard LC_ALL=C NO_COLOR=1
	shows '> long/x+~x+/end +_ +2$' '^  wide/\?\?\? ' '![^ -~]'
	lacks "$(terminal capture-pane -pe)" $'\e[33m'
	quit
}

@test "Ctrl-Z gives the terminal back to the shell, and fg takes it again" {
	terminal new-session -d -x 80 -y 24 'PS1=ready: bash --norc'
	press 'git crucible tui' Enter
	shows '1 Timeline'
	# The shell wakes as soon as git stops, so it must not be able to get there before us.
	for _ in 1 2 3; do
		press C-z
		shows 'Stopped' '^ready:$' '!Timeline'
		press C-l fg Enter
		shows '1 Timeline'
	done
	press C-z
	shows 'Stopped'
	terminal resize-window -x 90 -y 24
	press fg Enter
	shows '^─ Timeline ─{79}$'
	press 2
	shows '\[2 Regressions'
	press C-c
	shows '^ready:$' '!Timeline'
}

@test "the terminal is restored after a signal, and a hang-up ends the program" {
	local signal
	for signal in INT TERM QUIT ABRT; do
		dashboard
		kill -s $signal "$(<"$T/pid")"
		ended $((128 + $(kill -l $signal)))
		terminal kill-session
		rm "$T/tmux"
	done
	dashboard --ignore-signal=HUP
	terminal kill-session
	eventually is_gone "$T/pid"
}

@test "an idle dashboard runs nothing, and sees what git fetch brings, in a bare clone too" {
	regressed
	git add .crucible
	git commit -qm 'Measure'
	git clone -q --bare . "$T/bare"
	cd "$T/bare"
	dashboard GIT_TRACE="$T/trace"
	shows 'no measurements yet'
	git fetch -q origin 'refs/notes/crucible/*:refs/crucible/remotes/origin/*'
	shows '> app/size .* regressed'
	is_idle() {
		: >"$T/trace"
		sleep 0.4
		[ ! -s "$T/trace" ]
	}
	is_idle || is_idle || is_idle || is_idle || is_idle
	quit
}
