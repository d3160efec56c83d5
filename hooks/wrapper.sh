#!/bin/sh
# rw-flush's wrapper, installed under the name of each tool. It execs the real tool unless there is something to watch.
# It first finds the tool and the kind of command, then hands over to runner.sh in the package.
# Every variable starts with rw_, so that none of the caller's is changed.

# shellcheck source=hooks/options.sh
. @options.sh@

rw_tool=${0##*/} rw_here=${0%/*} rw_node=@NODE@ rw_root=@ROOT@ rw_shell=@SHELL@ rw_watches=@WATCHES@

rw_debug() { [ "${RW_DEBUG:-0}" = 0 ] || printf 'rw debug: %s: %s\n' "$rw_tool" "$1" >&2; }

# rw_step_aside REASON ARG...: becomes the real tool.
rw_step_aside() {
  rw_debug "runs $rw_real unwatched: $1"
  shift
  rw_exec "$rw_real" "$@"
}

# Sets rw_real to the next such program on the PATH: after this folder, or failing that before it. A version manager's
# shim may lead back here, so RW_VIA lists what this process ("PID:"), or its watching parent ("wPID:"), has tried.
rw_find_real_tool() {
  case ${RW_VIA-} in "$$:"*"/$rw_tool:" | "w$PPID:"*"/$rw_tool:") rw_tried=${RW_VIA#*:} ;; *) rw_tried= ;; esac
  rw_rest=:$PATH:
  rw_rest=${rw_rest#*":$rw_here:"}
  rw_rest=${rw_rest#:}$PATH:
  while [ -n "$rw_rest" ]; do
    rw_folder=${rw_rest%%:*} rw_rest=${rw_rest#*:}
    rw_real=${rw_folder:-.}/$rw_tool
    { [ -f "$rw_real" ] && [ -x "$rw_real" ] && [ ! -e "${rw_real%/*}/.rw-wrappers" ]; } || continue
    case :$rw_tried in *":$rw_real:"*) continue ;; esac
    export RW_VIA="$$:$rw_tried$rw_real:"
    return
  done
  echo "$rw_tool: command not found (only rw's wrapper is on the PATH: install $rw_tool, or let rw setup remove the wrapper)" >&2
  exit 127
}

# Sets rw_verb, and rw_globals to the number of words before it.
rw_find_git_verb() {
  rw_verb='' rw_globals=0
  while [ $# -gt 0 ]; do
    case $1 in
    -C | -c | --git-dir | --work-tree | --namespace | --config-env | --attr-source) rw_words=2 ;;
    -*) rw_words=1 ;;
    *) rw_verb=$1 && return ;;
    esac
    [ $# -ge "$rw_words" ] || return 0
    shift "$rw_words"
    rw_globals=$((rw_globals + rw_words))
  done
}

# Prints the alias called rw_verb, as git sees it under this command's own global options.
rw_print_alias() {
  rw_left=$rw_globals
  for rw_word; do
    shift
    [ $((rw_left -= 1)) -lt 0 ] || set -- "$@" "$rw_word"
  done
  "$rw_real" "$@" config --get "alias.$rw_verb" 2>/dev/null ||
    exec "$rw_real" "$@" config --get "alias.$rw_verb.command" 2>/dev/null
}

# These verbs also list and query, which is how prompts and agents mostly use them.
rw_classify_listing_verb() {
  shift $((rw_globals + 1))
  rw_operands=0
  for rw_word; do
    case $rw_operands:$rw_word in
    *:-l | *:--list | *:--get* | *:--contains | *:--*merged | *:--points-at | 0:list | 0:show | 0:get | 0:get-url | 0:status)
      rw_kind='read' && return
      ;;
    0:update) rw_kind=network && return ;;
    *:--unset* | *:--set-* | *:-e | *:--edit*) return ;;
    *:-*) ;;
    *) rw_operands=$((rw_operands + 1)) ;;
    esac
  done
  # A bare `git stash` writes, and `git config NAME` reads.
  case $rw_verb:$rw_operands in stash:0) ;; *:0 | config:1) rw_kind='read' ;; esac
}

