#!/usr/bin/env bats
# shellcheck disable=SC2016 # commands are for the build's shell

load helpers
stderr='' # set by crucible

# series NAME VALUE...: adds one value to each of c0, c1...
series() {
	local name=$1 number=0 value
	shift
	for value in "$@"; do
		git crucible add "$name" --rev "c$((number++))" "$value"
	done
}

@test "run records a regression against the closest measured ancestor, and hunts it" {
	levels 3x1000 4x1040 3x2000
	configure
	crucible 0 run --rev c0
	crucible 0 run --rev c4
	same "$(regression_count)" 0
	crucible 0 run --json
	json '.hunts[0].state' found
	crucible 0 regressions --json
	json '.[0] | [.series, .state, .better, .threshold, .baseline.value, .detected.value]' '["app/size","open","lower","5%",1040,2000]'
	json '.[0] | .baseline.commit, .detected.commit, .culprits[].commit' "$(id c4 c9 c7)"
}

@test "bisect = false and --no-bisect record without hunting" {
	levels 100 200 200 400 400
	configure 'bisect = false'
	crucible 0 run --rev c0
	crucible 0 run --rev c2
	configure
	crucible 0 run --no-bisect
	crucible 0 regressions --json
	json 'map(.hunt_state)' '[null,null]'
	crucible 0 bisect "$(first_regression)" --json
	culprits c3
}

@test "thresholds: project-wide, absolute, and exactly reached" {
	levels 3x1
	printf '[crucible]\nthreshold = 20%%\n[summary "a/amount"]\nthreshold = 4KiB\n' >.crucible
	series a/wide 100 119 142.8
	series a/amount 1MiB 1027KiB 1031KiB
	crucible 0 regressions --json
	json 'map(.series) | sort' '["a/amount","a/wide"]'
	json 'map(.detected.commit) | unique[]' "$(id c2)"
}

@test "a limit raises one whatever the threshold, and its hunt finds the crossing" {
	levels 1000 1001 1002 1003 1004 1005 1006
	configure 'limit = 1002'
	crucible 0 run --rev c0
	crucible 0 run --rev c5 --json
	json '.hunts[0].culprits[].commit' "$(id c3)"
	crucible 0 run
	prints 'past its limit'
	same "$(regression_count)" 1
}

@test "a series that begins past its limit is raised once" {
	levels 1000 1000 1001 1002
	configure 'limit = 900'
	crucible 0 run --rev c0
	crucible 0 run --rev c2 --json
	json '.hunts[0].culprits[].commit' "$(id c2)"
	crucible 0 run
	same "$(regression_count)" 1
}

@test "direction is per series: a faster throughput is no regression" {
	levels 3x1
	git crucible add a/speed 100 --better higher --rev c0
	git crucible add a/speed 200 --rev c1
	series a/rate 100MB/s 200MB/s
	series a/time 200 100
	same "$(regression_count)" 0
	crucible 0 add a/speed 150
	prints 'regression r'
}

@test "900 us then 1.1 ms is +22%; ms then bytes is refused" {
	levels 3x1
	crucible 0 add a/t 900 --unit us --rev c0
	crucible 0 add a/t 1.1 --unit ms --rev c1
	prints '+200 µs (+22.2%)'
	crucible 2 add a/t 5 --unit B
	says 'cannot be compared'
	crucible 0 log --json
	json length 2
}

@test "zeros and negatives work; NaN and infinity are refused" {
	levels 3x1
	series a/zero 0 -0 5
	series a/negative -100 -120 -90
	crucible 0 regressions --json
	json 'map([.series, .baseline.value + 0, .detected.value]) | sort' '[["a/negative",-120,-90],["a/zero",0,5]]'
	crucible 0 log
	lacks "$output" nan
	lacks "$output" inf
	local value
	for value in nan inf -inf 1e999 1,5 ten ''; do
		crucible 2 add a/bad 1 "$value"
	done
	crucible 0 log a/bad --json
	json length 0
}

@test "a move must stand out from the series' own noise" {
	levels 11x1
	series a/noisy 100 109 97 110 96 108 98 110
	local before
	before=$(regression_count)
	crucible 0 add a/noisy 110 --rev c7
	prints 'within the noise'
	same "$(regression_count)" "$before"
	crucible 0 add a/noisy 200 --rev c8
	prints 'suspected'
	git crucible add a/noisy 204 --rev c9
	git crucible add a/noisy 195
	same "$(regression_count)" $((before + 1))
}

@test "one outlier, either way, opens nothing" {
	levels 6x100
	series a/lucky 100 101 99 100 50 100
	git crucible init --output 'if rm $T/spike; then echo 300; else cat level; fi'
	crucible 0 run --rev c0
	touch "$T/spike"
	crucible 0 run
	same "$(regression_count)" 0
}

@test "a baseline from another machine is reproduced first" {
	levels 100 100
	git crucible init --build 'truncate -s $(($(cat level) + BLOAT)) app' --size app
	BLOAT=0 crucible 0 run --rev c0
	BLOAT=50 crucible 0 run
	says 'measuring the baseline'
	same "$(regression_count)" 0
}

