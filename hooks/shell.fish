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
set -g _rw_trusted unread

# Adds the current repository to those that this shell watches.
function _rw_notice_repository
    set -l root $PWD
    while test "$root" != / -a ! -e "$root/.git"
        set root (path dirname -- $root)[1]
    end
    test "$root" = /; or contains -- $root $_rw_visited; and return
    set -ga _rw_visited $root
    set -l git_dir $root/.git
    if test -f $git_dir; and read git_dir <$root/.git
        set git_dir (string replace 'gitdir: ' '' -- $git_dir)
        string match -q '/*' -- $git_dir; or set git_dir $root/$git_dir
        set git_dir (string replace -r '/worktrees/[^/]+$' '' -- $git_dir)
        set -ga _rw_visited_lines $git_dir (path dirname -- $git_dir)
    end
    set -ga _rw_visited_lines $git_dir $root
    set -g _rw_trusted unread
end

# Sets the folders to watch. The watch file has a version line, then a git directory and a worktree for each repository.
function _rw_rebuild_watch
    set -l text ''
    test -f $_rw_data/watch; and read -z text <$_rw_data/watch
    test "$text" = "$_rw_trusted"; and return
    # A change of trust may release entries of any age.
    test "$_rw_trusted" = unread; or set -g _rw_seen
    set -g _rw_trusted $text
    set -l lines (string split -n \n -- $text)[2..] $_rw_visited_lines
    set -g _rw_queues
    set -g _rw_worktree_lists
    while set -q lines[2]
        set -a _rw_queues $lines[1]/rw/queue $lines[2]/.rw/queue
        set -a _rw_worktree_lists $lines[1]/worktrees
        set -e lines[1..2]
    end
end

# Sets _rw_files and _rw_times. The extra path keeps `path` from reading its standard input.
function _rw_list_entries
    set -l queues (path filter -d -- $_rw_queues)
    set -l lists (path filter -d -- $_rw_worktree_lists)
    set -l pointers $lists/*/gitdir
    for pointer in $pointers
        test -f $pointer; and read -l linked <$pointer; or continue
        string match -q '/*' -- $linked; or set linked (path dirname -- $pointer)/$linked
        set -a queues (path dirname -- $linked)/.rw/queue
    end
    set -g _rw_files $queues/*.json
    set -g _rw_times (path mtime -- $_rw_files /)
end

function _rw_has_news
    _rw_list_entries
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
    contains -- "$RW_DISABLE" '' 0; and test -z "@AGENT_VARIABLES@"; and test -t 0; and test -t 2; or return
    _rw_notice_repository
    _rw_rebuild_watch
    set -l why
    set -l reports $_rw_state/reports/*.json
    set -q reports[1]; and test "$reports" != "$_rw_reports"; and set why report
    set -g _rw_reports $reports
    # A file's age serves as a clock, without starting `date`.
    set -l now (path mtime --relative -- $_rw_data/launch /)[1]
    _rw_has_news; and set why replay
    set -q _rw_retry_at[1]; and test $now -ge $_rw_retry_at; and set why replay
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
