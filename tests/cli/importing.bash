# shellcheck shell=bash
# For the tests of import and export.

SAMPLES=$BATS_TEST_DIRNAME/../formats

# sample FILE [OPTION...]: reads one of tests/formats, which is named after its format.
sample() {
	crucible 0 import --json --dry-run --prefix x --format "${1%.*}" "$SAMPLES/$1" "${@:2}"
}

# gives LINE...: checks that $output has just these series, as "NAME = VALUE UNIT WAY".
gives() {
	json '.series[] | "\(.series | ltrimstr("x/")) = \(.value) \(.unit) \(.better)"' "$(printf '%s\n' "$@")"
}

# omits LINE...: the same for what was left out, as "NAME: REASON", each cut at a semicolon.
omits() {
	json '.left_out[] | "\(.name): \(.reason | split(";")[0])"' "$(printf '%s\n' "$@")"
}

# csv STATUS TEXT [OPTION...]: imports the text, which may have printf's escapes.
csv() {
	printf '%b' "$2" >"$T/in.csv"
	crucible "$1" import --format csv "$T/in.csv" "${@:3}"
}

notes_tips() {
	git for-each-ref refs/notes/crucible
}
