#!/usr/bin/env bats
# shellcheck disable=SC2154 # helpers set the variables

load helpers
load services

regressed() {
	levels 1 1
	record c0 a/b 100
	record c1 a/b 200
}

comments() {
	jq -src "$1" "$T/server/comments"
}

writes() {
	requests '[.[] | select(.method != "GET" and (.path | contains("statuses") | not)) | .method] | join(" ")'
}

# 250 comments by a person, of which the first passes itself off as ours.
crowd() {
	jq -nc --arg key "$1" 'range(250) | {id: (. + 1), ($key): {id: 1, type: "User"},
		body: (if . == 0 then "<!-- git-crucible: -->" else "hm" end)}' >"$T/server/comments"
}

@test "GitHub gets one comment, found among many and kept up to date, and a status" {
	regressed
	serve
	crowd user
	on_github c0 c1
	crucible 0 annotate --post
	crucible 0 annotate --post
	same "$(writes)" POST
	same "$(requests '.[-1] | [.path, (.body | fromjson | .state, .context, .description)]')" \
		"[\"/api/v3/repos/o/r/statuses/$(id c1)\",\"failure\",\"git-crucible\",\"1 regression\"]"
	crucible 0 resolve "$(first_regression)" --accepted
	crucible 0 annotate --post
	same "$(writes)" 'POST PATCH'
	same "$(comments '[length, .[0].body, (.[-1].body | contains("1 resolved"))]')" \
		'[251,"<!-- git-crucible: -->",true]'
	same "$(requests '.[-1].body | fromjson | .state')" success
	crucible 0 annotate --post --label arm
	same "$(writes)" 'POST PATCH POST'
	same "$(requests '.[-1].body | fromjson | .context')" git-crucible/arm
}

@test "GitLab gets one note, over TLS only if that is trusted" {
	regressed
	serve_tls 127.0.0.1
	crowd author
	on_gitlab c0 c1
	crucible 3 annotate --post
	says 'http.sslCAInfo'
	same "$(requests length)" 0
	GIT_SSL_CAINFO=$T/absent crucible 3 annotate --post
	says 'check http.sslCAInfo'
	CI_SERVER_TLS_CA_FILE=$T/cert crucible 0 annotate --post
	git config http.sslCAInfo "$T/cert"
	CI_SERVER_TLS_CA_FILE=$T/key crucible 0 annotate --post
	crucible 0 resolve "$(first_regression)" --fixed
	crucible 0 annotate --post
	same "$(writes)" 'POST PUT'
	same "$(comments '[length, (.[-1].body | contains("1 resolved"))]')" '[251,true]'
}

@test "without permission the report, the verdict and the records survive" {
	levels 100 200
	configure
	serve
	on_github c0 c1 stranger/r
	faults 'POST comments 403' 'POST statuses 403'
	crucible 1 annotate --run --post --check
	prints 'app/size'
	says 'a request from a fork has no permission'
	lacks "$output$stderr" token-of-the-job
	same "$(regression_count)" 1
	on_github c0 c1
	faults 'GET comments 404'
	crucible 0 annotate --post
	says 'pull-requests: write'
	GITHUB_TOKEN='' crucible 0 annotate --post
	says 'GITHUB_TOKEN is not set'
	GITHUB_ACTIONS='' crucible 0 annotate --post
	says 'no job of GitHub Actions or GitLab CI'
}

@test "a rate limit is waited out, unless it is too long" {
	regressed
	serve
	on_github c0 c1
	faults 'POST comments 429 Retry-After:1'
	crucible 0 annotate --post
	same "$(requests 'map(select(.method == "POST")) | .[1].time - .[0].time >= 1')" true
	same "$(comments length)" 1
	faults "GET comments 403 x-ratelimit-remaining:0 x-ratelimit-reset:$(($(date +%s) + 3000))"
	crucible 3 annotate --post
	says 'the rate limit holds'
	prints '1 regression'
	same "$(requests '.[-1].status')" 403
}

@test "a lost answer makes no second comment, and a service that stays down is said" {
	regressed
	serve
	on_github c0 c1
	faults 'POST comments lose' 'POST statuses 500'
	crucible 0 annotate --post
	same "$(comments length)" 1
	same "$(requests '.[-1].status')" 201
	git config crucible.httpTimeout 1s
	faults 'GET user 500' 'GET user drop' 'GET user hang'
	crucible 1 annotate --post --check
	says 'cannot post the comment: no answer (Timeout'
	git config --unset crucible.httpTimeout
	faults "GET user 307 Location:$URL/elsewhere"
	crucible 3 annotate --post
	says 'redirects are not followed'
	lacks "$(requests 'map(.path)')" elsewhere
}
