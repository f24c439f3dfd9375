#!/usr/bin/env bats

@test "each folder includes only those below it" {
	local below='' layer
	cd "$BATS_TEST_DIRNAME/../../src"
	for layer in base stats git notes config measure detect hunt jobs view cli; do
		below="$below|$layer"
		run grep -rnP "#include \"(?!(${below#|})/)" "$layer"
		echo "$output"
		[ "$status" -eq 1 ]
	done
	[ "$(find . -mindepth 1 -type d | wc -l)" -eq 11 ]
}
