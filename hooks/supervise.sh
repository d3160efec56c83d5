# shellcheck shell=bash
# Runs a watched tool, in bash 5 or zsh: supervise.sh NAME=VALUE... -- ARG...
# A shell hands on every byte, descriptor and limit, which Node does not. So the shell is the tool's parent, and Node
# runs beside it, as the "watcher", or after it. Whatever becomes of Node, the tool runs as it would have.
# shellcheck disable=SC2154,SC2317

[ -z "${ZSH_VERSION-}" ] || { setopt no_bg_nice no_multios no_nomatch no_hup no_notify && zmodload zsh/datetime; }
rw_since=$EPOCHREALTIME rw_here=${0%/*} rw_watcher='' rw_out='' rw_err='' rw_child='' rw_received='' rw_job=''
while [ "$1" != -- ]; do
  declare "rw_$1"
  shift
done
shift
[ -z "$rw_locale" ] || export LC_ALL="$rw_locale" 2>/dev/null

# Node gives its answer on descriptor 8. Its stderr is 9, so that the shell's word on its death can go nowhere.
# These variables are meant for the tool, and would make this Node talk or leave files.
rw_node() {
  for rw_name in NODE_OPTIONS NODE_DEBUG NODE_EXTRA_CA_CERTS NODE_V8_COVERAGE; do
    eval "[ -z \"\${$rw_name+set}\" ] || export RW_$rw_name=\"\$$rw_name\""
    unset "$rw_name"
  done
  "$rw_node" -- "$rw_here/.start.cjs" "$rw_root" --tool="$rw_tool" --program="$rw_real" --kind="$rw_kind" \
    --place="$rw_place" --ignored="$rw_ignored" --since="$rw_since" "$@" 2>&9
}

# Under a limit on memory Node may abort, and would say so on the tool's stderr. The trial takes what rw would.
rw_node_starts() {
  [ "$(ulimit -v && ulimit -d)" = $'unlimited\nunlimited' ] ||
    (ulimit -c 0 && "$rw_node" -e 'Array(4e6).fill(0)'; exit) >/dev/null 2>&1
}

rw_is_pipe() { [ -p "/dev/fd/$1" ] || [ -S "/dev/fd/$1" ]; }

# Sets rw_fifos to the start of four FIFOs' names: the tool's two outputs, and a way to the watcher and back.
rw_make_fifos() {
  for rw_folder in "${TMPDIR:-/tmp}" /tmp "$PWD"; do
    rw_fifos=$rw_folder/.rw-$$-$RANDOM$RANDOM
    command -p mkfifo -m 600 "$rw_fifos".{out,err,ended,answer} 2>/dev/null && return
  done
  return 1
}

# In the background. Once Node has gone, cat passes on what is still to come, such as a background process's output.
rw_be_watcher() {
  trap '' HUP INT QUIT TERM
  # It outlives the tool a little, and must not hold on to what the caller left open, such as a lock.
  for rw_fd in /dev/fd/*; do
    rw_fd=${rw_fd##*/}
    case $rw_fd in [0-25-8] | *[!0-9]*) ;; *) { exec {rw_fd}>&-; } 2>/dev/null ;; esac
  done
  rw_node --fifos="$rw_fifos" --tapped="$rw_tapped" --started="$rw_started" -- "$@" 9>&2 2>/dev/null
  exec 7<&- 8>&-
  PATH=/usr/bin:/bin:$PATH
  [ ! -e "$rw_fifos.out" ] || rm -f "$rw_fifos".{out,err,ended,answer}
  case $rw_tapped in *1*) exec cat <&5 5<&- 6<&- 2>/dev/null & ;; esac
  exec cat <&6 5<&- 6<&- >&2 2>/dev/null
}

