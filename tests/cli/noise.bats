#!/usr/bin/env bats
# shellcheck disable=SC2016 # commands are for the build's shell

load helpers

# Prints `level` with seeded noise of about 1.5%, every tenth run much slower, and $DRIFT more with each run.
RUN='echo >>$T/runs; awk -v n=$(wc -l <$T/runs) -v drift=${DRIFT:-0} "function draw() { return (seed = seed * 16807 % 2147483647) / 2147483647 } { seed = n * n * 7919 % 2147483647; draw(); draw(); print \$1 * (0.955 + 0.03 * (draw() + draw() + draw())) * (n % 10 ? 1 : 1.3) * (1 + drift * n) }" level'

@test "a noisy hunt notices the noise, and names the culprit with its confidence" {
	levels 21x1000 20x1100
	crucible 0 bisect --good c0 --output "$RUN" --threshold 3% --json
	culprits c21
	json '.culprits[0] | .confidence >= 0.97 and .confidence < 1 and .margin > 0 and (.relative | . > 0.05 and . < 0.15)' true
	json '[.noise > 0.005, .hiding > 0, .cost.runs]' "[true,true,$(wc -l <"$T/runs")]"
	crucible 0 log --json
	json 'map(.samples | length) | add' "$(wc -l <"$T/runs")"
}

@test "the classic strategy finds it too" {
	levels 21x1000 20x1200
	crucible 0 bisect --good c0 --output "$RUN" --threshold 5% --strategy classic --json
	culprits c21
	json .strategy classic
}

@test "noise alone blames nobody and records no regression" {
	levels 20x1000
	crucible 1 bisect --good c0 --output "$RUN" --threshold 3%
	prints 'no change'
	prints 'could still be hiding'
	same "$(regression_count)" 0
}

@test "out of budget it ranks the suspects, and running it again adds to the evidence" {
	levels 21x1000 20x1100
	crucible 1 bisect --good c0 --output "$RUN" --threshold 3% --budget 12runs --json
	json '[.state, .cost.runs, .probabilities[0] > 0, .probabilities == (.probabilities | sort | reverse)]' '["inconclusive",12,true,true]'
	local hunt
	hunt=$(jq -r .id <<<"$output")
	crucible 0 bisect --good c0 --output "$RUN" --threshold 3% --json
	culprits c21
	json '[.id, (.probes | map(.runs) | add) - .cost.runs]' "[\"$hunt\",12]"
}

@test "--thorough goes on until less than the threshold can be hiding" {
	levels 9x1000 8x1200
	crucible 0 bisect --good c0 --output "$RUN" --threshold 2%
	crucible 0 bisect --good c0 --output "$RUN" --threshold 2% --thorough --json
	says 'going on with the hunt'
	culprits c9
	json '.hiding <= 0.02 * 1200' true
}

@test "run measures a noisy move again before it records and hunts it" {
	levels 5x1000 4x1200
	git crucible init --output "$RUN"
	crucible 0 run --rev c0
	crucible 0 run --json
	says 'measuring the baseline'
	json '.regressions[].culprits[].commit' "$(id c5)"
}

@test "compare gives each series a verdict, records it, and exits 1 on a regression" {
	levels 1000 1200
	configure '[summary "app/noisy"]' 'executor = output' 'run = sh $T/run' '[summary "app/flat"]' 'executor = output' 'run = echo 5'
	echo "$RUN" >"$T/run"
	crucible 1 compare c0 --json
	json '.series | map(.verdict)' '["worse","worse","same"]'
	json '.series[1] | .low > 0 and .low < .change and .change < .high' true
	same "$(builds)" 2
	crucible 0 compare c1 c0 --series app/size
	prints better
	crucible 0 log --json
	json length 6
}

@test "a commit against itself under steady drift is the same" {
	levels 1000
	DRIFT=0.005 crucible 0 compare HEAD HEAD --output "$RUN" --json
	json '.series[0].verdict' same
}

@test "compare takes uncommitted work, and neither records nor stages it" {
	levels 100
	echo 200 >level && echo 50 >new
	crucible 1 compare HEAD --build 'truncate -s $(($(cat level new | paste -sd+))) app' --size app --json
	json '[.head, .series[0].head]' '[null,250]'
	same "$(git status --porcelain)" $' M level\n?? new'
	same "$(git notes --ref=crucible/measurements list | cut -d' ' -f2)" "$(id HEAD)"
}

@test "compare says so when its budget is too small" {
	levels 1000 1050
	crucible 0 compare c0 --output "$RUN" --budget 4runs
	prints unsure
	crucible 2 compare c0 --output "$RUN" --budget 4
	says 'no budget'
}

@test "no run is timed while a build of ours is running, even in another repository" {
	levels 1
	git clone -q . ../other
	git -C ../other crucible init --build 'touch $T/building && sleep 1 && rm $T/building' --size level
	git crucible init --time 'test ! -e $T/building' --samples 1 --build 'echo >>$T/builds'
	git -C ../other crucible run 3>&- &
	eventually test -e "$T/building"
	crucible 0 run
	wait $!
}

@test "stepping back under noise is cheap, and keeps to the budget" {
	levels 23x1000 38x1100
	git tag -l | xargs git tag -d >/dev/null
	crucible 1 bisect --output "$RUN" --budget 30runs --json
	json '[.state, .cost.runs <= 32]' '["inconclusive",true]'
	crucible 0 bisect --output "$RUN" --json
	culprits HEAD~37
	json '.cost.runs < 400' true
}

@test "comparing HEAD with nothing but new files measures those" {
	levels 100
	touch new
	crucible 1 compare HEAD --output 'ls | wc -l' --json
	json '[.head, .series[0].change]' '[null,1]'
}

@test "a hunt of a mean counts its tail" {
	levels 3x100 3x300
	crucible 0 bisect --good c0 --samples 5 --aggregate mean --json \
		--output 'echo >>n; if [ $(($(wc -l <n) % 5)) = 0 ]; then cat level; else echo 100; fi'
	culprits c3
}
