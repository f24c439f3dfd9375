#!/usr/bin/env bats
# shellcheck disable=SC2016 # scripts for other shells

load helpers
load sharing
stderr='' # set by crucible

NOTES=refs/notes/crucible/measurements

@test "a clone and a fetch give the history, the range and the culprit, with no build or config" {
	levels 3x100 3x200
	configure
	crucible 0 bisect --good c0
	local regression built
	regression=$(first_regression) built=$(builds)
	publish
	crucible 0 push
	prints 'pushed the notes to origin'
	clone other
	crucible 0 fetch
	prints "from origin: $(lines | wc -l) measurements, 1 regression, 1 culprit"
	prints "culprit $(id --short=10 c3): app/size +100 B"
	crucible 0 show "$regression" --json
	json '.range | length' 5
	culprits c3
	crucible 0 log --json
	json '.[0].value' 200
	crucible 0 resolve "$regression" -m 'worth it'
	crucible 0 sync
	crucible 0 sync
	prints 'nothing new'
	cd "$T/repo"
	crucible 0 fetch --json
	json '.arrived | [.measurements, (.regressions, .resolutions | length)]' '[0,0,1]'
	same "$(builds)" "$built"
	same "$(id $NOTES)" "$(git -C ../other rev-parse $NOTES)"
}

@test "a push from a fresh clone adds to the remote's records, and again changes nothing" {
	levels 1 1
	git crucible add a/old 1
	git crucible add a/older 1 --rev c0
	publish
	crucible 0 push
	clone ci --depth=1
	git crucible add a/new 1
	crucible 0 push
	prints 'from origin: 2 measurements'
	same "$stderr" ''
	has_series "$T/origin.git" 'a/new a/old a/older'
	local tip
	tip=$(id $NOTES)
	crucible 0 push --json
	json .pushed false
	crucible 0 fetch
	same "$(id $NOTES)" "$tip"
	git -C "$T/origin.git" fsck --strict
}

@test "16 pushers at once lose nothing, and say nothing alarming" {
	levels 1
	publish
	local writer pids=()
	for writer in $(seq 16); do
		(clone "w$writer" --template= && git crucible add "race/w$writer" 1 >/dev/null &&
			git crucible push 2>>"$T/said" >/dev/null) &
		pids+=($!)
	done
	for writer in "${pids[@]}"; do wait "$writer"; done
	same "$(<"$T/said")" ''
	same "$(lines "$T/origin.git" | jq -r .series | sort -u | wc -l)" 16
}

@test "recording, syncing and pack-refs at once in one clone lose nothing" {
	levels 1
	publish
	clone other
	cd "$T/repo"
	local job turn pids=()
	for job in 'crucible add a/here 1' 'crucible sync' 'crucible push' '-C ../other crucible add a/there 1' \
		'-C ../other crucible sync'; do
		# shellcheck disable=SC2086 # words
		(for turn in 1 2 3 4; do git $job || exit; done) &
		pids+=($!)
	done
	for ((turn = 0; turn < 20; turn++)); do git pack-refs --all 2>/dev/null || true; done
	for job in "${pids[@]}"; do wait "$job"; done
	git -C ../other crucible sync
	crucible 0 sync
	crucible 0 log --json
	json 'map(.samples | length)' '[4,4]'
	same "$(lines "$T/origin.git")" "$(lines)"
}

@test "offline, refused or unknown: a clear message, and nothing is lost" {
	levels 1
	git crucible add a/b 1
	crucible 2 push
	says "git remote add origin URL"
	publish
	crucible 2 sync orign
	says "did you mean 'origin'?"
	script "$T/origin.git/hooks/pre-receive" 'echo you may only read >&2' 'exit 1'
	crucible 3 push --json
	says 'you may only read'
	says 'safe in this clone'
	same "$output" ''
	mv "$T/origin.git" "$T/away"
	crucible 3 fetch
	says 'cannot fetch the notes from origin'
	crucible 3 push
	says 'safe in this clone'
	mv "$T/away" "$T/origin.git"
	rm "$T/origin.git/hooks/pre-receive"
	crucible 0 sync
	has_series "$T/origin.git" a/b
}

@test "the user's config cannot make our fetch or push touch anything else" {
	levels 1
	publish
	git crucible add a/theirs 1
	git crucible push
	clone other
	git crucible add a/ours 1
	git tag -a -m mine mine
	git -C "$T/origin.git" tag later c0
	git config --add remote.origin.fetch '+refs/notes/*:refs/notes/*'
	printf '[fetch]\nprune\npruneTags\n[push]\nfollowTags\n[remote "origin"]\nmirror\n' >>.git/config
	script .git/hooks/pre-push 'exit 1'
	crucible 0 sync
	has_series . 'a/ours a/theirs'
	same "$(git tag | xargs), $(git -C "$T/origin.git" tag | xargs)" 'c0 mine, c0 later'
	[ ! -e .git/FETCH_HEAD ]
}

