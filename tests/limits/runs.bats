#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # literal dollars; helpers set the variables

load ../cli/helpers
load caps

# prints_file [LINE...]: a .crucible whose run prints $T/printed.
prints_file() {
	summary 'executor = output' 'run = cat $T/printed' "$@"
}

measures() {
	git update-ref -d refs/notes/crucible/measurements
	capped 0 run
	capped 0 log --json
	json '.[0].value' "$1"
}

@test "an overlay" {
	levels 1
	summary 'executor = filesize' 'file = data' '[experiment "a"]' 'overlay = data'
	truncate -s $((1024 * MIB + 1)) data
	refused 2 "passes 1024 MiB at 'data'; keep large data outside the tree" run
	truncate -s $((64 * MIB)) data
	capped 0 run
	prints '64 MiB'
}

@test "the end of a huge output is searched, and both ends are logged" {
	levels 1
	summary 'executor = output' 'run = sh $T/flood' 'pattern = took ([0-9]+)'
	echo "echo first; yes | head -c $((300 * MIB)); echo took 7; yes | head -c $((16 * MIB - 20)); echo last" >"$T/flood"
	measures 7
	local log
	log=$(grep -lx first .git/crucible/jobs/*.log)
	[ "$(wc -c <"$log")" -le $((8 * MIB)) ]
	same "$(grep -x 'last\|.the log is too long.*' "$log")" $'[the log is too long, and its middle is left out]\nlast'
}

@test "a progress bar that never ends its line" {
	levels 1
	prints_file
	{ repeat 'é 12%\r' 2000000 && echo 7; } >"$T/printed"
	measures 7
}

@test "millions of lines after the number" {
	levels 1
	prints_file
	{ echo 7 && repeat '\n' 16000000; } >"$T/printed"
	measures 7
}

@test "a pattern beyond ASCII that matches millions of times" {
	levels 1
	{ repeat '1 µs\n' 2000000 && echo '7 µs'; } >"$T/printed"
	prints_file 'pattern = ([0-9]+) µs'
	measures 7
	prints_file 'pattern = "([0-9]+) [\\x{b5}\\x{3bc}]s"'
	measures 7
}

@test "a pattern that backtracks without end gives no earlier match for the last" {
	levels 1
	echo "5 $(repeat a 50) 6 b" >"$T/printed"
	prints_file 'pattern = ((a+)+b|[0-9]+)'
	refused 3 "give a simpler 'pattern'" run
}

@test "an error quotes little of a huge line" {
	levels 1
	repeat x $((4 * MIB)) >"$T/printed"
	prints_file
	refused 3 'printed no number' run
}

@test "a report on standard output" {
	levels 1
	printf 'test t ... bench: 7 ns/iter (+/- 1)\n' >"$T/printed"
	pad "$T/printed" $((16 * MIB - 1))
	summary 'executor = report' 'run = cat $T/printed' 'format = libtest'
	capped 0 run
	prints '7 ns'
	echo >>"$T/printed"
	levels 1
	refused 3 "have it write a report, and set 'file'" run
}

@test "a filter that makes too long a command is left out" {
	levels 100 200
	echo 'echo $# >>$T/words; seq -f "test %0900g ... bench: $(cat level) ns/iter (+/- 1)" 80' >"$T/harness"
	for name in short "$(repeat x 70000)"; do
		summary 'executor = report' "run = X=$name sh \$T/harness" 'format = libtest' 'filter = {names}'
		capped 0 run --rev c0
		capped 0 run --no-bisect
		sort -nu "$T/words" | xargs >>"$T/seen"
		rm "$T/words"
		git update-ref -d refs/notes/crucible/regressions
	done
	same "$(<"$T/seen")" $'0 80\n0'
}

@test "a glob that reaches each file in very many ways" {
	levels 1
	summary 'executor = filesize' "file = $(repeat '**/' 9)f*" '[experiment "a"]' \
		"build = mkdir -p $(repeat d/ 40) && cd $(repeat d/ 40) && seq 3000 | split -l 3 -a 3 - f"
	capped 0 run
	prints '13.57 KiB'
}

@test "work directories in use" {
	levels 100 100
	configure
	capped 0 run --rev c0
	local root=("$XDG_CACHE_HOME"/git-crucible/*/00) slot held
	for slot in {00..98}; do
		exec {held}>"${root[0]%00}$slot.lock"
		flock "$held"
	done
	capped 0 run
	exec {held}>"${root[0]%00}99.lock"
	flock "$held"
	levels 100
	refused 3 'all 100 work directories are in use; wait for another command' run
}

@test "finished jobs" {
	levels 100
	configure
	capped 0 run
	cd .git/crucible/jobs
	jq -c 'range(5010) as $n | .id = "j\(10000000 + $n)"' "$(find . -name '*.json' | head -n 1)" |
		split -l 1 -a 8 --numeric-suffixes=10000000 --additional-suffix=.json - j
	cd "$T/repo"
	capped 0 gc
	same "$(find .git/crucible/jobs -name '*.json' | wc -l)" 5000
}
