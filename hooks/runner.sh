# shellcheck shell=bash
# Runs a watched command, in bash 5 or zsh: runner.sh NAME=VALUE... -- ARG...
# A shell hands on every byte, descriptor and limit, which Node does not. So this shell is the command's parent, and
# Node runs before it or after it, and only if there is something to do. Whatever becomes of Node, the command runs.
# Installed wrappers outlive an upgrade, so the names below are a stored format. See docs/formats.md.
# shellcheck disable=SC2317

rw_hooks=${0%/*} rw_env=() rw_ignored='' rw_to_ignore='' rw_globals=0
while [ "$1" != -- ]; do
  case $1 in
  shell=*) rw_shell=${1##*/} rw_shell_path=${1#*=} ;;
  node=*) rw_node=${1#*=} ;;
  tool=*) rw_tool=${1#*=} ;;
  real=*) rw_real=${1#*=} ;;
  kind=*) rw_kind=${1#*=} ;;
  place=*) rw_place=${1#*=} ;;
  ignored=*) rw_ignored=${1#*=} ;;
  ignore=*) rw_ignored=${1#*=} rw_to_ignore=${1#*=} ;;
  copy=*) rw_copy_file=${1#*=} ;;
  globals=*) rw_globals=${1#*=} ;;
  env=*) rw_env+=("${1#*=}") ;;
  esac
  shift
done
shift

if [ "$rw_shell" = zsh ]; then
  setopt no_bg_nice no_multios no_nomatch no_hup no_notify no_multibyte
  zmodload zsh/datetime zsh/system
  rw_to_ignore=$rw_ignored
fi
rw_to_ignore=${rw_to_ignore/ABRT/6}
rw_since=$EPOCHREALTIME rw_child='' rw_received='' rw_job='' rw_answer='' rw_early='' rw_to_guard=''
# 6 is ABRT, which some builds of zsh know only as IOT.
rw_signals=(HUP INT QUIT TERM USR1 USR2 ALRM PIPE 6 WINCH)

# shellcheck source=hooks/runner-output.sh
. "$rw_hooks/runner-output.sh"

