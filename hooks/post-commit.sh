#!/bin/sh
# What the line in a repository's post-commit hook runs. It starts Node only if there is something to do.

debug() { [ "${RW_DEBUG:-0}" = 0 ] || printf 'rw debug: post-commit: %s\n' "$1" >&2; }

is_amid_a_series() {
  case ${GIT_REFLOG_ACTION-} in rebase* | cherry-pick* | pull*) return 0 ;; esac
  git_dir=${GIT_DIR:-.git}
  [ ! -f "$git_dir" ] || read -r _ git_dir <"$git_dir"
  for state in rebase-merge rebase-apply sequencer CHERRY_PICK_HEAD; do
    [ ! -e "$git_dir/$state" ] || return 0
  done
  return 1
}

# Node reads the setting properly. This only spares starting it for those who never turned autoPush on.
may_auto_push() {
  settings=${XDG_CONFIG_HOME:-$HOME/.config}/rw-flush/config.json
  [ -f "$settings" ] || return
  while read -r line || [ -n "$line" ]; do
    case $line in *\"[Aa][Uu][Tt][Oo][Pp][Uu][Ss][Hh]\"*[Tt][Rr][Uu][Ee]*) return 0 ;; esac
  done <"$settings"
  return 1
}

[ "${RW_DISABLE:-0}" = 0 ] || exit 0
# shellcheck source=hooks/queues.sh
. "${0%/*}/queues.sh"

if is_amid_a_series; then
  debug 'silent during a rebase or a cherry-pick'
elif _rw_has_entries "$PWD" || may_auto_push; then
  "${0%/*}/launch" commit </dev/null
else
  debug 'nothing is queued'
fi
exit 0
