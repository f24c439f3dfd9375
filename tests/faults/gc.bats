#!/usr/bin/env bats

load ../cli/helpers

@test "git gc --prune=now beside a writer loses nothing that was acknowledged" {
	levels 1
	crucible 0 add a/b 0
	(while [ ! -e "$T/stop" ]; do git gc -q --prune=now 2>/dev/null || true; done) 3>&- &
	local collector=$! value acknowledged=0
	for value in $(seq 150); do
		! git crucible add a/b "$value" >/dev/null || acknowledged=$acknowledged,$value
	done
	touch "$T/stop"
	wait $collector
	echo "# acknowledged: $(jq length <<<"[$acknowledged]") of 151" >&3
	git fsck --strict --no-dangling
	same "$(git crucible log --json | jq -c "[$acknowledged] - .[0].samples")" '[]'
	crucible 0 add a/b 1
}
