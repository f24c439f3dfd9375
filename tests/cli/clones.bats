#!/usr/bin/env bats
# Hunting and sharing in every kind of clone.
# shellcheck disable=SC2016 # scripts for other shells

load helpers
load sharing

# hunt [OPTION...]: must blame the commit called "change $CULPRIT".
hunt() {
	crucible 0 bisect --build "$BUILD" --size app --json "$@"
	same "$(git log -1 --format=%s "$(jq -r '.culprits[].commit' <<<"$output")")" "change ${CULPRIT:-2}"
}

# The notes of this clone and of a fresh one both reach the remote.
shares() {
	git clone -q "file://$T/origin.git" "$T/peer"
	git -C "$T/peer" crucible add peer/value 1
	git -C "$T/peer" crucible push
	crucible 0 sync
	git -C "$T/peer" crucible fetch
	same "$(lines "$T/peer")" "$(lines)"
	same "$(git -C "$T/peer" crucible regressions --json | jq '.[0].culprits | length')" 1
	git -C "$T/origin.git" fsck --strict
}

# All that the user would miss if it changed.
snapshot() {
	git --no-optional-locks status --porcelain --branch
	git for-each-ref refs/heads refs/remotes refs/bisect refs/stash
	git worktree list
	cat "$(git rev-parse --git-path index)" level | cksum
}

@test "a shallow clone is deepened as far as a tag, a distance or an id needs, and no branch moves" {
	levels 240x100 10x200
	publish
	local good before number=0
	for good in c150 HEAD~99 "$(id c150)"; do
		clone "shallow$((number++))" --depth=1
		before=$(snapshot)
		CULPRIT=240 hunt --good "$good"
		says 'this clone is shallow; fetching 64 more commits from origin'
		same "$(git rev-parse --is-shallow-repository) $(snapshot)" "true $before"
	done
	shares
}

@test "a shallow clone is deepened to find a good commit, and for a regression that it fetched" {
	levels 2x100 70x200
	publish
	clone one --depth=1
	crucible 2 bisect --good v9 --size level
	same "$(git rev-list --count HEAD)" 1
	hunt
	says 'to look for a good commit'
	git crucible push
	clone two --depth=1
	git crucible fetch
	git config protocol.version 0
	hunt "$(first_regression)"
}

@test "two shallow ends are joined, and offline it says that the history is cut" {
	levels 2x100 3x200
	publish
	clone shallow --depth=1
	git fetch -q --depth=1 origin tag c0
	mv "$T/origin.git" "$T/away"
	crucible 3 bisect --good c0 --size level
	says 'history is cut'
	mv "$T/away" "$T/origin.git"
	hunt --good c0
	says 'to see the whole suspect range'
}

@test "partial clones, with or without trees" {
	levels 2x100 2x200
	publish
	clone blobless --filter=blob:none
	hunt --good c0
	clone treeless --filter=tree:0
	hunt --good c0
	shares
}

@test "a sparse clone builds the whole tree, and its overlay is whole" {
	levels 2x100 2x200
	script bench/build "$BUILD"
	git add bench && git commit -qm bench
	crucible 0 bisect --good c0 --build bench/build --overlay bench --size app
	publish
	local recipe
	recipe=$(lines | jq -r .recipe | sort -u)
	clone sparse --filter=blob:none --sparse
	git sparse-checkout init --cone --sparse-index
	[ ! -e bench ]
	hunt --good c0 --build bench/build --overlay bench
	crucible 0 bisect --good c0 --build bench/build --overlay bench --size app
	lines | grep -q "$recipe"
	[ ! -e bench ]
	clone bare --bare
	crucible 0 bisect --good c0 --build bench/build --overlay bench --size app
	same "$(lines | jq -r .recipe | sort -u)" "$recipe"
}

@test "a bare clone" {
	levels 2x100 2x200
	publish
	clone bare --bare
	hunt --good c0
	shares
}

@test "a dirty linked worktree, from a subdirectory, with no identity and an odd path" {
	levels 2x100 2x200
	publish
	clone 'größe 測 x'
	git worktree add -q -b linked '../linked tree é'
	mkdir '../linked tree é/sub' && cd '../linked tree é'
	rm "$HOME/.gitconfig"
	echo 7 >level && git add level && echo 8 >level
	local before
	before=$(snapshot)
	(cd sub && XDG_CACHE_HOME="$T/ca che é" hunt --good c0 && shares)
	same "$(snapshot)" "$before"
}

@test "in the middle of a rebase, and of a git bisect" {
	levels 2x100 2x200
	git checkout -q -b side c0
	echo 5 >level && git commit -qam side
	run git rebase main
	local before
	before=$(snapshot)
	hunt --good c0 --bad main
	same "$(snapshot)" "$before"
	git rebase --abort
	git bisect start main c0
	before=$(snapshot && git bisect log)
	hunt --good c1 --bad main
	same "$(snapshot && git bisect log)" "$before"
}