@test "records that someone removed from the remote come back, and other files are kept" {
	levels 1 1
	publish
	git crucible add a/first 1 --rev c0
	git crucible add a/second 1
	git crucible push
	cd "$T/origin.git"
	git notes --ref=$NOTES remove c0
	git update-ref $NOTES "$(git commit-tree -m readme -p $NOTES "$({
		git ls-tree $NOTES
		printf '100644 blob %s\tREADME\n' "$(id c0:level)"
	} | git mktree)")"
	cd "$T/repo"
	crucible 0 sync
	has_series "$T/origin.git" 'a/first a/second'
	git cat-file -e $NOTES:README
	git -C "$T/origin.git" update-ref -d $NOTES
	crucible 0 sync
	has_series "$T/origin.git" 'a/first a/second'
}

@test "a flat tree merges with one that git has fanned out, and unreadable lines survive" {
	levels 300x1
	publish
	foreign_notes | git -C "$T/origin.git" fast-import --quiet
	git crucible add a/b 1
	local expected
	expected=$({ lines && lines "$T/origin.git"; } | sort)
	crucible 0 sync
	same "$(lines "$T/origin.git")" "$expected"
	same "$(git diff-tree -r --name-only $NOTES^2 $NOTES | wc -l)" 1
	git fsck --strict
}

@test "notes that were fetched shallow still merge and push" {
	levels 1
	publish
	git crucible add a/first 1 && git crucible add a/second 1 && git crucible push
	clone other --depth=1
	git crucible hook install --share --no-measure --no-scripts
	git fetch -q --depth=1
	git crucible add a/ours 1
	git -C ../repo crucible add a/third 1 && git -C ../repo crucible push
	git fetch -q --depth=1
	crucible 0 sync
	has_series "$T/origin.git" 'a/first a/ours a/second a/third'
	git -C "$T/origin.git" fsck --strict
}

@test "stray entries from a remote do not keep records from being written" {
	levels 1
	publish
	cd "$T/origin.git"
	local head empty
	head=$(id HEAD) empty=$(git mktree </dev/null)
	git update-ref $NOTES "$(git commit-tree -m stray "$(printf '040000 tree %s\t%s\n' "$empty" "$head" | git mktree)")"
	cd "$T/repo"
	crucible 0 fetch
	crucible 0 add a/b 1
	has_series . a/b
	git fsck --strict
}

@test "what is not a notes commit is refused, and a note's text cannot act on the terminal" {
	levels 1
	publish
	git crucible add a/b 1
	git -C "$T/origin.git" update-ref $NOTES "$(id c0:level)"
	crucible 3 sync
	says 'is not a commit'
	has_series . a/b
	git -C "$T/origin.git" update-ref -d $NOTES
	git -C "$T/origin.git" notes --ref=crucible/regressions add c0 -m \
		'{"text":"\u001b[2J","v":1,"id":"1","commit":"'"$(id c0)"'","kind":"reopened","regression":"r1"}'
	crucible 0 fetch
	prints '\x1b[2J'
}

@test "a push goes to the push address, and a remote may be an address" {
	levels 1
	publish
	git clone -q --bare . "$T/fork.git"
	clone other
	git crucible add a/other 1
	crucible 0 push "$T/fork.git"
	cd "$T/repo"
	git config remote.origin.pushurl "$T/fork.git"
	git crucible add a/b 1
	crucible 0 sync
	has_series "$T/fork.git" 'a/b a/other'
	has_series "$T/origin.git" ''
}

@test "it works over smart HTTP, with the user's credential helper" {
	command -v python3 >/dev/null || skip 'needs python3'
	levels 1
	publish
	timeout 120 python3 "$BATS_TEST_DIRNAME/http-remote.py" "$T" "$T/port" 3>&- &
	local server=$! address
	eventually test -s "$T/port"
	address=127.0.0.1:$(<"$T/port")/origin.git
	export no_proxy=127.0.0.1 GIT_TERMINAL_PROMPT=0
	git crucible add a/first 1
	crucible 0 push "http://writer:secret@$address"
	lacks "$output" secret
	git clone -q "http://$address" "$T/other" && cd "$T/other"
	git crucible add a/second 1
	crucible 3 push "http://reader:secret@$address"
	says 403
	lacks "$stderr" secret
	git config credential.helper '!printf "username=writer\npassword=secret\n" #'
	crucible 0 push
	kill "$server"
	has_series "$T/origin.git" 'a/first a/second'
}

# Moves the time of every event into another year.
skew_clock() {
	local commit
	for commit in $(git notes --ref=crucible/regressions list | cut -d' ' -f2); do
		git notes --ref=crucible/regressions show "$commit" | sed -E "s/\"time\":\"[0-9]+/\"time\":\"$1/g" |
			git notes --ref=crucible/regressions add -f -F - "$commit" 2>/dev/null
	done
}

