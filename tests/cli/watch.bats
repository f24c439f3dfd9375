#!/usr/bin/env bats

load helpers
load sharing

# watcher [LINE...]: publishes the history so far, and enters a clone that can measure it.
watcher() {
	publish
	clone watcher
	# shellcheck disable=SC2016 # for the build's shell
	configure '[experiment "app"]' 'build = echo $CRUCIBLE_COMMIT >>$T/built' "$@"
}

# upstream VALUE...: pushes further commits, without their tags.
upstream() {
	(cd "$T/repo" && levels "$@" && git push -qf origin main)
}

at() {
	git -C "$T/repo" rev-parse "$@"
}

built() {
	same "$(cat "$T/built")" "$(at "$@")"
	: >"$T/built"
}

blamed_elsewhere() {
	git -C "$T/third" pull -q && git -C "$T/third" crucible fetch >/dev/null 2>&1 &&
		[ "$(git -C "$T/third" crucible regressions --json | jq -r '.[].culprits[].commit' | sort)" = "$(at "$@" | sort)" ]
}

fifty_commits() {
	levels 100
	watcher
	git clone -q "$T/origin.git" "$T/third"
	git crucible watch --once
}

@test "culprits among 50 pushed commits reach a third clone, with under half of them built" {
	fifty_commits
	git-crucible watch --interval 0.1s >"$T/said" 2>&1 3>&- &
	upstream 12x100 8x200
	eventually blamed_elsewhere c13
	upstream 19x200 11x300
	eventually blamed_elsewhere c13 c40
	kill $!
	wait $! || :
	[ "$(builds)" -lt 25 ]
	grep -q "found $(at --short=10 c40)" "$T/said"
}

@test "the same, with watch killed at random moments" {
	fifty_commits
	upstream 12x100 27x200 11x300
	local round
	RANDOM=7
	for ((round = 1; round <= 12; round++)); do
		git-crucible watch >/dev/null 2>&1 3>&- &
		sleep "0.$((RANDOM % 30 + 10))"
		kill -9 $!
		wait $! || :
	done
	crucible 0 watch --once
	blamed_elsewhere c13 c40
	[ "$(sort -u "$T/built" | wc -l)" -lt 25 ]
	git fsck --no-dangling
}

@test "a push that is under way when watch is killed may finish" {
	levels 100
	watcher
	# shellcheck disable=SC2016 # for the hook's shell
	printf '#!/bin/sh\ntouch $T/pushing; sleep 0.4\n' >"$T/origin.git/hooks/pre-receive"
	chmod +x "$T/origin.git/hooks/pre-receive"
	git crucible add a/b 1
	git-crucible watch >/dev/null 2>&1 3>&- &
	eventually test -e "$T/pushing"
	kill -9 $!
	wait $! || :
	eventually git -C "$T/origin.git" rev-parse -q --verify refs/notes/crucible/measurements
}

@test "only tracked heads and new tags are built, and what fails is not built again" {
	levels 3x100
	git tag -d c2 >/dev/null
	watcher
	git -C "$T/repo" push -q origin c1:refs/heads/topic --tags
	crucible 0 watch --once --json
	json 'map(.state)' '["done","done"]'
	built main c1
	git -C "$T/repo" tag c2 main
	upstream broken
	crucible 0 watch --once
	prints failed
	crucible 0 watch --once
	same "$output" ''
}

@test "schedules: every commit, an interval, and backfill from coarse to fine" {
	levels 9x100
	watcher 'schedule = commit'
	git tag | xargs git tag -d >/dev/null
	git -C "$T/origin.git" tag | xargs git -C "$T/origin.git" tag -d >/dev/null
	crucible 0 watch --once --backfill
	built c8 c0 c4 c2 c6 c1 c3 c5 c7
	upstream 3x100
	crucible 0 watch --once
	built c9 c10 c11
	sed -i 's/= commit/= 1000h/' .crucible
	upstream 2x100
	git crucible watch --once
	upstream 100
	git crucible watch --once
	built c13
	sed -i 's/= 1000h/= often/' .crucible
	crucible 2 watch --once
	says 'head, commit, or an interval'
}

@test "a force-push withdraws what was queued, and an unreachable remote loses nothing" {
	levels 100
	# shellcheck disable=SC2016 # for the build's shell
	watcher 'schedule = commit' 'build = "until [ -e $T/go ]; do sleep 0.02; done"'
	touch "$T/go" && git crucible watch --once && rm "$T/go" "$T/built"
	upstream 3x100
	git-crucible watch --interval 0.1s >/dev/null 2>&1 3>&- &
	eventually test -s "$T/built"
	git -C "$T/repo" push -qf origin c1:main
	eventually one_job_is_left
	kill $!
	wait $! || :
	touch "$T/go"
	mv "$T/origin.git" "$T/away"
	crucible 3 watch --once
	built c1 c1
	mv "$T/away" "$T/origin.git"
	crucible 0 watch --once
	git -C "$T/origin.git" notes --ref crucible/measurements show "$(at c1)"
}

one_job_is_left() {
	[ "$(find .git/crucible/queue -type f | wc -l)" -eq 1 ]
}

@test "another clone's regression is hunted, if its recipe is ours and its branch tracked" {
	levels 3x100 3x200
	watcher
	cp .crucible "$T/repo"
	(cd "$T/repo" && git crucible run --rev c0 && git crucible run --no-bisect &&
		git checkout -q -b topic && levels 2x400 && git crucible run --no-bisect &&
		git push -q origin topic && git crucible push)
	crucible 0 watch --once
	crucible 0 regressions --all --json
	json 'map(.culprits[].commit)' "[\"$(at c3)\"]"
}

@test "what failed for want of a worker is tried again, and fails --once" {
	levels 100
	watcher
	git config crucible.launcher false
	crucible 3 watch --once
	git config --unset crucible.launcher
	crucible 0 watch --once
	built c0
}

@test "a shallow clone is deepened, and an edited config is noticed" {
	levels 100 200
	configure
	git crucible run --rev c0
	publish && git crucible push
	clone shallow --depth 1
	configure
	git-crucible watch --interval 0.1s >"$T/said" 2>&1 3>&- &
	eventually grep -q found "$T/said"
	printf '%s\n' '[experiment "b"]' '[summary "b/n"]' 'executor = filesize' 'file = level' >>.crucible
	eventually grep -q 'run b' "$T/said"
	kill $!
}
