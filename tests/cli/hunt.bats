#!/usr/bin/env bats
# shellcheck disable=SC2016 # commands are for the build's shell

load helpers

@test "bisect halves the range, names the culprit and records it all" {
	levels 40x1000 25x2024
	configure
	crucible 0 bisect --good c0
	prints "culprit $(id c40)"
	prints 'author   Test'
	prints 'change 40'
	prints '+1 KiB (+102.4%)'
	prints '2 files changed'
	says '64 commits left, about 6 steps to go: building'
	same "$(builds)" 8
	crucible 0 show "$(first_regression)" --json
	json '[(.range | length), (.range | map(select(.verdict)) | length), .hunt.cost.builds]' '[64,7,8]'
	json '.range[] | select(.culprit) | [.value, .verdict]' '[2024,"bad"]'
	output=$(git log -1 --notes=crucible/regressions c40)
	prints '{"text":"culprit'
}

@test "every culprit gets its own share, also behind an improvement" {
	levels 5x1000 5x1400 5x1100 1200 5x1201
	configure
	crucible 0 bisect --good c0 --json
	culprits c5 c15
	json '[.culprits[] | .change]' '[400,100]'
}

@test "higher can be better" {
	levels 5x1000 5x800
	crucible 0 bisect --good c0 --output 'cat level' --better higher --json
	culprits c5
	json '.culprits[0] | [.change, .relative, .share, .confidence]' '[-200,-0.2,1,1]'
}

@test "no-change prints the threshold that would hunt the difference" {
	levels 3x1000 3x1017
	configure
	crucible 1 bisect --good c0
	prints '+17 B (+1.7%)'
	same "$(builds) $(regression_count)" '2 0'
	[[ $output =~ --threshold\ ([0-9.]+%) ]]
	crucible 0 bisect --good c0 --threshold "${BASH_REMATCH[1]}" --json
	culprits c3
}

@test "with no config any difference is hunted, and a fifth of it makes a culprit" {
	levels 2x100000 2x100001 2x100004 2x100010
	crucible 0 bisect --good c0 --build "$BUILD" --size app --json
	culprits c4 c6
}

@test "slow growth ends gradual, with the values along the range" {
	levels 1000 1020 1040 1060 1080 1100 1120
	configure
	crucible 1 bisect --good c0
	prints gradual
	prints '+60 B (+6.0%)'
	crucible 1 bisect --good c0 --json
	json '[.state, .culprits, (.suspects | length)]' '["gradual",[],6]'
}

@test "stored values save builds, but only if the ends reproduce" {
	levels 20x100 13x200
	git crucible init --build 'echo >>$T/builds && truncate -s $(($(cat level) + BLOAT)) app' --size app
	BLOAT=0 crucible 0 bisect --good c0
	BLOAT=0 crucible 0 bisect --good c0 --json
	culprits c20
	json .cost.builds 2
	BLOAT=70 crucible 0 bisect --good c0 --json
	culprits c20
	json .cost.builds 7
}

@test "a wrong stored value does not make a culprit" {
	levels 9x100 8x200
	git crucible init --build 'truncate -s $(($(cat level) + BLOAT)) app' --size app
	BLOAT=0 git crucible run --rev c0
	BLOAT=40 git crucible run --rev c4 --no-bisect
	BLOAT=0 crucible 0 bisect --good c0 --json
	culprits c9
}

@test "the culprit is found inside a merged branch; --first-parent stops at the merge" {
	grow a 5000 fork
	git checkout -q -b side && grow b 1 && grow b 1 && grow b 900 culprit && grow b 1
	# Against this smaller good end, every commit of the branch looks bad.
	git checkout -q main && truncate -s 1000 parts/a && grow a 0 good && grow a 1
	git merge -q --no-edit side && git tag merge && grow a 1
	crucible 0 bisect --good good --size parts --json
	culprits culprit
	json '.culprits[0].change' 900
	crucible 0 bisect --good good --size parts --first-parent --json
	culprits merge
}

