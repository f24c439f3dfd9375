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
