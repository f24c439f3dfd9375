#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # literal dollars; helpers set the variables

load ../cli/helpers
load caps

MEASUREMENTS=refs/notes/crucible/measurements

# note REF FILE: the file becomes the note of HEAD.
note() {
	{
		printf 'commit refs/notes/crucible/%s\ncommitter T <t@example.org> 0 +0000\ndata 0\n' "$1"
		printf 'N inline %s\ndata %d\n' "$(id HEAD)" "$(wc -c <"$2")"
		cat "$2"
	} | git -c core.compression=1 fast-import --quiet --force --big-file-threshold=1m
}

# record KIND ID MEMBERS: of HEAD, without the end of its line.
record() {
	printf '{"v":1,"id":"%s","commit":"%s","kind":"%s","time":"t","series":"a/b",' "$2" "$(id HEAD)" "$1"
	printf '"platform":"p","recipe":"","unit":"","better":"lower",%s}' "$3"
}

# shows SAMPLES: all that HEAD has.
shows() {
	capped 0 log --all --json
	json '[.[].samples[]]' "$1"
}

@test "a line of a note" {
	levels 1
	for sample in 0 1; do
		record measurement "m$sample" "\"samples\":[$sample]" | tr -d '}' >"$T/line"
		pad "$T/line" $((4 * MIB - 1 + sample))
		echo '}' | cat "$T/line" - >>"$T/note"
	done
	note measurements "$T/note"
	shows '[0]'
	says '1 line'
	capped 0 add c/d 1
	git notes --ref=$MEASUREMENTS show | head -n 2 | cmp - "$T/note"
	tail -n 1 "$T/note" >"$T/in"
	refused 2 'not a whole record of at most 4 MiB' import --format jsonl "$T/in"
}

@test "nesting in a note" {
	levels 1
	for depth in 999 1000 1000000; do
		record measurement "m$depth" "\"samples\":[$depth],\"x\":$(repeat '[' $depth)$(repeat ']' $depth)"
		echo
	done >"$T/note"
	note measurements "$T/note"
	shows '[999]'
	says '2 lines'
}

@test "a record that memory cannot hold does not pass for damaged" {
	levels 1
	record measurement m "\"samples\":[7],\"x\":[$(repeat 0, 2000000)0]" >"$T/note"
	note measurements "$T/note"
	MEMORY=300 shows '[7]'
	MEMORY=100 refused 3 'out of memory; allow more' log --all
}

@test "the size of a note" {
	levels 1
	record measurement m '"samples":[7]' >"$T/note"
	echo >>"$T/note"
	truncate -s $((256 * MIB)) "$T/note"
	note measurements "$T/note"
	MEMORY=1200 refused 2 'would grow past 256 MiB; record fewer samples' add c/d 1
	truncate -s +1 "$T/note"
	note measurements "$T/note"
	MEMORY=400 refused 3 'of at most 256 MiB; look at it' log
}

@test "many records of one series, and many damaged lines" {
	levels 1
	{
		numbered "$(record measurement m%d '"samples":[%d]')\n" 100000
		numbered "$(record retraction r%d '"retracts":["m%d"]')\n" 50000
		numbered '{%d\n' 500000
	} >"$T/note"
	note measurements "$T/note"
	capped 0 log --all --json
	json '.[] | [.value, (.samples | length)]' '[75000.5,50000]'
}

@test "many series on one commit" {
	levels 1 1
	series_at c0 40000 100
	MEMORY=400 series_at c1 40000 200
	MEMORY=300 capped 0 add b/s40000 200
	MEMORY=400 capped 0 regressions --json
	json length 40000
}

@test "the pages of a report" {
	levels 1 1
	series_at c0 520 100
	series_at c1 520 200
	capped 0 report -o "$T/report"
	same "$(grep -o '"regression\\nr' "$T/report" | wc -l)" 500
}

@test "many decisions, hunts and probes of one regression" {
	levels 1 1
	capped 0 add a/b 1 --rev c0
	capped 0 add a/b 2
	local regression
	regression=\"regression\":\"$(first_regression)\"
	{
		git notes --ref=crucible/regressions show
		numbered "$(record resolved d%d "$regression"',"who":"w","how":"fixed","answers":[]')\n" 20000
		numbered "$(record started s%d "$regression"',"hunt":"h%d","sitting":1,"good":"'"$(id c0)\"")\n" 20000
		numbered "$(record probe p%d "$regression"',"hunt":"h1","sitting":1,"probe":"%040d","verdict":"good"')\n" 20000
	} >"$T/note"
	note regressions "$T/note"
	MEMORY=300 capped 0 show "$(first_regression)" --json
	json '[.state, (.hunt.probes | length)]' '["resolved",20000]'
}

@test "many matches of one commit" {
	levels 1
	numbered "$(record match m%d '"opponent":"engine@%d","pairs":[1,2,3,2,1]')\n" 30000 >"$T/note"
	note measurements "$T/note"
	capped 0 log --all --json
	json '.[] | [.anchor, (.value | fabs) < 0.001]' '["engine@1",true]'
}

@test "a fetched tree that stands for endless notes" {
	levels 1
	git clone -q . "$T/clone"
	local tree
	tree=$(git mktree </dev/null)
	for _ in 1 2 3 4 5 6; do
		tree=$(printf "040000 tree $tree\t%02x\n" {0..255} | git mktree)
	done
	git update-ref $MEASUREMENTS "$(git commit-tree -m notes "$tree")"
	cd "$T/clone"
	capped 0 add a/b 1
	refused 2 "in over 5000000 notes; look at them" fetch
}
