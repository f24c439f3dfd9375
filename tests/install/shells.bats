#!/usr/bin/env bats
# shellcheck disable=SC2016 # literal dollars

load ../cli/helpers

ROOT=$BATS_TEST_DIRNAME/../..

install_scripts() {
	make -s -C "$ROOT" install-completion PREFIX="$T/a prefix"
	levels 1
	git crucible add 'a/x $(touch owned): y' 1
	: >some-file
}

# tab_in SHELL_COMMAND SETUP: types lines with tabs at a real prompt, and checks what they became.
tab_in() {
	output=$(python3 -I -S "$BATS_TEST_DIRNAME/prompt.py" "$1" "$2" \
		$'git crucible bis\t--strat\tcl\t' $'git -C . crucible log a/\t' \
		$'git crucible add --better=h\t' $'git crucible import some-\t')
	same "$output" 'git|crucible|bisect|--strategy|classic|
git|-C|.|crucible|log|a/x $(touch owned): y|
git|crucible|add|--better=higher|
git|crucible|import|some-file|'
	[ ! -e owned ]
}

@test "bash completes" {
	install_scripts
	XDG_DATA_DIRS="$T/a prefix/share:/usr/share" tab_in 'bash --norc' \
		'. /usr/share/bash-completion/bash_completion'
}

@test "zsh completes" {
	install_scripts
	tab_in 'zsh -f' 'bindkey -e; fpath+=("$T/a prefix/share/zsh/site-functions"); autoload compinit; compinit -uD'
}

@test "fish completes" {
	install_scripts
	# With this folder there, fish does not start to make completions of every manual page.
	mkdir -p "$HOME/.local/share/fish/generated_completions"
	XDG_DATA_DIRS="$T/a prefix/share:/usr/share" tab_in fish 'set fish_autosuggestion_enabled 0'
}