# Becomes a program. rw_env has the variables that this shell would have changed or obeyed, and those that Node adds.
rw_exec() {
  # env also keeps a bare name from meaning a builtin of zsh. It would take a=b for a variable, and -i for an option.
  case ${#rw_env[@]}:$1 in
  0:[!-]*/* | 0:/*) ;;
  *=* | *:-*) set -- /usr/bin/env "${rw_env[@]}" nice -n 0 -- "$@" ;;
  *) set -- /usr/bin/env "${rw_env[@]}" "$@" ;;
  esac
  # zsh's exec resets the signals of job control, whatever the traps say.
  # shellcheck disable=SC2016
  case $rw_to_ignore in *TSTP* | *TT[IO]*) set -- /bin/sh -c 'trap "" $0; exec "$@"' "$rw_to_ignore" "$@" ;; esac
  exec "$@"
}

# bash keeps ignoring what its caller did. zsh does not, nor does a Node in between.
rw_ignore_signals() {
  for rw_signal in "${rw_signals[@]}" TSTP TTIN TTOU; do
    case $rw_to_ignore in *$rw_signal*) trap '' "$rw_signal" ;; esac
  done
}

# Under a limit on memory Node may abort, and would say so on the command's stderr. So that is tried quietly first.
rw_can_start_node() {
  [ "$(ulimit -v && ulimit -d)" = $'unlimited\nunlimited' ] ||
    (ulimit -c 0 && rw_become_node -e 'Array(4e6).fill(0)') >/dev/null 2>&1
}

rw_become_node() {
  # shellcheck source=hooks/node.sh
  . "$rw_hooks/node.sh" && rw_set_aside_node_variables && rw_exec "$rw_node" "$@"
}

# rw_become_step STEP ARG...: Node answers on descriptor 8, which is an unnamed pipe.
rw_become_step() {
  rw_step=$1
  shift
  rw_can_start_node || return 0
  rw_become_node -- "$rw_hooks/start.cjs" "$rw_step" --runner=$$ --shell="$rw_shell_path" --tool="$rw_tool" \
    --program="$rw_real" --kind="$rw_kind" --place="$rw_place" --ignored="$rw_ignored" --since="$rw_since" \
    --read="$rw_read" --status="${rw_status-}" -- "$@" 8>&1 1>&"$rw_stdout" 2>&"$rw_stderr"
}

rw_ask_node() { rw_answer=$(rw_become_step "$@"); }

rw_become_early_node() {
  [ -z "$rw_tapped" ] || exec {rw_to_keeper}>&-
  rw_leave_the_caller "$rw_stdout" "$rw_stderr" "$rw_copy"
  rw_become_step "$@" 7<&0 <&"$rw_copy"
}

# rw_start_node_early STEP ARG...: this Node can wait beside the command, and get its status on descriptor 7.
rw_start_node_early() {
  rw_start_helper rw_become_early_node "$@"
  rw_early=$! rw_to_early=$rw_to rw_from_early=$rw_from
}

# Where a failure is likely, Node's last word is that it stays.
rw_ask_first() {
  rw_start_node_early before "$@"
  while IFS='' read -r rw_word <&"$rw_from_early" && [ "$rw_word" != stays ]; do rw_answer+=$rw_word$'\n'; done
  [ "$rw_word" = stays ] || { wait "$rw_early"; rw_early=''; }
  rw_apply_answer "$@"
}

rw_ask_about_failure() {
  if [ -n "$rw_early" ] && (echo "$rw_status" >&"$rw_to_early"); then
    exec {rw_to_early}>&-
    read -r rw_answer <&"$rw_from_early"
  else
    rw_ask_node after "$@" <&"$rw_copy"
  fi
}

rw_is_number() { case $1 in '' | *[!0-9]* | 0?*) return 1 ;; esac }

# Applies Node's answer, a word a line, and sets rw_args. Each value is only ever used as data.
rw_apply_answer() {
  rw_at=0 rw_rest=$rw_answer$'\n'
  while [ -n "$rw_rest" ]; do
    rw_word=${rw_rest%%$'\n'*} rw_rest=${rw_rest#*$'\n'}
    rw_value=${rw_word#*=}
    case $rw_word in
    at=*) rw_is_number "$rw_value" && rw_at=$rw_value ;;
    insert=*) set -- "${@:1:$rw_at}" "$rw_value" "${@:$rw_at+1}" && rw_at=$((rw_at + 1)) ;;
    remove) set -- "${@:1:$rw_at}" "${@:$rw_at+2}" ;;
    env=[A-Za-z]*=*) rw_env+=("$rw_value") ;;
    exit=*) rw_is_number "$rw_value" && exit "$rw_value" ;;
    unwatched) rw_is_watched='' ;;
    esac
  done
  rw_args=("$@")
}

# Sets _rw_top to the top of the working tree that this git command is for.
rw_find_top() {
  # shellcheck source=hooks/queues.sh
  . "$rw_hooks/queues.sh" || return
  if [ "$rw_globals${GIT_DIR-}" = 0 ]; then
    _rw_find_top "$(pwd -P)"
  else
    _rw_top=$("$rw_real" "${@:1:$rw_globals}" rev-parse --show-toplevel)
  fi
}

rw_has_queue() { rw_find_top "$@" && _rw_has_entries "$_rw_top"; }

# Claude Code masks protected names by mounting /dev/null on them. It does so only on Linux.
rw_has_placeholders() {
  [ -r /proc/self/mountinfo ] || return
  rw_mounts=$(</proc/self/mountinfo)
  # Most sandboxes have no such mount but /dev/null itself.
  case ${rw_mounts// \/null \/dev\/null / } in *' /null '*) ;; *) return 1 ;; esac
  rw_find_top "$@" && case ${rw_mounts//\\040/ } in *" /null $_rw_top/"*) ;; *) return 1 ;; esac
}

# Node may add to a package manager's command line, or hold it back. It keeps git off the queue, the placeholders
# and Codex's proxy.
rw_needs_node_first() {
  case $rw_kind in run | hook) return 1 ;; esac
  [ "$rw_tool" = git ] || return 0
  case ${CODEX_NETWORK_PROXY_ACTIVE:+proxy}:$rw_kind in proxy:push | proxy:network) return 0 ;; esac
  rw_verb=${*:$rw_globals+1:1}
  case $rw_verb in
  add) rw_has_placeholders "$@" ;;
  clean | stash) { rw_find_top "$@" && [ -e "$_rw_top/.rw" ]; } || rw_has_placeholders "$@" ;;
  worktree) [ "${*:$rw_globals+2:1}" = remove ] && rw_has_queue "$@" ;;
  *) return 1 ;;
  esac
}

# The wrapper saw no sign of one, and Node looks for the rest. Where there is none, only git's output is worth a relay.
rw_finds_no_sandbox() {
  [ "$rw_place" = outside ] && [ -n "$rw_read" ] && [ "$rw_tool" != git ] && [ "$rw_kind" != hook ] || return 1
  [ "$(rw_become_step look "$@" </dev/null)" != sandbox ]
}

rw_become_tool() {
  # The command names itself to the guard, as the runner may be killed before it could.
  # shellcheck disable=SC2154
  if [ "$rw_shell" = zsh ]; then rw_self=${sysparams[pid]}; else rw_self=$BASHPID; fi
  [ -z "$rw_to_guard" ] || echo "$rw_self" >&"$rw_to_guard"
  # A command that a script starts in the background has these two ignored.
  trap - INT QUIT
  rw_ignore_signals
  rw_connect_outputs
  rw_exec "$rw_real" "$@"
}

rw_forward() {
  rw_received="$rw_received $1" rw_was_interrupted=yes
  # A terminal sends Ctrl-C to the command itself, and a second one would mean "force" to many tools.
  case $1 in INT | QUIT) [ -z "$rw_has_terminal" ] || return 0 ;; esac
  [ -z "$rw_child" ] || kill "-$1" "$rw_child"
}

# SIGKILL cannot be passed on. But it ends this helper's input after the command's id, before the line that all is well.
rw_guard() {
  rw_leave_the_caller
  read -r rw_child && { read -r _ || kill -s KILL "$rw_child"; }
}

rw_release_helpers() {
  [ -n "$rw_to_guard" ] || return 0
  trap '' PIPE
  echo >&"$rw_to_guard"
  for rw_fd in "${rw_taps[@]}" "$rw_to_guard"; do exec {rw_fd}>&-; done
  rw_to_guard=''
}

# Sets rw_job to the shell's own words for the command, such as "Exit 143" or "Terminated". It forgets them after `wait`.
rw_note_job() {
  # shellcheck disable=SC2154
  if [ "$rw_shell" = zsh ]; then rw_words=${jobstates[%rw_become_tool]}; else rw_words=$(LC_ALL=C jobs %rw_become_tool); fi
  rw_job=${rw_words:-$rw_job}
}

# Sets rw_status. The command runs in the background, as only then can the shell pass a signal on at once.
# No helper ends before it does: bash would reap the two together, and lose its words for the command.
rw_run_tool() {
  rw_start_helper rw_guard
  rw_to_guard=$rw_to
  for rw_signal in "${rw_signals[@]}"; do
    # shellcheck disable=SC2064
    case $rw_to_ignore in *$rw_signal*) ;; *) trap "rw_forward $rw_signal" "$rw_signal" ;; esac
  done
  trap rw_note_job CHLD
  case $rw_kind in run | hook) ;; *) export RW_VIA="w$$:${RW_VIA#*:}" ;; esac
  # zsh gives a background command /dev/null in place of a terminal, before it looks at the redirections.
  if true 3<&0; then
    exec {rw_stdin}<&0
    rw_own_fds+=("$rw_stdin")
    rw_become_tool "$@" <&"$rw_stdin" &
  else
    rw_become_tool "$@" <&- &
  fi
  rw_child=$!
  [ -z "$rw_received" ] || kill "-${rw_received##* }" "$rw_child"
  rw_was_interrupted=yes rw_status=''
  while [ -n "$rw_was_interrupted" ]; do
    rw_was_interrupted=''
    # A signal that comes just as the command ends can make a shell forget it, and wait for every helper in its place.
    [ -z "$rw_status" ] || kill -0 "$rw_child" || rw_release_helpers
    wait "$rw_child"
    rw_waited=$?
    case $rw_waited,$rw_status in 127,?* | 255,?* | -1,?*) ;; *) rw_status=$rw_waited ;; esac
  done
  trap - CHLD
  rw_release_helpers
  for rw_signal in "${rw_signals[@]}"; do
    case $rw_to_ignore in *$rw_signal*) ;; *) trap - "$rw_signal" ;; esac
  done
}

# Sets rw_death. `wait` gives 128 + N for a death by signal N, for a wait that the signal cut short, and where that is
# the command's own exit code. The job's words tell them apart.
rw_find_cause_of_death() {
  rw_death=''
  [ "$rw_status" -le 128 ] || rw_death=$(kill -l "$rw_status")
  case $rw_job in
  *[Ee]xit\ *)
    # zsh gives the raw status, which is 256 times the code.
    rw_words=${rw_job#*xit } && rw_status=${rw_words%% *}
    rw_status=$((rw_status > 255 ? rw_status / 256 : rw_status)) rw_death=''
    ;;
  *\ Done\ * | *=done) rw_status=0 rw_death='' ;;
  '' | *[Rr]unning*) case "$rw_received PIPE " in *" $rw_death "*) ;; *) rw_death='' ;; esac ;;
  esac
}

# A push that succeeded may have delivered what is queued, or have failed to record its upstream.
rw_follow_up_push() {
  rw_errors=''
  [ -z "$rw_read" ] || rw_errors=$(command -p grep -a 'error: ' <&"$rw_copy")
  [ -n "$rw_errors" ] || rw_has_queue "$@" || return 0
  printf '%s\n' "$rw_errors" | rw_ask_node after "$@"
}

# git may exit 0 though the sandbox has kept it from changing a file.
rw_follow_up_checkout() {
  case $rw_tool:$rw_place:${rw_read:+read} in git:sandbox:read) ;; *) return 0 ;; esac
  rw_errors=$(command -p grep -a -E ': unable to (unlink|create) ' <&"$rw_copy") || return 0
  printf '%s\n' "$rw_errors" | rw_ask_node after "$@"
}

# Node gets the copy of the output as its input. For a hook, the Node that started this shell is waiting for it.
rw_follow_up() {
  case $rw_death:$rw_status in :[1-9]*) ;; *) [ -z "$rw_early" ] || kill -s KILL "$rw_early" ;; esac
  case $rw_kind:$rw_death:$rw_status in
  hook:*) command -p cat <&"$rw_copy" >"$rw_copy_file" ;;
  run:?*:*) rw_status=$rw_death rw_ask_node after "$@" </dev/null ;;
  run:* | *::[1-9]*) rw_ask_about_failure "$@" ;;
  push::0) rw_follow_up_push "$@" ;;
  write::0 | network::0) rw_follow_up_checkout "$@" ;;
  esac
}

# Ends by the command's signal. This shell handles some itself, so another program takes its place to die.
rw_die() {
  # The command has left any core file already.
  ulimit -c 0
  # bash never dies of SIGQUIT, and sh may be bash.
  case $rw_death:$rw_ignored in *:*QUIT*) ;; QUIT:*) [ ! -x /bin/kill ] || exec /bin/kill -s QUIT $$ ;; esac
  # shellcheck disable=SC2016
  exec /bin/sh -c 'kill "-$(($0 - 128))" $$; exit "$0"' "$rw_status"
}

rw_ignore_signals
rw_has_terminal=''
if [ -t 0 ] || [ -t 1 ] || [ -t 2 ]; then rw_has_terminal=yes; fi
rw_choose_outputs
# From here on this shell says nothing itself. It would announce a death by signal, for one.
exec {rw_stderr}>&2 2>/dev/null {rw_stdout}>&1

rw_args=("$@") rw_is_watched=yes
if rw_finds_no_sandbox "$@"; then
  rw_read='' rw_reads_back=''
  [ "$rw_kind" = run ] || [ -n "${RW_RUN-}" ] || rw_become_tool "$@"
fi
rw_open_copy
if [ "$rw_kind:$rw_place${CODEX_NETWORK_PROXY_ACTIVE-}" = push:sandbox ]; then
  rw_start_node_early stand-by "$@"
elif rw_needs_node_first "$@"; then
  rw_ask_first "$@"
fi
[ -n "$rw_is_watched$rw_read" ] || rw_become_tool "${rw_args[@]}"

rw_start_copying
rw_run_tool "${rw_args[@]}"
rw_find_cause_of_death
rw_await_outputs
rw_answer=''
rw_follow_up "$@"
[ -z "$rw_death" ] || rw_die
rw_apply_answer
exit "$rw_status"
