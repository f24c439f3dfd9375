#compdef git-crucible
#description notice when a number gets worse, and find the commit that did it

local -a given=("${(@Q)words[2,CURRENT-1]}") candidates
local listed
compset -P 1 '--[^=]#=' && given+=("${IPREFIX%=}")
if listed=$('@COMPLETE@' "${given[@]}" "$PREFIX"); then
	candidates=(${(f)${${listed//:/\\:}//$'\t'/:}})
	_describe 'git crucible' candidates
else
	_files
fi
