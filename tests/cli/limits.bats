#!/usr/bin/env bats
# The statement of the limits. tests/limits tries them.

ROOT=$BATS_TEST_DIRNAME/../..

# The headings and the limits, in bytes and seconds.
in_page() {
	awk -F'|' 'BEGIN { split("KiB 1024 MiB 1048576 GiB 1073741824 min 60 h 3600", words, " ")
			for (i = 1; i in words; i += 2) scale[words[i]] = words[i + 1] }
		sub(/^## /, "") { print }
		/^\| / && $3 != " Limit " {
			gsub(/,|±/, "", $3)
			split($3, limit, " ")
			printf "%.15g\n", limit[1] * (limit[2] in scale ? scale[limit[2]] : 1)
		}' "$ROOT/docs/limits.md"
}

in_header() {
	awk '/^\/\* .* \*\/$/ { print substr($0, 4, length - 6) }
		$1 == "#define" && NF > 2 && $2 != "MIB" {
			printf "%.15g\n", $5 == "MIB)" ? substr($3, 2) * 1048576 : $3
		}' "$ROOT/src/base/limits.h"
}

@test "the page has the header's limits, in its order" {
	[ "$(in_header | wc -l)" -gt 50 ]
	diff -u <(in_header) <(in_page)
}

@test "each limit is used, and none is defined elsewhere" {
	cd "$ROOT/src"
	diff <(sed -n 's/^#define \(\w*\) .*/\1/p' base/limits.h | sort) \
		<(sed -n 's/^#define \(\w*\) .*/\1/p' base/limits.h | grep -rhowf - --include='*.c' . | sort -u)
	[ "$(grep -rl '#define LIMIT_' .)" = ./base/limits.h ]
}
