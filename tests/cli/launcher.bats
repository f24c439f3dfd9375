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
