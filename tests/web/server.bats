#!/usr/bin/env bats
# `serve` as a program sees it, `report` and `log --svg`. page.test.js has what needs a browser.

load ../cli/helpers

teardown() {
	if [ -n "${server-}" ]; then
		kill "$server"
		wait "$server" || same $? 143
	fi
	rm -rf "$T"
}

# Sets $url, and $origin to the part before its path.
serve() {
	git-crucible serve >"$T/url" 3>&- &
	server=$!
	eventually test -s "$T/url"
	url=$(<"$T/url")
	origin=${url%/*/}
}

# request STATUS CURL_ARGUMENT...: sets $output.
request() {
	same "$(curl -qs --noproxy '*' -o "$T/body" -w '%{http_code}' "${@:2}")" "$1"
	output=$(<"$T/body")
}

# act STATUS ACTION NAME=VALUE...
act() {
	local field fields=()
	for field in "${@:3}"; do fields+=(--data-urlencode "$field"); done
	request "$1" -H "Origin: $origin" "${fields[@]}" "${url}do/$2"
}

regressed() {
	levels 1000 1000 2000
	configure
	crucible 0 run --rev c0
	crucible 0 run --no-bisect
}

@test "a request needs the token, our host and, to act, our origin" {
	regressed
	serve
	[[ $url =~ ^http://127\.0\.0\.1:[0-9]+/[0-9a-f]{32}/$ ]]
	request 200 "$url"
	prints "default-src 'none'"
	request 200 -H 'Host: localhost:9' "${url}api/state"
	request 403 "$origin/"
	request 403 "$origin/api/state"
	request 403 "$origin/$(printf '%032d' 0)/api/state"
	request 403 -H 'Host: localhost.example.org' "$url"
	request 403 -H 'Origin: http://example.org' "${url}api/state"
	request 403 -d "id=$(first_regression)" "${url}do/resolve"
	request 403 -H 'Origin: http://127.0.0.1:9' -d "id=$(first_regression)" "${url}do/resolve"
	request 404 "${url}do/resolve?id=$(first_regression)"
	request 405 -X DELETE "$url"
	request 400 "${url}api/series?name=%ff"
	act 413 resolve "id=$(first_regression)" "reason=$(printf '%017000d' 0)"
	act 400 resolve "id=$(first_regression)" "reason=$(printf '%05000d' 0)"
	prints 'at most 4096 bytes'
	request 200 "${url}api/state"
	json .document.open 1
	crucible 3 serve --port "${origin##*:}"
	says 'may be in use'
	crucible 2 serve --port 70000
}

@test "a request names only what the repository has" {
	regressed
	serve
	local series action
	for action in hunt compare; do
		for series in other/size --build=true ''; do
			act 400 "$action" "series=$series" "older=$(id c0)" "newer=$(id c2)"
			prints 'does not say how to measure'
		done
		act 400 "$action" series=app/size older=c0 "newer=$(id c2)"
		act 400 "$action" series=app/size "older=$(id c0)" "newer=$(printf '%040d' 1)"
	done
	configure '[summary "app/micro"]' 'executor = report' 'run = true' 'format = go'
	act 400 hunt series=app/micro/unheard-of "older=$(id c0)" "newer=$(id c2)"
	prints 'has no value'
	act 400 resolve "id=$(first_regression)" how=--help
	act 400 retry id=../../config
	request 400 "${url}api/series?name=app/size&branch=--all"
	crucible 0 jobs --json
	json 'map(.command[0]) | unique' '["run"]'
	act 200 resolve "id=$(first_regression)" reason=--fixed
	json '.document.resolution | [.how, .why]' '["accepted","--fixed"]'
}

@test "what cannot be hunted here is refused at once, with the reason" {
	levels 1000 1000 2000
	configure
	git -c crucible.platform=other crucible run --rev c0
	git -c crucible.platform=other crucible run --no-bisect
	serve
	act 400 hunt "id=$(first_regression)"
	prints 'is of other'
	request 200 "${url}api/series?name=app/size"
	json .document.measurable false
	act 400 hunt series=app/size "older=$(id c2)" "newer=$(id c0)"
	prints 'not an ancestor'
}

@test "a branch's timeline links to the regression on that branch" {
	levels 1 1
	git branch side && git reset -q --hard c0
	crucible 0 add a/b 1
	crucible 0 add a/b 2 --rev side
	serve
	request 200 "${url}api/series?name=a/b&branch=refs/heads/side"
	json '.document.open[].id' "$(first_regression)"
	request 200 "${url}api/series?name=a/b"
	json .document.open '[]'
}

@test "a branch has a line of its own only until it is merged" {
	levels 1 1
	git branch side "$(git commit-tree -p c0 -m side 'c0^{tree}')"
	local revision
	for revision in c0 c1 side; do crucible 0 add a/b 1 --rev $revision; done
	serve
	request 200 "${url}api/series?name=a/b&branch=all"
	json .document.strokes '[[0,0,1],[0,2,2]]'
	git merge -q side -m merge
	request 200 "${url}api/series?name=a/b&branch=all"
	json .document.strokes '[[0,0,2]]'
}

@test "new notes, branches and a broken config show at once" {
	serve
	request 200 "${url}api/overview"
	json .document.cards '[]'
	levels 1 1
	git branch old c0
	crucible 0 add app/time 1500ms --rev c0
	crucible 0 add app/time 1.52s
	request 200 "${url}api/series?name=app/time"
	json '.document.dots | map(.value_text)' '["1.5 s","1.52 s"]'
	request 200 "${url}api/series?name=app/time&branch=refs/heads/old"
	json '.document.dots | map(.commit)[]' "$(id c0)"
	echo '[summary' >.crucible
	request 200 "${url}api/state"
	json '.document.config_fault | contains(".crucible")' true
}

@test "thinning keeps a spike either way, and both sides of a regression" {
	levels 3000x1
	git rev-list --reverse HEAD | awk 'BEGIN { print "commit,series,value" }
		{ print $1 ",a/b," (NR == 777 ? 900 : NR == 1234 ? 3 : NR < 2003 ? 100 : 120) }' >"$T/values"
	crucible 0 import --format csv "$T/values"
	serve
	request 200 "${url}api/series?name=a/b"
	json '.document | [.count, (.dots | length < 1300)]' '[3000,true]'
	json '[776, 1233, 2001, 2002] - (.document.dots | map(.place))' '[]'
	json '.document.ranges | any(.from == 2001 and .to == 2002)' true
	request 200 "${url}api/series?name=a/b&from=$(id c1000)&to=$(id c1099)"
	json '.document.dots | length' 100
	request 200 "${url}api/series?name=a/b&from=$(id c1000)&to=$(id c1099)&depth=100"
	json '.document.dots | [length, .[0].commit]' "[100,\"$(id c1000)\"]"
	request 200 "${url}api/series?name=a/b&from=1000&to=$(printf '%040d' 1)&depth=100"
	json '.document | [.from, .to, .count]' '[0,99,100]'
}

@test "the axis spans the values, however flat, small or large" {
	levels 1 1
	local pair number=0
	serve
	for pair in '0 0' '5 5' '-3 0' '-7 -7' '1e-300 2e-300' '-1e100 1e100' '1e15 1000000000000001' '1023B 1MiB'; do
		crucible 0 add --rev c0 -- "a/s$((++number))" "${pair% *}"
		crucible 0 add -- "a/s$number" "${pair#* }"
		request 200 "${url}api/series?name=a/s$number"
		# shellcheck disable=SC2016 # jq's variables
		json '.document | (.ticks | map(.at)) as $at | (.dots | map(.value)) as $values |
			[$at[0] < $at[-1], $at[0] <= ($values | min), $at[-1] >= ($values | max),
			(.ticks | map(.label) | unique | length) == ($at | length), ($at | length < 9)] | all' true
	done
}

@test "log --svg draws one series, and says how to choose it" {
	regressed
	crucible 0 bisect "$(first_regression)"
	crucible 0 add 'a/<b>&' 1
	crucible 2 log --svg
	says "such as 'a/<b>&'"
	crucible 0 log 'a/<b>&' --svg
	prints '<title>a/&lt;b&gt;&amp;</title>'
	crucible 0 log app/size --svg
	prints '<rect class="open"'
	prints '<path class="open"'
	prints '>c1</text>'
	crucible 2 log no/such --svg
	crucible 2 log app/size --svg --json
}

@test "a report holds nothing of this machine, and a failure to write it is an error" {
	crucible 0 report
	says 'no notes yet'
	regressed
	crucible 0 bisect "$(first_regression)"
	crucible 0 report -o "$T/report.html" --json
	json .path "$T/report.html"
	grep -q "$(first_regression)" "$T/report.html"
	run grep -F -e "$T" -e truncate "$T/report.html"
	same "$status" 1
	crucible 3 report -o "$T/no/such/report.html"
}

@test "a report is written into its target, as a redirection would" {
	install -m 600 /dev/null "$T/target"
	ln -s target "$T/link"
	crucible 0 report -o "$T/link"
	same "$(stat -c %F "$T/link") $(stat -c %a "$T/target")" 'symbolic link 600'
	crucible 0 report -o -
	same "$(head -5 <<<"$output")" "$(head -5 "$T/target")"
	crucible 2 report -o - --json
}

@test "a report's reader may stop early" {
	regressed
	git crucible report -o - | head -c 1
	same "${PIPESTATUS[0]}" 0
}
