#!/usr/bin/env bats

@test "each folder includes only those below it" {
	local below='' layer
	cd "$BATS_TEST_DIRNAME/../../src"
	for layer in base stats chess git notes formats config measure detect hunt view publish jobs web tui cli completion; do
		below="$below|$layer"
		[ -d "$layer" ] || continue
		run grep -rnP "#include \"(?!(${below#|})/)" "$layer"
		echo "$output"
		[ "$status" -eq 1 ]
	done
	run grep -vxE "${below#|}" < <(ls)
	[ "$status" -eq 1 ]
}
