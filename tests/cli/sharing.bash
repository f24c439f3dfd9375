# shellcheck shell=bash
# Remotes and clones, for the tests of sharing.

# publish: makes $T/origin.git from this repository, as its remote `origin`.
publish() {
	git clone -q --bare . "$T/origin.git"
	git -C "$T/origin.git" config uploadpack.allowFilter true
	git remote add origin "$T/origin.git"
}

# clone NAME [OPTION...]: clones that to $T/NAME, and goes there.
clone() {
	git clone -q "${@:2}" "file://$T/origin.git" "$T/$1"
	cd "$T/$1" || return
}

# lines [REPOSITORY [REF]]: every line of the notes, as plain git reads them, sorted.
lines() {
	git -C "${1-.}" notes --ref="${2-crucible/measurements}" list | cut -d' ' -f1 |
		git -C "${1-.}" cat-file --batch | grep '^{' | sort
}

# has_series REPOSITORY "SERIES..."
has_series() {
	same "$(lines "$1" | jq -r .series | sort | xargs)" "$2"
}

# script FILE LINE...: writes an executable shell script.
script() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' '#!/bin/sh' "${@:2}" >"$1"
	chmod +x "$1"
}

# Waits until the hooks' processes are done.
settle() {
	local state
	state=$(git rev-parse --git-common-dir)/crucible
	eventually queue_is_empty "$state"
	[ ! -e "$state/locks/worker" ] || flock "$state/locks/worker" true
}

queue_is_empty() {
	[ -z "$(ls "$1/queue" 2>/dev/null)" ]
}

# For fast-import, which fans them out: a note on every commit, of a line that we cannot read.
foreign_notes() {
	git rev-list HEAD | awk '
		BEGIN { print "commit refs/notes/crucible/measurements\ncommitter T <t@example.org> 1 +0000\ndata 0" }
		{ print "N inline " $1 "\ndata <<E\n{newer " NR "\nE" }'
}
