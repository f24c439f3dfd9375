#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # literal dollars; helpers set the variables

load ../cli/helpers
load caps

START='rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -'

# mock [LINE...]: two commits of the mock engine, with further lines of its section.
mock() {
	[ -e level ] || levels 1 2
	printf '%s\n' '[engine "e"]' 'build = cp $TEST_ENGINES/mock engine && cat level >>engine' \
		'binary = engine' 'nodes = 1' "$@" >.crucible
}

# plays [OPTION...]: a pair, in which no game is forfeited.
plays() {
	capped 0 compare c0 c1 --engine e --games 2 -j 1 --json "$@"
	json '[.. | objects | select(.searches) | keys] | unique' '[["nodes","searches"]]'
}

rejects() {
	refused 2 "$1" compare c0 c1 --engine e "${@:2}"
}

@test "the size of a book, and of its lines" {
	mock 'book = book'
	truncate -s $((1024 * MIB + 1)) book
	rejects 'larger than 1024 MiB; use a part of it'
	printf %s "$START" >book
	pad book "$MIB"
	plays
	pad book $((MIB + 1))
	rejects 'book:1: the line is longer than 1 MiB; '
}

@test "openings in a book" {
	mock 'book = book'
	repeat '[A ""]\n*\n' 10000001 >book
	MEMORY=900 CPU=60 rejects 'at most 10000000 openings; use a part of it'
}

@test "a long opening, large counters and deep variations" {
	mock 'book = book'
	echo "$START 0 99999999999999999999" >book
	plays
	capped 0 export --format pgn
	prints ' 9999"]'
	{ echo '1. e4' && repeat '( 1. d4\n' 1000000 && repeat ')\n' 1000000 && echo 'e5 *'; } >book
	plays
	echo "1. $(repeat 'Nf3 Nf6 Ng1 Ng8 ' 250) e4 *" >book
	rejects 'at most 1000 half-moves'
}

@test "an engine that floods either stream" {
	mock 'option = Style=long'
	plays
	mock 'option = Style=stderr'
	plays
	grep -rq 'last words' .git/crucible/jobs
	[ "$(cat .git/crucible/jobs/*.log | wc -c)" -lt 30000 ]
}

@test "clocks, games, boards and bounds" {
	mock
	plays --tc 24h+24h
	rejects 'is no time control' --tc 86401
	rejects 'of up to 24 h' --tc 1441:00
	rejects 'is no time control' --tc 10+86401
	rejects 'is no time control' --tc 10+soon
	rejects 'is no time for a move' --movetime 86401s
	rejects 'from 1 to 100000000' --games 100000001
	rejects 'from 1 to 1024' -j 1025
	rejects 1000 --elo0 -1001
	mock "option = Info=$(repeat x 1020)"
	rejects '1024 bytes'
}
