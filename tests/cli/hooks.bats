#!/usr/bin/env bats
# shellcheck disable=SC2016 # scripts for other shells

load helpers
load sharing
stderr='' # set by crucible

HOOKS=$BATS_TEST_DIRNAME/../../hooks

# commit LEVEL [OPTION...]: sets $stderr.
commit() {
	echo "$1" >level
	git add level
	stderr=$(git commit -q --allow-empty -m "level $1" "${@:2}" 2>&1)
}

value_at() {
	git crucible show "$1" --json | jq -c '[.measurements[].samples[]]'
}

remote_has() {
	has_series "$T/origin.git" "$1" >/dev/null
}

@test "a commit is measured in the background, and the next commit or command tells of it once" {
	configure
	crucible 0 hook install
	cmp .git/hooks/post-commit "$HOOKS/post-commit"
	commit 100 && settle
	commit 200
	same "$stderr" "crucible: measured 1 series at $(id --short=10 HEAD~): nothing earlier to compare with"
	settle
	crucible 0 log --json
	json 'map(.value)' '[200,100]'
	says "crucible: regression at $(id --short=10 HEAD): app/size rose from 100 B to 200 B"
	crucible 0 log
	same "$stderr" ''
}

@test "commits do not wait for a build, one worker builds, and a dead one's task is taken up again" {
	configure '[experiment "app"]' 'build = "echo $PPID >>$T/workers; until [ -e $T/go ]; do sleep 0.05; done"'
	git crucible hook install
	commit 100
	commit 100
	eventually test -s "$T/workers"
	same "$(wc -l <"$T/workers")" 1
	kill -9 "$(<"$T/workers")"
	eventually is_gone "$T/workers"
	commit 100
	touch "$T/go"
	settle
	crucible 0 log --json
	json length 3
	says '(and 2 more'
}

@test "a broken config, build or state folder never fails a commit" {
	echo '[nonsense' >.crucible
	git crucible hook install
	commit 100 && settle
	configure '[experiment "app"]' 'build = false'
	commit 100
	says 'was not measured: .crucible'
	settle
	crucible 0 log
	says "'false' exited with status 1"
	rm -r .git/crucible && touch .git/crucible
	commit 100
	says "warning: git crucible's post-commit hook"
	same "$(git rev-list --count HEAD)" 3
}

@test "a commit in a linked worktree, with a build that runs git, leaves the index alone" {
	levels 100
	configure '[experiment "app"]' 'build = git add -A && git rm -q --cached level && git commit -qm built'
	git add .crucible && git commit -qm config
	git worktree add -q ../linked && cd ../linked
	git crucible hook install
	commit 300 --only level
	local before
	before=$(git ls-files --stage && id HEAD)
	settle
	same "$(git ls-files --stage && id HEAD)" "$before"
	same "$(value_at HEAD) $(builds)" '[300] 1'
}

@test "only a commit with the same tree takes over measurements, and a rebase builds nothing" {
	levels 100
	configure
	git crucible hook install
	commit 101 && settle
	commit 102 && settle
	git crucible add a/b 0.30000000000000004
	git commit -q --amend -m reworded && settle
	same "$(value_at HEAD) $(builds)" '[0.30000000000000004,102] 2'
	GIT_SEQUENCE_EDITOR="sed -i '2s/pick/fixup/'" git rebase -q -i c0 && settle
	same "$(git rev-list --count HEAD) $(value_at HEAD)" '2 [0.30000000000000004,102]'
	git checkout -q -b moved c0 && echo >other && git add other
	git -c crucible.hookMeasure=false commit -qm other
	git rebase -q moved main && settle
	same "$(value_at HEAD) $(builds)" '[] 2'
	commit 103 --amend && settle
	same "$(value_at HEAD) $(builds)" '[103] 3'
}

@test "two clones that take over the same records do not double them, whatever their kind" {
	levels 100 100
	git crucible add a/b 1 2
	git crucible add a/wrong 1
	git crucible retract a/wrong
	git notes --ref=crucible/measurements append -m "{\"v\":1,\"id\":\"m\",\"commit\":\"$(id HEAD)\",\"kind\":\"novel\"}"
	publish
	git crucible push
	local name
	for name in one two; do
		clone $name
		git crucible fetch
		git crucible hook install
		GIT_COMMITTER_DATE='1700000001 +0000' git commit -q --amend -m reworded && settle
		git crucible push
	done
	same "$(id HEAD)" "$(git -C ../one rev-parse HEAD)"
	same "$(value_at HEAD)" '[1,2]'
	output=$(git notes --ref=crucible/measurements show)
	json 'select(.taken_from == "'"$(id c1)"'") | .kind' $'measurement\nmeasurement\nretraction\nnovel'
}

