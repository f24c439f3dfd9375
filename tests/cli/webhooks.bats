#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # literal dollars and backticks; helpers set the variables

load helpers
load services

SECRET=whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw

# hook NAME [KEY VALUE]...: an endpoint, whose name is its path and, for a chat, its format.
hook() {
	local name=$1
	git config "crucible.webhook.$name.url" "$URL/$name/private-path"
	case $name in slack | discord) git config "crucible.webhook.$name.format" "$name" ;; esac
	for (( ; $# > 1; )); do
		git config "crucible.webhook.$name.$2" "$3"
		shift 2
	done
}

events() {
	requests "map(select(.status == 200) | .body | fromjson) | $1"
}

@test "each event reaches the endpoints that chose it, with its commit" {
	levels 100 100 200 200
	configure
	serve
	hook own events 'regression, culprit.found'
	crucible 0 run --rev c0
	crucible 0 run
	regression=$(first_regression)
	crucible 0 resolve "$regression" --accepted -m fine
	eventually received 3
	same "$(events 'map(.type) | join(" ")')" 'regression.detected culprit.found regression.resolved'
	same "$(events '.[1].data | [.version, .repository, .count, (.items[] | .commit, .subject, .change, .regression)]')" \
		"[1,\"repo\",1,\"$(id c2)\",\"change 2\",100,\"$regression\"]"
	same "$(events '.[0].data.items[0] | [.series, .baseline.value, .detected.value]')" '["app/size",100,200]'
}

@test "a failed hunt is an event" {
	levels 100 broken 200
	configure
	serve
	hook own events hunt
	crucible 1 bisect app/size --good c0
	eventually received 1
	same "$(events 'map(.type)')" '["hunt.failed"]'
}

@test "a failed job is an event, without its command" {
	levels broken
	configure
	serve
	hook own events job
	crucible 3 run
	crucible 0 webhook flush
	same "$(events 'map([.type, (.data.items[] | .commit, .experiment)])')" "[[\"job.failed\",\"$(id c0)\",\"app\"]]"
	lacks "$(events .)" truncate
}

@test "a delivery is signed, and retried under one id with no command running" {
	levels 1
	serve
	hook own secret $SECRET
	faults 'POST own 429 Retry-After:2'
	record c0 a/b 0.1 0.30000000000000004 7
	eventually received 2
	same "$(requests '[(map(.headers["webhook-id"]) | unique | length), .[1].time - .[0].time >= 2,
		.[0].headers["webhook-timestamp"] < .[1].headers["webhook-timestamp"]]')" '[1,true,true]'
	same "$(events '.[0] | [.type, .data.items[0].value]')" '["measurements.recorded",0.30000000000000004]'
	key=$(base64 -d <<<"${SECRET#whsec_}" | od -An -v -tx1 | tr -d ' \n')
	signature=$(requests '.[1] | "\(.headers["webhook-id"]).\(.headers["webhook-timestamp"]).\(.body)"' |
		tr -d '\n' | openssl dgst -sha256 -mac HMAC -macopt "hexkey:$key" -binary | base64)
	same "$(requests '.[1].headers["webhook-signature"]')" "v1,$signature"
}

@test "an endpoint that hangs stalls no command and no other endpoint" {
	levels 1 1
	serve
	hook slow
	hook own
	git config crucible.httpTimeout 1h
	faults 'POST slow hang'
	record c0 a/b 1
	record c1 a/b 1
	eventually received 3
	same "$(requests 'map(.path[1:4]) | sort')" '["own","own","slo"]'
}

@test "events outlast every kind of failure, in order" {
	levels 1 1
	serve
	hook own
	faults 'POST own 500' 'POST own drop' 'POST own 403' 'POST own 404' 'POST own 410'
	record c0 a/b 1
	record c1 a/b 1
	gone() {
		git crucible webhook flush | grep -q 'it is gone'
	}
	eventually gone
	crucible 0 webhook flush
	prints 'own: 2 sent, 0 waiting'
	same "$(events '.[].data.items[].commit')" "$(id c0 c1)"
}

@test "an endpoint that is gone is left alone, and said to be, until it has a new url" {
	levels 1 1
	serve
	hook discord events all
	faults 'POST discord 404'
	record c0 a/b 1
	eventually grep -qs '"gone":true' .git/crucible/webhooks/discord/standing
	crucible 0 add a/b 1
	says "webhook 'discord' has not taken 1 event"
	same "$(requests length)" 1
	git config crucible.webhook.discord.url "$URL/api/webhooks/new"
	crucible 0 log
	eventually received 2
	same "$(requests '.[1] | [.path, (.body | contains("2 measurements"))]')" '["/api/v10/webhooks/new?wait=true",true]'
}

@test "a chat that has revoked the address is not asked again" {
	levels 1
	serve
	hook slack events all
	hook discord events all
	faults 'POST slack 403' 'POST discord 401'
	record c0 a/b 1
	for name in slack discord; do
		eventually test -e .git/crucible/webhooks/$name/standing
		same "$(jq .gone .git/crucible/webhooks/$name/standing)" true
	done
	crucible 0 webhook flush
}

@test "a message that is refused holds up no other, and is kept" {
	levels 1 1
	serve
	hook own
	faults 'POST own 413'
	record c0 a/b 1
	record c1 a/b 1
	eventually received 2
	crucible 0 webhook flush
	same "$(events '.[].data.items[].commit')" "$(id c1 c0)"
}

