#!/usr/bin/env bats
# Engine matches. Openings are random, so the differences planted here are too large to miss.

load helpers

# engine [LINE...]: a .crucible in which each commit is the toy engine at the node limit in its
# `level`, or the mock engine with that fault.
engine() {
	cat >"$T/make-engine" <<-'SCRIPT'
		echo >>"$T/builds"
		case $(cat level) in
		broken) exit 1 ;;
		absent) exit 0 ;;
		[a-z]*) echo "exec $TEST_ENGINES/mock Fault=$(cat level) Say=a1a1" ;;
		*) echo "sed -u 's/^go .*/go nodes $(cat level)/; /^quit/q' | $TEST_ENGINES/toy" ;;
		esac | sed '1i #!/bin/sh' >engine
		[ -s engine ] && chmod +x engine
	SCRIPT
	printf '%s\n' '[engine "toy"]' "build = sh $T/make-engine || test -e engine -a \$(cat level) = absent" \
		'binary = engine' 'nodes = 100' "$@" >.crucible
}

# play ARGUMENT...: a match so short that either verdict may come. Sets $output.
play() {
	output=$(git crucible compare "$@" --json) || [ $? -eq 1 ]
}

match_records() {
	git log --format=%N --notes=crucible/measurements --all | jq -cs 'map(select(.kind == "match"))'
}

@test "bisect finds the weaker commit past one that is broken, and says that nodes differ" {
	levels 3x300 broken 300 300 3x8
	engine 'threshold = 30'
	crucible 0 bisect --engine toy --good c0 --confidence 99.9% --json
	culprits c6
	json '[.series, .unit, .cost.runs, .cost.games > 0, .culprits[0].change < -100]' '["toy/elo","Elo",0,true,true]'
	json '.remarks | any(contains("searched different node counts"))' true
	says 'takes about'
	crucible 0 bisect --engine toy --good c0 --confidence 99.9%
	prints "culprit $(id c6)"
	prints '0 games'
	lacks "$output" '%)'
	crucible 0 log toy/elo --json
	json "map(select(.commit == \"$(id c0)\"))[0] | [.value, .margin]" '[0,0]'
	json '.[0] | [.value < -100, .margin > 0, .samples]' '[true,true,[]]'
	crucible 0 show "$(first_regression)"
	prints "culprit $(id c6)"
}

@test "a classic hunt needs no config, and steps back to a good commit" {
	levels 300 300 8 8
	engine
	rm .crucible
	crucible 0 bisect --build "sh $T/make-engine" --uci engine --nodes 100 --threshold 100 \
		--strategy classic --confidence 99.9% --json
	culprits c2
}

@test "compare tests by SPRT, and exits 1 on a loss" {
	levels 300 8
	engine
	crucible 1 compare c0 c1 --engine toy --elo0 -60 --alpha 0.001 --beta 0.1%
	prints 'toy/elo at nodes 100: worse'
	prints 'H0 accepted'
	prints LOS
	crucible 0 compare c1 c0 --engine toy --elo0 0 --elo1 60 --normalized --json
	json '.series[0] | [.verdict, .sprt.accepted, .matches[0].elo > 100]' '["better","H1",true]'
}

@test "commits that play identically are cleared at once" {
	levels 30 30
	engine 'threshold = 1'
	crucible 0 compare c0 c1 --engine toy
	prints 'the two play identically'
	prints ': 100 games'
	crucible 1 bisect --engine toy --good c0 --threshold 10 --json
	json '[.state, .cost.games]' '["no-change",0]'
}

@test "matches add up, but not across conditions, and can be retracted" {
	levels 30 20
	engine
	play c0 c1 --games 6
	play c1 c0 --games 10
	json '[.cost.games, .series[0].matches[0].games]' '[4,10]'
	play c0 c1 --games 4 --depth 1
	json '.series[0].matches[0].games' 4
	same "$(match_records | jq -c 'map(.conditions) | unique')" '["depth 1","nodes 100"]'
	crucible 0 retract toy/elo --rev c0
	crucible 0 log --json
	json . '[]'
}

@test "an opening counts once, though two machines play it and the book runs out" {
	levels 30 20
	printf '%s w KQkq -\r\n' rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR \
		rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR >book.epd
	engine 'book = book.epd'
	play c0 c1 --games 4 --jobs 1
	git update-ref refs/notes/other refs/notes/crucible/measurements
	git update-ref -d refs/notes/crucible/measurements
	play c0 c1 --games 4 --jobs 1
	git notes --ref crucible/measurements merge -q -s cat_sort_uniq refs/notes/other
	play c0 c1 --games 12
	json '[.cost.games, .series[0].matches[0].games]' '[8,12]'
	same "$(match_records | jq 'map(.openings | scan(".{9}")[:8]) | unique | length')" 6
}

@test "an interrupted match keeps its games, and kill -9 leaves no engine" {
	levels 31 30
	engine
	local signal
	for signal in TERM KILL; do
		rm -rf .git/crucible/games
		git-crucible compare c0 c1 --games 1000000 2>/dev/null 3>&- &
		eventually grep -qrs Result .git/crucible/games
		pgrep -f "$XDG_CACHE_HOME/.*/engine" >"$T/pids"
		kill -s "$signal" $!
		wait $! || :
		while read -r pid; do
			echo "$pid" >"$T/pid"
			eventually is_gone "$T/pid"
		done <"$T/pids"
	done
	play c0 c1 --games 2
	json .cost.games 0
}

