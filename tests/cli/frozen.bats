#!/usr/bin/env bats
# shellcheck disable=SC2154 # helpers set the variables
# Notes as a release wrote them. The files in tests/frozen never change: a new format adds its own.

load helpers

FROZEN=$BATS_TEST_DIRNAME/../frozen

# gives FILE: each member that the file has is in $output, with the same value. Others may be added.
gives() {
	diff <(jq -cS . "$FROZEN/$1") <(jq -cS --slurpfile frozen "$FROZEN/$1" '
		def only($model):
			if type != ($model | type) then .
			elif type == "object" then with_entries(.key as $key | select($model | has($key)) | .value |= only($model[$key]))
			elif type == "array" then [range(length) as $i | .[$i] | only($model[$i])]
			else . end;
		only($frozen)[]' <<<"$output")
	same "$stderr" ''
}

@test "notes of format 1, with every kind of record, are read whole" {
	git fast-import --quiet <"$FROZEN/format-1.stream"
	crucible 0 log --all --json
	output=$(jq 'sort_by(.series, .commit)' <<<"$output") gives format-1.log.jsonl
	crucible 0 regressions --all --json
	output=$(jq 'sort_by(.id)' <<<"$output") gives format-1.regressions.jsonl
	local regression
	output=$(for regression in $(jq -r .id "$FROZEN/format-1.regressions.jsonl"); do
		git crucible show "$regression" --json
	done | jq -s 'map(.hunt)') gives format-1.hunts.jsonl
	crucible 0 export --format jsonl
	diff <(jq -cS 'del(.notes)' <<<"$output" | sort) <(grep '^{' "$FROZEN/format-1.stream" | jq -cS . | sort)
}