# Git LFS refuses a post-commit hook that is not byte for byte its own, so a script lifts rw's block while it runs.
rw_make_room_for_lfs() {
  rw_script=@DATA@/git-lfs-hooks
  case " $* " in *' lfs install '* | *' lfs update '* | *' lfs uninstall '*)
    [ ! -x "$rw_script" ] || rw_exec "$rw_script" "$rw_real" "$@"
    ;;
  esac
}

# Sets rw_kind to read, write, network or push.
rw_classify_git() {
  rw_find_git_verb "$@"
  for _ in 1 2 3 4 5 6; do
    case $rw_verb in
    '' | status | diff | log | show | rev-parse | rev-list | ls-files | ls-tree | cat-file | for-each-ref | show-ref | \
      symbolic-ref | merge-base | blame | grep | describe | shortlog | name-rev | reflog | diff-* | check-* | verify-* | \
      version | help | var | count-objects | cherry | range-diff | archive | fsck | hash-object | credential*) break ;;
    push) rw_kind=push ;;
    fetch | pull | clone | ls-remote) rw_kind=network ;;
    lfs) rw_kind=network && rw_make_room_for_lfs "$@" ;;
    add | commit | checkout | switch | restore | reset | merge | rebase | cherry-pick | revert | rm | mv | am | apply | \
      init | gc | clean | notes | update-*) rw_kind='write' ;;
    branch | tag | remote | config | stash | worktree) rw_kind='write' && rw_classify_listing_verb "$@" ;;
    submodule) rw_kind=network && rw_classify_listing_verb "$@" ;;
    *)
      rw_alias=$(rw_print_alias "$@") || break
      case $rw_alias in
      !*push*)
        # Git puts itself first on a shell alias's PATH, which would take the push past this wrapper.
        export RW_WRAPPERS="$rw_here"
        rw_step_aside 'a shell alias pushes' -c "alias.$rw_verb=!PATH=\"\$RW_WRAPPERS:\$PATH\"; ${rw_alias#!}" "$@"
        ;;
      !*) rw_kind='write' ;;
      -*' push'*) rw_kind=push ;;
      *) rw_verb=${rw_alias%% *} && continue ;;
      esac
      ;;
    esac
    return
  done
  rw_kind='read'
}

rw_classify_other() {
  # shellcheck disable=SC2195
  case "${1-} ${2-} " in
  @ONLY_READS@) rw_kind='read' ;;
  *) rw_kind=network ;;
  esac
}

# `rw run` makes a folder of wrappers, and starts the one called .run with its own arguments.
if [ "$rw_tool" = .run ]; then
  shift
  [ "$1" != -- ] || shift
  rw_tool=rw rw_kind=run rw_real=$1
  shift
  export PATH="$rw_here:$PATH" RW_RUN="$rw_here/.journal"
else
  # Most calls end in these steps, and the shell then reads no further.
  rw_find_real_tool
  [ "${RW_DISABLE:-0}" = 0 ] || rw_step_aside 'RW_DISABLE is set' "$@"
  [ -z "$rw_tried" ] || rw_step_aside 'a shim led back to the wrapper' "$@"
  [ -z "${NODE_CHANNEL_FD-}" ] || rw_step_aside 'its parent talks to it over a channel' "$@"
  if [ "$rw_tool" = git ]; then rw_classify_git "$@"; else rw_classify_other "$@"; fi
  [ "$rw_kind" != read ] || rw_step_aside 'it only reads' "$@"
fi

# Where rw grant keeps this tool's cache in the project, that is done here, for a sandboxed command alone.
rw_agent="@AGENT_VARIABLES@" rw_data=@DATA@
if [ -n "$rw_agent" ] && [ "$rw_tool" != git ] && [ -e @CACHES@ ]; then
  eval "$("$rw_data/launch" caches "${rw_real##*/}" "$@" </dev/null 2>/dev/null)"
fi
[ "$rw_watches" = yes ] || rw_step_aside 'it is wrapped only for its cache' "$@"

# These commands could take a queue out of a working tree.
rw_may_take_queue() {
  case $rw_verb in clean | stash | worktree) ;; *) return 1 ;; esac
  [ "$rw_globals" = 0 ] || return 0
  # shellcheck source=hooks/queues.sh
  [ -r "$rw_root/hooks/queues.sh" ] && . "$rw_root/hooks/queues.sh" && _rw_find_top "$PWD" && _rw_has_entries "$_rw_top"
}

