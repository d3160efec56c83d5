#!/bin/sh
# What the line in a repository's post-commit hook runs. It starts Node only if there is something to do.

[ "${RW_DISABLE:-0}" = 0 ] || exit 0
case ${GIT_REFLOG_ACTION-} in rebase* | cherry-pick* | pull*) exit 0 ;; esac

git_dir=${GIT_DIR:-.git}
if [ -f "$git_dir" ]; then
  read -r _ git_dir <"$git_dir"
fi
for state in rebase-merge rebase-apply sequencer CHERRY_PICK_HEAD; do
  [ ! -e "$git_dir/$state" ] || exit 0
done

is_queued() {
  for file in "$1"/queue/*.json; do
    [ ! -e "$file" ] || return 0
  done
  return 1
}

has_work() {
  common_dir=$git_dir
  [ ! -f "$git_dir/commondir" ] || common_dir=${git_dir%/worktrees/*}
  if is_queued "$common_dir/rw" || is_queued .rw || is_queued "$common_dir/../.rw"; then return; fi
  for pointer in "$common_dir"/worktrees/*/gitdir; do
    [ -f "$pointer" ] || continue
    read -r linked <"$pointer"
    case $linked in /*) ;; *) linked=${pointer%/*}/$linked ;; esac
    if is_queued "${linked%/*}/.rw"; then return; fi
  done
  settings=${XDG_CONFIG_HOME:-$HOME/.config}/rw-flush/config.json
  [ -f "$settings" ] || return
  while read -r line || [ -n "$line" ]; do
    case $line in *'"autoPush"'*true*) return 0 ;; esac
  done <"$settings"
  return 1
}

if has_work; then "${0%/*}/launch" commit </dev/null; fi
exit 0
