#!/usr/bin/env bats

load helpers
load sharing

# Topics that are not ok, but for the machine's noise.
TROUBLE='map(select(.health != "ok" and .topic != "machine") | "\(.health) \(.topic)")'

# Runs every fix that is a git command.
mend() {
	jq -r '.[].fix // empty | select(startswith("git "))' <<<"$output" | sh -e
}

@test "doctor passes a sound set-up, and its fixes mend a broken one" {
	levels 1 1
	configure
	git add .crucible && git commit -qm config
	publish
	git crucible add a/b 1
	git crucible push
	clone other --depth=1
	git config --add remote.origin.fetch '+refs/notes/*:refs/notes/*'
	crucible 0 hook install --share
	says 'overwrites the records'
	rm .git/hooks/pre-push
	git config --unset remote.origin.fetch crucible
	crucible 1 doctor --json
	json "$TROUBLE" '["advice repository","fault remote","advice remote","fault hooks","fault hooks"]'
	mend
	crucible 0 doctor --json
	json "$TROUBLE" '[]'
	git crucible add a/c 1
	crucible 0 doctor
	prints 'this clone has notes that origin lacks'
	prints 'fix: git crucible sync'
}

@test "doctor names a bad config, a stale lock, copied notes, a lost remote and missing LFS" {
	echo '*.bin filter=lfs' >.gitattributes
	git add . && git commit -qm attributes
	git crucible add a/b 1
	configure 'treshold = 1%'
	touch .git/refs/notes/crucible/measurements.lock
	git config notes.rewriteRef 'refs/notes/*'
	git remote add origin "$T/gone"
	git crucible hook install --share
	crucible 1 doctor --json
	json "$TROUBLE" '["fault config","fault repository","fault notes","advice notes","fault remote","fault hooks"]'
	prints "did you mean 'threshold'"
	prints measurements.lock
}

@test "the manual's GitHub workflow passes actionlint" {
	command -v actionlint >/dev/null || skip 'needs actionlint'
	# shellcheck disable=SC2016 # Markdown's fence
	sed -n '/^# .github/,/^```/{/^```/!p}' "$BATS_TEST_DIRNAME/../../docs/sharing.md" >workflow.yml
	grep -q 'git crucible push' workflow.yml
	actionlint workflow.yml
}
