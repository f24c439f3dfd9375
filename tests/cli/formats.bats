#!/usr/bin/env bats

load helpers
load importing

SHARED=$BATS_TEST_DIRNAME/../../../shared/data/formats

@test "google-benchmark: output between rows, repetitions, aggregates, counters and the table" {
	levels 1
	sample google-benchmark.json
	gives 'BM_sort/8 = 13 us lower' 'BM_sort/8:items_per_second = 500 items/s higher' \
		'BM_only = 7 ms lower' 'BM_running_mean = 2 ns lower'
	omits 'BM_sort/8:ratio: not a finite number' 'BM_sort/8_median: an aggregate of other rows' \
		'BM_only_mean: an aggregate of other rows' 'BM_f(NaN): not a finite number' \
		'BM_broken: failed' 'BM_absent: skipped' 'BM_sort/8:swaps: no direction is known'
	says "left out 'BM_broken': failed"
	sample google-benchmark.txt
	gives 'BM_copy<int, 2>/64 = 41.5 ns lower'
	omits 'BM_copy<int, 2>/64_stddev: an aggregate of other rows' 'BM_broken: failed'
}

@test "hyperfine: parameters tell equal commands apart, and a killed one is left out" {
	levels 1
	sample hyperfine.json
	gives './app (n=1) = 0.25 s lower' './app (n=2) = 2 s lower' 'one\x0atwo = 3 s lower'
	omits 'killed: failed'
	sample hyperfine.txt
	gives './app --fast = 12.5 ms lower'
	omits 'false: failed'
}

@test "go: a benchmark's own output, packages, metrics, failures and -json" {
	local a=example.org/a.Benchmark b=example.org/b.Benchmark
	levels 1
	sample go.txt
	gives "${a}Parse-4 = 21 ns/op lower" "${a}Parse-4:MB/s = 5 MB/s higher" \
		"${a}Parse-4:allocs/op = 1 allocs/op lower" "${b}Parse-4 = 7 ns/op lower" \
		"${b}Parse-4:score = 9 score higher"
	omits "${a}Bad-4: failed" "${a}Later: skipped" "${b}Crash-4: failed" \
		"${a}Parse-4:hits/op: no direction is known"
	sample go.txt --better higher
	json '[.series[].better[0:1]] | add' lhhllh
	sample go.json
	gives "${a}Parse-4 = 20 ns/op lower"
}

@test "libtest and criterion" {
	levels 1
	sample libtest.txt
	gives 'parse (a) = 1250.5 ns/iter lower' 'parse:MB/s = 800 MB/s higher' \
		'noisy = 7 ns/iter lower' 'parse (b) = 9 ns/iter lower'
	omits 'broken: failed'
	sample criterion.txt
	gives 'parse = 1.01 µs lower' 'a group/with a very long name = 2 ps lower'
	omits 'broken: the run panicked there'
	crucible 0 import --format criterion "$SAMPLES/criterion.json"
	crucible 0 log --json
	json '.[] | [.series, .samples]' '["criterion/parse",[5,5,5,5,5,5,5,5,5,7]]'
}

@test "pytest-benchmark, jmh and benchmarkdotnet" {
	levels 1
	sample pytest-benchmark.json
	gives 't.py::test_a[nan] = 2 s lower' 't.py::test_b = 0.5 s lower'
	sample jmh.json
	gives 'a.B.c/n=8 (thrpt,threads=1) = 4 ops/ms higher' 'a.B.c/n=8:gc.alloc.rate.norm = 16 B/op lower' \
		'a.B.c/n=8 (sample,threads=1) = 0.25 ms/op lower'
	omits 'a.B.d: not a finite number'
	sample benchmarkdotnet.json
	gives 'A.B.C(N: 1) (Runtime=.NET 8.0) = 3 ns lower' 'A.B.C(N: 1) (ShortRun) = 5 ns lower' \
		'B.D(N=2) = 7 ns lower' 'B.D(N=2):B/op = 24 B/op lower'
	omits 'A.B.E: failed'
}

@test "catch2 and junit" {
	levels 1
	sample catch2.txt
	gives 'Sorting/small/size 10 = 2.5 us lower' \
		'Sorting/small/a name that is long enough to be wrapped 20 = 2 min lower' \
		'Sorting/small/xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxyz = 4 ns lower'
	omits 'Sorting/small/throws: failed'
	sample junit.xml
	gives 'a.B.c < d = 1234.5 s lower' 'same (one) = 0.25 s lower' 'same (two) = 0.5 s lower'
	omits 'bad: failed' 'off: skipped' 'untimed: no time is given'
}

@test "bencher and the action's custom JSON ask for a direction once, where none is clear" {
	levels 1 2
	sample bencher.json
	gives 'parse = 20 ns lower' 'parse:throughput = 5 ops/s higher' 'parse:p99-latency = 3  lower' \
		'app:File Size = 4096 B lower'
	sample github-action-benchmark.json
	gives 'start = 12.5 ms lower' 'serve = 70 req/s higher'
	echo '{"a": {"score": {"value": 1}}}' >bencher
	echo '[{"name": "free", "unit": "MB", "value": 1}]' >github-action-benchmark
	for format in bencher github-action-benchmark; do
		crucible 2 import --format $format $format
		says '--better'
		crucible 0 import --format $format $format --better higher --rev c0
		crucible 0 import --format $format $format --json
		json '.series[].better' higher
	done
}

