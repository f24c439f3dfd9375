#!/usr/bin/env bats
# Judging a series by its history: `detect`, and what `add`, `run`, `log` and `show` make of it.
# shellcheck disable=SC2046 # `around` gives a list of words

load helpers
load history
output='' # set by crucible

@test "detect records each step once, shows improvements, and passes over outliers" {
	levels 80x1
	stored a/t ms $(around 100 10) 190 $(around 100 9) $(around 140 20) $(around 100 12) 50 \
		$(around 100 7) $(around 150 20)
	crucible 0 detect a/t --json
	json '[.series, .values, .known]' '[1,80,0]'
	json '.regressions[].detected.commit, .improvements[].detected.commit' "$(id c20 c60 c40)"
	crucible 0 detect
	prints '0 new regressions, 2 known'
	detected_at c20 c60
	crucible 0 log a/t --json
	json '.[] | select(.improvement).commit' "$(id c40)"
	crucible 0 show c10
	prints 'does not count: the values around it'
	crucible 0 show c20
	prints 'counts: it reaches the threshold of 5%, and has held for 20 values'
	crucible 0 show "$(first_regression)"
	prints 'reason     +'
	crucible 0 detect a/typo
	says 'no such measurements'
}

@test "a noisy move is suspected until it has held, and is then one regression" {
	levels 37x1
	stored a/t ms $(around 100 30)
	crucible 0 add a/t 131 --rev c30 --json
	json '[.suspected, .regression]' '[true,null]'
	git checkout -q c30
	crucible 0 regressions
	prints suspected
	crucible 0 regressions --json
	json length 0
	crucible 0 regressions --suspected --json
	json '.[].detected.commit' "$(id c30)"
	crucible 0 log a/t -n 1
	prints suspected
	git checkout -q main
	local number=31 value
	for value in 128 135 126 133 130 137; do
		git crucible add a/t "$value" --rev "c$((number++))"
	done
	git crucible detect
	detected_at c30
	crucible 0 regressions --suspected --json
	json length 0
}

@test "the values that bear out a blurred step are not suspected of another" {
	levels 21x1
	stored a/t ms 100 101 96 104 99 103 95 102 98 104 97 101 100 96 103 110 121 118 125 119
	git checkout -q c19
	crucible 0 detect --json
	json '[.regressions, .suspected | length]' '[1,0]'
	git checkout -q main
	crucible 0 add a/t 122 --json
	json '[.suspected, .regression]' '[false,null]'
	crucible 0 detect --json
	json '[.regressions, .suspected | length]' '[0,0]'
}

@test "one slow value in a noisy series raises nothing, and is no longer suspected once it passes" {
	levels 22x1
	stored a/t ms $(around 100 20)
	git crucible add a/t 300 --rev c20
	git crucible add a/t 101
	same "$(regression_count)" 0
	crucible 0 regressions --suspected --json
	json length 0
}

@test "a false alarm at an outlier does not hide a step soon after it" {
	levels 22x1
	stored a/t ms 100 100 100 100 100
	local number=5 value
	for value in 150 100 100 100 100 120 120 120; do
		crucible 0 add a/t "$value" --rev "c$((number++))" --json
		[ "$value" != 120 ] || json '[.suspected, .regression]' '[true,null]'
	done
	while ((number < 22)); do
		git crucible add a/t 120 --rev "c$((number++))"
	done
	detected_at c5 c10
}

@test "a steady series raises its first bad value, and so does a size that goes up and down" {
	levels 12x1
	stored a/t ms 100 100.2 99.9 100.1 99.8 100 100.3 99.9 100 100.1 99.9
	crucible 0 add a/t 107
	prints 'regression r'
	stored a/size B 1000 1300 1000 1400 1100 1500 1200 1600 1300
	git crucible detect a/size
	crucible 0 add a/size 1400 --rev c9 --json
	json '.regression != null' true
	detected_at c11 c1 c3 c5 c7 c9
}

@test "a blurred step has a wider suspect range, which holds it" {
	levels 64x1
	stored a/t ms $(around 100 30) 106 106 106 106 $(around 112 30)
	crucible 0 detect
	crucible 0 show "$(first_regression)" --json
	json '.suspect_range | has("after") and has("until")' true
	json "[.range[].commit] | contains([\"$(id c31)\", \"$(id c33)\"]) and length < 16" true
}

