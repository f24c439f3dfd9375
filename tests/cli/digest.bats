#!/usr/bin/env bats
# The digests in .git/crucible must never change an answer.

load helpers

NOTES=refs/notes/crucible/measurements
COMMITS=120

# values SEED FIRST LAST SERIES: imports noisy values, with a step at c60, for those commits.
values() {
	git rev-list --reverse HEAD | awk -v seed="$1" -v first="$2" -v last="$3" -v series="$4" '
	BEGIN { srand(seed); print "commit,series,value,unit" }
	NR > first && NR <= last + 1 {
		for (s = 0; s < series; s++)
			if (rand() < 0.95)
				printf "%s,big/s%d,%.3f,ms\n", $1, s, (s < 2 && NR > 60 ? 150 : 100) + rand()
	}' >"$T/values.csv"
	git crucible import --format csv "$T/values.csv" >/dev/null
}

# record REV FILTER: appends a changed copy of the first record on REV.
record() {
	git notes --ref=$NOTES show "$1" | sed -n 1p | jq -c "$2" >"$T/record"
	git notes --ref=$NOTES append -F "$T/record" "$1"
}

# Enough values for a scan in several parts, and a note at the tip that makes any walk a long one.
fill() {
	levels ${COMMITS}x100
	values 1 0 $COMMITS 40
	record HEAD '.id = "padded" | .text = "x" * 1100000'
}

answers() {
	git crucible log --json
	git crucible log big/s1 -n 30
	git crucible show --json
	git crucible detect --json
	git crucible export --format csv
} 2>&1

# With a file in the place of the folder, no digest can be read or written.
answers_from_notes() {
	mv .git/crucible "$T/state"
	touch .git/crucible
	answers
	rm .git/crucible
	mv "$T/state" .git/crucible
}

change_at_random() {
	local rev=c$((RANDOM % COMMITS)) series=big/s$((RANDOM % 3))
	case $1 in
	0) git crucible add "$series" "0.$RANDOM" 0.1 --unit s --rev "$rev" ;;
	1) git crucible retract "$series" --rev "$rev" || true ;;
	2) record "$rev" ".series = \"big/s$((RANDOM % 50))\"" ;; # under the same id
	3) record "$rev" ".id = \"$RANDOM\" | .platform = \"other\" | .exact = true" ;;
	4) git notes --ref=$NOTES append -m 'big/s1 is no record' "$rev" ;;
	5) git notes --ref=$NOTES remove "c$((RANDOM % 10))" || true ;;
	6) values $RANDOM $((RANDOM % 20)) $((90 + RANDOM % 20)) 3 ;;
	7)
		git -C "$T/other" crucible add "$series" $RANDOM --unit ms --rev "$rev"
		git crucible sync
		;;
	esac
}

@test "answers are those of the notes after random records, retractions and merges" {
	fill
	git clone -q . "$T/other"
	git remote add origin "$T/other"
	RANDOM=7
	local round kind
	for round in 0 1 2 3; do
		git crucible detect
		git crucible show >/dev/null
		[ -s .git/crucible/digest ]
		[ -s .git/crucible/digest-recent ]
		for kind in $((2 * round)) $((2 * round + 1)) $((RANDOM % 8)) $((RANDOM % 8)); do
			change_at_random "$kind"
		done
		git crucible detect
		answers >"$T/cached"
		answers_from_notes >"$T/plain"
		cmp "$T/cached" "$T/plain"
	done
	grep -q 'passed over' "$T/cached"
}

@test "a young series is found whole, however far apart its values lie" {
	fill
	git crucible add young/one 10 --rev c2
	git crucible add young/one 11 --rev c40
	git crucible detect
	git crucible add young/one 12 --rev c3
	git crucible add young/one 13 --rev c40
	git crucible retract young/one --rev c2
	crucible 0 log young/one -n 50 --json
	json '.[].commit' "$(id c40 c3)"
	git crucible add young/two 5 --rev c1 --unit ms
	crucible 0 add young/two 5
	prints "since $(id c1 | cut -c1-10)"
	crucible 0 add young/three 5
	prints 'no earlier measurement'
}

@test "ratings see every match and retraction, whether older or newer than the digest" {
	fill
	local match='.kind = "match" | .series = "big/elo" | .unit = "Elo" | .better = "higher"'
	record c3 "$match | .id = \"m1\" | .opponent = \"$(id c2)\" | .pairs = [1,2,3,9,4]"
	record c4 "$match | .id = \"m2\" | .opponent = \"$(id c3)\" | .pairs = [1,5,3,2,4]"
	git crucible detect
	record c5 "$match | .id = \"m3\" | .opponent = \"$(id c3)\" | .pairs = [0,2,3,2,1]"
	record c50 '.kind = "retraction" | .id = "r" | .series = "big/elo" | .retracts = ["m2"]'
	crucible 0 log big/elo --json
	json '.[].commit' "$(id c5 c3)"
	git crucible detect
	answers >"$T/cached"
	answers_from_notes | cmp - "$T/cached"
}