@test "the merge itself can be the culprit" {
	grow a 1000 good
	git checkout -q -b side && grow b 1 && grow b 1
	git checkout -q main && grow a 1
	git merge -q --no-commit side && grow c 800 merge && grow a 1
	crucible 0 bisect --good good --size parts --json
	culprits merge
}

@test "a build that fails is retried once, then stepped around" {
	levels 7x100 3xbroken 3x100 4x200
	configure
	crucible 0 bisect --good c0 --json
	culprits c13
	json '[.probes[] | select(.verdict == "skipped")] | length > 0' true
	json '.cost.builds == (.probes | map(if .verdict == "skipped" then 2 else 1 end) | add)' true
}

@test "a build that fails once is not skipped" {
	levels 100 200 200
	crucible 0 bisect --good c0 --size app --json --build 'test -e $T/$CRUCIBLE_COMMIT || ! touch $T/$CRUCIBLE_COMMIT' --build "$BUILD"
	culprits c1
}

@test "failures next to the culprit end failed, with the suspects and the job" {
	levels 4x100 2xbroken 4x200
	configure
	crucible 1 bisect --good c0 --json
	json '[.state, .culprits]' '["failed",[]]'
	json '.suspects[]' "$(id c6 c5 c4)"
	crucible 0 show "$(jq -r .job <<<"$output")"
	prints broken
	crucible 1 bisect --good c4
	prints 'both ends must be measurable'
	prints 'git crucible show j'
}

@test "a culprit that hangs is found in log(n) probes" {
	levels 11x1 6x600
	crucible 0 bisect --good c0 --output 'test $(cat level) = 1 || sleep 600; echo 5' --timeout 400ms --json
	culprits c11
	json '[(.probes | length) <= 6, .culprits[0].timed_out, .bad.timed_out]' '[true,true,true]'
	crucible 0 show "$(first_regression)"
	prints 'its run hangs'
}

# interrupt SIGNAL: sends it during the fifth build of a hunt.
interrupt() {
	levels 40x100 25x200
	configure '[experiment "app"]' 'build = "if [ $(wc -l <$T/builds) = 5 ]; then sleep 600 & echo $! >$T/pid; wait; fi"'
	git-crucible bisect --good c0 --json >"$T/out" 3>&- &
	eventually test -s "$T/pid"
	crucible 0 regressions
	prints 'hunt: running'
	kill "-$1" $!
	wait $! || status=$?
	eventually is_gone "$T/pid"
}

@test "after Ctrl-C the same command goes on where it stopped" {
	interrupt INT
	same "$status" 130
	output=$(<"$T/out")
	json '[.state, (.suspects | length)]' '["cancelled",16]'
	crucible 0 bisect --good c0 --json
	json .id "$(jq -r .id "$T/out")"
	culprits c40
	same "$(builds)" 9
}

@test "after kill -9 too, and the build does not live on" {
	interrupt KILL
	crucible 0 show "$(first_regression)"
	prints unfinished
	crucible 0 bisect --good c0 --json
	culprits c40
	same "$(builds)" 9
	git fsck --strict
}

@test "without --good it steps back until the number was better" {
	levels 30x100 20x200
	git tag -l | grep -vx c30 | xargs git tag -d >/dev/null
	configure
	crucible 0 bisect --json
	culprits c30
	says '16 back'
	says '19 back'
	json '.cost.builds < 14' true
}

@test "ends that make no range each get their own message, before any build" {
	levels 100 200
	git checkout -q -b side c0 && grow b 1
	git checkout -q --orphan lone && grow c 1
	git checkout -q main
	configure
	crucible 2 bisect --good c1 --bad c0
	says swapped
	crucible 2 bisect --good HEAD
	says 'same commit'
	crucible 2 bisect --good side
	says "try '--good $(id --short=10 c0)'"
	crucible 2 bisect --good lone
	says 'share no history'
	crucible 2 bisect --good nowhere
	says "unknown revision 'nowhere'"
	same "$(builds)" 0
	crucible 0 bisect --good ':/change 0' --bad 'main@{0}'
}