@test "a commit that fails every game has no Elo" {
	levels 30 crash say stall absent
	engine 'patience = 0.5'
	local commit=0 cause
	for cause in 'crashes in every game' 'plays an illegal move' stalls "no program at 'engine'"; do
		crucible 3 compare c0 c$((++commit)) --json
		json '.series[0] | [.verdict, .head]' '["failed",null]'
		says "$cause"
	done
	crucible 3 compare c1 c2
	same "$(match_records)" '[]'
	crucible 1 bisect --engine toy --good c0 --bad c1 --json
	json .state failed
}

@test "run plays the closest rated ancestor, then records and hunts a drop" {
	levels 4x300 3x8
	engine 'threshold = 60'
	crucible 0 run --rev c0
	says 'no commit before'
	crucible 0 run --rev c1 --json
	json '.measurements[0] | [.value, .baseline.commit, .regression]' "[0,\"$(id c0)\",null]"
	crucible 0 run --no-bisect --json
	json '.regressions[0] | [.baseline.commit, .detected.commit]' "[\"$(id c1)\",\"$(id c6)\"]"
	crucible 0 run --json
	json '.hunts[0].state' found
	same "$(regression_count)" 1
}

@test "run finds a loss that the match with the closest ancestor does not show" {
	levels 300 8 8
	engine 'threshold = 60' 'bisect = false'
	crucible 1 compare c0 c1 --games 40
	crucible 0 run --json
	json '.regressions | map(.baseline.commit, .detected.commit)' "[\"$(id c0)\",\"$(id c2)\"]"
}

@test "a hunt says early that its budget will not do, and what to play" {
	levels 8x31 8x30
	engine
	crucible 1 bisect --engine toy --good c0 --threshold 2 --budget 40games
	says 'the budget will probably not do'
	prints inconclusive
	prints 'more games would tell most between'
	crucible 1 bisect --engine toy --good c0 --threshold 2 --budget 2games
	says 'going on with the hunt'
}

@test "--against plays both commits against outside engines" {
	levels 400 8
	engine
	cp "$TEST_ENGINES/toy" "$T/rival"
	crucible 1 compare c0 c1 --against "$T/rival" --elo0 -100 --beta 0.001 --alpha 0.001 --json
	json '.series[0].matches | map(.opponent[:6])' '["rival@","rival@"]'
	lacks "$(match_records)" "$T"
	crucible 2 compare c0 c1 --against /bin/true --games 20
	says 'does not start as a UCI engine'
	crucible 2 compare c0 c1 --against ./nothing
	says 'no program'
}

@test "an engine that wants registering is put off, and one whose copy protection fails is refused" {
	levels 8 8
	engine
	cat >"$T/rival" <<-'SCRIPT'
		#!/bin/sh
		read -r _
		printf '%s\n' uciok "$PLEA checking" "$PLEA error"
		[ "$PLEA" != registration ] || { read -r first && read -r second && [ "$second" = 'register later' ]; } || exit
		[ -z "$first" ] || printf '%s\n' 'registration error' readyok
		exec "$TEST_ENGINES/toy"
	SCRIPT
	chmod +x "$T/rival"
	PLEA=registration play c0 c1 --against "$T/rival" --games 4 2>"$T/said"
	grep -q 'rival is not registered' "$T/said"
	json '[.series[0].matches[].games > 0] | unique' '[true]'
	PLEA=copyprotection crucible 2 compare c0 c1 --against "$T/rival" --games 40
	says 'copy protection'
}

@test "games on a clock are exported as PGN" {
	levels 1 2
	crucible 0 init toy --build "cp $TEST_ENGINES/toy ." --uci toy --tc 0.05+0.001 --margin 10s --option Hash=1
	play c0 c1 --games 4 --jobs 1000 2>"$T/said"
	grep -q 'not 1000' "$T/said"
	grep -q "has no option 'Hash'" "$T/said"
	crucible 0 export --format pgn
	prints "[White \"toy $(id --short=10 c1)\"]"
	same "$(grep -c '^\[TimeControl "0.05+0.001"\]' <<<"$output")" 4
}

@test "mistakes in an engine's settings name the fix" {
	levels 1 2
	local line
	for line in 'tc = fast|10+0.1' 'movetime = 100|100ms' 'threshold = 5%|in Elo' 'option = Hash|NAME=VALUE' \
		"binry = x|did you mean 'binary'" 'book = none.epd|none.epd' 'incremental|remove'; do
		engine "${line%|*}"
		crucible 2 compare c0 c1
		says "${line#*|}"
	done
	engine
	crucible 2 compare c0 c1 --elo0 5 --elo1 0
	says 'below --elo1'
	crucible 2 compare c0 c1 --games 10 --elo1 5
	says '--budget 10games'
	crucible 2 compare c1 c1
	says 'two different commits'
	same "$(builds)" 0
}

@test "a short or lopsided match says no more and no less than it shows" {
	levels 400 2
	engine
	crucible 1 compare c0 c1 --games 18 --json
	local elo
	elo=$(jq '.series[0].head | round' <<<"$output")
	crucible 0 log --json
	json '.[0].value | round' "$elo"
	play c0 c1 --against "$TEST_ENGINES/toy" --games 2
	json '.series[0].change' null
	play c0 c1 --against "$TEST_ENGINES/toy" --games 8 --jobs 1
	json '.series[0].matches | map(.games)' '[4,4]'
}

@test "an outside engine that wins every game is given up" {
	levels 2 3
	engine
	printf '#!/bin/sh\nsed -u "s/^go .*/go depth 3/; /^quit/q" | %s/toy\n' "$TEST_ENGINES" >rival
	chmod +x rival
	crucible 2 compare c0 c1 --against rival
	says 'cannot tell the two apart'
}
