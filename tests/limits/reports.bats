#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # literal dollars; helpers set the variables

load ../cli/helpers
load caps

# reads FORMAT: $T/in is taken. Sets $output.
reads() {
	capped 0 import --dry-run --json --better lower --format "$1" "$T/in"
}

# rejects FORMAT MESSAGE
rejects() {
	refused 2 "$2" import --better lower --format "$1" "$T/in"
}

@test "the size of a file, or of a stream" {
	levels 1
	truncate -s $((512 * MIB + 1)) "$T/in"
	rejects csv 'larger than 512 MiB; split the file'
	MEMORY=1100 refused 2 'larger than 512 MiB; split the file' import --format go < <(yes)
}

@test "a large file takes a few times its size" {
	levels 1
	{ repeat 'some other output of a test run\n' 2000000 && echo 'test t ... bench: 7 ns/iter (+/- 1)'; } >"$T/in"
	MEMORY=300 reads libtest
	json '.series[].value' 7
}

@test "results in a file" {
	levels 1
	{ echo 'test t ... bench: 7 ns/iter (+/- 1)' && repeat 'test u ... FAILED\n' 1999999; } >"$T/in"
	capped 0 import --format libtest "$T/in"
	echo 'test u ... FAILED' >>"$T/in"
	rejects libtest 'more than 2000000 results, or 512 MiB of names; split the file'
}

@test "samples of one result" {
	levels 1
	echo "{\"results\":[{\"command\":\"a\",\"median\":7,\"times\":[$(repeat 1, 99999)1]}," \
		"{\"command\":\"b\",\"median\":7,\"times\":[$(repeat 1, 100000)1]}]}" >"$T/in"
	reads hyperfine
	json '[.series[].value]' '[1,7]'
	repeat 'BenchmarkA 1 7 ns/op\n' 100000 >"$T/in"
	reads go
	echo 'BenchmarkA 1 7 ns/op' >>"$T/in"
	rejects go 'more than 100000 samples; take fewer'
}

@test "a benchmark's name" {
	levels 1
	echo "test $(repeat x 16384) ... bench: 7 ns/iter (+/- 1)" >"$T/in"
	reads libtest
	json '.series[].series | length <= 1024' true
	sed -i s/x/xx/ "$T/in"
	rejects libtest '16384 bytes'
}

# hyperfine_with JSON: a result beside that, which is itself inside one object.
hyperfine_with() {
	echo "{\"results\":[{\"command\":\"a\",\"median\":7}],\"x\":$1}" >"$T/in"
}

@test "values and nesting of JSON" {
	levels 1
	hyperfine_with "[$(repeat 0, 1000000)0]"
	reads hyperfine
	hyperfine_with "[$(repeat 0, 10000000)0]"
	rejects hyperfine 'more than 10000000 JSON values; split the file'
	hyperfine_with "$(repeat '[' 999)$(repeat ']' 999)"
	reads hyperfine
	hyperfine_with "$(repeat '[' 1000)$(repeat ']' 1000)"
	rejects hyperfine 'nested more than 1000 deep'
	repeat '[' 8000000 >"$T/in"
	rejects hyperfine "$T/in"
}

# junit_at DEPTH: of its one case.
junit_at() {
	echo "$(repeat '<testsuite>' $(($1 - 1)))<testcase name='a' time='7'/>$(repeat '</testsuite>' $(($1 - 1)))" >"$T/in"
}

@test "nesting of XML" {
	levels 1
	junit_at 1000
	reads junit
	json '.series[].value' 7
	junit_at 1001
	rejects junit 'nested more than 1000 deep'
}

@test "columns, cells and the header of CSV" {
	levels 1
	printf 'series,value%s\na/b,7\n' "$(numbered ,c%d 998)" >"$T/in"
	reads csv
	printf 'series,value\na/b,7%s\n' "$(repeat , 999)" >"$T/in"
	rejects csv 'more than 1000 columns; remove those not needed'
	printf 'series,value\na/%s,7\n' "$(repeat x 1023)" >"$T/in"
	rejects csv 'use at most 1024 bytes'
	{ repeat 'title\n' 99 && printf 'series,value\na/b,7\n'; } >"$T/in"
	reads csv
	sed -i '1i title' "$T/in"
	rejects csv header
}

@test "labels of git-perf, and settings of go test" {
	levels 1
	for count in 100 101; do
		printf '0\034n%d\0341700000000\0347%s\n' $count "$(numbered '\034k%d=v' $count)"
	done | git notes --ref=perf-v3 add -F -
	capped 0 import --dry-run --json --format git-perf
	json '[(.series | length), .left_out[].reason]' '[1,"a line of its note is damaged or too large"]'
	{
		echo 'BenchmarkA 1 7 ns/op'
		printf 'long: %s\n' "$(repeat x 252)"
		numbered 'k%d: v\n' 200000
		echo 'BenchmarkA 1 8 ns/op'
	} >"$T/in"
	reads go
	json '.series[1].series | [scan("[a-z0-9]+=")] | length, any(. == "long=")' $'16\nfalse'
}
