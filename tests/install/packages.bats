#!/usr/bin/env bats
# The package and the tarball, from a clone that is then removed. Each builds the whole program.

load ../cli/helpers

# packed TARGET: leaves what it makes in $T/out.
packed() {
	git clone -q "file://$(git -C "$BATS_TEST_DIRNAME" rev-parse --show-toplevel)" "$T/checkout"
	make -s -C "$T/checkout" -j"$(nproc)" "$1" CFLAGS=-O0 PACKAGES="$T/out"
	same "$(git -C "$T/checkout" status --porcelain)" ''
	rm -rf "$T/checkout"
}

has_regressed() {
	[ "$(regression_count)" = 1 ]
}

# works_in PREFIX: a commit that regresses is noticed by the hooks, and a hunt blames it.
works_in() {
	PATH=$1/bin:$PATH
	same "$(command -v git-crucible)" "$1/bin/git-crucible"
	grow base 1000
	crucible 0 init --size parts
	crucible 0 run
	grow a 1 && grow payload 5000 culprit
	crucible 0 hook install
	grow b 1
	eventually has_regressed
	crucible 0 bisect "$(first_regression)" --json
	culprits culprit
	crucible 0 report -o -
	prints "$(first_regression)"
	eventually flock -n .git/crucible/locks/worker true
	same "$("$1/share/git-crucible/complete" resolve '')" "$(first_regression)"
}

@test "the package works, and names what it loads" {
	packed deb
	output=$(dpkg-deb --field "$T"/out/*.deb Depends)
	prints libcjson
	prints libcurl4
	prints libcivetweb
	dpkg-deb --extract "$T"/out/*.deb "$T/root"
	gzip -t "$T/root/usr/share/man/man1/git-crucible.1.gz"
	works_in "$T/root/usr"
}

@test "the tarball builds, installs, works and uninstalls" {
	packed dist
	mkdir "$T/source"
	tar -xf "$T"/out/*.tar.gz -C "$T/source" --strip-components=1
	make -s -C "$T/source" -j"$(nproc)" install CFLAGS=-O0 PREFIX="$T/usr"
	rm -rf "$T/source"
	works_in "$T/usr"
	make -s -C "$BATS_TEST_DIRNAME/../.." uninstall PREFIX="$T/usr"
	same "$(find "$T/usr" -type f)" ''
}