@test "two clones that hunt and decide at once agree, whatever their clocks and order" {
	levels 100 100 200 200
	configure
	git add .crucible && git commit -qm config
	publish
	clone one
	git crucible bisect --good c0 --bad c3
	git crucible resolve "$(first_regression)" --fixed
	clone two
	git crucible bisect --good c0 --bad c3
	git crucible resolve "$(first_regression)"
	git crucible reopen "$(first_regression)" -m again
	local year order name
	for year in 1999 2999; do
		for order in 'one two one' 'two one two'; do
			rm -rf "$T/try" && mkdir "$T/try" && cp -r "$T"/{one,two,origin.git} "$T/try"
			cd "$T/try/two" && skew_clock $year
			for name in $order; do
				cd "$T/try/$name" && crucible 0 sync ../origin.git
				lacks "$output" '1 regression'
			done
			crucible 0 regressions --json
			json 'map([.state, .reopened.why, .culprits[].commit])' "[[\"open\",\"again\",\"$(id c2)\"]]"
			same "$(git -C ../one crucible regressions --json)" "$(git -C ../two crucible regressions --json)"
		done
	done
}

# One random act in the current clone. What is acknowledged goes into $T/acknowledged.
act() {
	local commit=c$((RANDOM % 4)) regression decision=(resolve reopen) way=(sync sync push fetch)
	case $((RANDOM % 8)) in
	0 | 1 | 2) git crucible add "s/n$((RANDOM % 2))" "$((1 << RANDOM % 12))" --rev "$commit" ;;
	3) git crucible retract s --rev "$commit" || same $? 2 ;;
	4)
		regression=$(git crucible regressions --all | grep -m1 -oE '\br[0-9a-f]{10}' || true)
		[ -z "$regression" ] || git crucible "${decision[RANDOM % 2]}" "$regression" -m "$RANDOM"
		;;
	*) exchange "${way[RANDOM % 4]}" ;;
	esac
}

all_lines() {
	lines "$1" && lines "$1" crucible/regressions
}

# Gives the clone's notes to $T/oracle, where plain git merges them, before we merge anything.
exchange() {
	local ref
	all_lines . >>"$T/acknowledged"
	git -C "$T/oracle" fetch -q --prune "$PWD" '+refs/notes/crucible/*:refs/notes/in/*'
	for ref in $(git -C "$T/oracle" for-each-ref --format='%(refname:strip=3)' refs/notes/in); do
		git -C "$T/oracle" notes --ref="crucible/$ref" merge -q -s cat_sort_uniq "refs/notes/in/$ref"
	done
	git crucible "$1"
}

@test "five clones converge on the union, which is what cat_sort_uniq gives" {
	levels 4x1
	publish
	clone oracle
	local turn name expected state
	for name in 0 1 2 3 4; do clone "c$name"; done
	RANDOM=${SEED:-1}
	for ((turn = 0; turn < 70; turn++)); do
		cd "$T/c$((RANDOM % 5))"
		act
	done
	for name in 0 1 2 3 4; do cd "$T/c$name" && exchange sync; done
	expected=$(sort -u "$T/acknowledged")
	same "$(all_lines "$T/oracle" | sort)" "$expected"
	state=$(cd "$T/oracle" && git crucible regressions --all --json && git crucible log --json)
	for name in 0 1 2 3 4; do
		cd "$T/c$name"
		git crucible sync
		same "$(all_lines . | sort)" "$expected"
		same "$(git crucible regressions --all --json && git crucible log --json)" "$state"
		same "$(git ls-remote . 'refs/notes/*')" "$(git ls-remote origin 'refs/notes/*')"
	done
	[ -n "${SEED-}" ] || same "$(jq -r .kind <<<"$expected" | sort -u | xargs)" \
		'detected measurement reopened resolved retraction'
}

@test "fetch brings back notes' objects that this clone lacks" {
	levels 1
	crucible 0 add a/b 7
	git config uploadpack.allowFilter true
	git clone -q --mirror --filter=blob:none "file://$T/repo" "$T/partial"
	git clone -q --no-hardlinks . "$T/whole"
	git -C "$T/whole" fetch -q origin 'refs/notes/*:refs/notes/*'
	local blob clone
	blob=$(git notes --ref=crucible/measurements list HEAD)
	rm "$T/whole/.git/objects/${blob:0:2}/${blob:2}"
	for clone in partial whole; do
		cd "$T/$clone"
		crucible 0 fetch
		crucible 0 log --json
		json '.[0].value' 7
	done
}

@test "a first fetch that fails opens with its cause" {
	levels 1
	crucible 3 fetch "$T/nowhere"
	[[ $stderr != *negotiation* ]]
}
