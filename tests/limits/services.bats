#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # literal dollars; helpers set the variables

load ../cli/helpers
load caps
load ../cli/services

serve_mocks() {
	BATS_TEST_DIRNAME=$BATS_TEST_DIRNAME/../cli serve
}

@test "a review of many regressions" {
	levels 1 1
	series_at c0 3000 100
	series_at c1 3000 200
	capped 0 annotate c0..c1 --format markdown
	[ "${#output}" -le 65000 ]
	prints "$((3000 - $(grep -c 'b/s' <<<"$output"))) more series are left out"
	capped 0 annotate c0..c1 --format github
	same "$(grep -c '^::error' <<<"$output")" 10
	capped 0 annotate c0..c1 --format gerrit
	json '[.. | objects | select(.unresolved)] | length' 100
	capped 0 annotate c0..c1 --format rdjsonl
	same "$(grep -c '"ERROR"' <<<"$output")" 2000
	prints '1000 more marks'
}

@test "a label, a token and an endless reply" {
	levels 1 1
	record c0 a/b 1
	record c1 a/b 2
	serve_mocks
	on_github c0 c1
	refused 2 'use up to 64 letters' annotate --label "$(repeat x 65)"
	GITHUB_TOKEN=$(repeat x 8193) capped 0 annotate --post
	says 'more than a token; set it again'
	faults 'GET comments flood'{,,}
	MEMORY=300 refused 3 '64 MiB' annotate --post
	[ ! -e "$T/server/comments" ]
	capped 0 annotate --post --label "$(repeat x 64)"
	same "$(wc -l <"$T/server/comments")" 1
}

@test "a webhook's name, timeout and endless reply" {
	levels 1
	serve_mocks
	git config "crucible.webhook.$(repeat x 64).url" "$URL/own"
	git config crucible.httpTimeout 1h
	faults 'POST own flood'
	capped 0 webhook test
	git config crucible.httpTimeout 3601s
	refused 2 'give a duration of up to an hour' webhook test
	git config --unset crucible.httpTimeout
	git config "crucible.webhook.$(repeat x 65).url" "$URL/own"
	refused 2 'up to 64' webhook test "$(repeat x 65)"
}

@test "a full outbox drops new events, and the measurement is kept" {
	levels 1
	serve_mocks
	git config crucible.webhook.own.url "$URL/own"
	git config crucible.webhook.own.events all
	faults 'POST own 503 Retry-After:600'
	capped 0 add a/first 1
	eventually received 1
	local outbox=.git/crucible/outbox/own event
	event=$(find $outbox -type f)
	repeat "$(<"$event")\n" 9998 | split -l 1 -a 4 - "$event"
	capped 0 add a/b 1
	lacks "$stderr" waiting
	capped 0 add a/c 1
	says "10000 events are waiting, so no more are kept; see 'git crucible webhook flush'"
	capped 0 log --json
	json length 3
}

@test "a request to the dashboard" {
	levels 1
	(ulimit -v 300000 -t 10 && MALLOC_ARENA_MAX=1 exec git-crucible serve) >"$T/url" 3>&- &
	# shellcheck disable=SC2034 # teardown ends it
	SERVER=$!
	eventually test -s "$T/url"
	local url
	url=$(<"$T/url")
	ask() { curl -qs --noproxy '*' -o "$T/body" -w '%{http_code}' -H "Origin: ${url%/*/}" "$@"; }
	same "$(ask -H "X: $(repeat x 16000)" "$url")" 200
	same "$(ask -H "X: $(repeat x 16384)" "$url")" 400
	same "$(ask -d "id=$(repeat x 16381)" "${url}do/cancel")" 400
	same "$(ask -d "id=$(repeat x 16382)" "${url}do/cancel")" 413
	grep -q 'at most 16384 bytes' "$T/body"
	same "$(ask "$url")" 200
}
