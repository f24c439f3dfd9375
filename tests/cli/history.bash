# shellcheck shell=bash
# Series that are already in the notes, with nothing yet detected in them.

# stored NAME UNIT VALUE...: one value on each of c0, c1..., or from commit $FIRST on. "-" skips a
# commit, and VALUE@CPU names the processor.
stored() {
	local name=$1 unit=$2 ref=refs/notes/crucible/measurements
	shift 2
	git crucible add template/only 1 --rev c0 >/dev/null
	git log --reverse --first-parent --notes=$ref --format='%H%n%N%x00' |
		jq -Rsj --arg name "$name" --arg unit "$unit" --argjson first "${FIRST-0}" --arg values "$*" '
		($values | split(" ")) as $values
		| [split("\u0000")[] | split("\n") | map(select(. != "")) | select(length > 0)] as $notes
		| ($notes[0][1:] | map(fromjson | select(.series == "template/only"))[0]) as $template
		| "commit refs/notes/crucible/measurements\ncommitter T <t@example.org> 0 +0000\ndata 0\n",
		  "from refs/notes/crucible/measurements^0\n",
		  (range($values | length) as $i | select($values[$i] != "-")
		   | $notes[$first + $i] as $note | ($values[$i] | split("@")) as $value
		   | ($template + {id: "\($name) \($i)", commit: $note[0], series: $name, unit: $unit,
				   samples: [$value[0] | tonumber], cpu: ($value[1] // "")} | tojson) as $line
		   | "N inline \($note[0])\ndata <<E\n\($note[1:] + [$line] | join("\n"))\nE\n")' |
		git fast-import --quiet
}

# around LEVEL COUNT: values that stray from LEVEL by up to 6%, the same each time.
around() {
	awk -v level="$1" -v count="$2" 'BEGIN {
		for (i = 0; i < count; i++)
			printf "%.2f ", level * (1 + ((i * i * 7 + i * 11) % 23 - 11) / 183)
	}'
}

# detected_at REV...: checks the detected commits of all regressions.
detected_at() {
	same "$(git crucible regressions --all --json | jq -r '.[].detected.commit' | sort)" "$(id "$@" | sort)"
}
