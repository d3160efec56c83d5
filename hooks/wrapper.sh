#!/bin/sh
# rw-flush's wrapper, installed under the name of each tool. It execs the real tool unless there is something to watch.

rw_tool=${0##*/}

# A version manager's shim may lead back here. RW_VIA lists what this process, or its watching parent, has tried.
case ${RW_VIA-} in "$$:"*"/$rw_tool:" | "w$PPID:"*"/$rw_tool:") rw_tried=${RW_VIA#*:} ;; *) rw_tried= ;; esac

# The real tool is the next one on the PATH: after this folder, or failing that before it.
rw_rest=:$PATH:
rw_rest=${rw_rest#*":${0%/*}:"}
rw_rest=${rw_rest#:}$PATH:
while :; do
  if [ -z "$rw_rest" ]; then
    echo "$rw_tool: command not found (only rw's wrapper is on the PATH; rw setup removes it)" >&2
    exit 127
  fi
  rw_real=${rw_rest%%:*}
  rw_real=${rw_real:-.}/$rw_tool
  rw_rest=${rw_rest#*:}
  if [ -f "$rw_real" ] && [ -x "$rw_real" ] && [ ! -e "${rw_real%/*}/.rw-wrappers" ]; then
    case :$rw_tried in *":$rw_real:"*) ;; *) break ;; esac
  fi
done
export RW_VIA="$$:$rw_tried$rw_real:"
case ${RW_DISABLE:-0}$rw_tried${NODE_CHANNEL_FD-} in 0) ;; *) exec "$rw_real" "$@" ;; esac

rw_facts=
if [ "$rw_tool" = git ]; then
  rw_globals=0 rw_verb='' rw_is_value=
  for rw_word; do
    case $rw_is_value$rw_word in
    -C | -c | --git-dir | --work-tree | --namespace | --config-env | --attr-source) rw_is_value=value ;;
    *) case ${rw_is_value:+-}$rw_word in -*) rw_is_value= ;; *) rw_verb=$rw_word && break ;; esac ;;
    esac
    rw_globals=$((rw_globals + 1))
  done

  rw_aliases=
  while :; do
    case $rw_verb in
    '' | status | diff | log | show | rev-parse | rev-list | ls-files | ls-tree | cat-file | for-each-ref | show-ref | \
      symbolic-ref | merge-base | blame | grep | describe | shortlog | name-rev | reflog | diff-* | check-* | verify-* | \
      version | help | var | count-objects | cherry | range-diff | archive | fsck | hash-object | credential*)
      exec "$rw_real" "$@"
      ;;
    push) rw_kind=push ;;
    fetch | pull | clone | ls-remote | submodule | lfs) rw_kind=network ;;
    add | commit | checkout | switch | restore | reset | merge | rebase | cherry-pick | revert | rm | mv | am | apply | \
      init | gc | clean | notes | update-* | branch | tag | remote | config | stash | worktree) rw_kind='write' ;;
    *)
      rw_keep=$rw_globals
      rw_alias=$(
        for rw_word; do
          shift
          if [ $((rw_keep -= 1)) -ge 0 ]; then set -- "$@" "$rw_word"; fi
        done
        exec "$rw_real" "$@" config --get "alias.$rw_verb" 2>/dev/null
      ) || rw_alias=
      case $rw_alias in
      # Git puts itself first on a shell alias's PATH, which would take the push past this wrapper.
      !*push*)
        export RW_WRAPPERS="${0%/*}"
        exec "$rw_real" -c "alias.$rw_verb=!PATH=\"\$RW_WRAPPERS:\$PATH\"; ${rw_alias#!}" "$@"
        ;;
      !*) rw_kind='write' ;;
      -*' push'*) rw_kind=push ;;
      *)
        rw_aliases=$rw_aliases. rw_verb=${rw_alias%% *}
        [ "$rw_aliases" != ...... ] || rw_verb=
        continue
        ;;
      esac
      ;;
    esac
    break
  done

  # These verbs also list and query, which is how prompts and agents mostly use them.
  case $rw_verb in branch | tag | remote | config | stash | worktree | submodule)
    rw_operands='' rw_skip=$((rw_globals + 1))
    for rw_word; do
      [ $((rw_skip -= 1)) -lt 0 ] || continue
      case $rw_operands:$rw_word in
      *:-l | *:--list | *:--get* | *:--contains | *:--*merged | *:--points-at | :list | :show | :get | :get-url | :status)
        exec "$rw_real" "$@"
        ;;
      :update) rw_kind=network rw_operands=.. ;;
      *:--unset* | *:--set-* | *:-e | *:--edit*) rw_operands=.. ;;
      *:-*) ;;
      *) rw_operands=$rw_operands. ;;
      esac
    done
    case $rw_verb$rw_operands in stash) ;; config. | "$rw_verb") exec "$rw_real" "$@" ;; esac
    ;;
  esac
else
  case ${1-} in -v | --version | -h | --help | help | config | get | prefix | root | bin | ls | list | completion)
    exec "$rw_real" "$@"
    ;;
  esac
  rw_kind=network
fi

rw_agent="@AGENT_VARIABLES@"
if [ -n "$rw_agent" ] || [ ! -w "${HOME:-.}" ]; then
  rw_facts=sandbox
elif [ "$rw_kind" = write ] || { [ "$rw_kind" = network ] && [ -t 2 ] && [ -z "${RW_RUN-}" ]; }; then
  exec "$rw_real" "$@"
fi

rw_node=@NODE@ rw_root=@ROOT@ rw_start=${0%/*}/.start.cjs
if [ ! -x "$rw_node" ]; then
  rw_node=$(command -v node) || exec "$rw_real" "$@"
  "$rw_node" -v >/dev/null 2>&1 || exec "$rw_real" "$@"
fi
if [ ! -r "$rw_root/dist/wrap/main.js" ] || [ ! -r "$rw_start" ]; then exec "$rw_real" "$@"; fi

# Node resets ignored signals and closes inherited descriptors, so it is told of both. A shell cannot trap a signal
# that it inherited as ignored.
rw_ignored=
for rw_signal in HUP INT QUIT TERM; do
  rw_word=" SIG$rw_signal"
  trap 'rw_word=' "$rw_signal"
  kill -s "$rw_signal" $$
  trap - "$rw_signal"
  rw_ignored=$rw_ignored$rw_word
done
for rw_fd in 3 4 5 6 7 8 9; do
  [ ! -e "/dev/fd/$rw_fd" ] || rw_facts="$rw_facts $rw_fd"
done

# Node cannot make a real pipe, and mkfifo is slow. A here-document is one in most shells, and Linux can open both ends.
if [ "$rw_kind $rw_facts" = 'push sandbox' ] && [ -d /proc/self/fd ]; then
  { command exec 9<<END; } 2>/dev/null

END
  [ -p /dev/fd/9 ] && read -r rw_word <&9 && rw_facts='sandbox pipe'
fi

# NODE_OPTIONS is meant for the tool, and gets back to it.
[ -z "${NODE_OPTIONS+set}" ] || export RW_NODE_OPTIONS="$NODE_OPTIONS"
unset NODE_OPTIONS
RW_VIA=w$RW_VIA
exec "$rw_node" -- "$rw_start" "$rw_root" "$rw_tool" "$rw_real" "$rw_kind$rw_ignored $rw_facts" "$@"