@test "what arrives by fetch is not announced" {
	levels 1 1
	record c0 a/b 1
	record c1 a/b 2
	git clone -q "$T/repo" "$T/clone"
	cd "$T/clone"
	serve
	CRUCIBLE_WEBHOOK_URL=$URL/own crucible 0 sync
	CRUCIBLE_WEBHOOK_URL=$URL/own crucible 0 resolve "$(first_regression)" --fixed
	CRUCIBLE_WEBHOOK_URL=$URL/own crucible 0 webhook flush
	same "$(events 'map(.type)')" '["regression.resolved"]'
}

@test "an import or a backfill floods nobody" {
	levels 12x1
	serve
	hook own events measurements
	record_many c0 1000 1
	crucible 0 webhook flush
	same "$(events 'map(.data | .count, (.items | length))')" '[1000,20]'
	git config crucible.webhook.own.url ''
	hook slack events all
	for rev in {1..11}; do record "c$rev" a/b 1; done
	[ "$(requests length)" -le 6 ]
	crucible 0 webhook flush
	[ "$(requests length)" -le 7 ]
	same "$(events '.[1:] | map(.text | scan("[0-9]+") | tonumber) | add')" 11
}

@test "in a chat, other people's words stay text, and fit" {
	levels 1
	git commit -q --allow-empty -m "$HOSTILE $(printf '&%.0s' {1..400})"
	serve
	hook slack events all
	hook discord events all
	record_many HEAD 100 1
	crucible 0 webhook flush
	same "$(requests 'map(.status)')" '[200,200]'
	output=$(events '.[] | select(.blocks)')
	json '[.text, (.blocks | map(.text.type) | unique[])]' '["git crucible: 100 measurements","plain_text"]'
	prints '&lt;!channel&gt;'
	lacks "$output" '<'
	output=$(events '.[] | select(.content)')
	json '[.allowed_mentions.parse, (.content | [scan("`")] | length), (.content | test("and [0-9]+ more"))]' '[[],6,true]'
	prints '@all'
}

@test "webhook test shows the answer, but never the address" {
	serve
	hook own secret $SECRET
	crucible 0 webhook test
	prints 'own (json): delivered: 200: thanks'
	for row in '404|404: no luck at ***' "302 Location:$URL/elsewhere|not followed" 'drop|no answer'; do
		faults "POST own ${row%|*}"
		crucible 3 webhook test own
		prints "${row#*|}"
		lacks "$output$stderr" private-path
		lacks "$output$stderr" 127.0.0.1
	done
	faults 'POST own flood'
	crucible 0 webhook test --json
	json '.[] | [.delivered, (.answer | length < 400)]' '[true,true]'
	lacks "$(requests 'map(.path)')" elsewhere
	git config crucible.httpTimeout 0.3s
	faults 'POST own hang'
	crucible 3 webhook test
	prints Timeout
}

@test "a certificate must be trusted, and for that host" {
	serve_tls 127.0.0.2
	hook own
	crucible 3 webhook test
	prints certificate
	GIT_SSL_CAINFO=$T/cert crucible 3 webhook test
	prints certificate
	same "$(requests length)" 0
}

@test "faulty settings are named, quote no value, and fail no command" {
	levels 1
	serve
	crucible 2 webhook test
	says 'no webhook is configured'
	for row in "url file://$T/private|https://" 'secret private|base64' 'format private|slack' \
		'events private|did you mean' 'secrte private|secret'; do
		read -r key value <<<"${row%|*}"
		hook own "$key" "$value"
		crucible 2 webhook test
		says "${row#*|}"
		lacks "$stderr" private
		crucible 0 add a/b 1
		says "webhook 'own' is told nothing"
		git config --remove-section crucible.webhook.own
	done
	printf '[crucible "webhook.own"]\nurl = %s\n' "$URL" >.crucible
	crucible 2 add a/b 1
	same "$(requests length)" 0
}

@test "addresses, secrets and tokens reach no build, note or file of ours" {
	levels 100
	serve
	printf '%s\n' '[experiment "app"]' 'build = env | tee app $T/seen' '[summary "app/size"]' \
		'executor = filesize' 'file = app' >.crucible
	faults 'POST own 410'
	export CRUCIBLE_WEBHOOK_TEAM_URL=$URL/own/private-path CRUCIBLE_WEBHOOK_TEAM_SECRET=$SECRET
	GITHUB_TOKEN=private GH_TOKEN=private GITLAB_TOKEN=private GIT_CONFIG_COUNT=1 \
		GIT_CONFIG_KEY_0=crucible.webhook.other.url GIT_CONFIG_VALUE_0=$URL/private crucible 0 run
	eventually grep -qs '"gone":true' .git/crucible/webhooks/team/standing
	grep -q CRUCIBLE_COMMIT "$T/seen"
	git log -p --all >"$T/notes"
	same "$(grep -rlE 'private|whsec|127\.0\.0\.1:'"${URL##*:}" "$T/seen" "$T/notes" .git/crucible)" ''
}

@test "a command that posts nothing does not load libcurl" {
	levels 1
	serve
	LD_DEBUG=files crucible 0 add a/b 1
	lacks "$stderr" 'file=libcurl.so'
	hook own
	LD_DEBUG=files crucible 0 webhook test
	says 'file=libcurl.so'
}