# Sets rw_place, and tells whether anything could come of watching. A push may always need queueing. Outside a sandbox
# a network command is watched only with nobody at a terminal, which is how an agent without a marker runs it.
rw_is_worth_watching() {
  if [ -n "$rw_agent" ] || [ ! -w "${HOME:-.}" ]; then rw_place=sandbox; else rw_place=outside; fi
  case $rw_place:$rw_kind in
  outside:write) rw_may_take_queue ;;
  outside:network) [ ! -t 2 ] || [ -n "${RW_RUN-}" ] ;;
  esac
}

rw_is_worth_watching || rw_step_aside 'there is no sign of a sandbox' "$@"
true >&2 || rw_step_aside 'its stderr is closed' "$@"
true 2>/dev/null 3>&1 || rw_step_aside 'its stdout is closed' "$@"

# shellcheck source=hooks/node.sh
. @node.sh@

rw_give_up() {
  [ "$rw_place:$rw_kind" != sandbox:push ] || echo "rw: off, so a blocked push is NOT queued: $1" >&2
  return 1
}

rw_can_start() {
  rw_replace_what_is_gone || rw_give_up "$rw_trouble" || return
  # Each file is really opened: under Landlock, a test says yes where reading fails.
  for rw_file in "$rw_node" "$rw_shell" "$rw_root/dist/commands/runner.js" "$rw_root/hooks/runner.sh"; do
    true <"$rw_file" || return
  done 2>/dev/null
}

# The runner's pipes take some twenty.
rw_has_descriptors() {
  # shellcheck disable=SC3045
  case $(ulimit -n) in ? | [1-5]?) rw_give_up "ulimit -n is $(ulimit -n). Raise it to 60 or more." ;; esac
}

# Sets rw_ignored to the signals that the caller ignores, as under nohup. This shell cannot trap those, but zsh and Node
# would undo them, so they are told. A blocked signal looks the same, and ignoring it for a moment discards it.
rw_find_ignored_signals() {
  rw_ignored=
  for rw_signal in HUP INT QUIT TERM USR1 USR2 ALRM PIPE ABRT TSTP TTIN TTOU; do
    rw_word=" $rw_signal"
    trap 'rw_word=' "$rw_signal"
    kill -s "$rw_signal" $$
    trap '' "$rw_signal"
    trap - "$rw_signal"
    rw_ignored=$rw_ignored$rw_word
  done
}

# shellcheck disable=SC3028,SC3044
rw_is_exported() { eval "[ -n \"\${$1+set}\" ]" && { [ -z "${BASH_VERSINFO-}" ] || compgen -e "$1" >/dev/null; }; }

# Becomes the shell that runs the tool. These options keep it from reading any start-up file. The variables that it would
# obey or overwrite go round it, as arguments.
rw_hand_over() {
  set -- shell="$rw_shell" node="$rw_node" tool="$rw_tool" real="$rw_real" kind="$rw_kind" place="$rw_place" \
    ignored="$rw_ignored" globals="${rw_globals:-0}" ${rw_options:+"env=SHELLOPTS=$rw_options"} -- "$@"
  for rw_name in LC_ALL POSIXLY_CORRECT TMOUT BASHOPTS BASH_COMPAT BASH_VERSION ZSH_VERSION ARGV0 STTY USERNAME \
    FUNCNEST VENDOR OSTYPE MACHTYPE CPUTYPE TTY ZSH_NAME ZSH_PATCHLEVEL ZSH_ARGZERO signals; do
    rw_is_exported "$rw_name" || continue
    eval "set -- \"env=$rw_name=\$$rw_name\" \"\$@\""
    [ "$rw_name" = BASHOPTS ] || unset "$rw_name"
  done
  case $rw_shell in
  */zsh) exec "$rw_shell" -f "$rw_root/hooks/runner.sh" "$@" ;;
  *) exec "$rw_shell" --norc -p "$rw_root/hooks/runner.sh" "$@" ;;
  esac
}

rw_has_descriptors || rw_step_aside 'it may open too few files' "$@"
rw_can_start || rw_step_aside "Node, bash 5 or zsh, or a part of rw is missing" "$@"
rw_debug "watches $rw_real, as a $rw_kind command ($rw_place)"
rw_find_ignored_signals
rw_hand_over "$@"
