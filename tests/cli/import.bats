#!/usr/bin/env bats

load helpers
load importing

@test "an import is one notes commit, and a second one changes nothing, also in another clone" {
	local tips
	levels 1 2
	git clone -q . ../other
	crucible 0 import --format csv "$SAMPLES/csv.csv"
	prints 'imported 3 measurements of 2 series on 2 commits'
	same "$(git rev-list --count refs/notes/crucible/measurements)" 1
	crucible 0 log app/start --json
	json '.[] | [.commit, .unit, .samples]' "[\"$(id c1)\",\"µs\",[1250.75]]
[\"$(id c0)\",\"ms\",[12.5,13.25]]"
	tips=$(notes_tips)
	crucible 0 import --format csv --json - <"$SAMPLES/csv.csv"
	json '[.added, .known]' '[0,3]'
	same "$(notes_tips)" "$tips"
	git -C ../other crucible import --format csv "$SAMPLES/csv.csv"
	git fetch -q ../other refs/notes/crucible/measurements:refs/notes/theirs
	git notes --ref=crucible/measurements merge -q -s cat_sort_uniq refs/notes/theirs
	crucible 0 log app/start --json
	json '[.[].samples | length]' '[1,2]'
}

@test "a file is imported whole or not at all, and the error names the line" {
	local head='commit,series,value,unit\nc0,a/b,1,ms\n' row cause
	levels 1 2
	while IFS='|' read -r row cause; do
		csv 2 "$head$row\n"
		says 'line 3: '
		says "$cause"
	done <<-END
		nowhere,a/b,1,ms|unknown revision 'nowhere'
		$(id 'c0^{tree}'),a/b,1,ms|unknown revision
		$(printf '%040d' 7),a/b,1,ms|--keep-unknown
		,a/b,1,ms|no commit
		c1,a/b,NaN,ms|not a finite number
		c1,a/b,fast,ms|not a number
		c1,a/b,1,5,ms|more cells than the header
		c1,a/b,"1,234",ms|ambiguous
		c1,a/b,1,B|cannot be compared
		c0,a/b,1,B|cannot be compared
		c1,b,1,ms|--prefix
		c1,"a/b,1,ms|quote
		c1,a/b,1,\\xb5s|not UTF-8
	END
	printf 'series,value\na/b,1\n' >good.csv
	crucible 2 import --format csv good.csv absent.csv
	says "'absent.csv': cannot read it"
	csv 2 "$head" --rev c1
	says 'leave out --rev'
	same "$(notes_tips)" ''
}

@test "CSV as spreadsheets save it gives the same values" {
	local text
	levels 1
	while read -r text; do
		csv 0 "$text" --dry-run --json
		gives 'a/b = 1234.5 ms lower' 'a/c = 1.125 ms lower'
	done <<-'END'
		series,value,unit\na/b,1234.5,ms\na/c,1.125,ms
		\xef\xbb\xbfSeries;VALUE;Unit\r\na/b;1234,5;ms\r\na/c;1,125;ms\r\n
		sep=;\nseries;value;unit\na/b;1.234,5;ms\n;;\na/c;1,125;ms\n;;\n
		Our "best" times,,\n\nunit\tvalue\tseries\t\nms\t1,234.5\ta/b\nms\t1.125\ta/c\n
		SHA, series , value\rHEAD, a/b , 1234.5 ms\rSHA,series,value\rc0,"a/c","1.125ms"\r
	END
	csv 2 'series;value\na/b;1,5\na/c;1.234\n'
	says "line 3: the point in '1.234' is ambiguous"
	csv 2 'series,value,sha,commit\na/b,1,c0,c0\n'
	says 'two columns give the commit'
	csv 0 'series,value,comit\na/b,1,c0\n'
	says "left out 'comit': an unknown column"
}

@test "units and directions agree with add and with the config" {
	levels 1 2 3
	crucible 0 add a/time 900us --rev c0
	crucible 0 add a/score 5 --better higher --rev c0
	csv 2 'series,value,unit\na/time,1,B\n'
	says "'a/time' is measured in us, which cannot be compared with B"
	csv 0 'series,value\na/time,1000\na/score,6\na/new,7\n' --rev c1 --json
	gives 'a/time = 1000 us lower' 'a/score = 6  higher' 'a/new = 7  lower'
	csv 0 'series,value,unit\na/time,1.5,ms\n'
	crucible 0 log a/time --json
	json '.[0].change' 0.5
	crucible 2 add a/time 1B
	printf '[summary "a/set"]\nbetter = higher\naggregate = max\n' >.crucible
	csv 2 'series,value\nset,1\n' --prefix a --better lower
	says 'says that higher is better'
	csv 0 'series,value\nset,1\nset,2\nset,9\n' --prefix a --unit KiB --json
	gives 'a/set = 9 KiB higher'
}

@test "a retracted import stays retracted, unless its direction is corrected" {
	levels 1
	csv 0 'series,value\na/b,1\n'
	crucible 0 retract a/b
	csv 0 'series,value\na/b,1\n'
	crucible 0 log --json
	json length 0
	csv 0 'series,value\na/b,1\n' --better higher
	crucible 0 log --json
	json '.[].better' higher
}

# Puts this repository's commits in place of a sample's.
with_commits() {
	sed "s/1\{40\}/$(id c0)/; s/2\{40\}/$(id c1)/" "$SAMPLES/$1"
}

@test "moving in from github-action-benchmark's data.js" {
	levels 1 2 3
	with_commits github-action-benchmark.js >data.js
	crucible 0 import --format github-action-benchmark data.js --json
	gives 'Go/BenchmarkA = 21 ns/op lower' 'Go/BenchmarkA - MB/s = 5 MB/s higher' \
		'Free/memory = 150 Megabytes higher' 'C++/BM_a = 3 us lower'
	crucible 0 show c1 --json
	json '.measurements[] | [.time, .cpu]' '["2023-11-14T22:15:00.000000Z",""]'
	echo '{"benchmarks": [{"name": "BM_a", "real_time": 3, "time_unit": "us"}]}' >now.json
	crucible 0 import --format google-benchmark --prefix C++ now.json
	crucible 0 log C++ --json
	json '[.[].change]' '[0,null]'
	crucible 0 import --format github-action-benchmark "$SAMPLES/github-action-benchmark.js"
	says 'this clone lacks 2 of the 2 commits'
}

@test "moving in from git-perf's notes, with those that it has yet to push" {
	local commit line
	levels 1 2
	crucible 2 import --format git-perf
	says 'git fetch origin refs/notes/perf-v3'
	while read -r commit line; do
		git notes --ref=perf-v3 append -m "$line" "$commit"
	done < <(with_commits git-perf.txt)
	git update-ref refs/notes/perf-v3-write-1 refs/notes/perf-v3
	git notes --ref=perf-v3-write-1 append -m $'7\x1cbuild\x1c1700000200.0\x1c14.0\x1cos=linux\x1cci=true' c1
	mkdir below && cd below
	crucible 0 import --format git-perf --unit s
	says "left out 'bench::a::mad'"
	says "left out 'test::b'"
	says 'a line of its note is damaged'
	crucible 0 log --json
	json '[.[] | [.series, .unit, .samples]] | sort | .[]' '["git-perf/bench::a::mean","ns",[5000]]
["git-perf/build (os=linux)","s",[10,11]]
["git-perf/build (os=linux)","s",[12,14]]
["git-perf/build (os=mac)","s",[30]]'
	crucible 0 import --format git-perf --unit s --json
	json .added 0
}

# A hunted and resolved regression, a retraction, and values that are hard to print or pool.
fill() {
	levels 3x100 2x200
	configure
	crucible 0 run --rev c0
	crucible 0 run
	crucible 0 resolve "$(first_regression)"
	crucible 0 add '=x/a;-b, "c"' 0.30000000000000004 -1e-7 9007199254740991 --unit ops/s
	crucible 0 add other/gone 1
	crucible 0 retract other/gone
	printf '[summary "other/sum"]\naggregate = sum\n' >>.crucible
	crucible 0 add other/sum 1 2
	crucible 0 add other/sum 2 3
	git clone -q . ../fresh
}

@test "JSON Lines gives a fresh clone the same notes, of whatever kind" {
	local ref
	fill
	git notes --ref=crucible/measurements append -m \
		"{\"v\":1,\"id\":\"m1\",\"commit\":\"$(id c0)\",\"kind\":\"novel\",\"a\":{\"b\":[0.30000000000000004]}}" c0
	git crucible export --format jsonl >../all.jsonl
	git -C ../fresh crucible import --format jsonl ../all.jsonl
	same "$(git -C ../fresh crucible log --json)" "$(git crucible log --json)"
	same "$(git -C ../fresh crucible regressions --all --json)" "$(git crucible regressions --all --json)"
	same "$(regression_count)" 1
	for ref in measurements regressions; do
		same "$(git -C ../fresh log --notes=crucible/$ref --format=%N | sort -u)" \
			"$(git log --notes=crucible/$ref --format=%N | sort -u)"
	done
	crucible 0 import --format jsonl ../all.jsonl --json
	json .added 0
	crucible 0 export --json
	json '.[]' "$(jq -c . ../all.jsonl)"
	crucible 0 export --json app
	json '[.[].series // empty] | unique' '["app/size"]'
	json 'any(.kind == "resolved")' true
}

@test "JSON Lines with a damaged or newer record is refused whole" {
	levels 1
	sed '1s/\[0.3[0-9]*\]/[]/' "$SAMPLES/jsonl.jsonl" >bad
	crucible 2 import --format jsonl bad
	says 'line 1: this is not a whole record'
	sed '2s/"v":1/"v":2/' "$SAMPLES/jsonl.jsonl" >bad
	crucible 2 import --format jsonl bad
	says 'line 2: this record is from a newer'
	same "$(notes_tips)" ''
}

@test "CSV gives a fresh clone the same values, and a spreadsheet no formula" {
	local values='[.[] | [.commit, .series, .platform, .recipe, .unit, .better, .value]] | sort'
	fill
	crucible 0 export
	prints "$(id HEAD),\"'=x/a;'-b, \"\"c\"\"\",-1e-07,ops/s,higher,"
	lacks "$output" other/gone
	git -C ../fresh crucible import --format csv <<<"$output"
	same "$(git -C ../fresh crucible log --json | jq "$values")" "$(git crucible log --json | jq "$values")"
	same "$(git -C ../fresh crucible export)" "$output"
	crucible 2 export --format xml
	says 'csv, jsonl'
	crucible 0 export none
	says 'no such series'
}

@test "other people's text cannot act on the terminal through import or export" {
	levels 1
	printf '{"results": [{"command": "a\\u001b]0;x\\u0007", "times": [1], "exit_codes": [1]},
		{"command": "b\\u001b[2J", "times": [1]}]}' >in.json
	crucible 0 import --format hyperfine in.json --dry-run
	lacks "$output" $'\e'
	says 'a\x1b]0;x\x07'
	with_commits jsonl.jsonl | sed '1s|a/b|a/\\u009b\\u001b|; 2d' >in.jsonl
	crucible 0 import --format jsonl in.jsonl
	crucible 0 export --format jsonl
	prints 'a/\u009b\u001b'
	crucible 0 export
	prints 'a/\x9b\x1b'
}

@test "many notes go into one sound pack" {
	levels 400x1
	git rev-list HEAD | sed 's|$|,a/b,1|; 1i commit,series,value' >values.csv
	crucible 0 import --format csv values.csv
	[ "$(git count-objects | cut -d ' ' -f 1)" -le 101 ]
	git fsck --strict --no-dangling
	crucible 0 add a/b 1
	crucible 0 log --json
	json length 400
}

@test "importing our own CSV into the notes that it came from adds only what was changed" {
	levels 2x1
	crucible 0 add a/b 1 2 --unit ms
	crucible 0 add a/b 0.003 --unit s
	crucible 0 add a/c 7 --rev c0
	git crucible export --format csv >"$T/own.csv"
	crucible 0 add a/b 4 --unit ms
	crucible 0 import --format csv "$T/own.csv" --json
	json '[.added, .known]' '[0,2]'
	sed -i 's|a/c,7|a/c,8|' "$T/own.csv"
	crucible 0 import --format csv "$T/own.csv" --json
	json '[.added, .known]' '[1,1]'
}