@test "a digest that is cut short, overwritten in places or swapped changes no answer" {
	fill
	git crucible detect
	answers_from_notes >"$T/plain"
	answers | cmp - "$T/plain"
	cp -r .git/crucible "$T/sound"
	local harm file size
	for harm in cut:0 cut:50 flip:0 flip:1 flip:30 flip:99 swap:0; do
		cp "$T"/sound/digest* .git/crucible
		for file in .git/crucible/digest .git/crucible/digest-recent; do
			size=$(($(wc -c <"$file") * ${harm#*:} / 100))
			case $harm in
			cut:*) truncate -s $size "$file" ;;
			flip:*) printf 'harm done' | dd of="$file" bs=1 seek=$size conv=notrunc status=none ;;
			swap:*) cp "$T/sound/digest-recent" "$file" ;;
			esac
		done
		echo 'left by a writer that was killed' >.git/crucible/digest.new
		# A scan comes upon the harm in the middle of its work.
		git crucible detect --json | grep -qFxf - "$T/plain"
		git crucible show --json | grep -qFxf - "$T/plain"
		git crucible log --json | cmp - <(sed '/]$/q' "$T/plain")
	done
}

@test "a digest spares the notes, also when it cannot be renewed, and outlives neither ref nor tree" {
	fill
	record c5 '.id = "loose"'
	crucible 0 log big/s1 --json
	local before=$output blob
	blob=$(git notes --ref=$NOTES list c5)
	mv ".git/objects/${blob:0:2}/${blob:2}" "$T/blob"
	rm -r .git/crucible/locks
	touch .git/crucible/locks
	crucible 0 log big/s1 --json
	same "$output" "$before"
	mv "$T/blob" ".git/objects/${blob:0:2}/${blob:2}"

	git update-ref -d $NOTES
	git reflog expire --expire=now --all
	git gc -q --prune=now
	values 2 100 $COMMITS 1
	record HEAD '.id = "padded" | .text = "x" * 1100000'
	crucible 0 log --json
	json '[length <= 20, (map(.series) | unique)]' '[true,["big/s0"]]'
}

@test "readers that race each other and a writer leave a sound digest" {
	fill
	local turn pids=()
	for turn in 1 2 3; do
		git crucible log --json >/dev/null &
		pids+=($!)
	done
	values 3 0 100 2
	for turn in "${pids[@]}"; do wait "$turn"; done
	git crucible detect
	answers >"$T/cached"
	answers_from_notes | cmp - "$T/cached"
}

@test "a small repository gets no digest" {
	levels 50x100
	values 1 0 50 10
	answers >/dev/null
	lacks "$(ls .git/crucible)" digest
}

@test "remembered ranges group regressions as history does, even when the file is damaged" {
	levels 2100x100
	local series rev
	for series in a/b a/c; do
		git crucible add $series 100 --unit B --rev c0
		git crucible add $series 200 --rev c3
		git crucible add $series 300 --rev c2090
		for rev in c2080 c2085; do git crucible add $series "${rev#c}0" --rev $rev; done
	done
	rm -f .git/crucible/ranges
	crucible 0 regressions --json
	local plain=$output
	json 'map(.same_as | length) | max > 0' true
	[ -s .git/crucible/ranges ]
	crucible 0 regressions --json
	same "$output" "$plain"
	sed -i "s/$(id c2080)/$(id c2)/g" .git/crucible/ranges
	crucible 0 regressions --json
	same "$output" "$plain"
}

# Makes git think that there are thousands of loose objects: it looks only at the ids 17...
crowd() {
	python3 -c '
import hashlib, itertools
texts = (b"%d" % n for n in itertools.count())
found = (t for t in texts if hashlib.sha1(b"blob %d\0%s" % (len(t), t)).digest()[0] == 0x17)
for text in itertools.islice(found, 30):
    open(text, "wb").write(text)'
	git add .
	git -c maintenance.auto=false commit -q -m crowd
}

@test "a write packs loose objects once there are many, but not during a timing" {
	levels 1
	crowd
	mkdir -p "$XDG_CACHE_HOME/git-crucible"
	flock "$XDG_CACHE_HOME/git-crucible/machine-$(</proc/sys/kernel/random/boot_id).lock" \
		git crucible add a/b 1
	git -c maintenance.auto=false crucible add a/b 1
	crucible 0 log
	[ -d .git/objects/17 ]
	rm -r "$XDG_CACHE_HOME"
	crucible 0 add a/b 1
	[ ! -d .git/objects/17 ]
	crucible 0 log --json
	json '.[0].samples' '[1,1,1]'
}

@test "what HEAD reached before changes no list of regressions" {
	levels 1 2 3
	local step
	for step in 0 1 2; do git crucible add a/size "$((step + 1))KiB" --rev "c$step"; done
	git checkout -q -b side c0
	git commit -q --allow-empty -m side
	git crucible add a/size 9KiB
	printf '[crucible]\nbranch = none\n' >.crucible
	lists() {
		crucible 0 regressions --json
		json '[.[].detected.value] | sort' "$1"
	}
	lists '[9]'
	[ -s .git/crucible/reach ]
	git checkout -q main
	lists '[2,3]'
	git reset -q --hard c1
	lists '[2]'
	git merge -q -m merge side
	lists '[2,9]'
	git reset -q --hard c2
	git reflog expire --expire=now --all
	git gc -q --prune=now
	lists '[2,3]'
	git checkout -q --orphan empty
	lists '[]'
	git checkout -q main
	lists '[2,3]'
}

@test "a write joins the packs once there are many" {
	levels 1
	local number
	for number in $(seq 55); do
		echo "$number" | git hash-object -w --stdin | git pack-objects -q .git/objects/pack/pack
	done
	crucible 0 add a/b 1
	[ "$(find .git/objects/pack -name '*.pack' | wc -l)" -lt 5 ]
}