@test "another clone is shown the recipe of a hunt, but never runs it" {
	levels 100 200
	crucible 0 bisect --good c0 --build "$BUILD" --size app
	git clone -q --mirror . ../mirror && cd ../mirror
	crucible 2 bisect "$(first_regression)"
	says "--build '$BUILD' --size app"
	same "$(builds)" 2
	crucible 0 bisect "$(first_regression)" --build "$BUILD" --size app --json
	culprits c1
}

@test "path saves builds, and is not proof" {
	levels 30x100
	mkdir src && touch src/a && echo 200 >level && git add . && git commit -qm touch && git tag touching
	levels 33x200
	configure
	crucible 0 bisect --good c0 --path src --json
	culprits touching
	json '.cost.builds <= 5' true
	rm -r .git/refs/notes
	crucible 0 bisect --good c0 --path docs --json
	culprits touching
}

@test "incremental builds reuse a directory, and the culprit is confirmed from clean ones" {
	levels 10x100 7x200
	crucible 0 bisect --good c0 --incremental --size app --json --build 'test -e app || echo $CRUCIBLE_COMMIT >>$T/clean' --build "$BUILD"
	culprits c10
	same "$(sort "$T/clean")" "$(id c0 c16 c9 c10 | sort)"
}

@test "incremental builds that mislead are found out" {
	levels 10x100 7x200
	crucible 0 bisect --good c0 --incremental --size app --json --build 'if [ -e stale -a $(cat serial) -ge 4 ]; then truncate -s 200 app; else truncate -s $(cat level) app; fi; touch stale'
	says 'hunting again'
	culprits c10
	crucible 0 log --json
	json '[.[] | select(.samples | unique | length > 1)]' '[]'
}

@test "incremental builds that never change cannot hide a regression" {
	levels 10x100 7x200
	crucible 0 bisect --good c0 --incremental --size app --json --build "test -e app || { $BUILD; }"
	culprits c10
}

@test "a run that was killed in its hunt goes on with it" {
	levels 40x100 25x200
	configure '[experiment "app"]' 'build = "if [ $(wc -l <$T/builds) = 7 ]; then kill -9 $PPID; fi"'
	crucible 0 run --rev c0
	crucible 137 run
	crucible 0 run --json
	says 'going on with the hunt'
	json '.hunts[].culprits[].commit' "$(id c40)"
}

@test "a coarser hunt does not erase the culprits of a finer one" {
	levels 1000 1200 1400 2000
	configure
	crucible 0 bisect --good c0
	crucible 0 bisect --good c0 --threshold 30%
	crucible 1 bisect --good c0 --threshold 50%
	crucible 0 show "$(first_regression)" --json
	culprits c1 c2 c3
}

@test "what the culprits do not account for is stated" {
	levels 1000 1500 1500 1000 1100
	configure
	crucible 0 bisect --good c0
	prints 'the other commits together: -500 B'
}

@test "a branch's commit is not blamed for what its merge did not bring" {
	grow a 1000
	git checkout -q -b side && grow b 200 picked && grow c 100 culprit
	git checkout -q main && git cherry-pick -x picked && git tag good
	git merge -q --no-edit side
	crucible 0 bisect --good good --size parts --threshold 5% --json
	culprits culprit
	git tag again
	git checkout -q -b dropped && grow d 500
	git checkout -q main && grow a 1 && git merge -q --no-commit -s ours dropped && grow e 100 merge
	crucible 0 bisect --good again --size parts --threshold 5% --json
	culprits merge
}

@test "a branch is held to the threshold as it stands at the merge" {
	grow a 1000
	git checkout -q -b side && grow b 40 culprit
	git checkout -q main && truncate -s 200 parts/a && grow a 0 good
	git merge -q --no-edit side
	crucible 0 bisect --good good --size parts --threshold 5% --json
	culprits culprit
}

@test "a small improvement beside a culprit does not hide it" {
	levels 5x1000 990 1045 9x1045 2000
	configure
	crucible 0 bisect --good c0 --json
	culprits c6 c16
}

@test "--thorough measures every commit of an exact number, and sees what cancels out" {
	levels 2x1000 1500 10x1000 4x2000
	configure
	crucible 0 bisect --good c0 --json
	culprits c13
	crucible 0 bisect --good c0 --thorough --json
	culprits c2 c13
	same "$(builds)" 17
}
