#!/usr/bin/env bats
# shellcheck disable=SC2154 # helpers set the variables
# Notes that another clone should never have written.

load ../cli/helpers

MISSING=1234567890123456789012345678901234567890

# spoil REF: to its notes on c1 and on a missing commit, adds rubbish and spoiled copies of records.
spoil() {
	local ref=refs/notes/crucible/$1 commit
	git notes --ref="$ref" show c1 >"$T/sound"
	for commit in "$(id c1)" $MISSING; do
		{
			cat "$T/sound"
			head -c 5000000 /dev/zero | tr '\0' x && echo
			head -c 200000 /dev/zero | tr '\0' '[' && echo
			printf '\0\377\376\e[2J\e]0;title\a\n{"v":1,"id":"\0"}\r\n'
			jq -c --arg commit "$commit" --arg missing $MISSING --arg c0 "$(id c0)" --arg c1 "$(id c1)" '
				def each(test; value): walk(if test then value else . end);
				def is_free: type == "string" and (test("^([0-9a-f]{40}|lower|r[0-9a-f]{10})$") | not);
				.kind as $kind | .id as $id | [
					each(is_free; . + "\u001b[2J\u009b\r"),
					each(. == $c0; $missing),
					each(. == $c1; $missing),
					each(type == "number"; -1e308),
					each(type == "number"; "1"),
					each(type == "array"; [[null]])
				] | to_entries[] | .value + {v: 1, kind: $kind, commit: $commit, id: "\($id)\(.key)"}' "$T/sound"
		} >"$T/spoiled"
		git notes --ref="$ref" add -f -C "$(git hash-object -w "$T/spoiled")" "$commit" 2>/dev/null
	done
}

@test "huge, binary, nested and escape-laden notes, and missing commits, stop no command" {
	levels 100 200 200
	configure
	git clone -q . ../careless
	cp .crucible ../careless
	(cd ../careless && git crucible bisect --good c0 --bad c1 && git crucible resolve "$(first_regression)" -m ok &&
		spoil measurements && spoil regressions)
	git remote add origin ../careless
	local command
	for command in fetch 'log --all' 'show c1' 'regressions --all' export 'export --format jsonl' detect \
		'annotate c0..c2' run 'add app/size 200' push; do
		# shellcheck disable=SC2086 # a list of words
		crucible 0 $command
		lacks "$output$stderr" $'\e'
		lacks "$output$stderr" $'\xc2\x9b'
	done
	crucible 0 regressions --all --json
	says 'passed over'
	for command in $(jq -r '.[].id' <<<"$output"); do
		crucible 0 show "$command"
		lacks "$output$stderr" $'\e'
	done
	git fsck --strict
}
