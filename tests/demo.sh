# shellcheck shell=sh
# What the demos share: a scratch directory, and nothing of the user's around it.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME="$scratch/cache" GIT_CONFIG_GLOBAL=/dev/null GIT_PAGER=cat
# A developer's own endpoints are not to hear of this.
for name in $(env | sed -n 's/^\(CRUCIBLE_WEBHOOK_[A-Za-z0-9_]*\)=.*/\1/p'); do unset "$name"; done
export GIT_AUTHOR_NAME=Demo GIT_AUTHOR_EMAIL=demo@example.org
export GIT_COMMITTER_NAME=Demo GIT_COMMITTER_EMAIL=demo@example.org

# step COMMENT COMMAND...
step() {
	printf '\n# %s\n' "$1"
	shift
	printf '$ %s\n' "$*"
	"$@"
}