@test "platforms are not compared" {
	levels 1 1
	git -c crucible.platform=fast crucible add a/b 100 --rev c0
	crucible 0 add a/b 200
	prints 'no earlier measurement'
	crucible 0 log --platform fast --json
	json 'map(.value)' '[100]'
}

@test "a new recipe, fingerprint or overlay has its baseline measured again; a threshold does not" {
	levels 4x100 300
	echo 1 >extra && echo 1 >"$T/compiler"
	configure '[experiment "app"]' 'overlay = extra' 'fingerprint = cat $T/compiler' 'build = cat extra >>app'
	crucible 0 run --rev c0
	seq 50 >extra
	crucible 0 run --rev c1
	says 'the recipe has changed'
	echo 2 >"$T/compiler"
	crucible 0 run --rev c2
	says 'the recipe has changed'
	printf '[crucible]\nthreshold = 1%%\n' >>.crucible
	crucible 0 run --rev c3
	lacks "$stderr" baseline
	same "$(regression_count)" 0
	crucible 0 log
	prints 'new recipe'
	echo 3 >"$T/compiler"
	crucible 0 run --no-bisect
	same "$(regression_count)" 1
}

@test "history is ancestry, not dates or other branches" {
	GIT_COMMITTER_DATE='2030-01-01T00:00' grow a 1 root
	GIT_COMMITTER_DATE='2001-01-01T00:00' grow a 1 parent
	git checkout -q -b side root && grow b 1 sibling && git checkout -q main
	GIT_COMMITTER_DATE='2010-01-01T00:00' grow a 1
	git crucible add a/b 300 --rev root
	git crucible add a/b 100 --rev parent
	git crucible add a/b 1 --rev sibling
	crucible 0 add a/b 200 --json
	json .baseline.commit "$(id parent)"
}

@test "one step is one regression: measured again, narrowed, hunted by hand or merged" {
	grow a 1000 base
	git crucible init --size parts
	crucible 0 run
	git checkout -q -b side && grow b 1 && grow b 500 culprit && grow b 1
	crucible 0 run --no-bisect
	crucible 0 run --no-bisect
	crucible 0 run --rev base..side --no-bisect
	crucible 0 bisect --good culprit~ --bad culprit
	crucible 0 resolve "$(first_regression)"
	git checkout -q main && grow a 1
	crucible 0 run
	git merge -q --no-edit side
	crucible 0 run
	prints 'known regression'
	crucible 0 regressions --json
	json 'map(.state)' '["resolved"]'
}

@test "an accepted regression does not cover a further one that is merged with it" {
	grow a 1000
	git crucible init --size parts
	crucible 0 run
	git checkout -q -b side && grow b 500 accepted
	crucible 0 run
	crucible 0 resolve "$(first_regression)"
	grow b 700 further
	git checkout -q main && grow a 1
	crucible 0 run
	git merge -q --no-edit side
	crucible 0 run
	crucible 0 regressions --open --json
	json '.[].culprits[].commit' "$(id accepted further)"
}

@test "only resolve closes a regression; it records who, when and why; reopen undoes it" {
	levels 3x1
	series a/b 100 200 100
	local regression
	regression=$(first_regression)
	crucible 0 regressions --open --json
	json length 1
	crucible 0 resolve "${regression:0:6}" --fixed -m reverted --json
	json '[.state, .resolution.how, .resolution.who, .resolution.why, (.resolution.when | length > 0)]' \
		'["resolved","fixed","Test <test@example.org>","reverted",true]'
	crucible 0 add a/b 200 --rev c1
	crucible 0 regressions --open --json
	json length 0
	crucible 0 reopen "$regression" --json
	json .state open
	crucible 2 resolve r0000000000
	says 'no regression'
}

@test "decisions are ordered by what they answer, not by clocks or lines" {
	levels 1 1
	series a/b 100 200
	crucible 0 resolve "$(first_regression)"
	crucible 0 reopen "$(first_regression)"
	git notes --ref=crucible/regressions show | jq -c 'if .kind == "reopened" then .time = "1999" else . end' | tac >"$T/note"
	git notes --ref=crucible/regressions add -f -F "$T/note"
	crucible 0 regressions --json
	json '.[0].state' open
}

@test "retract withdraws samples, and later ones count again" {
	levels 1 1
	series a/b 100 200
	crucible 0 retract a/b -m 'a backup was running' --json
	json 'map(.samples)' '[[200]]'
	says 'stays open'
	crucible 2 retract a/b
	crucible 0 add a/b 101
	crucible 0 log --json
	json 'map(.samples)' '[[101],[100]]'
}

@test "regressions lists HEAD and the tracked branches, and --all the rest" {
	levels 1
	git crucible add a/b 100
	git checkout -q -b release/1 && levels 1 && git crucible add a/b 200 && git checkout -q main
	crucible 0 regressions --json
	json length 0
	says '--all'
	printf '[crucible]\nbranch = release/*\n' >.crucible
	crucible 0 regressions --json
	json length 1
}