# Only a pipe is tapped. A terminal or a file stays the tool's own, so that it sees a full disk for itself.
# Outputs that go to one place share one FIFO, which keeps their order.
rw_start_watcher() {
  rw_node_starts && rw_make_fifos || return
  rw_tapped=
  if rw_is_pipe 2; then rw_tapped=2; fi
  if [ /dev/fd/1 -ef /dev/fd/2 ]; then rw_is_merged=yes; else rw_is_merged=''; fi
  if [ -z "$rw_is_merged" ] && [ "$rw_tool" != git ] && rw_is_pipe 1; then rw_tapped=1$rw_tapped; fi
  # Each side opens the FIFOs in the same order, and each opening waits for the other side's.
  # The tool must be the only child: a shell that has forgotten it would go on to wait for the watcher, for ever.
  (rw_be_watcher "$@" 5<"$rw_fifos.out" 6<"$rw_fifos.err" 7<"$rw_fifos.ended" 8>"$rw_fifos.answer" &)
  exec {rw_out}>"$rw_fifos.out" {rw_err}>"$rw_fifos.err" {rw_ended}>"$rw_fifos.ended" {rw_answer}<"$rw_fifos.answer"
  rw_watcher=yes
}

rw_tell_watcher() {
  trap '' PIPE
  printf '%s\n' "$1" 1>&"$rw_ended" 2>/dev/null
  trap - PIPE
}

rw_hang_up() {
  [ -z "$rw_watcher" ] || exec {rw_out}>&- {rw_err}>&- {rw_ended}>&- {rw_answer}<&-
  rw_watcher=
}

# The watcher may first add arguments and variables, or end the command itself. Sets rw_args, and fails if there is
# nothing to watch, or the watcher has gone.
rw_await_go_ahead() {
  while IFS= read -r rw_word <&"$rw_answer"; do
    rw_value=${rw_word#*=}
    case $rw_word in
    at=*) rw_at=$rw_value ;;
    insert=*) set -- "${@:1:$rw_at}" "$rw_value" "${@:$rw_at+1}" && rw_at=$((rw_at + 1)) ;;
    remove) set -- "${@:1:$rw_at}" "${@:$rw_at+2}" ;;
    env=*) export "${rw_value?}" ;;
    exit=*) exit "$rw_value" ;;
    watch) break ;;
    esac
  done
  rw_args=("$@")
  [ "$rw_word" = watch ]
}

rw_forward() {
  rw_received="$rw_received $1" rw_was_interrupted=yes
  # A terminal sends Ctrl-C to the tool itself, and a second one would mean "force" to many tools.
  case $1 in INT | QUIT) [ -z "$rw_has_terminal" ] || return 0 ;; esac
  [ -z "$rw_child" ] || kill -s "$1" "$rw_child"
}

rw_become_tool() {
  # A command that a script starts in the background has these two ignored.
  trap - INT QUIT
  for rw_signal in HUP INT QUIT TERM PIPE; do
    case $rw_ignored in *$rw_signal*) trap '' $rw_signal ;; esac
  done
  exec 2>&"$rw_stderr" {rw_stderr}>&-
  if [ -n "$rw_watcher" ]; then
    case $rw_tapped in *1*) exec >&"$rw_out" ;; esac
    case $rw_tapped in *2*) exec 2>&"$rw_err" && { [ -z "$rw_is_merged" ] || exec >&2; } ;; esac
    rw_hang_up
  fi
  exec "$rw_real" "$@"
}

# Sets rw_job to the shell's own words for the tool, such as "Exit 143" or "Terminated". It forgets them after `wait`.
rw_note_job() {
  if [ -n "${ZSH_VERSION-}" ]; then rw_words=${jobstates[%rw_become_tool]}; else rw_words=$(LC_ALL=C jobs %rw_become_tool); fi
  rw_job=${rw_words:-$rw_job}
}

# Sets rw_status. The tool runs in the background, as only then can the shell pass a signal on at once.
rw_run_tool() {
  if [ -t 0 ] || [ -t 1 ] || [ -t 2 ]; then rw_has_terminal=yes; else rw_has_terminal=''; fi
  # The shell would announce a death by signal.
  exec {rw_stderr}>&2 2>/dev/null
  for rw_signal in HUP INT QUIT TERM USR1 USR2 ALRM; do
    # shellcheck disable=SC2064
    case $rw_ignored in *$rw_signal*) trap '' $rw_signal ;; *) trap "rw_forward $rw_signal" $rw_signal ;; esac
  done
  # In bash's POSIX mode this trap would cut every wait short.
  case :${SHELLOPTS-}: in *:posix:*) ;; *) trap rw_note_job CHLD ;; esac
  export RW_VIA="w$RW_VIA"
  if [ -e /dev/fd/0 ]; then rw_become_tool "$@" <&0 & else rw_become_tool "$@" <&- & fi
  rw_child=$!
  [ -z "$rw_watcher" ] || rw_tell_watcher "pid=$rw_child"
  [ -z "$rw_received" ] || kill -s "${rw_received##* }" "$rw_child"
  rw_was_interrupted=yes rw_status=''
  while [ -n "$rw_was_interrupted" ]; do
    rw_was_interrupted=
    wait "$rw_child"
    rw_waited=$?
    # A signal that comes just as the child ends makes a shell forget the child. The status before is then the best there is.
    case $rw_waited,$rw_status in 127,?* | 255,?* | -1,?*) ;; *) rw_status=$rw_waited ;; esac
  done
  for rw_signal in CHLD HUP INT QUIT TERM USR1 USR2 ALRM; do
    case $rw_ignored in *$rw_signal*) ;; *) trap - $rw_signal ;; esac
  done
  exec 2>&"$rw_stderr" {rw_stderr}>&-
}

