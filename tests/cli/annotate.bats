#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # literal dollars and backticks; helpers set the variables

load helpers
load services

commit() {
	git add -A
	git commit -q --allow-empty -m "$1"
	[ -z "${2-}" ] || git tag "$2"
}

# app/size is the size of all in src, and `base` is measured by nobody yet.
project() {
	mkdir src doc
	seq 100 199 >src/a.c
	printf '%s\n' '[experiment "app"]' 'build = "cat src/* >app"' 'path = src' \
		'[summary "app/size"]' 'executor = filesize' 'file = app' 'threshold = 10%' >.crucible
	commit start base
}

# A culprit that writes lines 51 to 80 of src/a.c, a few others, and more outside src.
culprit() {
	seq 500 529 >"$T/lines"
	sed -i -e "50r $T/lines" -e '90a 1' src/a.c
	seq 300 >doc/long
	commit "${1-grow}" culprit
}

pinned() {
	crucible 0 annotate base --run --json
	json '.series[0].culprits[] | "\(.commit) \(.path):\(.line)-\(.end_line)"' "$(id culprit) $1"
}

@test "a range's series come worst first, and what is not measured is said" {
	levels 1 1 1
	for row in 'a/worse 100 120' 'a/worst 100 200' 'a/better 100 50' 'a/same 100 101'; do
		read -r series before after <<<"$row"
		record c0 "$series" "$before"
		record c2 "$series" "$after"
	done
	record c0 a/dropped 1
	record c2 a/new 1
	crucible 0 annotate c0..c2 --json
	json '[.series[] | "\(.series) \(.outcome)"] | join(", ")' \
		'a/worst regressed, a/worse regressed, a/better improved, a/dropped unmeasured, a/new unmeasured, a/same steady'
	crucible 1 annotate c0..c2 --check
	prints '2 commits: 2 regressions, 2 series not measured, 1 improved, 1 steady'
	prints '+100 (+100.0%)'
	prints 'the head is not measured'
}

@test "unmeasured never reads as no regression, in any format" {
	levels 1 1
	record c0 a/b 1
	for format in text markdown github gitlab sarif rdjsonl gerrit; do
		crucible 0 annotate c0..c1 --format $format
		prints 'not measured'
		lacks "$output" 'no regression'
	done
	crucible 2 annotate c0..c1 --check
	says 'no series is measured at both ends'
	record c1 a/b 1
	crucible 0 annotate c0..c1 --strict
	prints 'no regression'
	record c0 a/c 1
	crucible 0 annotate c0..c1 --check
	lacks "$output" 'no regression'
	crucible 1 annotate c0..c1 --strict
}

@test "units are converted, directions are per series, and zero is a value" {
	levels 1 1
	record c0 a/time 900us
	record c1 a/time 1.1ms
	record c0 a/rate 100 --better higher
	record c1 a/rate 200
	record c0 a/zero 0
	record c1 a/zero 5
	crucible 0 annotate c0..c1 --json
	json '[.series[] | [.series, .outcome, (.relative | values | . * 100 | round)]]' \
		'[["a/zero","regressed"],["a/time","regressed",22],["a/rate","improved",100]]'
}

@test "noise fails no gate, and samples give an interval" {
	levels 9x1
	for rev in 0 1 2 3 4 5 6 7; do echo "$(id c$rev),a/noisy,$((100 + rev % 2 * 12 - rev))"; done |
		sed '1i commit,series,value' | git crucible import --format csv
	record c8 a/noisy 113
	record c7 a/sampled 100 101 102 99 98 100 101 99 100 100
	record c8 a/sampled 80 81 82 79 78 80 81 79 80 80
	crucible 0 annotate c7..c8 --check --json
	json '[.series[] | [.series, .outcome, .margin > 0.5 and .margin < 5]]' \
		'[["a/sampled","improved",true],["a/noisy","steady",false]]'
}

@test "--run measures, hunts and pins; a resolution opens the gate, but not for more" {
	project
	commit idle
	culprit
	commit idle
	crucible 1 annotate base --run --check
	prints "$(id --short=10 culprit) grow by Test: +122 B (+30.5%), at src/a.c:51-80"
	prints 'The commit was measured, not these lines'
	crucible 0 resolve "$(first_regression)" --accepted -m 'worth it'
	crucible 0 annotate base --check
	prints 'no open regression, 1 resolved'
	prints 'accepted by Test: worth it'
	seq 1000 1100 >src/b.c
	commit more
	crucible 1 annotate base --run --check
	prints 'more by Test'
}

