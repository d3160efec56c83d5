#!/bin/sh
# Starts rw for the hooks, and as the `rw` and `rw-flush` commands when a switch of Node has taken those off the PATH.
# It runs outside any sandbox, so it starts only the Node and the package that set-up recorded, or installed ones.

# shellcheck source=hooks/options.sh
. @options.sh@

rw_name=${0##*/} rw_node=@NODE@ rw_root=@ROOT@

# shellcheck source=hooks/node.sh
. @node.sh@

if [ "$rw_name" = launch ]; then
  if ! rw_replace_what_is_gone; then
    # The prompt and post-commit hooks come here when something is queued. An agent's hook comes at every command.
    case ${1-} in replay | commit) echo "rw: off, so what is queued stays so: $rw_trouble" >&2 ;; esac
    exit 0
  fi
  rw_script=$rw_root/dist/commands/hook.js
  [ "${1-}" != agent ] || rw_script=$rw_root/dist/commands/agent-hook.js
  [ "${1-}" != ask ] || rw_script=$rw_root/dist/commands/question-server.js
  [ "${1-}" != caches ] || rw_script=$rw_root/dist/commands/caches.js
  [ -r "$rw_script" ] || exit 0
  rw_set_aside_node_variables
  exec "$rw_node" "$rw_script" "$@"
fi

# An rw that is installed for the current Node comes first: it may be the newer one.
rw_recorded=''
rw_search rw_take_package
rw_replace_what_is_gone || { echo "rw: off: $rw_trouble" >&2 && exit 127; }

# As in bin/rw, the command of `rw run` never passes through Node.
case $rw_name:${1-}:${2-}:${3:+more} in rw:run:--:more | rw:run:[!-:]*)
  rw_starter=$(rw_set_aside_node_variables && "$rw_node" "$rw_root/bin/rw" --prepare-run "$@" 2>/dev/null) &&
    rw_exec "$rw_starter" "$@"
  ;;
esac
# shellcheck disable=SC3045
case $(ulimit -Hn) in ? | 1[0-7]) echo "rw: ulimit -n is $(ulimit -Hn), which is too low for Node. Raise it to 60 or more." >&2 && exit 1 ;; esac
rw_set_aside_node_variables
rw_exec "$rw_node" "$rw_root/bin/$rw_name" "$@"
