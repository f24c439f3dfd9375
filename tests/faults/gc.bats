#!/usr/bin/env bats

load ../cli/helpers

# beside GIT_ARGUMENT...: adds values while that command runs over and over.
beside() {
	levels 1
	crucible 0 add a/b 0
	(while [ ! -e "$T/stop" ]; do git "$@" 2>/dev/null || true; done) 3>&- &
	local collector=$! value acknowledged=0
	for value in $(seq 150); do
		! git crucible add a/b "$value" >/dev/null || acknowledged=$acknowledged,$value
	done
	touch "$T/stop"
	wait $collector
	echo "# acknowledged: $(jq length <<<"[$acknowledged]") of 151" >&3
	same "$(git crucible log --json | jq -c "[$acknowledged] - .[0].samples")" '[]'
	crucible 0 add a/b 1
	git fsck --strict --no-dangling
}

@test "git gc --prune=now beside a writer loses nothing that was acknowledged" {
	beside gc -q --prune=now
}

@test "nor does git prune, which leaves no sign that it runs" {
	beside prune
}

@test "nor does a repack beside imports, which write packs" {
	levels 150x1
	(while [ ! -e "$T/stop" ]; do git repack -adq 2>/dev/null || true; done) 3>&- &
	local collector=$! value imported=0
	for value in $(seq 30); do
		git rev-list HEAD | sed "s|\$|,a/s$value,1|; 1i commit,series,value" >"$T/values"
		! git crucible import --format csv "$T/values" >/dev/null || imported=$((imported + 150))
	done
	touch "$T/stop"
	wait $collector
	git fsck --strict --no-dangling
	same "$(git crucible log --json | jq length) $imported" '4500 4500'
}
