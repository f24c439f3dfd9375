# shellcheck shell=sh
# A private environment and made-up histories, for the benchmarks.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME="$scratch" XDG_CACHE_HOME="$scratch/cache" GIT_CONFIG_NOSYSTEM=1
# A developer's own endpoints are not to hear of this.
for name in $(env | sed -n 's/^\(CRUCIBLE_WEBHOOK_[A-Za-z0-9_]*\)=.*/\1/p'); do unset "$name"; done
git config --global user.name Bench
git config --global user.email bench@example.org
git config --global gc.auto 0

# history NAME FILES COMMITS CULPRIT: makes a repository and enters it. After a first commit,
# tagged `good`, each changes one file of the tree. The file `level` grows at CULPRIT.
history() {
	git init -q -b main "$scratch/$1"
	cd "$scratch/$1" || exit
	awk -v files="$2" -v commits="$3" -v culprit="$4" '
	function file(path, text) { printf "M 100644 inline %s\ndata <<E\n%s\nE\n", path, text }
	function source(n, version) { file("src/d" int(n / 25) "/f" n ".c", "int f" n " = " version ";") }
	BEGIN {
		for (c = 0; c <= commits; c++) {
			printf "commit refs/heads/main\ncommitter Bench <bench@example.org> %d +0000\n", 1700000000 + c
			printf "data <<E\nchange %d\nE\n", c
			file("level", c < culprit ? 1000 : 2000000)
			for (n = 0; !c && n < files; n++)
				source(n, 0)
			if (c)
				source(c * 7919 % files, c)
			else
				print "reset refs/tags/good\nfrom refs/heads/main\n"
		}
	}' | git fast-import --quiet
	git reset -q --hard
	git commit-graph write --reachable
}

# medians OPTION...: runs hyperfine, and prints each command's median in milliseconds.
medians() {
	hyperfine --style none --export-json "$scratch/times.json" "$@" 2>/dev/null
	jq -r '[.results[].median * 1000] | @tsv' "$scratch/times.json"
}