@test "hooks that were there keep their name, neighbours, input and veto, and come back" {
	levels 1
	publish
	script .git/hooks/pre-push '. "$(dirname "$0")/library"' 'note "${0##*/} $1 $(cat)"' '[ ! -e $T/veto ]'
	script tools/any-hook 'echo "${0##*/}" >>$T/ran'
	echo 'note() { echo "$1" >>$T/ran; }' >.git/hooks/library
	ln -s ../../tools/any-hook .git/hooks/post-commit
	export CDPATH=.
	local before
	before=$(ls -l --time-style=+ .git/hooks && cat .git/config)
	crucible 0 hook install --share
	crucible 0 hook install --share --json
	json 'map(.outcome) | unique' '["already installed"]'
	commit 2 && settle
	git crucible add a/b 1
	touch "$T/veto"
	run git push -q origin main
	same "$status $(<"$T/ran")" "1 post-commit
pre-push origin refs/heads/main $(id HEAD) refs/heads/main $(id c0)"
	remote_has ''
	crucible 0 hook uninstall
	same "$(ls -l --time-style=+ .git/hooks && cat .git/config)" "$before"
	[ ! -e .git/hooks.before-crucible ]
}

@test "a tracked hook is never rewritten, and the line to add works" {
	configure
	script .githooks/post-commit true
	git add . && git commit -qm hooks
	git config core.hooksPath .githooks
	crucible 0 hook install
	says 'git crucible hook post-commit'
	git diff --exit-code
	cmp .githooks/post-rewrite "$HOOKS/post-rewrite"
	grep 'git crucible hook' <<<"$stderr" >>.githooks/post-commit
	commit 100 -a && settle
	same "$(value_at HEAD)" '[100]'
	crucible 0 hook uninstall
	same "$(git status --porcelain)" ''
}

@test "a shared folder of hooks measures only where it was asked to" {
	git config --global core.hooksPath "$T/hooks"
	git crucible hook install
	git init -q ../stranger && cd ../stranger
	configure
	commit 100
	[ -x "$T/hooks/post-commit" ] && [ ! -e .git/crucible ]
}

@test "with --share a push takes the notes along, but not a dry run or one to elsewhere" {
	levels 1
	publish
	git clone -q --bare . ../elsewhere.git
	git crucible hook install --share --no-measure
	git crucible add a/b 1
	git config alias.try 'push --dry'
	git push -qn origin main
	git try -q origin main
	git push -q ../elsewhere.git main
	[ ! -e .git/crucible/locks/share ]
	git push -q origin main
	eventually remote_has a/b
	flock .git/crucible/locks/share git crucible add a/c 1
	git push -q origin main 'refs/notes/crucible/*'
	remote_has 'a/b a/c'
}

@test "a remote that refuses the notes, or is slow to take them, does not hold up the push" {
	levels 1
	publish
	git crucible hook install --share --no-measure
	git crucible add a/b 1
	script "$T/origin.git/hooks/update" 'case $1 in refs/notes/*) until [ -e $T/go ]; do sleep 0.05; done; exit 1; esac'
	commit 2
	git push -q origin main
	same "$(git -C "$T/origin.git" rev-parse main)" "$(id HEAD)"
	touch "$T/go"
	eventually test -e .git/crucible/sharing.json
	flock .git/crucible/locks/share true
	crucible 0 log
	says 'the notes did not go to origin'
}

@test "git fetch brings the notes and keeps ours, also with --prune and in partial clones" {
	levels 1
	publish
	local filter expected=a/ours
	for filter in --no-filter --filter=blob:none --filter=tree:0; do
		clone "clone$filter" $filter
		git crucible hook install --share
		git crucible add a/ours 1
		git fetch -q --prune
		git -C ../repo crucible add "b/${#expected}" 1
		expected=$(xargs -n1 <<<"$expected b/${#expected}" | sort | xargs)
		git -C ../repo crucible push
		git pull -q --prune
		has_series . a/ours
		crucible 0 log
		says "'git fetch' has brought"
		has_series . "$expected"
		crucible 0 log
		same "$stderr" ''
	done
}

@test "pulling builds nothing: not a merge, a conflict's end, or a waiting commit with their recipe" {
	levels 100
	configure
	git add .crucible && git commit -qm config
	publish
	clone other
	git config pull.rebase false
	commit 300
	git crucible hook install --share
	(cd ../repo && commit 200 && git push -q origin main)
	run git pull -q
	commit 400
	same "$(git log -1 --format=%P | wc -w)" 2
	(cd ../repo && configure '[experiment "app"]' 'build = touch $T/theirs' && commit 200 -a && git push -q origin main)
	mkdir -p .git/crucible/locks
	flock .git/crucible/locks/worker sh -c 'git commit -q --allow-empty -m mine && git pull -q --no-edit'
	git crucible work && settle
	same "$(builds)" 0
	crucible 0 log
	says 'the recipe has changed since'
}
