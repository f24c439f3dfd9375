#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # literal dollars; helpers set the variables

load ../cli/helpers
load caps

@test "the size of .crucible" {
	levels 100
	configure
	pad .crucible "$MIB"
	capped 0 run
	pad .crucible $((MIB + 1))
	refused 2 'at most 1 MiB; check what is there' run
	truncate -s 100G .crucible
	refused 2 'at most 1 MiB' run
}

@test "a .crucible that is all sections" {
	levels 1
	{ numbered '[summary "a/%x"]\n' 55000 && echo 'better = higher'; } >.crucible
	capped 0 add "a/$(printf %x 55000)" 1
	capped 0 log --json
	json '.[0].better' higher
	numbered '[engine "%x"]\nbinary=x\n' 42000 >.crucible
	capped 0 add b/c 1
}

@test "a .crucible that is all keys" {
	levels 1
	{ echo '[summary "a/b"]' && repeat 'better=lower\n' 80000 && echo better=higher; } >.crucible
	capped 0 add a/b 1
	capped 0 log --json
	json '.[0].better' higher
}

@test "sections with globs" {
	levels 1
	numbered '[summary "a/%d*"]\nbetter = higher\n' 1000 >.crucible
	capped 0 add a/1000x 1
	echo '[summary "b/*"]' >>.crucible
	refused 2 'more than 1000 sections have globs; use fewer, wider ones' add a/b 1
}

@test "a line of .crucible" {
	levels 100
	printf '[experiment "app"]\nbuild = : %s\n' "$(repeat x 99990)" >"$T/step"
	configure "$(<"$T/step")"
	capped 0 run
	configure "$(<"$T/step")x"
	refused 2 ':7: the line is longer than 100000 bytes; put a long command in a script' run
}

@test "names, units and reasons" {
	levels 1
	capped 0 add "a/$(repeat x 1022)" 1
	refused 2 'use at most 1024 bytes' add "a/$(repeat x 1023)" 1
	capped 0 add a/b 1 --unit "$(repeat u 64)"
	refused 2 'in at most 64 bytes' add a/c 1 --unit "$(repeat u 65)"
	refused 2 'give at most 4096 bytes' retract a/b -m "$(repeat r 4097)"
	capped 0 retract a/b -m "$(repeat r 4096)"
	git config crucible.platform "$(repeat p 1024)"
	capped 0 add a/d 1
	git config crucible.platform "$(repeat p 1025)"
	refused 2 crucible.platform add a/d 1
}

@test "samples and values" {
	levels 1
	# shellcheck disable=SC2046 # a list of words
	refused 2 'more than 100000 values; add them in several calls' add a/b $(repeat '1 ' 100001)
	# shellcheck disable=SC2046
	capped 0 add a/b $(repeat '1 ' 100000)
	capped 0 add a/c -- 1e100 -1e100
	capped 0 log --json
	json 'map(.samples | length) | sort' '[2,100000]'
	refused 2 1e+100 add a/c 1.1e100
	summary 'executor = time' 'run = true' 'samples = 100001'
	refused 2 'from 1 to 100000' run
}
