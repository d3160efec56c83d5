# shellcheck shell=bash
# The prompt hook of bash (3.2 and later) and zsh. It uses builtins until something new is queued or a retry is due.
# Each shell's own file gives it _rw_glob, which lists a folder into _rw_files.
# shellcheck disable=SC2154

_rw_state=@STATE@
if [[ ${_rw_shell-} != "$$" ]]; then
  _rw_shell=$$ _rw_stamp='' _rw_root='' _rw_retry_at='' _rw_retry_delay=30
  _rw_visited=() _rw_watched=() _rw_tested=-1
fi

# Watches one repository's queues, and its list of worktrees, since a new one brings a queue of its own.
_rw_watch() {
  local pointer linked
  _rw_watched+=("$1/rw/queue" "$2/.rw/queue" "$1/worktrees")
  [[ -d $1/worktrees ]] || return 0
  _rw_glob "$1/worktrees" /gitdir
  for pointer in ${_rw_files[@]+"${_rw_files[@]}"}; do
    [[ -f $pointer ]] || continue
    IFS= read -r linked <"$pointer"
    [[ $linked == /* ]] || linked=${pointer%/*}/$linked
    _rw_watched+=("${linked%/*}/.rw/queue")
  done
}

_rw_watch_worktree() {
  local git_dir=$1/.git
  if [[ -f $git_dir ]]; then
    IFS= read -r git_dir <"$1/.git"
    git_dir=${git_dir#gitdir: }
    [[ $git_dir == /* ]] || git_dir=$1/$git_dir
    [[ ! -f $git_dir/commondir ]] || git_dir=${git_dir%/worktrees/*}
    _rw_watched+=("${git_dir%/*}/.rw/queue")
  fi
  _rw_watch "$git_dir" "$1"
}

_rw_rebuild_watch() {
  local common_dir worktree
  _rw_watched=("$_rw_data/watch" "$_rw_state/reports")
  if [[ -f $_rw_data/watch ]]; then
    {
      read -r worktree
      while IFS= read -r common_dir && IFS= read -r worktree; do _rw_watch "$common_dir" "$worktree"; done
    } <"$_rw_data/watch"
  fi
  for worktree in ${_rw_visited[@]+"${_rw_visited[@]}"}; do _rw_watch_worktree "$worktree"; done
}

# Whether any of the folders holds a file that is not older than the stamp $1. With no stamp, any file.
_rw_has_news() {
  local stamp=$1 folder file
  shift
  for folder; do
    [[ -d $folder && $folder != */worktrees ]] || continue
    _rw_glob "$folder" .json
    for file in ${_rw_files[@]+"${_rw_files[@]}"}; do
      [[ -e $file && ! $stamp -nt $file ]] && return 0
    done
  done
  return 1
}

# Sets `why` when the shell has entered a repository for the first time, and something is queued there.
_rw_notice_repository() {
  local root=$PWD other
  while [[ $root == /* && ! -e $root/.git ]]; do root=${root%/*}; done
  [[ $root == /* && $root != "$_rw_root" ]] || return 0
  _rw_root=$root
  for other in ${_rw_visited[@]+"${_rw_visited[@]}"} ${_rw_watched[@]+"${_rw_watched[@]}"}; do
    [[ $other != "$root" && $other != "$root/.rw/queue" ]] || return 0
  done
  _rw_visited+=("$root")
  other=${#_rw_watched[@]}
  _rw_watch_worktree "$root"
  if _rw_has_news '' "${_rw_watched[@]:$other}"; then why=replay; fi
}

# One long test takes half the time of a loop. It is built from indexes alone, which zsh counts from 1. Most of the
# folders do not exist: asking that first saves a stat, and in zsh nothing is newer than a missing file.
_rw_is_quiet() {
  if ((_rw_tested != ${#_rw_watched[@]})); then
    local index condition="-n \$_rw_stamp"
    _rw_tested=${#_rw_watched[@]}
    for ((index = 0; index <= _rw_tested; index++)); do
      condition+=" && ( ! -e \${_rw_watched[$index]-} || \$_rw_stamp -nt \${_rw_watched[$index]} )"
    done
    eval "_rw_is_unchanged() { [[ $condition ]]; }"
  fi
  _rw_is_unchanged
}

_rw_check() {
  local why='' since agent="@AGENT_VARIABLES@"
  # After `rw uninstall` the shell still remembers where the wrappers were.
  [[ -x $_rw_data/launch ]] || { hash -r && return 0; }
  _rw_put_wrappers_first
  [[ ${RW_DISABLE:-0} == 0 && -z $agent && -t 0 && -t 2 ]] || return 0
  _rw_notice_repository
  if ! _rw_is_quiet; then
    # Two stamps take turns, so that the new one is made before the search and nothing falls between them.
    since=$_rw_stamp _rw_stamp=$_rw_state/shells/$$.a
    [[ $since != "$_rw_stamp" ]] || _rw_stamp=$_rw_state/shells/$$.b
    [[ -d $_rw_state/shells ]] || command -p mkdir -p "$_rw_state/shells" 2>/dev/null
    { echo >|"$_rw_stamp"; } 2>/dev/null || return 0
    # A change of trust may release entries of any age.
    [[ $since -nt $_rw_data/watch ]] || since=''
    _rw_rebuild_watch
    if _rw_has_news "$since" "${_rw_watched[@]:2}"; then
      why=replay
    elif [[ -z $why ]] && _rw_has_news "$since" "$_rw_state/reports"; then
      why=report
    fi
  fi
  if [[ -n $_rw_retry_at ]] && ((SECONDS >= _rw_retry_at)); then why=replay; fi
  [[ -n $why ]] || return 0
  [[ $why == report ]] || _rw_retry_at=''
  "$_rw_data/launch" "$why" $$ ${_rw_visited[@]+"${_rw_visited[@]}"} </dev/null
  if (($? == 75)); then
    _rw_retry_at=$((SECONDS + _rw_retry_delay))
    ((_rw_retry_delay >= 900 || (_rw_retry_delay *= 2)))
  elif [[ $why == replay ]]; then
    _rw_retry_delay=30
  fi
}
