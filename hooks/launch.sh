#!/bin/sh
# Starts rw for the hooks, and as the `rw` and `rw-flush` commands when a switch of Node has taken those off the PATH.

rw_name=${0##*/} rw_node=@NODE@ rw_root=@ROOT@

# Prints the first such program in a folder that no project supplies.
rw_find() {
  rw_rest=$PATH:
  while [ -n "$rw_rest" ]; do
    rw_dir=${rw_rest%%:*} rw_rest=${rw_rest#*:}
    case $rw_dir/ in [!/]* | / | */node_modules/.bin/) continue ;; esac
    rw_above=$rw_dir
    while [ -n "$rw_above" ] && [ "$rw_above" != "${HOME-}" ]; do
      # nvm and Homebrew keep themselves in git, and are no projects.
      case $rw_above in "${NVM_DIR-}" | */.nvm | */.asdf | */.nodenv | /opt/homebrew) ;; *) [ ! -e "$rw_above/.git" ] || continue 2 ;; esac
      rw_above=${rw_above%/*}
    done
    if [ -f "$rw_dir/$1" ] && [ -x "$rw_dir/$1" ] && [ ! -e "$rw_dir/.rw-wrappers" ]; then
      printf '%s\n' "$rw_dir/$1"
      return
    fi
  done
  return 1
}

# A hook never complains.
rw_give_up() {
  [ "${RW_DEBUG:-0}" = 0 ] || printf 'rw debug: the hook does nothing: %s\n' "$1" >&2
  exit 0
}

if [ "$rw_name" = launch ]; then
  [ -x "$rw_node" ] || rw_node=$(rw_find node) || rw_give_up 'there is no Node outside a project'
  rw_script=$rw_root/dist/commands/hook.js
  [ "${1-}" != agent ] || rw_script=$rw_root/dist/commands/agent-hook.js
  [ -r "$rw_script" ] || rw_give_up "the package is gone from $rw_root"
  unset NODE_OPTIONS
  exec "$rw_node" "$rw_script" "$@"
fi

# An rw that is installed for the current Node comes first: it may be the newer one.
[ -x "$rw_node" ] || rw_node=$(rw_find node) || rw_node=node
if rw_installed=$(rw_find "$rw_name") && rw_find node >/dev/null; then exec "$rw_installed" "$@"; fi
if [ ! -r "$rw_root/bin/$rw_name" ]; then
  echo "rw: rw-flush is no longer installed. Install it again, then run rw setup." >&2
  exit 127
fi
exec "$rw_node" "$rw_root/bin/$rw_name" "$@"
