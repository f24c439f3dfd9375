# shellcheck shell=bash disable=SC2034,SC2154 # tests and helpers share the variables
# Runs the program under caps. For a command that needs more, set MEMORY in MiB or CPU in seconds.

MIB=$((1024 * 1024))

# capped STATUS ARGUMENT...: as `crucible`. The cap on CPU time is several times what any test
# takes, and a fraction of what it would if it grew with the square of the input.
capped() {
	ulimit -S -v $((${MEMORY-200} * 1024)) -t "${CPU-10}"
	# Each further arena would reserve 64 MiB that it does not use.
	MALLOC_ARENA_MAX=1 crucible "$@"
	ulimit -S -v hard -t hard
}

# refused STATUS MESSAGE ARGUMENT...: it fails with a short message, and leaves the notes alone.
refused() {
	local before
	before=$(git for-each-ref refs/notes)
	capped "$1" "${@:3}"
	says "$2"
	[ "${#stderr}" -lt 5000 ]
	same "$(git for-each-ref refs/notes)" "$before"
}

# repeat TEXT COUNT: the text may have awk's escapes.
repeat() {
	awk -v text="$1" -v count="$2" 'BEGIN {
		for (; count >= 1; count /= 2) {
			if (int(count) % 2) printf "%s", text
			if (count >= 2) text = text text
		}
	}'
}

# numbered FORMAT COUNT: the format once for each number from 1, which it may use twice.
numbered() {
	awk -v format="$1" -v count="$2" 'BEGIN { for (n = 1; n <= count; n++) printf format, n, n }'
}

# pad FILE BYTES: spaces make it that long.
pad() {
	local size
	size=$(wc -c <"$1")
	repeat ' ' $(($2 - size)) >>"$1"
}

# summary LINE...: a .crucible for a/b. An `[experiment "a"]` may follow.
summary() {
	printf '%s\n' '[experiment "a"]' '[summary "a/b"]' "$@" >.crucible
}

# series_at REV COUNT VALUE: b/s1 and so on.
series_at() {
	{ echo series,value && numbered "b/s%d,$3\n" "$2"; } >"$T/series.csv"
	capped 0 import --format csv --rev "$1" "$T/series.csv"
}