@test "a clone whose submodule was never initialised" {
	git config --global protocol.file.allow always
	levels 100 200
	git init -q -b main ../outer && cd ../outer
	git submodule -q add "$T/repo" inner
	local step number=0
	for step in c0 c0 c1 c1; do
		git -C inner checkout -q $step
		git commit -qam "change $((number++))" --allow-empty
	done
	publish
	clone other
	BUILD='truncate -s $(cat inner/level) app' hunt --good HEAD~3
	same "$(ls -A inner)$(git config --get-regexp submodule)" ''
}

@test "LFS files are real in a build, though the clone has only the newest" {
	git lfs version || skip 'needs git-lfs'
	git lfs install --skip-repo
	git lfs track level
	local level number=0
	for level in 100 100 200 200; do
		echo $level >level
		git add . && git commit -qm "change $((number++))" --allow-empty
	done
	git init -q --bare -b main "$T/origin.git"
	git remote add origin "file://$T/origin.git"
	git push -q origin main
	clone other
	hunt --good HEAD~3
	shares
}

@test "a SHA-256 repository" {
	git init -q -b main --object-format=sha256 ../long && cd ../long
	levels 2x100 298x200
	git tag -a -m first first c0
	publish
	foreign_notes | git -C "$T/origin.git" fast-import --quiet
	clone shallow --depth=1
	hunt --good first --bad c3
	shares
	same "$(lines | grep -c newer)" 300
	crucible 0 log --json
	json '[.[0].series, (.[0].commit | length)]' '["peer/value",64]'
	git fsck --strict
}

@test "a reftable repository" {
	PATH=${NEW_GIT:+$NEW_GIT:}$PATH
	git init -q -b main --ref-format=reftable ../table || skip 'needs git 2.45: NEW_GIT names its folder'
	git config --global init.defaultRefFormat reftable
	cd ../table
	levels 2x100 2x200
	publish
	clone other --ref-format=reftable
	local before
	before=$(snapshot)
	BUILD='[ $(git rev-parse HEAD) = $CRUCIBLE_COMMIT ] && git describe --tags && '$BUILD hunt --good c0
	same "$(snapshot)" "$before"
	shares
}

@test "a core.worktree that all worktrees share does not lead a checkout to the user's files" {
	levels 100 100 200
	git config extensions.worktreeConfig true
	git config core.worktree "$PWD"
	echo edited >serial && echo mine >untracked
	crucible 0 bisect --good c0 --build "$BUILD" --size app --json
	same "$(cat serial untracked)" $'edited\nmine'
	culprits c2
	git clone -q --bare . "$T/bare" && cd "$T/bare"
	git config extensions.worktreeConfig true
	crucible 0 bisect --good c0 --build "$BUILD" --size app --json
	culprits c2
}

@test "a repository that is shared with a group stays open to it" {
	local mode
	for mode in group 0660; do
		git init -q --shared=$mode "$T/$mode" && cd "$T/$mode"
		levels 1
		(umask 077 && crucible 0 add a/b 1)
		same "$(find .git/{objects,crucible} -type d ! -perm -g+rwx -o ! -perm -g+r)" ''
	done
}

@test "how the caller reads pathspecs does not matter" {
	levels 100 200
	mkdir tools && echo 'cat level' >tools/bench
	GIT_LITERAL_PATHSPECS=1 crucible 0 bisect --good c0 --overlay tools --output 'sh tools/bench' --json
	culprits c1
}

@test "a shared repository's permissions do not reach builds" {
	levels 1
	git config core.sharedRepository group
	umask 022
	# shellcheck disable=SC2016 # for the build's shell
	BUILD='umask >$T/mask && stat -c %a level >>$T/mask && touch app' configure
	crucible 0 run
	same "$(<"$T/mask")" $'0022\n644'
}

@test "notes are read through nested relative alternates, and those of the environment" {
	levels 1
	crucible 0 add a/b 7
	local from=repo name
	for name in second third; do
		git clone -q --shared "$T/$from" "$T/$name"
		echo "../../../$from/.git/objects" >"$T/$name/.git/objects/info/alternates"
		git -C "$T/$name" update-ref refs/notes/crucible/measurements "$(id refs/notes/crucible/measurements)"
		from=$name
	done
	cd "$T/third"
	crucible 0 log --json
	json '.[0].value' 7
	rm .git/objects/info/alternates
	GIT_ALTERNATE_OBJECT_DIRECTORIES=$T/repo/.git/objects crucible 0 log --json
	json '.[0].value' 7
}

@test "a remote whose address git rewrites is still one remote" {
	levels 1
	git init -q --bare "$T/remote.git"
	git config "url.$T/.insteadOf" short:
	git remote add origin short:remote.git
	crucible 0 add a/b 1
	crucible 0 sync
	GIT_TRACE=$T/later crucible 0 sync
	grep -q 'git fetch' "$T/later"
	same "$(grep -c 'git push' "$T/later")" 0
}