@test "a byte-order mark, CRLF, UTF-16 and colour change nothing" {
	local file clean
	levels 1 2
	for file in "$SAMPLES"/*; do
		file=${file##*/}
		[[ $file != git-perf* ]] || continue
		clean=$(git crucible import -n --json --format "${file%.*}" <"$SAMPLES/$file")
		{ printf '\xef\xbb\xbf' && sed 's/.*/\x1b[32m&\x1b[0m\r/' "$SAMPLES/$file"; } >saved
		crucible 0 import -n --json --format "${file%.*}" saved
		same "$output" "$clean"
		iconv -f UTF-8 -t UTF-16 "$SAMPLES/$file" >saved
		crucible 0 import -n --json --format "${file%.*}" saved
		same "$output" "$clean"
	done
}

@test "every wrong format is an error that names the right one" {
	local formats format file
	levels 1 2
	formats=$(find "$SAMPLES" -type f ! -name 'git-perf*' | sed 's|.*/||; s|\..*||' | sort -u)
	for file in google-benchmark.json go.txt criterion.txt jmh.json csv.csv jsonl.jsonl; do
		for format in $formats; do
			[ "$format" != "${file%.*}" ] || continue
			crucible 2 import --format "$format" "$SAMPLES/$file"
			says "looks like ${file%.*};"
		done
	done
	same "$(notes_tips)" ''
	crucible 2 import --format hyperfin "$SAMPLES/go.txt"
	says "did you mean 'hyperfine'?"
	crucible 2 import "$SAMPLES/go.txt"
	says 'google-benchmark, hyperfine'
	crucible 2 import --format go /dev/null
	says 'no results'
}

@test "fresh output of hyperfine, in colour" {
	command -v hyperfine >/dev/null || skip 'no hyperfine'
	levels 1
	hyperfine -N -i --runs 3 --style full --export-json times.json true false >console 2>&1
	grep -q $'\e' console
	crucible 0 import --format hyperfine times.json
	says "left out 'false': failed"
	crucible 0 log --json
	json '.[] | [.series, .samples]' "$(jq -c '["hyperfine/true", .results[0].times]' times.json)"
	crucible 0 import -n --json --format hyperfine console
	json '.series[].series' hyperfine/true
}

@test "fresh output of Google Benchmark, in colour" {
	pkg-config --exists benchmark && command -v c++ >/dev/null || skip 'no Google Benchmark'
	levels 1
	c++ -x c++ - -o bench -lbenchmark -lpthread <<-'END'
		#include <benchmark/benchmark.h>
		#include <cstdio>
		static void loop(benchmark::State &state) { puts("{chatter]"); for (auto _ : state) {} }
		static void broken(benchmark::State &state) { state.SkipWithError("no"); }
		BENCHMARK(loop)->Repetitions(3)->Iterations(1000);
		BENCHMARK(broken);
		BENCHMARK_MAIN();
	END
	./bench --benchmark_format=json --benchmark_out=clean.json >stdout.json
	crucible 0 import --format google-benchmark stdout.json
	crucible 0 log --json
	json '.[].samples' "$(jq -c '[.benchmarks[0:3][].real_time]' clean.json)"
	./bench --benchmark_color=true >console
	grep -q $'\e' console
	crucible 0 import -n --json --format google-benchmark console
	json '.series[].series' google-benchmark/loop/iterations:1000/repeats:3
}

format_of_folder() {
	case $1 in
	criterion-*) echo criterion ;;
	bencher-bmf) echo bencher ;;
	gha-custom) echo github-action-benchmark ;;
	*) echo "$1" ;;
	esac
}

# Each line of expected.txt is FILE|END OF A NAME|VALUE|UNIT|DIRECTION|OPTIONS.
@test "other projects' files give the values that their README expects" {
	local file name value unit better options
	[ -f "$SHARED/expected.txt" ] || skip 'no ../shared/data/formats/expected.txt'
	levels 1
	while IFS='|' read -r file name value unit better options; do
		# shellcheck disable=SC2086 # a list of words
		crucible 0 import -n --json --format "$(format_of_folder "${file%/*}")" $options "$SHARED/$file"
		same "$(jq -r --arg name "$name" --argjson value "$value" '.series[] |
			select(.series | endswith($name)) | "\((.value - $value | fabs) <= 1e-12 * $value) \(.unit) \(.better)"
			' <<<"$output")" "true $unit $better"
	done <"$SHARED/expected.txt"
	for file in google-benchmark/old-stddev-rows.json junit/entities.xml junit/testng.xml; do
		crucible 2 import --format "${file%/*}" "$SHARED/$file"
		says 'left out'
	done
	same "$(($(cut -d '|' -f 1 "$SHARED/expected.txt" | sort -u | wc -l) + 3))" \
		"$(find "$SHARED" -mindepth 2 -type f | wc -l)"
}
