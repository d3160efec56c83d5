# Read by config.fish (fish 3.6 and later). Agents read that too, unsandboxed, so only the prompt event replays.

set -g _rw_data @DATA@
set -g _rw_state @STATE@

function _rw_put_wrappers_first
    test "$PATH[1]" = "$_rw_data/bin"; and return
    while set -l index (contains -i -- "$_rw_data/bin" $PATH)
        set -e PATH[$index]
    end
    set -gx PATH "$_rw_data/bin" $PATH
end
_rw_put_wrappers_first

status is-interactive; or return 0

set -q _rw_retry_delay; or set -g _rw_retry_delay 30
function _rw_debug
    contains -- "$RW_DEBUG" '' 0; or echo "rw debug: prompt: $argv" >&2
end

# Adds the current repository to those that this shell watches.
function _rw_notice_repository
    set -l root $PWD
    while test "$root" != / -a ! -e "$root/.git"
        set root (path dirname -- $root)[1]
    end
    test "$root" = /; or contains -- $root $_rw_visited; or set -ga _rw_visited $root
end

# Sets _rw_queues. sh does the search, and only when the trusted or visited repositories or their worktrees have changed.
function _rw_find_queues
    set -l trusted ''
    test -f $_rw_data/watch; and read -z trusted <$_rw_data/watch
    # A change of trust may release entries of any age.
    test "$trusted" = "$_rw_trusted"; or set -g _rw_seen
    set -g _rw_trusted $trusted
    set -l pointers $_rw_worktree_lists/*/gitdir
    test "$trusted $_rw_visited $pointers" = "$_rw_searched"; and return
    set -g _rw_searched "$trusted $_rw_visited $pointers"
    set -l search '. "$0/queues.sh"; list() { printf "%s\n" "$1"; }
        _rw_trusted_queues "$0/watch" list; for top; do _rw_queues_at "$top" list; done'
    set -l folders (/bin/sh -c $search $_rw_data $_rw_visited 2>/dev/null)
    set -g _rw_worktree_lists (string match -- '*/worktrees' $folders '')
    set -g _rw_queues (string match -er -- '/(?:queue|kept)$' $folders '')
end

# Whether there is an entry, or a version of one, that this shell has not seen.
function _rw_has_news
    set -l _rw_files $_rw_queues/*.json
    # The extra path keeps `path` from reading its standard input.
    set -l _rw_times (path mtime -- $_rw_files /)
    test "$_rw_files $_rw_times[1..-2]" = "$_rw_listing" -a -n "$_rw_seen[1]"; and return 1
    set -g _rw_listing "$_rw_files $_rw_times[1..-2]"
    set -l before $_rw_seen
    set -l found 1
    set -g _rw_seen listed
    for file in $_rw_files
        set -l index (count $_rw_seen)
        set -a _rw_seen "$file $_rw_times[$index]"
        contains -- $_rw_seen[-1] $before; or set found 0
    end
    return $found
end

# fish gives the prompt the last command's own $status.
function _rw_prompt --on-event fish_prompt
    _rw_put_wrappers_first
    if not contains -- "$RW_DISABLE" '' 0; or test -n "@AGENT_VARIABLES@"; or not test -t 0; or not test -t 2
        _rw_debug "off: RW_DISABLE or an agent's variable is set, or there is no terminal"
        return
    end
    _rw_notice_repository
    _rw_find_queues
    set -l why
    set -l reports $_rw_state/reports/*.json
    set -q reports[1]; and test "$reports" != "$_rw_reports"; and set why report
    set -g _rw_reports $reports
    # A file's age serves as a clock, without starting `date`.
    set -l now (path mtime --relative -- $_rw_data/launch /)[1]
    _rw_has_news; and set why replay
    set -q _rw_retry_at[1]; and test $now -ge $_rw_retry_at; and set why replay
    set -q why[1]; and _rw_debug $why; or _rw_debug nothing new
    set -q why[1]; and test -x $_rw_data/launch; or return
    test $why = report; or set -g _rw_retry_at
    $_rw_data/launch $why $fish_pid $_rw_visited </dev/null
    if test $status = 75
        set -g _rw_retry_at (math $now + $_rw_retry_delay)
        set _rw_retry_delay (math "min(960, $_rw_retry_delay * 2)")
    else if test $why = replay
        set _rw_retry_delay 30
    end
end

complete -c rw -f -a '(rw complete -- (commandline -opc) 2>/dev/null)'
complete -c rw-flush -f -a '(rw complete -- (commandline -opc) 2>/dev/null)'
complete -c rw -F -n '__fish_seen_subcommand_from explain run defer'
