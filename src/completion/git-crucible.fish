# Read at start-up, since fish 3.6.0 does not pass a subcommand of git on to its own completion.

function __git_crucible_candidates
    set -l given (commandline -opc)
    set -l name (contains -i -- crucible $given; or echo 1)
    set -e given[1..$name]
    set -l partial (commandline -ct)
    set -l option
    if string match -qr -- '^--[^=]+=' $partial
        set -l parts (string split -m1 -- = $partial)
        set -a given $parts[1]
        set option $parts[1]=
        set partial $parts[2]
    end
    set -l candidates ('@COMPLETE@' $given "$partial")
    or set candidates (__fish_complete_path "$partial")
    string join -- \n "$option"$candidates
end

complete -c git -n '__fish_git_using_command crucible' -f -a '(__git_crucible_candidates)'
complete -c git-crucible -f -a '(__git_crucible_candidates)'
