#!/usr/bin/env bats

load helpers
stderr='' # set by crucible

NOTES=refs/notes/crucible/measurements

@test "samples read back bit for bit, and plain git reads the note" {
	levels 1
	crucible 0 add a/b 0.30000000000000004 9007199254740991 5e-324 -0 -1.5
	crucible 0 log --json
	prints '"samples":[0.30000000000000004,9007199254740991,4.94065645841247e-324,-0,-1.5]'
	output=$(git notes --ref=crucible/measurements show)
	json '[.v, .commit, .series]' "[1,\"$(id HEAD)\",\"a/b\"]"
	output=$(git log --notes=crucible/measurements)
	prints 0.30000000000000004
	git fsck --strict
}

@test "racing writers lose nothing, beside pack-refs and without their shared lock" {
	levels 1
	touch .git/crucible
	local writer pids=()
	for writer in 1 2 3 4 5 6; do
		(for value in 1 2 3 4 5; do git crucible add "race/w$writer" "$value" || exit; done) &
		pids+=($!)
	done
	for writer in $(seq 20); do git pack-refs --all 2>/dev/null || true; done
	for writer in "${pids[@]}"; do wait "$writer"; done
	crucible 0 log --json
	json '[length, (map(.samples | sort) | unique)]' '[6,[[1,2,3,4,5]]]'
}

@test "a writer that waits for the ref does not trust the packed-refs that it saw before" {
	levels 1
	crucible 0 add a/b 1
	local first second waiting
	first=$(id $NOTES)
	crucible 0 add a/b 2
	second=$(id $NOTES)
	git update-ref $NOTES "$first"
	# git tells versions of the file apart by size, inode and second, which packing twice all repeats.
	sleep "$(date +%N | awk '{ print 1.01 - $1 / 1e9 }')"
	git pack-refs --all
	mkdir -p .git/refs/notes/crucible
	touch .git/$NOTES.lock
	git crucible add a/b 3 &
	waiting=$!
	sleep 0.6
	sed "s/$first/$second/" .git/packed-refs >"$T/packed"
	cat "$T/packed" >.git/packed-refs
	rm .git/$NOTES.lock
	wait "$waiting"
	crucible 0 log --json
	json '.[0].samples | sort' '[1,2,3]'
}

@test "one run is one notes commit, and a large one fans out" {
	levels 140x100
	configure '[summary "app/level"]' 'executor = filesize' 'file = level'
	crucible 0 run --rev c0
	same "$(git rev-list --count $NOTES)" 1
	crucible 0 run app/size --rev c0..HEAD
	same "$(git ls-tree $NOTES | grep -c blob)" 0
	same "$(git notes --ref=$NOTES list | wc -l)" 140
	crucible 0 log --json
	json length 141
	git fsck --strict
}

@test "notes at two depths are both read, and other files in the tree survive" {
	levels 1
	crucible 0 add a/b 1
	local head blob inner
	head=$(id HEAD)
	blob=$(git notes --ref=$NOTES show | jq -c '.id = "other" | .samples = [3]' | git hash-object -w --stdin)
	inner=$(printf '100644 blob %s\t%s\n' "$blob" "${head:2}" | git mktree)
	git update-ref $NOTES "$(git commit-tree -m mixed "$({
		git ls-tree $NOTES
		printf '040000 tree %s\t%s\n100644 blob %s\tREADME\n' "$inner" "${head:0:2}" "$blob"
	} | git mktree)")"
	crucible 0 add a/b 2
	crucible 0 log --json
	json '.[0].samples | sort' '[1,2,3]'
	git cat-file -e $NOTES:README
	git fsck --strict
}

