#!/usr/bin/env bats
# The `report` executor, with a harness that prints Go's format.

load helpers

# harness [LINE...]: sort and sort/8 take as long as `level` says, hash does not change, and
# fresh exists from level 200 on. Each run notes the benchmarks that it ran in $T/ran.
harness() {
	cat >"$T/harness" <<-'SCRIPT'
		level=$(cat level)
		printf 'Benchmark%s\n' "Sort 10 $level ns/op $((100000 / level)) MB/s" "Sort/8 10 $((2 * level)) ns/op" \
			'Hash 10 5 ns/op' "$([ "$level" -lt 200 ] || echo 'Fresh 1 1 ns/op')" |
			while read -r name rest; do
				if [ -n "$rest" ] && echo "$name" | grep -qE "${1-.}"; then
					echo "$name" >>"$T/ran"
					echo "$name $rest"
				fi
			done
	SCRIPT
	printf '%s\n' '[experiment "app"]' "build = $BUILD" '[summary "app/micro"]' 'executor = report' \
		"run = sh $T/harness" 'format = go' "$@" >.crucible
}

@test "one hunt's builds serve every benchmark that regressed, each in its own direction" {
	levels 21x100 12x200
	harness 'filter = {regex}'
	crucible 0 run --rev c0 --json
	json '.measurements | map(.better) | sort' '["higher","lower","lower","lower"]'
	crucible 0 run
	same "$(grep -c "^culprit $(id c21)" <<<"$output")" 1
	prints 'the same goes for:'
	[ "$(builds)" -le 9 ]
	same "$(grep -c Hash "$T/ran")" 2
	crucible 0 regressions --json
	json '[length, (map(.culprits[].commit) | unique)]' "[3,[\"$(id c21)\"]]"
	crucible 0 regressions
	same "$(grep -c "$(id --short=10 c21)" <<<"$output")" 1
	crucible 0 run --rev c31..c32
	[ "$(builds)" -le 9 ]
}

@test "bisect takes a benchmark, a whole report or a regression, with or without a config" {
	levels 3x100 3x200
	harness
	crucible 0 bisect app/micro/BenchmarkSort/8 --good c0 --json
	culprits c3
	crucible 1 bisect app/micro/BenchmarkNone --good c0
	prints "reports no 'app/micro/BenchmarkNone'"
	crucible 2 bisect app/micro
	says 'give --good'
	rm .crucible
	crucible 0 bisect --report "sh $T/harness" --format go --good c0 --json
	json '[., .group[]] | map(.culprits[].commit) | [length, unique]' "[3,[\"$(id c3)\"]]"
	crucible 0 bisect "$(jq -r .regression <<<"$output")" --report "sh $T/harness" --format go --json
	culprits c3
}

@test "hunting one regression of a report hunts those over the same range" {
	levels 3x100 3x200
	harness
	git crucible run --rev c0
	git crucible run --no-bisect
	crucible 0 bisect "$(first_regression)" --json
	json '.group | map(.state)' '["found","found"]'
}

@test "globs set thresholds, for benchmarks and for added numbers" {
	levels 100 150
	harness 'threshold = 1%' '[summary "app/micro/*Sort*"]' 'threshold = 90%' \
		'[summary "app/micro/BenchmarkSort/8"]' 'threshold = 10%' '[summary "ext/*"]' 'better = higher'
	git crucible run --rev c0
	crucible 0 run --no-bisect --json
	json '.regressions | map(.series)' '["app/micro/BenchmarkSort/8"]'
	crucible 0 add ext/speed 5 --json
	json .better higher
	crucible 0 retract app/micro/BenchmarkSort --json
	json 'map(.series)' '["app/micro/BenchmarkSort"]'
}

@test "reports are read from the files that the run wrote, and compare takes what both sides have" {
	levels 100 200
	echo 'BenchmarkStale 1 1 ns/op' >old.txt
	git add old.txt && git commit -qm stale
	harness 'file = *.txt'
	sed -i 's|/harness$|& >new.txt|' .crucible
	crucible 1 compare c0 HEAD --json
	json '.series | map(.verdict)' '["same","worse","worse","worse"]'
	says 'only one side has: 1'
	harness 'file = *.txt'
	crucible 3 run
	says "wrote no file that matches '*.txt'"
	harness 'filter = -run'
	crucible 2 run
	says '{regex}'
}

@test "benchmarks that moved together are confirmed in the same runs, whatever their names" {
	levels 100 200
	harness 'filter = {regex}'
	# shellcheck disable=SC2016 # for the harness's shell
	sed -i -e 's|Sort/8|Sort[8]{x}|' -e '1a echo "$1" >>"$T/filters"' "$T/harness"
	git crucible run --rev c0
	crucible 0 run --no-bisect --json
	json '.regressions | length' 3
	same "$(grep . "$T/filters" | sort -u)" '^BenchmarkSort$|^BenchmarkSort\[8]\{x}$'
}

@test "a review measures only its ends, and says what fails at the head" {
	levels 50 200 100 broken
	harness
	git crucible run --rev c0
	sed -i 's|/harness$|& .|' .crucible
	: >"$T/builds"
	crucible 0 annotate c1..c2 --run
	same "$(builds)" 2
	prints 'the head does not report it'
	crucible 3 annotate c2..c3 --run --format markdown
	prints 'fails to build or run'
}

@test "one command resolves many regressions" {
	levels 100 200
	harness
	git crucible run --rev c0 && git crucible run
	local ids
	mapfile -t ids < <(git crucible regressions --json | jq -r '.[].id')
	crucible 2 resolve "${ids[0]}" r0000000000
	crucible 0 resolve "${ids[@]}" --json
	json 'map(.state)' '["resolved","resolved","resolved"]'
}

@test "a review judges bytes per operation as detection does, like any size" {
	levels 1 1 1
	local unit
	for unit in B B/op; do
		crucible 0 add "a/in-$unit" 100 --unit $unit --rev c0
		crucible 0 add "a/in-$unit" 150 --unit $unit --rev c1
		crucible 0 add "a/in-$unit" 100 --unit $unit
	done
	crucible 0 annotate c1..c2 --json
	json '.series | map([.outcome, .remark])' '[["improved",null],["improved",null]]'
}
