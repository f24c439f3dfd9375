# shellcheck shell=bash
# Git's own completion loads this file, and calls the function with $words, $cword and $cur set.

# shellcheck disable=SC2154
_git_crucible() {
	local first=${__git_cmd_idx:-1} partial=$cur candidates candidate
	local given=("${words[@]:first+1:cword-first-1}")
	if [[ $cur == --*=* ]]; then
		given+=("${cur%%=*}") partial=${cur#*=}
	fi
	COMPREPLY=()
	candidates=$('@COMPLETE@' "${given[@]}" "$partial") || return 0
	# Not compgen, which would expand the names that other people's notes hold.
	while IFS=$'\t' read -r candidate _; do
		[[ $candidate ]] && printf -v candidate %q "$candidate" &&
			[[ $candidate == "$partial"* ]] && COMPREPLY+=("$candidate ")
	done <<<"$candidates"
	return 0
}