@test "a shallow clone says that its history is cut" {
	levels 100 200
	git clone -q --depth=1 "file://$PWD" ../shallow && cd ../shallow
	configure
	local command
	for command in run log regressions; do
		crucible 0 "$command"
		says 'history is cut'
		lacks "$stderr" 'no regression'
	done
	crucible 0 bisect
	says 'this clone is shallow; fetching'
}

@test "a value whose check was interrupted is checked by the next run" {
	levels 100 200 200
	configure '[experiment "app"]' 'build = "if [ $(wc -l <$T/builds) = 3 ]; then kill -9 $PPID; fi"'
	crucible 0 run --rev c0
	crucible 137 run --rev c1
	crucible 0 run --json
	json '.regressions[].culprits[].commit' "$(id c1)"
}

@test "steps on sibling branches are two regressions, though their ranges overlap" {
	grow a 1000
	git crucible init --size parts
	crucible 0 run
	grow a 1
	git checkout -q -b side && grow b 200
	crucible 0 run --no-bisect
	crucible 0 resolve "$(first_regression)"
	git checkout -q main && grow c 200 own
	crucible 0 run
	crucible 0 regressions --json
	json '.[] | .state, .culprits[].commit' "open"$'\n'"$(id own)"
}

@test "a branch that adds a step to main's is a regression of its own, hunted or not" {
	grow a 1000
	git crucible init --size parts
	crucible 0 run
	grow a 500 shared
	git checkout -q -b side && grow b 1500 own
	crucible 0 run --no-bisect
	git checkout -q main && grow a 1
	crucible 0 run
	local main side
	main=$(git crucible regressions --json | jq -r '.[0].id')
	crucible 0 resolve "$main"
	side=$(git crucible regressions --all --open --json | jq -r '.[].id')
	crucible 0 bisect "$side" --json
	culprits shared own
	crucible 0 show "$main" --json
	culprits shared
	crucible 0 regressions --all --json
	json 'map(.state)' '["open","resolved"]'
}

@test "so is one that forks from main's regression, and was measured before it" {
	levels 1000 1500 3000
	crucible 0 add a/b 1000 --rev c0
	crucible 0 add a/b 3000 --rev c2
	crucible 0 add a/b 1500 --rev c1
	git reset -q --hard c1
	crucible 0 resolve "$(git crucible regressions --json | jq -r '.[0].id')"
	crucible 0 regressions --all --open --json
	json 'map(.detected.value) | unique' '[3000]'
}

@test "an accepted step that was reverted does not hide a new one" {
	grow a 1000
	git crucible init --size parts
	crucible 0 run
	git checkout -q -b side && grow b 500
	crucible 0 run
	crucible 0 resolve "$(first_regression)"
	git revert --no-edit HEAD
	git checkout -q main && grow a 1
	crucible 0 run
	grow c 200 new
	git merge -q --no-edit side
	crucible 0 run
	crucible 0 regressions --open --json
	json '.[].culprits[].commit' "$(id new)"
}

@test "a hunt across two regressions stands for both, and shows what was decided on each" {
	levels 1000 1500 1700
	configure
	git crucible run --rev c0
	git crucible run --rev c1
	git crucible resolve "$(first_regression)"
	git crucible run
	crucible 0 bisect --good c0
	crucible 0 regressions --json
	json 'map([.state, .baseline.value, .detected.value, (.culprits | length)])' '[["open",1000,1700,2]]'
	crucible 0 show "$(first_regression)"
	prints '+500 B (+50.0%), accepted'
}

@test "a hunt of an added series takes its unit, and does not come between added values" {
	levels 100 100 150 150 300
	git crucible add x/y 100 --rev c0 --unit ms
	git crucible add x/y 150 --rev c3
	crucible 2 bisect "$(first_regression)" --size level
	says 'is measured in ms'
	crucible 0 bisect "$(first_regression)" --output 'cat level' --json
	json .unit ms
	crucible 0 add x/y 300 --json
	json '[.baseline.value, .unit, .regression != null]' '[150,"ms",true]'
}

@test "a bare threshold is refused once the unit changes under it" {
	levels 900us 1.1ms
	git crucible init --output 'cat level' --threshold 50
	crucible 0 run --rev c0
	crucible 2 run
	says 'give it a unit'
	printf '[summary "a/b"]\nthreshold = 50\n' >.crucible
	crucible 0 add a/b 900us --rev c0
	crucible 2 add a/b 1.1ms
	says 'give it a unit'
	printf 'unit = us\n' >>.crucible
	crucible 0 add a/b 1.1ms
	prints 'regression r'
}

@test "of an output that repeats exactly, the latest value stands" {
	levels 100
	git crucible init --output 'echo $VALUE' --samples 3
	VALUE=100 git crucible run
	VALUE=150 git crucible run
	crucible 0 log --json
	json '.[0].value' 150
}
