#!/usr/bin/env bats
# shellcheck disable=SC2016 # commands are for the build's shell

load helpers
stderr='' # set by crucible

# measures FLAG...: the value at HEAD under this recipe, in $output.
measures() {
	rm -f .crucible
	git crucible init "$@"
	crucible 0 run --json
	output=$(jq '.measurements[0]' <<<"$output")
}

unreadable() {
	rm -f .crucible
	git crucible init "${@:2}"
	crucible 3 run
	says "$1"
}

@test "filesize adds up globs and directories, each file once" {
	levels 1
	local files='mkdir -p out/deep && truncate -s 10 out/a.js && truncate -s 200 out/deep/b.js && truncate -s 3000 out/c.css && ln -s a.js out/link.js'
	measures --build "$files" --size 'out/*.js'
	json '[.value, .unit]' '[10,"B"]'
	measures --build "$files" --size 'out/**/*.js'
	json .value 210
	measures --build "$files" --size out --size out/a.js
	json .value 3210
	unreadable "no file matches 'out/*.wasm'" --build "$files" --size 'out/*.wasm'
}

@test "sections are counted in objects, archives and a foreign target's files" {
	printf 'char one[100] __attribute__((section(".one"))) = {1};\nchar two[20] __attribute__((section(".two"))) = {1};\n' >a.c
	git add a.c && git commit -qm source
	measures --build 'cc -c a.c' --size a.o --section .one --section '.tw*'
	json .value 120
	measures --build 'cc -c a.c && cp a.o b.o && ar rcs lib.a a.o b.o' --size lib.a --section .one
	json .value 200
	measures --build 'truncate -s 77 raw && objcopy -I binary -O elf32-big raw big.o' --size big.o --section .data
	json .value 77
	unreadable "no section '.three'" --build 'cc -c a.c' --size a.o --section .three
	unreadable 'not an ELF file' --size a.c --section .text
}

@test "output reads the last number, with its unit and without colours" {
	levels 1
	measures --output 'printf "3 runs\n\033[1m-1.5e2\033[0m on x86\r\ndone\n"'
	json '[.value, .unit]' '[-150,""]'
	measures --output 'echo took 1,234,567 us.'
	json '[.value, .unit]' '[1234567,"us"]'
	measures --output 'echo took 900us' --unit ms
	json '[.value, .unit]' '[0.9,"ms"]'
	measures --output 'echo 1; echo nps 42 of 99 >&2' --pattern 'nps (\d+)'
	json .value 42
}

@test "output refuses what it would have to guess" {
	levels 1
	unreadable ambiguous --output 'echo 1,234'
	unreadable 'not a finite number' --output 'echo 5 runs: nan'
	unreadable 'not a number' --output 'echo 0:01.52'
	unreadable 'more than one number' --output 'echo real 1m2.5s'
	unreadable "add '2>&1'" --output 'echo 5 >&2'
	unreadable 'exited with status 1' --output 'echo 5; false'
}

@test "time measures wall, cpu and rss" {
	levels 1
	measures --time 'sleep 0.05' --samples 2
	json '[.unit, .value >= 0.05]' '["s",true]'
	measures --time 'sleep 0.3' --metric cpu --samples 1
	json '.value > 0 and .value < 0.3' true
	measures --time 'dd if=/dev/zero of=/dev/null bs=200M count=1' --metric rss --samples 1
	json '[.unit, .value > 200e6 and .value < 300e6]' '["B",true]'
}

@test "samples are kept, and aggregated as asked" {
	levels 1
	local pair next='echo >>n && case $(wc -l <n) in 1) echo 2 ;; 2) echo 9 ;; *) echo 1 ;; esac'
	for pair in median=2 mean=4 min=1 max=9 sum=12; do
		measures --output "$next" --samples 3 --aggregate "${pair%=*}"
		json .value "${pair#*=}"
	done
	crucible 0 run
	crucible 0 log --json
	json 'map([.value, .samples])' '[[12,[2,9,1,2,9,1]]]'
}

