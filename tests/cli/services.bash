# shellcheck shell=bash
# The mock services of services.py, and a CI job's environment that points at them.

# Nothing of a real job that runs these tests may reach the program.
for name in $(compgen -e); do
	case $name in GITHUB_* | GITLAB_* | GH_TOKEN | CI_* | *_proxy | *_PROXY) unset "$name" ;; esac
done

teardown() {
	# A sender leaves once its outbox is gone.
	rm -rf "$T"/*/.git/crucible/outbox
	[ -z "${SERVER-}" ] || kill "$SERVER"
	chmod -R u+w "$T"
	eventually rm -rf "$T"
}

# serve [CERTIFICATE KEY]: sets $URL.
serve() {
	mkdir "$T/server"
	: >"$T/server/requests"
	python3 -I -S "$BATS_TEST_DIRNAME/services.py" "$T/server" "$@" >"$T/server/log" 2>&1 3>&- &
	SERVER=$!
	eventually test -e "$T/server/port"
	URL=http${1:+s}://127.0.0.1:$(<"$T/server/port")
}

# serve_tls ADDRESS: with a certificate for that address, which is its own authority, $T/cert.
serve_tls() {
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock -days 2 \
		-addext "subjectAltName=IP:$1" -keyout "$T/key" -out "$T/cert" 2>/dev/null
	serve "$T/cert" "$T/key"
}

# faults LINE...
faults() {
	printf '%s\n' "$@" >>"$T/server/faults"
}

# requests FILTER: over the array of all so far.
requests() {
	jq -src "$1" "$T/server/requests"
}

received() {
	[ "$(wc -l <"$T/server/requests")" -ge "$1" ]
}

# on_github BASE HEAD [REPOSITORY OF THE HEAD]
on_github() {
	jq -n --arg base "$(id "$1")" --arg head "$(id "$2")" --arg from "${3-o/r}" '{pull_request: {
		number: 7, base: {sha: $base, repo: {full_name: "o/r"}},
		head: {sha: $head, repo: {full_name: $from}}}}' >"$T/event"
	export GITHUB_ACTIONS=true GITHUB_EVENT_NAME=pull_request GITHUB_EVENT_PATH=$T/event
	export GITHUB_REPOSITORY=o/r GITHUB_STEP_SUMMARY=$T/summary
	[ -z "${URL-}" ] || export GITHUB_API_URL=$URL/api/v3 GITHUB_TOKEN=token-of-the-job
}

# on_gitlab BASE HEAD
on_gitlab() {
	CI_MERGE_REQUEST_DIFF_BASE_SHA=$(id "$1") CI_COMMIT_SHA=$(id "$2")
	export CI_MERGE_REQUEST_DIFF_BASE_SHA CI_COMMIT_SHA GITLAB_CI=true CI_MERGE_REQUEST_IID=7
	export CI_MERGE_REQUEST_PROJECT_ID=12 CI_MERGE_REQUEST_SOURCE_PROJECT_ID=12
	[ -z "${URL-}" ] || export CI_API_V4_URL=$URL/api/v4 GITLAB_TOKEN=token-of-the-job
}

# record REV SERIES VALUE...
record() {
	git crucible add --rev "$@" >/dev/null
}

# record_many REV COUNT EXPRESSION: series bench/s1 and so on, whose values awk works out from n.
record_many() {
	seq "$2" | awk 'BEGIN { print "series,value" } { n = $1; print "bench/s" n "," '"$3"' }' |
		git crucible import --format csv --rev "$1" >/dev/null
}

# shellcheck disable=SC2016,SC2034 # to be taken literally, by the tests
HOSTILE='@all <!channel> [x](http://e.example) ``` | \| <b> ##[error]x 100%0A #1'
