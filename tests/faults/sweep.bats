#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # literal dollars; helpers set the variables
# Each command is spoiled at its first step, then at its second, and so on until it has no more.

load ../cli/helpers
load ../cli/services

# Whatever the spoiled command left running must end by itself.
settle() {
	flock --timeout 60 "$T/steps" true
}

# sweep FAULT CHECK COMMAND...: each turn starts from the repository, the remote and the cache as
# they are now. CHECK finds the command's exit status in $spoiled, and its messages in $T/said.
sweep() {
	local fault=$1 check=$2 at
	shift 2
	mkdir -p "$T/saved" "$T/cache"
	[ -e "$T/remote" ] || git init -q --bare "$T/remote"
	cp -a "$T"/{repo,remote,cache} "$T/saved"
	for ((at = 1; ; at++)); do
		: >"$T/steps"
		spoiled=0
		timeout 60 env FAULT="$fault" FAULT_AT=$at FAULT_COUNT="$T/steps" LD_PRELOAD="$FAULT_SHIM" \
			"$@" >"$T/printed" 2>"$T/said" || spoiled=$?
		settle
		echo "== $fault at step $at: status $spoiled" && cat "$T/said"
		[ "$(wc -c <"$T/steps")" -ge $at ] || break
		case $fault:$spoiled in
		*:0 | kill:137) ;;
		*:3) test -s "$T/said" ;;
		*) same "status $spoiled" 'status 0 or 3' ;;
		esac
		"$check"
		same "$(git fsck --strict --no-dangling 2>&1 | grep -v '^notice')" ''
		git -C "$T/remote" fsck --strict --no-dangling 2>/dev/null
		eventually rm -rf "$T"/{repo,remote,cache}
		cp -a "$T"/saved/* "$T"
		cd "$T/repo" || return
	done
	same "$spoiled" 0
	[ $at -gt 5 ]
	echo "# $((at - 1)) steps" >&3
}

# holds FILTER: of $output, with $acknowledged.
holds() {
	jq -e --argjson acknowledged "$([ "$spoiled" -eq 0 ] && echo true || echo false)" "$1" <<<"$output"
}

# A value and its regression are recorded.
sweep_record() {
	levels 1 2
	crucible 0 add a/b 100 --unit B --rev c0
	sweep "$1" check_record git-crucible add a/b 200
}

check_record() {
	crucible 0 add a/b 200
	crucible 0 log --json
	holds 'map(.samples) | . == [[200, 200], [100]] or (. == [[200], [100]] and ($acknowledged | not))'
	same "$(regression_count)" 1
}

# Both sides have a value that the other lacks.
sweep_sync() {
	levels 1
	git clone -q --bare . "$T/remote"
	git remote add origin "$T/remote"
	git clone -q "$T/remote" "$T/other"
	git -C "$T/other" crucible add a/theirs 1
	git -C "$T/other" crucible push
	crucible 0 add a/ours 2
	sweep "$1" check_sync git-crucible sync
}

series_in() {
	git -C "$1" notes --ref=crucible/measurements show main | jq -rs 'map(.series) | sort | join(" ")'
}

both_have_both() {
	same "$(series_in .), $(series_in "$T/remote")" 'a/ours a/theirs, a/ours a/theirs'
}

check_sync() {
	[ "$spoiled" -ne 0 ] || both_have_both
	crucible 0 sync
	both_have_both
}

sweep_hunt() {
	levels 100 200 200
	configure
	sweep "$1" check_hunt git-crucible bisect app/size --good c0
}

c1_is_blamed() {
	crucible 0 regressions --json
	json 'map([.culprits[].commit])' "[[\"$(id c1)\"]]"
}

check_hunt() {
	[ "$spoiled" -ne 0 ] || c1_is_blamed
	crucible 0 bisect app/size --good c0
	c1_is_blamed
}

HUNT_LATER=(git-crucible bisect app/size --good c0 --detach)

sweep_queue() {
	levels 100 200
	configure
	sweep "$1" check_queue "${HUNT_LATER[@]}"
}

# The fault strikes the worker or its job. The worker that queueing starts finds the lock, and leaves.
sweep_worker() {
	levels 100 200
	configure
	crucible 0 run --rev c0
	flock .git/crucible/locks/worker sh -c '"$@" && sleep 2' - "${HUNT_LATER[@]}"
	test -n "$(ls .git/crucible/queue)"
	sweep "$1" check_worker git-crucible work
}

check_worker() {
	spoiled=0 check_queue
}

queue_is_empty() {
	git crucible work && [ -z "$(ls .git/crucible/queue)" ]
}

check_queue() {
	eventually queue_is_empty
	crucible 0 jobs --json
	holds 'map(select(.command[0] == "bisect")) |
		if $acknowledged then length == 1 and (.[0] | .state == "done" or .failure) else length <= 1 end'
	case $(jq -r 'map(select(.command[0] == "bisect"))[0].state' <<<"$output") in
	done) ;;
	null) crucible 0 bisect app/size --good c0 ;;
	*)
		crucible 0 retry "$(jq -r 'map(select(.command[0] == "bisect"))[0].id' <<<"$output")"
		eventually queue_is_empty
		;;
	esac
	c1_is_blamed
}

# An endpoint, for which no background sender starts under `flock $SENDER`.
SENDER=.git/crucible/webhooks/own/sender
endpoint() {
	levels 1
	BATS_TEST_DIRNAME=$BATS_TEST_DIRNAME/../cli serve
	git config crucible.webhook.own.url "$URL/own"
	mkdir -p "${SENDER%/*}"
}

# The values that have arrived, in order and without repeats. Forgets them.
delivered() {
	requests 'map(.body | fromjson | .data.items[0].value) | reduce .[] as $v ([]; if .[-1] == $v then . else . + [$v] end)'
	: >"$T/server/requests"
}

sweep_announce() {
	endpoint
	sweep "$1" check_announce flock $SENDER git-crucible add a/b 1
}

check_announce() {
	flock $SENDER git crucible webhook flush
	output=$(delivered)
	[ "$spoiled" -ne 0 ] || grep -q "webhook 'own'" "$T/said" || same "$output" '[1]'
}

sweep_delivery() {
	endpoint
	flock $SENDER git crucible add a/b 1
	flock $SENDER git crucible add a/c 2
	sweep "$1" check_delivery flock $SENDER git-crucible webhook flush
}

check_delivery() {
	flock $SENDER git crucible webhook flush
	same "$(delivered)" '[1,2]'
}

@test "record: fail" { sweep_record fail; }
@test "record: full" { sweep_record full; }
@test "record: kill" { sweep_record kill; }
@test "sync: fail" { sweep_sync fail; }
@test "sync: full" { sweep_sync full; }
@test "sync: kill" { sweep_sync kill; }
@test "announce: fail" { sweep_announce fail; }
@test "announce: full" { sweep_announce full; }
@test "announce: kill" { sweep_announce kill; }
@test "delivery: fail" { sweep_delivery fail; }
@test "delivery: full" { sweep_delivery full; }
@test "delivery: kill" { sweep_delivery kill; }
@test "hunt: fail" { sweep_hunt fail; }
@test "hunt: full" { sweep_hunt full; }
@test "hunt: kill" { sweep_hunt kill; }
@test "queue: fail" { sweep_queue fail; }
@test "queue: full" { sweep_queue full; }
@test "queue: kill" { sweep_queue kill; }
@test "worker: fail" { sweep_worker fail; }
@test "worker: full" { sweep_worker full; }
@test "worker: kill" { sweep_worker kill; }