@test "a pin follows edits, renames and odd names" {
	project
	culprit
	pinned src/a.c:51-80
	sed -i -e '1,10d' -e '55c x' src/a.c
	commit edit
	pinned src/a.c:46-70
	git mv src/a.c 'src/b "é",.c'
	sed -i '1i top' src/b*
	commit rename
	pinned 'src/b "é",.c:47-71'
	crucible 0 annotate base --format github
	prints '::error file=src/b "é"%2C.c,line=47,endLine=71,'
	sed -i '42,71c y' src/b*
	sed -i '/^1$/d' src/b*
	commit rewrite
	pinned 'src/b "é",.c:42-42'
	git rm -q src/b*
	mkdir -p src
	seq 100 199 >src/a.c
	commit undo
	crucible 1 annotate base --run --check
	prints 'the head is within the threshold, but the regression is still open'
}

@test "a binary culprit is pinned to its file" {
	project
	head -c 500 /dev/zero >src/logo.png
	commit logo culprit
	pinned src/logo.png:null-null
}

@test "a change cannot loosen its own gate" {
	project
	culprit
	sed -i 's/10%/90%/' .crucible
	echo 'better = higher' >>.crucible
	commit loosen
	crucible 0 run --rev base
	crucible 0 run
	same "$(regression_count)" 0
	crucible 1 annotate base --check
	prints 'not recorded'
	pinned src/a.c:51-80
}

@test "small steps that add up over a range are a regression" {
	levels 100 103 106
	configure
	crucible 0 run --rev c0
	crucible 0 run --rev c0..c2
	crucible 1 annotate c0..c2 --run --check
	same "$(regression_count)" 1
}

@test "--run believes a noisy number only when it is worse side by side" {
	levels 100 100 200
	printf '%s\n' '[experiment "app"]' 'build = true' '[summary "app/speed"]' 'executor = output' \
		'run = "echo $(($(cat level) * ${LOAD:-1}))"' 'samples = 1' 'bisect = false' >.crucible
	LOAD=3 crucible 0 run --rev c1
	crucible 0 run --rev c0
	crucible 0 annotate c0..c1 --run --check
	same "$(regression_count)" 0
	git add .crucible
	git commit -q -m recipe
	echo 400 >level
	echo 'threshold = 900%' >>.crucible
	git commit -q -am loosen
	crucible 1 annotate HEAD^ --run --check
	same "$(regression_count)" 1
}

@test "--run hunts the benchmarks of a report, under the base's globs" {
	printf '%s\n' '[experiment "app"]' 'build = true' '[summary "app/micro"]' 'executor = report' \
		'format = csv' 'run = cat results' '[summary "app/micro/lax*"]' 'threshold = 200%' >.crucible
	printf '%s\n' series,value one,100 lax,100 >results
	commit start base
	printf '%s\n' series,value one,200 lax,200 >results
	commit grow culprit
	commit idle
	pinned results:2-3
	json '[.series[] | "\(.series) \(.outcome)"]' '["app/micro/one regressed","app/micro/lax steady"]'
}

@test "an engine's loss has an interval, and no percentage" {
	levels 300 8
	cat >"$T/make-engine" <<-'SCRIPT'
		echo '#!/bin/sh' >engine
		echo "sed -u 's/^go .*/go nodes $(cat level)/; /^quit/q' | $TEST_ENGINES/toy" >>engine
		chmod +x engine
	SCRIPT
	printf '%s\n' '[engine "toy"]' "build = sh $T/make-engine" 'binary = engine' 'nodes = 100' \
		'threshold = 30' 'bisect = false' >.crucible
	crucible 1 annotate c0..c1 --run --check --json
	json '.series[] | [.series, .change < -100, .margin > 0, .relative, (.regressions | length)]' \
		'["toy/elo",true,true,null,1]'
}

@test "what the base did, before or since the fork, is not the range's" {
	levels 100 200
	configure
	git checkout -q -b topic
	commit idle
	git checkout -q main
	levels 400
	git checkout -q topic
	crucible 0 run --rev c0
	crucible 0 run --no-bisect
	crucible 0 annotate --run --check --json
	json '[.base, .commits, .series[0].outcome]' "[\"$(id c1)\",1,\"steady\"]"
}

