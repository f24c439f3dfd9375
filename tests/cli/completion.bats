#!/usr/bin/env bats

load helpers

ROOT=$BATS_TEST_DIRNAME/../..

# offers 'CANDIDATE...' WORD... PARTIAL
offers() {
	same "$("$ROOT/src/completion/complete" "${@:2}" | cut -f1 | sort -u | paste -sd' ')" "$1"
}

@test "candidates come from the help, the config, the notes and the jobs" {
	levels 100 200
	configure
	crucible 0 bisect --good c0
	crucible 0 add b/other 1
	local job regression
	regression=$(first_regression)
	job=$(git crucible jobs --json | jq -r '.[0].id')
	echo '{"line":"news"}' >.git/crucible/measuring.json
	offers '--accepted --fixed --help --json --reason' resolve -
	offers "$regression" resolve -m why --fixed r1 ''
	offers 'app app/size b/other' run ''
	offers "$job" retry ''
	offers '' retry "$job" ''
	offers 'flush test' webhook ''
	offers 'HEAD c0 c1 main' bisect --good ''
	offers 'csv jsonl pgn' export --format ''
	crucible 0 log
	says news
}
