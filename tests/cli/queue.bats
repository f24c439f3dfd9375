#!/usr/bin/env bats

load helpers

stderr='' # set by crucible

# A build that notes its shell in $T/pid, and waits for $T/go.
gated() {
	# shellcheck disable=SC2016 # for the build's shell
	configure '[experiment "app"]' 'build = "echo $$ >$T/pid; until [ -e $T/go ]; do sleep 0.02; done"'
}

detach() {
	git crucible bisect --detach --json "$@" 2>/dev/null | jq -r .id
}

# job_is JOB STATE
job_is() {
	[ "$(git crucible show "$1" --json | jq -r .state)" = "$2" ]
}

@test "a detached hunt keeps the ends that it was given, and can be followed" {
	levels 3x100 3x200
	gated
	local job
	job=$(detach --good c0)
	levels 300
	eventually test -s "$T/pid"
	crucible 0 jobs
	prints "$job  running"
	touch "$T/go"
	crucible 0 show --follow "$job"
	prints "culprit $(id c3)"
	lacks "$output" "$(id c6)"
	crucible 0 jobs --all --json
	json "map(select(.parent == \"$job\")) | length" "$(builds)"
	crucible 2 retry "$job"
	says 'is done'
	crucible 2 bisect --detach --good nothing
}

@test "cancel frees the slot and kills the build, and retry goes on" {
	levels 3x100 3x200
	gated
	local first second
	first=$(detach --good c0)
	second=$(detach --good c1)
	eventually test -s "$T/pid"
	job_is "$second" queued
	mv "$T/pid" "$T/first"
	crucible 0 cancel "$first"
	prints cancelled
	eventually is_gone "$T/first"
	eventually test -s "$T/pid"
	crucible 0 cancel "$(git crucible show "$second" --json | jq -r .hunt)"
	crucible 2 cancel "$second"
	says 'ended as cancelled'
	touch "$T/go"
	crucible 0 retry "$first" --json
	crucible 0 show --follow "$(jq -r .id <<<"$output")"
	prints 'going on with the hunt'
	prints "culprit $(id c3)"
}

@test "a command in the foreground is a job too" {
	levels 100
	gated
	git crucible run 2>/dev/null 3>&- &
	eventually test -s "$T/pid"
	crucible 0 jobs --all --json
	crucible 0 cancel "$(jq -r 'map(select(.commit))[0].id' <<<"$output")" --json
	json '[.state, .command[0]]' '["cancelled","run"]'
	eventually is_gone "$T/pid"
}

@test "a dead worker's job is taken up again, and a failed hunt names the job that failed" {
	levels 100 broken 200
	gated
	local job
	job=$(detach --good c0)
	eventually test -s "$T/pid"
	kill -9 "$(ps -o ppid= -p "$(<"$T/pid")" | xargs ps -o ppid= -p)"
	eventually job_is "$job" queued
	crucible 0 jobs
	says 'no worker is running'
	touch "$T/go"
	crucible 0 work
	crucible 1 show --follow "$job" --json
	json .state failed
	crucible 0 show "$(jq -r .failure <<<"$output" | grep -oE 'j[0-9a-f]{8}')"
	prints 'truncate'
}

@test "spare slots test several commits at once" {
	levels 40x100 24x200
	# shellcheck disable=SC2016 # for the build's shell
	configure '[experiment "app"]' 'build = echo $PPID >>$T/builders'
	crucible 0 bisect --good c0 --jobs 3 --json
	culprits c40
	same "$(grep -c 'building 3 commits' <<<"$stderr")" 3
	[ "$(sort -u "$T/builders" | wc -l)" -gt 1 ]
	json .cost.builds "$(builds)"
}

@test "shards split a range, or a commit's summaries, and miss no step" {
	levels 3x100 3x200 100
	configure '[summary "app/serial"]' 'executor = filesize' 'file = level' 'threshold = 90%'
	crucible 0 run --rev c0 --shard 2/2 --json
	json '.measurements | map(.series)' '["app/serial"]'
	crucible 0 run --rev c0 --shard 1/3
	says 'nothing to measure'
	for shard in 3 2 1; do
		crucible 0 run app/size --rev c0..c6 --shard $shard/3
	done
	crucible 0 regressions --json
	json 'map(.culprits[].commit)' "[\"$(id c3)\"]"
	crucible 2 run --shard 0/2
}

@test "gc frees builds and logs, within their budgets, and leaves the notes" {
	levels 100 200
	configure
	git crucible run --rev c0 && git crucible run
	git clone -q . ../gone && cp .crucible ../gone && git -C ../gone crucible run && rm -rf ../gone
	local notes
	touch -d yesterday .git/crucible/tidied
	git config crucible.logSize 0
	git crucible run
	same "$(find "$XDG_CACHE_HOME" -name app | wc -l)" 2
	crucible 0 jobs --json
	json length 1
	crucible 0 gc --json
	json '.builds.count' 2
	same "$(find "$XDG_CACHE_HOME" -name app)" ''
	notes=$(git for-each-ref refs/notes)
	crucible 0 gc --all
	same "$(git for-each-ref refs/notes)" "$notes"
	crucible 0 bisect --good c0
}

@test "a retried job measures the commits that it was given" {
	levels 100 100
	configure '[experiment "app"]' "build = test -e $T/go"
	crucible 3 run
	crucible 3 run --rev=HEAD~..
	crucible 3 compare HEAD~
	crucible 0 jobs --json
	json 'map(.command[1:] | join(" "))[]' "$(printf '%s\n' "$(id c0) $(id c1)" "--rev=$(id c0)..$(id c1)" "--rev $(id c1)")"
}

@test "a job keeps its commits, whatever option stands before them" {
	levels 100 100
	configure
	crucible 0 compare --json c0 --series=app c1
	crucible 0 compare -- c0 c1
	git tag app c0
	crucible 0 compare app c1 --series app
	crucible 0 jobs --json
	json 'map(.command[1:] | join(" "))[]' "$(printf '%s\n' "$(id c0) $(id c1) --series app" \
		"-- $(id c0) $(id c1)" "--json $(id c0) --series=app $(id c1)")"
}

@test "a job's revisions are pinned, and no other word that looks like one" {
	levels 100 100
	configure
	git add .crucible && git commit -q --amend --no-edit && git tag -f c1
	git branch app c0
	# pinned WORDS EXPECTED
	pinned() {
		# shellcheck disable=SC2086 # several words
		crucible 0 $1
		crucible 0 jobs --json
		json '.[0].command | join(" ")' "$2"
	}
	pinned 'compare --series app --json app c1' "compare --series app --json $(id c0) $(id c1)"
	pinned 'compare -j1 c0 -- c1' "compare -j1 $(id c0) -- $(id c1)"
	pinned 'compare -- c0' "compare -- $(id c0) $(id c1)"
	pinned 'run --rev=c0 app' "run --rev=$(id c0) app"
	pinned 'run -- app' "run --rev $(id c1) -- app"
}