@test "instructions are counted by cachegrind" {
	command -v valgrind >/dev/null || skip 'needs valgrind'
	levels 1
	measures --instructions 'seq 1' --counter cachegrind
	local few
	few=$(jq .value <<<"$output")
	measures --instructions 'seq 100000 >/dev/null; true' --counter cachegrind
	json "[.unit, .value > $few + 100000]" '["instructions",true]'
}

@test "the hardware counter counts, or says what to use instead" {
	levels 1
	git crucible init --instructions 'seq 100000'
	run git crucible run --json
	if [ "$status" -eq 0 ]; then
		crucible 0 log --json
		json '.[0].value > 100000' true
	else
		same "$status" 2
		prints 'counter = cachegrind'
	fi
}

@test "stale outputs and altered sources cannot reach a probe" {
	echo '*.o' >.gitignore && git add .gitignore && git commit -qm ignore
	levels 6x100 5x200
	crucible 0 bisect --good c0 --size app --json --build 'test ! -e stale.o -a ! -e sub -a "$(cat .gitignore)" = "*.o"' \
		--build "$BUILD" --build 'touch stale.o && git init -q sub && mkdir -p ro/x && chmod 500 ro && echo "*.a" >.gitignore'
	culprits c6
	json '[.probes[].verdict] | unique' '["bad","good"]'
}

