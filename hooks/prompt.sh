# shellcheck shell=bash
# The prompt hook of bash (3.2 and later) and zsh. It uses builtins until something new is queued or a retry is due.
# shellcheck disable=SC2154

# shellcheck source=hooks/queues.sh
. "$_rw_data/queues.sh"

_rw_state=@STATE@
if [[ ${_rw_shell-} != "$$" ]]; then
  _rw_shell=$$ _rw_stamp='' _rw_root='' _rw_retry_at='' _rw_retry_delay=30
  _rw_visited=() _rw_watched=() _rw_listing=''
fi

_rw_watch() { _rw_watched+=("$1"); }

# Sets `listing` to the names in the watched folders. Names tell news whatever the clock does. An entry that was asked
# for again keeps its name, so the files are compared with this shell's stamp too, and `is_renewed` is set.
_rw_list() {
  local folder file
  listing=$'\n'
  for folder in "${_rw_watched[@]}"; do
    if [[ -d $folder ]]; then
      for file in "$folder"/*; do
        listing+=$file$'\n'
        [[ $file != *.json || $_rw_stamp -nt $file || $folder == */reports ]] || is_renewed=yes
      done
    fi
  done
}

# Sets `why` when the shell has entered a repository for the first time, and something is queued there.
_rw_notice_repository() {
  local other
  _rw_find_top "$PWD" && [[ $_rw_top != "$_rw_root" ]] || return 0
  _rw_root=$_rw_top
  for other in ${_rw_watched[@]+"${_rw_watched[@]}"}; do
    [[ $other != "$_rw_root/.rw/queue" ]] || return 0
  done
  _rw_visited+=("$_rw_root")
  _rw_queues_at "$_rw_root" _rw_watch
  if _rw_has_entries "$_rw_root"; then why=replay; fi
}

# Finds the folders to watch anew, and sets `why` if they hold something that this shell has not seen.
_rw_look_for_news() {
  local worktree file stamp=$_rw_state/shells/$$.a
  # Two stamps take turns, so that the new one is made before the search and nothing falls between them.
  [[ $stamp != "$_rw_stamp" ]] || stamp=$_rw_state/shells/$$.b
  [[ -d $_rw_state/shells ]] || command -p mkdir -p "$_rw_state/shells" 2>/dev/null
  { echo >|"$stamp"; } 2>/dev/null || return 0
  _rw_watched=("$_rw_state/reports")
  _rw_trusted_queues "$_rw_data/watch" _rw_watch
  for worktree in ${_rw_visited[@]+"${_rw_visited[@]}"}; do _rw_queues_at "$worktree" _rw_watch; done
  _rw_list
  for folder in "${_rw_watched[@]}"; do
    for file in "$folder"/*.json; do
      [[ -e $file && (! $_rw_stamp -nt $file || $_rw_listing != *"$file"*) ]] || continue
      if [[ $folder == */reports ]]; then why=${why:-report}; else why=replay && break 2; fi
    done
  done
  _rw_stamp=$stamp _rw_listing=$listing
}

# Sets `why` if there is anything new.
_rw_notice_news() {
  local listing='' is_renewed='' folder
  # A change of trust may release entries of any age.
  [[ $_rw_stamp -nt $_rw_data/watch ]] || _rw_listing=''
  [[ -z $_rw_listing ]] || _rw_list
  [[ -n $_rw_listing && $listing == "$_rw_listing" && -z $is_renewed ]] || _rw_look_for_news
}

# Starts rw. It exits 75 when a remote could not be reached, and each retry then waits twice as long.
_rw_start() {
  [[ $1 == report ]] || _rw_retry_at=''
  "$_rw_data/launch" "$1" $$ ${_rw_visited[@]+"${_rw_visited[@]}"} </dev/null
  if (($? == 75)); then
    _rw_retry_at=$((SECONDS + _rw_retry_delay))
    ((_rw_retry_delay >= 900 || (_rw_retry_delay *= 2)))
  elif [[ $1 == replay ]]; then
    _rw_retry_delay=30
  fi
}

_rw_debug() { [[ ${RW_DEBUG:-0} == 0 ]] || printf 'rw debug: prompt: %s\n' "$1" >&2; }

_rw_check() {
  local why='' agent="@AGENT_VARIABLES@"
  # After `rw uninstall` the shell still remembers where the wrappers were.
  [[ -x $_rw_data/launch ]] || { hash -r && return 0; }
  _rw_put_wrappers_first
  if [[ ${RW_DISABLE:-0} != 0 || -n $agent || ! -t 0 || ! -t 2 ]]; then
    _rw_debug "off: RW_DISABLE or an agent's variable is set, or there is no terminal"
    return 0
  fi
  _rw_notice_repository
  _rw_notice_news
  if [[ -n $_rw_retry_at ]] && ((SECONDS >= _rw_retry_at)); then why=replay; fi
  _rw_debug "${why:-nothing new}"
  [[ -z $why ]] || _rw_start "$why"
}
