# shellcheck shell=sh
# Finds a repository's queue folders with builtins. The prompt hooks, the post-commit hook and the wrapper share it.

# _rw_read_pointer FILE: sets _rw_line to its first line. A sandbox may have made the file, so only a plain one is read,
# and only as far as a path can reach. dash has no builtin that stops there.
# shellcheck disable=SC3045
_rw_read_pointer() {
  [ -f "$1" ] && [ ! -L "$1" ] || return
  _rw_line=
  if [ -n "${ZSH_NAME-}" ]; then
    read -r -u 0 -k 4096 _rw_line <"$1"
  elif [ -n "${BASH_VERSINFO-}" ]; then
    IFS= read -r -d '' -n 4096 _rw_line <"$1"
  else
    _rw_line=$(command -p head -c 4096 <"$1")
  fi
  _rw_line=${_rw_line%%'
'*}
  [ -n "$_rw_line" ]
}

# _rw_queues_of GIT_DIR WORKTREE ACTION: calls ACTION with each folder that may hold a queue, whether it exists or not.
# The folder that lists the worktrees is among them, since a new worktree brings a queue of its own.
_rw_queues_of() {
  "$3" "$1/rw/queue"
  "$3" "$1/rw/kept"
  "$3" "$2/.rw/queue"
  "$3" "$1/worktrees"
  [ -d "$1/worktrees" ] || return 0
  for _rw_pointer in "$1"/worktrees/*/gitdir; do
    _rw_read_pointer "$_rw_pointer" || continue
    _rw_linked=$_rw_line
    case $_rw_linked in /*) ;; *) _rw_linked=${_rw_pointer%/*}/$_rw_linked ;; esac
    "$3" "${_rw_linked%/*}/.rw/queue"
  done
}

# _rw_queues_at WORKTREE ACTION: the same, for the repository whose top is WORKTREE.
_rw_queues_at() {
  _rw_git_dir=$1/.git
  if _rw_read_pointer "$_rw_git_dir"; then
    _rw_git_dir=${_rw_line#gitdir: }
    case $_rw_git_dir in /*) ;; *) _rw_git_dir=$1/$_rw_git_dir ;; esac
    [ ! -f "$_rw_git_dir/commondir" ] || _rw_git_dir=${_rw_git_dir%/worktrees/*}
    # The main worktree, which the list of linked ones leaves out.
    "$2" "${_rw_git_dir%/*}/.rw/queue"
  fi
  _rw_queues_of "$_rw_git_dir" "$1" "$2"
}

# _rw_trusted_queues WATCH_FILE ACTION: the same, for every trusted repository.
_rw_trusted_queues() {
  [ -f "$1" ] || return 0
  {
    read -r _rw_version
    while IFS= read -r _rw_common_dir && IFS= read -r _rw_worktree; do
      _rw_queues_of "$_rw_common_dir" "$_rw_worktree" "$2"
    done
  } <"$1"
}

# Sets _rw_top to the top of the worktree that FOLDER lies in, and fails outside any.
_rw_find_top() {
  _rw_top=$1
  while case $_rw_top in /*) [ ! -e "$_rw_top/.git" ] ;; *) return 1 ;; esac do _rw_top=${_rw_top%/*}; done
}

_rw_note_entries() {
  for _rw_file in "$1"/*.json; do
    [ ! -e "$_rw_file" ] || _rw_found=yes
    break
  done
}

# Whether anything is queued in the repository whose top is WORKTREE.
_rw_has_entries() {
  _rw_found=
  _rw_queues_at "$1" _rw_note_entries
  [ -n "$_rw_found" ]
}
