#!/usr/bin/env bats
# Workers that a launcher starts, here with a home and a directory of their own.

load helpers

stderr='' # set by crucible

away() {
	mkdir -p "$T/node"
	cat >"$T/launch" <<-'SCRIPT'
		echo 'Welcome to the node'
		echo $$ >>"$T/launched"
		cd / && HOME=$T/node XDG_CACHE_HOME=$T/node/cache exec "$@"
	SCRIPT
	git config crucible.launcher "sh $T/launch"
	git config crucible.jobs "$1"
}

@test "builds fan out with their overlay, and a failure's log comes back" {
	levels 9x100 broken 10x100 8x200
	# shellcheck disable=SC2016 # for the build's shell
	mkdir tools && echo 'pwd >>$T/where' >tools/note && echo 'tools' >.gitignore
	configure '[experiment "app"]' 'overlay = tools' 'build = sh tools/note'
	away 2
	crucible 0 bisect --good c0 --json
	culprits c20
	json .cost.builds "$(builds)"
	same "$(wc -l <"$T/launched")" 2
	same "$(grep -cv "^$T/node/" "$T/where")" 0
	same "$(find "$T/node" -name level)" ''
	crucible 3 run --rev c9
	crucible 0 show "$(grep -oE 'j[0-9a-f]{8}' <<<"$stderr")"
	prints 'truncate'
}

@test "the timings of a hunt stay on one worker, and a report's come back whole" {
	levels 3x100 3x200
	away 3
	crucible 0 bisect --good c0 --output 'cat level' --json
	culprits c3
	same "$(wc -l <"$T/launched")" 1
	# shellcheck disable=SC2016 # for the run's shell
	crucible 0 bisect --good c0 --report 'echo BenchmarkA 1 $(cat level) ns/op' --format go --json
	culprits c3
}

@test "a worker that cannot start, or has another toolchain, is named" {
	levels 100
	# shellcheck disable=SC2016 # for the fingerprint's shell
	configure '[experiment "app"]' 'fingerprint = echo $HOME'
	away 1
	crucible 2 run
	says 'the same toolchain'
	git config crucible.launcher 'echo no such queue >&2; false'
	crucible 3 run
	says 'no worker starts'
	says 'no such queue'
}

@test "a lost worker costs a match only its batch" {
	levels 1 2
	away 2
	git crucible compare c0 c1 --build "cp $TEST_ENGINES/toy ." --uci toy --nodes 20 --elo0 -1 \
		--json >"$T/result" 2>"$T/said" 3>&- &
	eventually grep -qrs Result .git/crucible/games
	kill -9 "$(head -1 "$T/launched")"
	wait $!
	output=$(<"$T/result")
	json '.series[0] | [.verdict, .matches[0].remark]' '["same","the two play identically"]'
}

@test "a worker that is lost before its first timing is replaced" {
	levels 100
	away 1
	# shellcheck disable=SC2016 # for the build's shell
	crucible 0 compare HEAD HEAD --output 'cat level' --build 'test -e $T/once || { touch $T/once; kill -9 $PPID; }'
	says 'a worker is lost'
}

@test "a worker that falls silent is dismissed and replaced, but a long build is no silence" {
	levels 100
	away 1
	cat >"$T/build" <<-'SCRIPT'
		if mkdir "$T/once"; then kill -STOP "$(cat "$T/launched")"; else sleep 3; fi
	SCRIPT
	git config crucible.launcherTimeout 2s
	timeout 30 git crucible compare HEAD HEAD --size level --build "sh $T/build" 2>"$T/said"
	same "$(grep -c 'a worker has been silent for 2 s' "$T/said")" 1
	same "$(wc -l <"$T/launched")" 2
	head -1 "$T/launched" >"$T/first"
	is_gone "$T/first"
	git config crucible.launcherTimeout soon
	crucible 2 compare HEAD HEAD --size level
	says "crucible.launcherTimeout is 'soon'"
}

@test "a worker that waits in a queue is waited for, and that is said" {
	levels 100
	away 1
	sed -i "1i echo 'job 7 queued' >&2; until grep -q 'still waiting' $T/said; do sleep 0.05; done" "$T/launch"
	git config crucible.launcherTimeout 1s
	timeout 30 git crucible compare HEAD HEAD --size level 2>"$T/said"
	grep -q 'job 7 queued' "$T/said"
}

@test "a launcher that labels, echoes or multiplies the worker's lines is refused" {
	levels 100
	configure
	away 1
	# shellcheck disable=SC2016 # for the launcher's shell
	for row in '"$@" | sed -u "s/^/0: /"' 'exec cat' '"$@" | sed -u p'; do
		echo "$row" >"$T/launch"
		run timeout 20 git crucible run
		same "$status" 3
		prints 'must start one worker'
	done
	# shellcheck disable=SC2016 # the same
	echo 'printf "a banner with no newline"; exec "$@"' >"$T/launch"
	timeout 20 git crucible run
}

@test "a worker keeps to the cores that Slurm gave it, though nothing confines it" {
	[ "$(nproc)" -ge 2 ] || skip 'there is only one core'
	levels 100
	configure
	away 1
	# shellcheck disable=SC2016 # for the launcher's shell
	echo 'SLURM_CPUS_PER_TASK=1 "$@" | tee "$T/lines"' >"$T/launch"
	crucible 0 run
	same "$(jq '.cores // empty' "$T/lines")" 1
}

# Each commit of REV must tell a build the same of its history on a worker as it does here.
same_history() {
	cat >"$T/build" <<-'SCRIPT'
		{
			git describe --always --dirty && git describe --tags --always && git rev-list --count HEAD &&
				git show -s --format='%H %P' && git log --format=%h -- level
		} >>"$T/told"
	SCRIPT
	printf '%s\n' '[experiment "app"]' "build = sh $T/build" '[summary "app/size"]' \
		'executor = filesize' 'file = level' >.crucible
	git config crucible.launcher ''
	git config crucible.platform here
	crucible 0 run --rev "$1"
	mv "$T/told" "$T/told-here"
	git config crucible.platform there
	away 1
	crucible 0 run --rev "$1"
	same "$(<"$T/told")" "$(<"$T/told-here")"
	rm "$T/told"
}

@test "a build on a worker has the history and tags that it has here" {
	levels 100 101 102 103 104
	git tag -a -m first v1 c1
	git -c advice.nestedTag=false tag -a -m nested v2 "$(git tag -a -m inner inner c3 && id inner)"
	git tag -d inner c4
	git mv serial renamed
	echo more >>renamed
	git commit -qam rename
	git config core.abbrev 12
	same_history c1..HEAD
	git config uploadpack.allowFilter true
	for option in --depth=3 --filter=blob:none; do
		git clone -q "$option" "file://$T/repo" "$T/clone$option"
		cd "$T/clone$option"
		same_history HEAD
	done
}

@test "what git lacks on a worker is named" {
	levels 100 101 102
	configure '[experiment "app"]' 'build = git show HEAD~2:level'
	away 1
	crucible 3 run
	says 'on a worker, git has no'
	{
		printf 'reset refs/heads/main\nfrom %s\n\n' "$(id HEAD)"
		printf 'commit refs/heads/main\ncommitter T <t@example.org> 1700000000 +0000\ndata 0\n\n%.0s' {1..50000}
	} | git fast-import --quiet
	configure
	crucible 0 compare HEAD HEAD
	says 'goes to workers without its history'
}