@test "a hunt searches the wider suspect range, and its culprit is the regression's" {
	levels 32x100 32x112
	stored a/t ms $(around 100 30) 108 108 108 108 $(around 112 30)
	git crucible detect
	local regression
	regression=$(first_regression)
	detected_at c30
	crucible 0 bisect "$regression" --output 'cat level' --json
	culprits c32
	crucible 0 regressions --json
	json '.[] | .id, .culprits[].commit' "$regression"$'\n'"$(id c32)"
}

@test "creep is one regression while that is open, and is raised again once it is resolved" {
	levels 11x1
	local number
	for number in 0 1 2 3 4 5 6; do
		crucible 0 add a/size $((1000 + 20 * number)) --unit B --rev "c$number"
	done
	prints 'known regression'
	git crucible detect
	detected_at c3
	crucible 0 show c3
	prints 'small moves since'
	git crucible resolve "$(first_regression)"
	for number in 7 8 9 10; do
		git crucible add a/size $((1000 + 20 * number)) --rev "c$number"
	done
	crucible 0 regressions --open --json
	json '.[] | .baseline.commit, .detected.commit' "$(id c3 c6)"
}

@test "detect records a whole creep once, though a branch forks from it" {
	levels 20x1
	stored a/size B $(seq 1000 20 1380)
	git checkout -q -b side c10 && grow b 1
	git notes --ref=crucible/measurements show c10 |
		jq -c ".commit = \"$(id HEAD)\"" | git notes --ref=crucible/measurements add -F -
	git checkout -q main
	git crucible detect
	git crucible detect
	crucible 0 regressions --all --json
	json '.[] | .baseline.commit, .detected.commit' "$(id c0 c16)"
}

@test "run raises a creep once, and again after it is resolved" {
	levels $(seq 1000 20 1200)
	configure 'bisect = false'
	git crucible run --rev c0
	git crucible run --rev c0..c7
	detected_at c3
	git crucible resolve "$(first_regression)"
	git crucible run --rev c7..c10
	detected_at c3 c9
}

@test "run checks a creep against the commit where it began" {
	levels 1000 1020 1040 1060 1070
	configure
	git crucible run --rev c0
	git crucible run --rev c0..c2
	crucible 0 run --rev c3 --json
	json '.regressions[] | .baseline.commit, .detected.commit, .hunt_state' "$(id c0 c3)"$'\n'gradual
	crucible 0 run
	same "$(regression_count)" 1
}

@test "a pool of runners is evened out, and a change of processor is no regression" {
	levels 24x1
	stored a/pool ms $(printf '100@a 150@b 150.3@b 100.2@a %.0s' 1 2 3 4) \
		165@b 110@a 110.1@a 165.2@b 110@a 165@b 110.2@a 165.1@b
	stored a/moved ms $(printf '100@a %.0s' {1..12}) $(printf '150@b %.0s' {1..12})
	git crucible detect
	detected_at c16
	crucible 0 show c12
	prints 'another kind of processor'
}

@test "detect follows direction, threshold and limit, over sparse values" {
	levels 9x1
	printf '%s\n' '[summary "a/rate"]' 'better = higher' '[summary "a/lax"]' 'threshold = 60%' \
		'[summary "a/capped"]' 'limit = 1001' '[summary "a/unfit"]' 'threshold = 4KiB' >.crucible
	stored a/rate '' 100 - - 200 - - 200 - 150
	stored a/lax ms 100 100 150 150
	stored a/capped B 1000 1001 1002 1003 1004
	stored a/unfit ms 100 200
	crucible 0 detect --json
	says 'a/unfit is not scanned'
	json '.regressions[] | .baseline.commit, .detected.commit' "$(id c1 c2 c6 c8)"
}

@test "detect scans every branch, and a merge does not raise its step again" {
	levels 6x1
	stored a/size B 100 100 200 200 200 200
	git checkout -q -b side c3 && grow b 1 own
	git checkout -q main
	git notes --ref=crucible/measurements show c3 |
		jq -c ".commit = \"$(id own)\" | .id = \"own\" | .samples = [300]" |
		git notes --ref=crucible/measurements add -F - own
	git crucible detect
	detected_at c2 own
	git merge -q --no-edit side
	FIRST=6 stored a/size B 300
	crucible 0 detect --json
	json '[(.regressions | length), .known]' '[0,3]'
}

@test "log and show do without a sound config" {
	levels 2x1
	stored a/t ms 100 50
	printf '[crucible]\nnonsense = 1\n' >.crucible
	crucible 0 log a/t
	says 'moves are not judged'
	crucible 0 show
	prints '50 ms'
}