@test "damaged, newer and copied lines get one warning and are kept" {
	levels 1 2
	crucible 0 add a/b 1 --rev c0
	git notes --ref=$NOTES copy c0 c1
	git notes --ref=$NOTES append -m '{"v":1,"cut' -m "{\"v\":2,\"commit\":\"$(id c1)\"}" c1
	local before
	before=$(git notes --ref=$NOTES show c1)
	crucible 0 add a/c 5
	crucible 0 log --json
	json 'map(.series)' '["a/c","a/b"]'
	says 'passed over 3 lines'
	same "$(grep -c warning <<<"$stderr")" 1
	output=$(git notes --ref=$NOTES show c1)
	prints "$before"
}

@test "text from notes and commits cannot act on the terminal" {
	git commit -q --allow-empty -m $'red \e[31m alert'
	crucible 0 add a/b 1
	git notes --ref=$NOTES append -m "$(git notes --ref=$NOTES show | jq -c '.id = "x" | .series = "a/\u001b]0;title\u0007"')"
	crucible 0 log
	prints 'red \x1b[31m alert'
	prints 'a/\x1b]0;title\x07'
	lacks "$output" $'\e'
}

@test "a stale lock is named, and the next command works once it is gone" {
	levels 1
	crucible 0 add a/b 1
	touch .git/$NOTES.lock
	crucible 3 add a/b 2
	says measurements.lock
	rm .git/$NOTES.lock
	crucible 0 add a/b 3
	json_samples=$(git crucible log --json | jq -c '.[0].samples')
	same "$json_samples" '[1,3]'
}

@test "it needs no identity, and records no host, user or path" {
	levels 100 200
	rm "$HOME/.gitconfig"
	crucible 0 bisect --good c0 --build "API_TOKEN=hunter2 true $T/tool /dev/shm/mine/tool && $BUILD" --size app
	output=$(git log -p $NOTES refs/notes/crucible/regressions)
	prints '--size app'
	lacks "$output" "$T"
	lacks "$output" /mine/
	lacks "$output" hunter2
	lacks "$output" "@$(uname -n)"
	git fsck --strict
}

@test "two clones' notes merge by cat_sort_uniq into one state" {
	levels 100 100 200 200
	configure
	git clone -q . ../other
	cp .crucible ../other
	crucible 0 bisect --good c0
	(cd ../other && git crucible bisect --good c1 --bad c2 && git crucible resolve "$(first_regression)" -m fine)
	git fetch -q --refmap= ../other '+refs/notes/crucible/*:refs/notes/incoming/*'
	git notes --ref=crucible/regressions merge -s cat_sort_uniq refs/notes/incoming/regressions
	crucible 0 regressions --json
	json 'map([.state, .resolution.why, (.same_as | length), (.culprits | length)])' '[["resolved","fine",1,1]]'
}

@test "a gc that died long ago does not make each write a pack" {
	levels 1
	touch -d '3 days ago' .git/gc.pid
	crucible 0 add a/b 1
	same "$(find .git/objects/pack -type f)" ''
}

@test "an event whose kind or state is spelled otherwise is passed over" {
	levels 100 200
	configure
	crucible 0 run --rev c0
	crucible 0 run
	crucible 0 regressions --json
	crucible 0 resolve "$(jq -r '.[0].id' <<<"$output")" --fixed
	git notes --ref=crucible/regressions show | jq -c '
		(select(.kind == "resolved") | .answers = [.id] | .kind = "Resolved"),
		(select(.kind == "ended") | .state = "paused" | .time = "2999") | .id += "x"' >"$T/events"
	git notes --ref=crucible/regressions append -F "$T/events"
	crucible 0 regressions --json
	json '.[0].state' resolved
	[[ $stderr == *'passed over 2 lines'* ]]
}

@test "what a prune took from a write that it raced comes back" {
	levels 1
	crucible 0 add a/b 1
	local before object
	before=$(id $NOTES)
	crucible 0 add a/b 2
	for object in $(git rev-list --objects --no-object-names $NOTES --not "$before"); do
		rm ".git/objects/${object:0:2}/${object:2}"
	done
	crucible 0 log --json
	json '.[0].samples' '[1,2]'
	git fsck --strict
}
