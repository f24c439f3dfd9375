#!/usr/bin/env bats

load helpers
stderr='' # set by crucible

# refused MESSAGE LINE...: a config that ends in these lines.
refused() {
	configure "${@:2}"
	crucible 2 run
	says .crucible
	says "$1"
	same "$(builds)" 0
}

@test "init writes a template whose examples are valid, and never overwrites" {
	levels 1
	crucible 0 init
	crucible 2 run
	says 'nothing to measure'
	crucible 2 init
	says 'exists already'
	sed -i -E 's/^#(\[|\t)/\1/' .crucible
	crucible 3 run
	says "'make' exited"
}

@test "init with flags writes commands that read back unchanged" {
	levels 1
	local command='printf "%s\n" "a;b#c" >/dev/null; echo took 7'
	crucible 0 init x/y --output "$command" --pattern 'took (\d+)' --better higher
	same "$(git config -f .crucible summary.x/y.run)" "$command"
	crucible 0 run --json
	json '.measurements[0] | [.series, .value, .better]' '["x/y",7,"higher"]'
}

@test "a command that git's syntax would alter is refused, with a line that works" {
	levels 1
	local command
	for command in 'true; echo 3' 'echo 3 # three' 'echo "3"' '"echo" 3' 'echo \3'; do
		printf '[experiment "a"]\n[summary "a/b"]\nexecutor = output\nrun = %s\n' "$command" >.crucible
		crucible 2 run
		says '.crucible:4:'
		sed -i '$d' .crucible
		grep $'^\trun = ' <<<"$stderr" >>.crucible
		same "$(git config -f .crucible summary.a/b.run)" "$command"
		crucible 0 run --json
		json '.measurements[0].value' 3
	done
}

@test "a word boundary in a quoted pattern is not read as a backspace" {
	levels 1
	refused 'pattern = "\\btook (.)"' '[summary "app/o"]' 'pattern = "\btook (.)"'
}

@test "errors give the file, the key and the fix" {
	levels 1
	refused "summary.app/size.treshold: unknown key; did you mean 'threshold'?" 'treshold = 1%'
	refused 'move it to the [experiment] section' 'build = make'
	refused "did you mean 'higher'?" 'better = hihger'
	refused 'does not convert to B' 'threshold = 4ms'
	refused 'ambiguous' 'threshold = 1,5%'
	refused 'negative' 'threshold = -1%'
	refused "'run' does not go with the filesize executor" 'run = true'
	refused 'outside the tree' 'file = ../shared'
	refused '[include] is not allowed' '[include]' 'path = other'
	refused 'did you mean [summary]?' '[sumary "a/b"]'
	refused 'EXPERIMENT/SUMMARY' '[summary "size"]'
	refused 'add [experiment "lib"]' '[summary "lib/size"]' 'executor = filesize' 'file = a'
	refused "'executor' is missing" '[summary "app/t"]' 'run = true'
	refused "'run' is missing" '[summary "app/t"]' 'executor = time'
	refused 'set twice' '[summary "app/t"]' 'run = true' 'run = false'
	refused 'no group' '[summary "app/t"]' 'executor = output' 'run = true' 'pattern = took'
	refused 'git config crucible.platform' '[crucible]' 'platform = mine'
	refused 'cannot read' 'what is this'
}

@test "a byte-order mark, CRLF, capitals, blank lines and comments change nothing" {
	levels 100
	configure
	crucible 0 run --json
	local clean
	clean=$(jq -c .measurements <<<"$output")
	printf '\xef\xbb\xbf[Experiment "app"] ; ours\r\n\r\n  BUILD="%s" # why\r\n[SUMMARY "app/size"]\r\nExecutor = FileSize # bytes\r\nfile = ./app\r\n' "$BUILD" >.crucible
	crucible 0 run --json
	json .measurements "$clean"
	iconv -f utf-8 -t utf-16 .crucible >wide && mv wide .crucible
	crucible 2 run
	says 'save it as UTF-8'
}

@test "an oversized config is refused" {
	levels 1
	yes '# padding' | head -c 1100000 >.crucible
	crucible 2 run
	says '1 MiB'
}

@test "a command that git config wrote, and a dotted section, get the line that they need" {
	levels 1
	git config -f .crucible experiment.app.build 'sh -c "true"'
	crucible 2 run
	says 'build = "sh -c \"true\""'
	echo '[experiment.app]' >.crucible
	crucible 2 run
	says '[experiment "app"]'
}
