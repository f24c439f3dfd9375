#!/usr/bin/env bats

load helpers

ROOT=$BATS_TEST_DIRNAME/../..

commands() {
	git crucible -h | awk '/^    / { print $1 }'
}

@test "the manual has every command's synopsis and every option" {
	local manual command option
	manual=$(sed 's/\\-/-/g' "$ROOT/docs/git-crucible.1")
	same "$(commands | wc -l)" "$(grep -c '^\.SS [a-z]' <<<"$manual")"
	for command in $(commands); do
		crucible 0 "$command" -h
		grep -qxF ".SS $(sed -n '1s/^usage: git crucible //p' <<<"$output")" <<<"$manual"
		while read -r option; do
			grep -qE -- "$option( |$)" <<<"$manual" || same "$option" 'in the manual'
		done < <(grep -oE -- '^ +(-., )?--[a-z0-9-]+' <<<"$output" | grep -oE -- '--.*')
	done
}

@test "mistakes exit 2, name the next step and print nothing on stdout" {
	levels 1
	crucible 2 bisct
	says "did you mean 'bisect'?"
	crucible 2 bisect --god c0 --json
	says "did you mean '--good'?"
	same "$output" ''
	crucible 2 add a/b
	says 'usage: git crucible add'
	crucible 2 add size 5
	says EXPERIMENT/SUMMARY
	crucible 2 run
	says 'git crucible init'
	configure
	crucible 2 run ap
	says "did you mean 'app'?"
	cd "$HOME"
	GIT_CEILING_DIRECTORIES=$T crucible 2 log
	says 'inside a repository'
}

@test "an empty repository says what to do first" {
	crucible 0 log --json
	json . '[]'
	says 'git crucible run'
	crucible 2 add a/b 1
	says 'no commits yet'
}

@test "log is aligned, with changes, a sparkline, tags and regressions" {
	levels 3x1
	git tag -d c1 >/dev/null
	git crucible add 'a/größe x' 512 --unit B --rev c0
	git crucible add 'a/größe x' 512 --rev HEAD~
	git crucible add 'a/größe x' 65536
	git crucible add b/other 1
	crucible 0 log a
	same "$(tail -n +2 <<<"$output")" "\
  $(id --short=10 HEAD)  64 KiB  +63.5 KiB (+12700.0%)  regression $(first_regression)  (c2) change 2
  $(id --short=10 HEAD~)   512 B  =                                              change 1
  $(id --short=10 c0)   512 B                                                 (c0) change 0"
	prints 'a/größe x  ▁▁█'
	crucible 0 log a -n 1 --json
	json 'map(.change)' '[65024]'
}

@test "log follows HEAD, or every branch with --all" {
	levels 1 1
	git crucible add a/b 1
	git checkout -q c0
	crucible 0 log --json
	json length 0
	crucible 0 log --all --json
	json length 1
}

@test "show gives a commit's measurements and its part in regressions" {
	levels 100 200 200
	configure
	crucible 0 bisect --good c0
	crucible 0 show c1
	prints '200 B'
	prints "a culprit of $(first_regression)"
	crucible 0 show --json
	json '[.measurements[0].samples, (.regressions | length)]' '[[200],1]'
}

@test "colour and the pager are for terminals, and can be turned off" {
	levels 1
	git crucible add a/b 1
	GIT_PAGER='sed s/^/paged:/' crucible 0 log
	lacks "$output" $'\e'
	lacks "$output" paged:
	output=$(TERM=xterm GIT_PAGER='sed s/^/paged:/' script -qec 'git crucible log' /dev/null </dev/null)
	prints $'paged:\e[1ma/b'
	output=$(TERM=xterm NO_COLOR=1 script -qec 'git --no-pager crucible log' /dev/null </dev/null)
	prints a/b
	lacks "$output" $'\e'
	output=$(git -c color.ui=always crucible log)
	prints $'\e['
}

@test "output that cannot be written is a failure" {
	levels 1
	git crucible add a/b 1
	run sh -c 'git crucible log --json >/dev/full'
	same "$status" 3
}

@test "make install honours PREFIX and DESTDIR" {
	local program
	program=$(command -v git-crucible)
	make -s -C "$ROOT" -o "$program" install PROGRAM="$program" DESTDIR="$T/stage" PREFIX=/opt/x
	"$T/stage/opt/x/bin/git-crucible" --version
	cmp "$T/stage/opt/x/share/man/man1/git-crucible.1" "$ROOT/docs/git-crucible.1"
}

@test "the demo finds its payload" {
	output=$("$ROOT/tests/demo")
	prints 'subject  Add greeting 27'
	prints '"kind":"culprit"'
}

@test "a number may follow its short option at once, and another option's value stays whole" {
	levels 1 1
	crucible 0 add a/b 1 --rev c0
	crucible 0 add a/b 1
	crucible 0 log -n1 --json
	json 'map(.commit)[]' "$(id c1)"
	crucible 0 retract a/b -m -m5
	git notes --ref crucible/measurements show | grep -q '"-m5"'
}