@test "a hook's variables and shared output directories do not reach a build" {
	levels 100
	git worktree add -q ../linked
	cd ../linked
	git crucible init --build 'env >$T/env && git describe --tags >$T/described && git rm -q serial' --size level
	mkdir -p ../repo/.git/hooks
	printf '#!/bin/sh\nCARGO_TARGET_DIR=/shared git crucible run\n' >../repo/.git/hooks/post-commit
	printf '#!/bin/sh\ntouch "$T/hooked"\n' >../repo/.git/hooks/post-checkout
	chmod +x ../repo/.git/hooks/*
	git add .crucible
	git commit -qm configure
	same "$(<"$T/described")" "$(git describe --tags)"
	same "$(grep -cE '^(GIT_DIR|GIT_INDEX_FILE|CARGO_TARGET_DIR)=' "$T/env")" 0
	same "$(git status --porcelain)" ''
	same "$(git worktree list | wc -l)" 2
	[ ! -e "$T/hooked" ]
}

@test "a dirty tree, the index and git bisect are left alone, from a subdirectory" {
	levels 3x100 3x200
	git bisect start -- >/dev/null
	echo 999 >level && git add level && echo 5 >level
	mkdir 'sub dir' && cd 'sub dir'
	local before
	before=$(cksum ../.git/index ../.git/HEAD ../.git/BISECT_LOG ../.git/config ../level)
	crucible 0 bisect --good c0 --build "$BUILD" --size app --json
	culprits c3
	same "$(cksum ../.git/index ../.git/HEAD ../.git/BISECT_LOG ../.git/config ../level)" "$before"
}

@test "an overlay replaces the commit's files, and never writes through a link" {
	mkdir "$T/outside"
	ln -s "$T/outside" tools && git add tools
	git commit -qm link
	levels 100 200
	rm tools && mkdir -p tools/bench
	printf '#!/bin/sh\ntest ! -e tools/bench/old.o && cat level\n' >tools/bench/run && chmod +x tools/bench/run
	touch tools/bench/old.o && echo '*.o' >.gitignore
	crucible 0 bisect --good c0 --overlay tools/bench --output tools/bench/run --json
	culprits c1
	same "$(ls "$T/outside")" ''
	crucible 2 bisect --good c0 --overlay missing --size level
	says "overlay 'missing'"
}

@test "a timeout kills the whole process group" {
	levels 1
	unreadable 'timed out' --time 'trap "" TERM; sleep 600 & echo $! >$T/pid; wait' --timeout 300ms
	eventually is_gone "$T/pid"
	unreadable 'fails to build' --build 'sleep 600' --build-timeout 100ms --size level
}

@test "a build may read stdin, flood its output and leave a process behind" {
	levels 1
	unreadable 'the last line' --size level --build 'cat; sleep 600 & echo $! >$T/pid; yes | head -c 20000000; echo the last line; false'
	eventually is_gone "$T/pid"
	same "$(find .git/crucible/jobs -size +8193k)" ''
}

@test "show JOB gives the record and the log of a failed build" {
	levels 1
	unreadable 'git crucible show j' --build 'echo no compiler >&2; exit 7' --size app
	local job=${stderr##* }
	crucible 0 show "$job"
	prints 'no compiler'
	crucible 0 show "$job" --json
	json '[.state, .commit, (.failure | contains("status 7"))]' "[\"failed\",\"$(id HEAD)\",true]"
	crucible 2 show j00000000
	says 'no job'
}

@test "submodules are checked out, without touching the user's config" {
	git config --global protocol.file.allow always
	git init -q ../library
	(cd ../library && grow a 100 small && grow a 100 large)
	git submodule -q add ../library library
	git -C library checkout -q small && git commit -qam small && git tag old
	git -C library checkout -q large && git commit -qam large && git tag new
	git commit -q --allow-empty -m later
	git clone -q . ../clone && cd ../clone
	crucible 0 bisect --good old --size library/parts --json
	culprits new
	lacks "$(<.git/config)" submodule
}

@test "output reads hexadecimal and a true minus, and never drops a scale" {
	levels 900K 1.2M
	measures --output 'echo 0x1F'
	json .value 31
	measures --output 'echo −5'
	json .value -5
	unreadable 'not a number' --output 'echo 1 000 001'
	crucible 1 bisect --good c0 --output 'cat level' --json
	json .state failed
	says 'make the units agree'
}

@test "a section that matches nothing, beside one that does, is pointed out" {
	levels 1
	measures --build 'objcopy -I binary -O elf32-big level a.o' --size a.o --section .data --section .txet
	says "no section '.txet'"
}

@test "a command that names the work tree, and so measures every commit alike, is pointed out" {
	levels 100 200
	crucible 1 bisect --good c0 --output "cat $PWD/level"
	says 'names your work tree'
}

@test "a partial, sparse clone with spaces in its path is checked out whole" {
	grow a 100 good && grow a 1 && grow a 100 culprit && grow a 1
	git config uploadpack.allowFilter true
	git clone -q --filter=blob:none --sparse "file://$PWD" '../größer [x] y' && cd '../größer [x] y'
	XDG_CACHE_HOME="$T/a [cache]" crucible 0 bisect --good good --size parts --json
	culprits culprit
	[ ! -e parts ]
}

@test "a commit whose submodule is gone is skipped, like one that does not build" {
	levels 3x100
	printf '[submodule "lost"]\npath = lost\nurl = %s\n' "$T/nowhere" >.gitmodules
	git update-index --add --cacheinfo "160000,$(id HEAD),lost"
	git add .gitmodules && git commit -qm lost && git tag lost
	git rm -qf --cached lost .gitmodules && rm .gitmodules && git commit -qm mended
	levels 2x200
	crucible 0 bisect --good c0 --build "$BUILD" --size app --json
	culprits c3
	json '.probes[] | select(.verdict == "skipped").commit' "$(id lost)"
}

@test "files are converted by the commit's own attributes, and today's config" {
	seq 100 >data && git add data && git commit -qm data && git tag good
	levels 2x1
	echo 'data eol=crlf' >.gitattributes && git add .gitattributes && git commit -qm crlf && git tag culprit
	levels 4x1
	crucible 0 bisect --good good --size data --json
	culprits culprit
	measures --size serial
	json .value 2
	git config core.autocrlf true
	measures --size serial
	json .value 3
}