# Sets rw_death. `wait` gives 128 + N for a death by signal N, for a wait that the signal cut short, and where that is
# the tool's own exit code. The job's words tell them apart.
rw_find_cause_of_death() {
  rw_death=
  [ "$rw_status" -le 128 ] || rw_death=$(kill -l "$rw_status" 2>/dev/null)
  case $rw_job in
  *[Ee]xit\ *)
    # zsh gives the raw status, which is 256 times the code.
    rw_words=${rw_job#*xit } && rw_status=${rw_words%% *}
    rw_status=$((rw_status > 255 ? rw_status / 256 : rw_status)) rw_death=''
    ;;
  *\ Done\ * | *=done) rw_status=0 rw_death='' ;;
  '' | *[Rr]unning*) case "$rw_received " in *" $rw_death "*) ;; *) rw_death= ;; esac ;;
  esac
}

# Tells the watcher how the tool ended, and waits while it passes on the output and has its say. Fails if it has gone.
rw_ask_watcher() {
  exec {rw_out}>&- {rw_err}>&-
  rw_tell_watcher "${rw_death:-$rw_status}"
  IFS= read -r rw_word <&"$rw_answer"
}

# Whether a push that succeeded may have delivered something that is queued.
rw_has_queue() {
  # shellcheck source=hooks/queues.sh
  . "$rw_here/.queues.sh" || return
  if [ "$rw_globals${GIT_DIR-}" = 0 ]; then
    { cd -P . && _rw_find_top "$PWD"; } 2>/dev/null
  else
    _rw_top=$("$rw_real" "${@:1:$rw_globals}" rev-parse --show-toplevel 2>/dev/null)
  fi || return 0
  _rw_has_entries "$_rw_top"
}

# With no watcher, Node starts only once there is something to do. It has no output to read, and goes by its probes.
rw_ask_afterwards() {
  [ -z "$rw_death" ] || return 0
  [ "$rw_status" != 0 ] || { [ "$rw_kind" = push ] && rw_has_queue "$@"; } || return 0
  rw_node_starts || return 0
  { rw_word=$( (rw_node --ended="$rw_status" -- "$@" 8>&1 >&7; exit) 2>/dev/null); } 7>&1 9>&2
}

rw_end() {
  # This shell ignores SIGQUIT, so a plain one takes its place to die. The tool has left any core file already.
  [ -z "$rw_death" ] || exec /bin/sh -c 'ulimit -c 0; kill "-$(($0 - 128))" $$; exit "$0"' "$rw_status"
  case $rw_word in exit=*) rw_status=${rw_word#exit=} ;; esac
  exit "$rw_status"
}

# Outside a sandbox a probe tells all about a push. Inside one, git starts at once, while the watcher is still loading;
# only for a file must the watcher come first, to see where git's words will begin.
rw_started=
if [ "$rw_kind" != push ] || { [ "$rw_place" = sandbox ] && [ -f /dev/fd/2 ]; }; then
  if rw_start_watcher "$@"; then
    rw_await_go_ahead "$@" || { rw_hang_up && exec "$rw_real" "${rw_args[@]}"; }
    set -- "${rw_args[@]}"
  fi
elif [ "$rw_place" = sandbox ] && rw_is_pipe 2; then
  rw_started=yes
  rw_start_watcher "$@"
fi
rw_run_tool "$@"
rw_find_cause_of_death
rw_word=
{ [ -n "$rw_watcher" ] && rw_ask_watcher; } || rw_ask_afterwards "$@"
rw_end