@test "a head that does not build is reported, and fails the job" {
	levels 100 broken
	configure
	crucible 3 annotate c0..c1 --run --check
	prints 'not measured'
	says 'fails to build'
	record c0 a/b 1
	record c1 a/b 1
	crucible 3 annotate c0..c1 --run --json
	json '[.gate, .counts.steady]' '["unknown",1]'
}

@test "a benchmark that fails at the head fails the job, and one that is gone gets a warning" {
	printf '%s\n' '[experiment "app"]' 'build = true' '[summary "app/micro"]' 'executor = report' \
		'format = google-benchmark' 'run = cat results' >.crucible
	row='1 ns 1 ns 9' broken="ERROR OCCURRED: 'no'"
	printf '%s\n' 'Benchmark Time CPU Iterations' "BM_a $row" "BM_b/8 $row" "BM_never $broken" >results
	commit start base
	sed -i "s|^BM_b.*|BM_b/8 $broken|" results
	commit break breaks
	sed -i /BM_b/d results
	commit remove removes
	# The second time, both ends are measured already.
	for launcher in '' '' env; do
		git config crucible.launcher "$launcher"
		crucible 3 annotate base..breaks --run --check
		prints 'the head fails to build or run'
		says "its harness says that 'app/micro/BM_b/8' failed"
	done
	crucible 0 annotate base..removes --run --check
	says "'app/micro/BM_b/8' has a value at the base and none at the head"
	crucible 0 annotate breaks..removes --run --check
	lacks "$stderr" warning
}

@test "gerrit pins nothing on a merge, whose files may not be those of its patch set" {
	project
	git checkout -q -b topic
	seq 100 107 >src/b.c
	commit one
	git checkout -q main
	seq 100 107 >src/c.c
	commit other fork
	git merge -q --no-edit topic
	sed -i 's|cat src/\* >app|cat src/a.c $(test -e src/b.c -a -e src/c.c \&\& echo src/*) >app|' .crucible
	crucible 0 annotate fork --run --json
	json '.series[0].culprits[] | [.commit, .path]' "[\"$(id HEAD)\",\"src/b.c\"]"
	crucible 0 annotate fork --format gerrit
	json '.comments | keys' '["/PATCHSET_LEVEL"]'
}

@test "bad ranges and options are refused" {
	levels 1 1
	crucible 2 annotate c1..c0
	says 'holds no commits'
	crucible 2 annotate nowhere..c1
	says "unknown revision 'nowhere'"
	crucible 2 annotate --format sarf
	says "did you mean 'sarif'"
	crucible 2 annotate --label 'a -->'
	says 'cannot be a label'
	on_github c0 c1 stranger/r
	GITHUB_EVENT_NAME=pull_request_target crucible 2 annotate --run
	says "a fork's code"
}

@test "each format has what its tool requires" {
	project
	culprit
	crucible 0 annotate base --run --format gitlab
	json '.[] | [.check_name, .severity, .location.path, .location.lines.begin]' \
		'["git-crucible/regression","major","src/a.c",51]'
	fingerprint=$(jq -r '.[0].fingerprint' <<<"$output")
	echo 1 >>src/a.c
	commit more
	crucible 0 annotate base --run --format gitlab
	json '.[0].fingerprint' "$fingerprint"
	crucible 0 annotate base --format rdjsonl
	json '[.severity, .location.path, .location.range.start.line]' '["ERROR","src/a.c",51]'
	crucible 0 annotate base --format gerrit
	json '.comments | keys' '["/PATCHSET_LEVEL"]'
	crucible 0 annotate base..culprit --format gerrit
	json '[.tag, (.comments["src/a.c"][] | .line, .unresolved)]' '["autogenerated:crucible",51,true]'
	crucible 0 annotate base --format sarif
	json '.runs[0].results[] | [.ruleId, .level, .locations[0].physicalLocation.region.endLine]' \
		'["regression","error",80]'
}

@test "the SARIF validates against the schema that SARIF_SCHEMA names" {
	[ -n "${SARIF_SCHEMA-}" ] || skip 'SARIF_SCHEMA is not set'
	project
	culprit "$HOSTILE"
	git mv src/a.c 'src/a b.c'
	commit rename
	record base a/dropped 1
	crucible 0 annotate base --run --format sarif --label linux
	json '.runs[0].results | length' 2
	python3 -c 'import json, sys, jsonschema
jsonschema.validate(json.load(sys.stdin), json.load(open(sys.argv[1])))' "$SARIF_SCHEMA" <<<"$output"
}

