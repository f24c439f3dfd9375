# shellcheck shell=bash
# Each test runs the real program in a scratch repository, with nothing of the user's around it.

setup() {
	local name
	for name in $(compgen -e); do
		case $name in GIT_* | CRUCIBLE_* | MAKE* | NO_COLOR) unset "$name" ;; esac
	done
	T=$(mktemp -d)
	export T
	export HOME=$T/home XDG_CACHE_HOME=$T/cache XDG_CONFIG_HOME=$T/config GIT_CONFIG_NOSYSTEM=1
	export LC_ALL=C TZ=UTC
	mkdir "$HOME"
	printf '[user]\nname = Test\nemail = test@example.org\n' >"$HOME/.gitconfig"
	git init -q -b main "$T/repo"
	cd "$T/repo" || return
	: >"$T/builds"
}

teardown() {
	chmod -R u+w "$T"
	rm -rf "$T"
}

# levels VALUE...: one commit for each value, which goes into the file `level`, tagged c0, c1...
# 5x100 stands for five commits at 100.
levels() {
	local word count number parent
	number=$(git tag -l 'c[0-9]*' | wc -l)
	parent=$(git rev-parse -q --verify HEAD || true)
	for word in "$@"; do
		count=1
		if [[ $word =~ ^([0-9]+)x(.*) ]]; then
			count=${BASH_REMATCH[1]} word=${BASH_REMATCH[2]}
		fi
		for ((; count > 0; count--, number++)); do
			printf 'commit refs/heads/fresh\nmark :1\ncommitter Test <test@example.org> 1700000000 +0000\n'
			printf 'data <<E\nchange %d\nE\n%s' "$number" "${parent:+from $parent$'\n'}"
			printf 'M 100644 inline %s\ndata <<E\n%s\nE\n' level "$word" serial "$number"
			printf 'reset refs/tags/c%d\nfrom :1\n\n' "$number"
			parent=
		done
	done | git fast-import --quiet
	git reset -q --hard fresh
	git branch -q -D fresh
}

# grow FILE BYTES [TAG]: a commit that makes parts/FILE that much longer.
grow() {
	mkdir -p parts
	head -c "$2" /dev/zero >>"parts/$1"
	git add parts
	git commit -q --allow-empty -m "grow $1 by $2"
	[ -z "${3-}" ] || git tag "$3"
}

# Counts itself in $T/builds, and makes `app` as long as `level` says.
# shellcheck disable=SC2016 # for the build's shell
BUILD='echo >>$T/builds && truncate -s $(cat level) app'

# configure [LINE...]: a .crucible for app/size, with further lines at its end.
configure() {
	printf '%s\n' '[experiment "app"]' "build = $BUILD" '[summary "app/size"]' \
		'executor = filesize' 'file = app' "$@" >.crucible
}

builds() {
	wc -l <"$T/builds"
}

id() {
	git rev-parse "$@"
}

# crucible STATUS ARGUMENT...: runs the program, which must exit so. Sets $output and $stderr.
crucible() {
	local expected=$1 actual=0
	shift
	output=$(git crucible "$@" 2>"$T/stderr") || actual=$?
	stderr=$(<"$T/stderr")
	printf '$ git crucible %s\n%s\n%s\n' "$*" "$stderr" "${output:0:3000}"
	same "status $actual" "status $expected"
}

same() {
	[ "$1" = "$2" ] || {
		printf 'got:      %s\nexpected: %s\n' "$1" "$2"
		return 1
	}
}

# json FILTER EXPECTED: checks $output.
json() {
	same "$(jq -rc "$1" <<<"$output")" "$2"
}

# culprits REV...: checks $output.
culprits() {
	json '.culprits[].commit' "$(id "$@")"
}

prints() {
	[[ $output == *"$1"* ]] || same "$output" "... $1 ..."
}

says() {
	[[ $stderr == *"$1"* ]] || same "$stderr" "... $1 ..."
}

lacks() {
	[[ $1 != *"$2"* ]] || same "$1" "nothing like $2"
}

regression_count() {
	git crucible regressions --all --json 2>/dev/null | jq length
}

first_regression() {
	git crucible regressions --all --json | jq -r '.[0].id'
}

# eventually COMMAND...: waits until it succeeds.
eventually() {
	local turn
	for ((turn = 0; turn < 600; turn++)); do
		"$@" && return
		sleep 0.05
	done
	return 1
}

# is_gone PID_FILE
is_gone() {
	[[ $(ps -o stat= -p "$(<"$1")") != [RSD]* ]]
}
