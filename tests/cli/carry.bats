#!/usr/bin/env bats
# An acceptance carries over to commits with the same patch-id.

load helpers
load sharing

# A branch `topic` whose middle commit regresses, hunted unless an option says otherwise.
begin() {
	grow base 1000 c0
	git crucible init --size parts --threshold 100B
	git crucible run
	git checkout -q -b topic
	grow a 1 && grow payload 5000 culprit && grow b 1
	git crucible run "$@"
	git checkout -q main
	grow later 1
	git crucible run
}

@test "an accepted regression is not raised again by its rebase, in a clone that never had it" {
	begin
	git crucible resolve "$(first_regression)" -m fine
	git cherry-pick c0..topic
	publish
	git crucible push
	clone ci --single-branch --no-tags
	cp ../repo/.crucible .
	git crucible fetch
	crucible 0 run --json
	json '[.regressions[].state, (.hunts | length)]' '["resolved",0]'
	same "$(regression_count)" 1
}

@test "nor by its squash, if it was never hunted" {
	begin --no-bisect
	git crucible resolve "$(first_regression)"
	git merge -q --squash topic && git commit -qm squashed
	crucible 0 run
	same "$(regression_count)" 1
}

@test "a copy that was raised first is covered later, and can be reopened alone" {
	begin
	local first
	first=$(first_regression)
	git cherry-pick culprit
	git crucible run
	git crucible resolve "$first" -m fine
	crucible 0 regressions --json
	json 'map([.state, .resolution.why])' '[["resolved","fine"]]'
	git crucible reopen "$(jq -r '.[0].id' <<<"$output")"
	crucible 0 regressions --all --json
	json 'map(.state)' '["open","resolved"]'
}

@test "another patch, a further step, and a copy of what was only fixed are raised" {
	begin
	local first
	first=$(first_regression)
	git crucible resolve "$first"
	git checkout -q --detach main
	grow other 5000
	crucible 0 run --json
	json '.regressions[].state' open
	git checkout -q --detach main
	git cherry-pick culprit && grow more 3000
	crucible 0 run --no-bisect --json
	json '.regressions[].state' open
	git crucible resolve "$first" --fixed
	git checkout -q main
	grow c 1 && git cherry-pick culprit
	crucible 0 run --json
	json '.regressions[].state' open
}

@test "run builds nothing for a commit that takes over, and a fresh clone is told to fetch" {
	levels 100
	configure
	crucible 0 log
	says 'git crucible fetch'
	crucible 0 run
	git commit -q --amend -m reworded
	crucible 0 run
	says 'takes over the measurements'
	same "$(builds)" 1
}

@test "a bare clone measures with the .crucible of HEAD" {
	levels 100 200
	configure
	git add .crucible && git commit -qm config
	publish
	clone bare --bare
	crucible 0 bisect --good c0 --json
	culprits c1
}

@test "an acceptance covers a squash with a further commit, unless that is a step too" {
	grow base 1000 c0
	git crucible init --size parts --threshold 100B
	git crucible run
	git checkout -q -b topic
	seq 1000 >parts/table && git add parts && git commit -qm table
	git crucible run
	git crucible resolve "$(first_regression)"
	sed -i 's/^7$/seven/' parts/table && grow b 1
	git checkout -q main
	grow later 1
	git crucible run
	git merge -q --squash topic && git commit -qm squashed
	crucible 0 run
	prints 'known regression'
	same "$(regression_count)" 1
	git reset -q --hard HEAD~
	git merge -q --squash topic && grow more 300
	crucible 0 run --json
	json '.regressions[].state' open
	git reset -q --hard HEAD~
	seq 1000 | tr 0-9 a-j >parts/table && git add parts && git commit -qm other
	crucible 0 run --json
	json '.regressions[].state' open
}

@test "an open regression moves to a reworded commit, with its culprit, and back" {
	levels 100 100 200
	configure
	git crucible run --rev c0
	git crucible run
	local first built message
	first=$(first_regression) built=$(builds)
	for message in once twice; do
		git commit -q --amend -m "$message"
		crucible 0 run
		prints 'known regression'
		crucible 0 regressions --all --json
		json '.[] | .state, .detected.commit, .culprits[].commit' "open"$'\n'"$(id HEAD HEAD)"
	done
	git reset -q --hard c2
	git crucible run --rev c1..c2
	crucible 0 regressions --all --json
	json '.[] | .id, .culprits[].commit' "$first"$'\n'"$(id c2)"
	same "$(builds)" "$built"
	git crucible resolve "$first"
	crucible 0 regressions --all --open --json
	json length 0
}

@test "so does one of added values, but not to a commit with other content" {
	levels 1 2
	git crucible add a/size 100B --rev c0
	git crucible add a/size 200B
	git commit -q --amend -m reworded
	crucible 0 add a/size 200B
	prints 'known regression'
	crucible 0 regressions --all --json
	json '.[].detected.commit' "$(id HEAD)"
	echo 3 >level && git commit -qa --amend -m changed
	git crucible add a/size 200B
	same "$(regression_count)" 2
}