@test "subjects, authors, names and units stay text" {
	project
	GIT_AUTHOR_NAME='@team ##[x]' culprit "$HOSTILE"
	record base "::error::/$HOSTILE" 1 --unit @unit
	record culprit "::error::/$HOSTILE" 2
	for format in text markdown github gitlab sarif rdjsonl gerrit; do
		crucible 0 annotate base --run --format $format
		prints '@all'
		lacks "$output$stderr" '##['
		same "$(grep -c '^ *::error::' <<<"$output")" 0
	done
	crucible 0 annotate base --format github
	prints '100%250A'
	crucible 0 annotate base --format sarif
	prints '\\[x\\]('
	crucible 0 annotate base --format markdown
	same "$(sed -e 's/```` [^`]*```[^`]* ````//g' -e 's/`[^`]*`//g' <<<"$output" | grep -c '[@<[]')" 0
	same "$(grep '^|' <<<"$output" | sed 's/\\|//g' | tr -cd '|\n' | sort -u)" '|||||||'
}

@test "5,000 series are cut to fit, worst first, saying how many are left out" {
	levels 1 1
	record_many c0 5000 10000
	record_many c1 5000 '11000 + n'
	crucible 0 annotate c0..c1 --format markdown
	[ "${#output}" -le 65000 ]
	same "$(grep -m1 -o 'bench/s[0-9]*' <<<"$output")" bench/s5000
	prints "$((5000 - $(grep -c 'bench/s' <<<"$output"))) more series are left out"
	on_github c0 c1
	head -c 1000000 /dev/zero | tr '\0' x >"$T/summary"
	crucible 0 annotate --format github
	same "$(grep -c '^::error' <<<"$output")" 10
	prints '::notice title=git crucible summary::5000 regressions; 4990 more marks'
	[ "$(wc -c <"$T/summary")" -le 1048576 ]
	grep -q 'more series are left out' "$T/summary"
}

@test "the range comes from the job: a request, a merge queue or a push" {
	levels 4x1
	range() {
		crucible 0 annotate --json
		json '.base, .head' "$(id "$@")"
	}
	range c2 c3
	on_gitlab c0 c3
	range c0 c3
	CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=$(id c2) range c0 c2
	on_github c1 c2
	GITHUB_SHA=$(id c3) range c1 c2
	echo "{\"merge_group\": {\"base_sha\": \"$(id c0)\"}}" >"$T/event"
	GITHUB_SHA=$(id c2) range c0 c2
	echo "{\"before\": \"$(id c1)\"}" >"$T/event"
	GITHUB_SHA=$(id c3) range c1 c3
}

@test "a shallow clone is deepened in a job, and otherwise says that history is cut" {
	levels 100 100 100 100
	record c0 a/b 1
	record c3 a/b 1
	git clone -q --depth 1 "file://$T/repo" "$T/clone"
	cd "$T/clone"
	git fetch -q --depth 1 origin tag c0
	crucible 0 fetch
	crucible 2 annotate c0..HEAD --check
	prints 'history is cut'
	lacks "$output" 'no regression'
	on_github c0 HEAD
	crucible 0 annotate --check
	prints '3 commits: no regression'
}

@test "a job that has checked out only the merge of a request gets both its ends" {
	levels 70x100
	git checkout -q -b topic c3
	levels 100 200
	git checkout -q -b merged main
	git merge -q -s ours -m merge topic
	on_github main topic
	git clone -q --depth 1 --no-tags "file://$T/repo" "$T/clone"
	fork=$(id c3) culprit=$(id topic)
	git checkout -q main
	cd "$T/clone"
	configure
	crucible 1 annotate --run --check --json
	json '[.base, .commits, .series[0].culprits[0].commit]' "[\"$fork\",2,\"$culprit\"]"
}

@test "--sync shares the notes, and a remote that refuses them changes no verdict" {
	levels 100 200
	git clone -q "$T/repo" "$T/clone"
	record c0 a/b 1
	record c1 a/b 1
	printf '#!/bin/sh\nexit 1\n' >.git/hooks/pre-receive
	chmod +x .git/hooks/pre-receive
	cd "$T/clone"
	configure
	crucible 1 annotate c0..c1 --run --sync --check
	prints '1 regression, 1 steady'
	says 'the notes stay in this clone'
	rm "$T/repo/.git/hooks/pre-receive"
	crucible 0 annotate c0..c1 --sync
	cd "$T/repo"
	same "$(regression_count)" 1
}
