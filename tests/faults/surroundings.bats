#!/usr/bin/env bats
# shellcheck disable=SC2154 # helpers set the variables
# A disk, a repository or a clock that misbehaves.

load ../cli/helpers
load ../cli/services

values() {
	git crucible log "$1" --json | jq -c '.[0].samples | sort'
}

# apart FUNCTION: runs it where it may mount file systems that nobody else sees.
apart() {
	unshare -rm true || skip 'this system allows no mount namespace'
	unshare -rm bash -ec "$(declare -f "$1" crucible same says prints json values id); $1"
}

on_small_disk() {
	mkdir "$T/disk"
	mount -t tmpfs -o size=2m none "$T/disk"
	cp -a . "$T/disk/repo"
	cd "$T/disk/repo" || return
	export XDG_CACHE_HOME=$T/disk/cache
	local pages status count=1
	# From no room at all, a page at a time, until a hunt fits.
	for ((pages = 0; pages < 400; pages++)); do
		cat /dev/zero >"$T/disk/filler" 2>/dev/null || truncate -s -$((pages * 4096)) "$T/disk/filler"
		status=0
		git crucible bisect app/size --good c0 --json >"$T/hunt" || status=$?
		! git crucible add a/b 1 || count=$((count + 1))
		rm "$T/disk/filler"
		git fsck --strict --no-dangling
		[ "$(values a/b | jq length)" -ge $count ]
		[ $status -ne 0 ] || break
		same "status $status" 'status 3'
	done
	output=$(<"$T/hunt")
	json '[.culprits[].commit]' "[\"$(id c2)\"]"
	[ $pages -gt 0 ]
}

@test "a full disk loses nothing, and blames no commit" {
	levels 100 100 200 200
	configure
	crucible 0 add a/b 1
	apart on_small_disk
}

when_read_only() {
	mount --bind -o ro "$T/repo" "$T/repo"
	cd "$T/repo" || return
	local command
	for command in log show regressions jobs export 'annotate c0..c1'; do
		# shellcheck disable=SC2086 # a list of words
		crucible 0 $command
	done
	for command in 'add a/b 2' run 'retract a/b' 'bisect app/size --good c0 --detach'; do
		# shellcheck disable=SC2086 # a list of words
		crucible 3 $command
		says 'Read-only file system'
	done
	crucible 1 doctor
	prints 'nothing can be recorded'
}

@test "a read-only repository can be read, and a write names the cause" {
	levels 100 200
	configure
	crucible 0 bisect --good c0
	crucible 0 add a/b 1
	apart when_read_only
	crucible 0 add a/b 3
	same "$(values a/b)" '[1,3]'
}

@test "stale locks of git's do not stop a hunt, and one that stops a sync is named" {
	levels 100 100 200
	configure
	git clone -q --bare . "$T/remote"
	git remote add origin "$T/remote"
	crucible 0 run --rev c0
	crucible 0 sync
	touch .git/{index,HEAD,config,packed-refs,shallow}.lock
	local folder
	for folder in "$T"/cache/git-crucible/*/*.git; do touch "$folder"/{index,HEAD}.lock; done
	crucible 0 bisect --good c0 --json
	culprits c2
	touch "$T/remote/refs/notes/crucible/measurements.lock"
	crucible 3 sync
	says measurements.lock
	rm "$T/remote/refs/notes/crucible/measurements.lock"
	crucible 0 sync
}

# at SECONDS STATUS ARGUMENT...: as `crucible`, with the clock off by so much.
at() {
	FAULT_CLOCK=$1 LD_PRELOAD=$FAULT_SHIM crucible "${@:2}"
}

YEAR=31536000

@test "a clock that jumps changes no decision and no hunt" {
	levels 100 100 200 200
	configure
	at $YEAR 0 run --rev c0
	[ "$(git log -1 --format=%ct refs/notes/crucible/measurements)" -gt $(($(date +%s) + YEAR / 2)) ]
	at -$YEAR 0 run
	local regression
	regression=$(first_regression)
	at $YEAR 0 resolve "$regression" -m ahead
	at -$YEAR 0 reopen "$regression" -m behind
	crucible 0 regressions --json
	json 'map([.state, .reopened.why, .culprits[].commit])' "[[\"open\",\"behind\",\"$(id c2)\"]]"
	at $YEAR 0 add a/b 1
	crucible 0 retract a/b
	at -$YEAR 0 add a/b 2
	same "$(values a/b)" '[2]'
	git fsck --strict
}

@test "a value that is measured again after the clock went back replaces the old one" {
	levels 100
	configure
	echo 100 >"$T/size"
	git config -f .crucible experiment.app.build "xargs -a $T/size truncate app -s"
	at $YEAR 0 run
	echo 200 >"$T/size"
	crucible 0 gc
	crucible 0 run
	crucible 0 log --json
	json '.[0].value' 200
}

@test "an event that failed while the clock was ahead is sent once it is right" {
	levels 1
	BATS_TEST_DIRNAME=$BATS_TEST_DIRNAME/../cli serve
	git config crucible.webhook.own.url "$URL/own"
	mkdir -p .git/crucible/webhooks/own
	# With this held, no sender starts in the background.
	exec {sender}>.git/crucible/webhooks/own/sender && flock "$sender"
	crucible 0 add a/b 1
	faults 'POST own 500'
	at $YEAR 3 webhook flush
	crucible 0 webhook flush
	same "$(requests 'map(.status)')" '[500,200]'
}

@test "on a full disk, jobs stay queued and watch does not spin" {
	levels 100 200
	configure 'bisect = false'
	crucible 0 watch --once
	flock .git/crucible/locks/worker sh -c 'git crucible bisect app/size --good c0 --detach && sleep 2'
	: >"$T/steps"
	local full=(env FAULT=full FAULT_AT=1 FAULT_COUNT="$T/steps" LD_PRELOAD="$FAULT_SHIM" git-crucible)
	run "${full[@]}" work
	same "$status" 3
	prints 'No space left'
	run timeout 20 "${full[@]}" watch --once
	same "$status" 3
	prints 'the worker gave up'
	local once
	once=$(wc -c <"$T/steps")
	run timeout 3 "${full[@]}" watch
	same "$status" 124
	[ "$(wc -c <"$T/steps")" -le $((2 * once)) ]
	crucible 0 work
	crucible 0 regressions --json
	json 'map(.culprits[].commit)' "[\"$(id c1)\"]"
}
