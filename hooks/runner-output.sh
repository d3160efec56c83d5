# shellcheck shell=bash
# The part of runner.sh that keeps a copy of a command's output. Every pipe is unnamed, so nobody else can write to one.
#
#   command --> relay --> the caller's stdout or stderr
#                 `-----> keeper --> rw_copy, which Node reads after a failure
# shellcheck disable=SC2154,SC2034,SC2317

rw_kept_bytes=$((32 * 1024 * 1024))
# No pipe holds more. What comes after this much, once the command has ended, is from a process that it left running.
rw_pipe_bytes=$((1024 * 1024))
rw_own_fds=() rw_taps=() rw_relays=() rw_copy='' rw_tapped='' rw_read='' rw_is_merged='' rw_reads_back='' rw_keeps_file=''
rw_tee_option=''

rw_is_pipe() { [ -p "/dev/fd/$1" ] || [ -S "/dev/fd/$1" ]; }
rw_is_device() { [ -t "$1" ] || { [ -c "/dev/fd/$1" ] && [ ! "/dev/fd/$1" -ef /dev/null ]; }; }
rw_is_stderr_a_file() {
  [ "$rw_shell" = zsh ] || { [ -f /dev/fd/2 ]; return; }
  zmodload -F zsh/stat b:zstat && zstat -A rw_stat -f 2 +mode && [ $((rw_stat[1] >> 12)) = 8 ]
}
# Node's process.exit() cuts off what it wrote to a pipe. These lose nothing, and what they say decides what is queued.
rw_must_be_read() { case $rw_tool:$rw_kind in git:* | gh:* | *:hook) ;; *) return 1 ;; esac }
rw_has_perl() { [ -x /usr/bin/perl ]; }
# Programs carry on where only their stderr cannot be written.
rw_carries_stdout() { [ "$1" = "$rw_stdout" ] || [ -n "$rw_is_merged" ]; }

# Sets rw_read to the descriptors that will be read. A terminal stays the command's own. So does a stdout that goes to a
# file by itself, or is git's: that is data. Two that go to one place are read as one, which keeps their order.
rw_choose_outputs() {
  [ "$rw_kind:$rw_place" != push:outside ] || return 0
  [ ! /dev/fd/1 -ef /dev/fd/2 ] || rw_is_merged=yes
  if [ "$rw_kind" = hook ] || ! rw_is_device 2; then rw_read=2; fi
  if [ -z "$rw_is_merged" ] && [ "$rw_tool" != git ] && { [ "$rw_kind" = hook ] || rw_is_pipe 1; }; then rw_read=1$rw_read; fi
  if ! rw_must_be_read && rw_is_stderr_a_file; then rw_read=2 rw_keeps_file=yes; fi
  [ "$rw_shell" != zsh ] || { [ -z "$rw_keeps_file" ] || rw_read=''; return 0; }
  # Under bash a file is read back. What cannot be is left to the agent's hook.
  if [ "$rw_read" = 2 ] && [ -f /dev/fd/2 ] && [ -h /dev/fd/2 ] && [ -r /dev/fd/2 ]; then rw_reads_back=yes; fi
  [ "$rw_keeps_file:$rw_reads_back" != yes: ] || rw_read=''
  [ -z "$rw_reads_back" ] && ! rw_has_perl || return 0
  # That leaves tee, which gives up on a full socket that is non-blocking, and needs a name for the keeper's pipe.
  [ -e /dev/fd/2 ] && { rw_must_be_read || { [ ! -S /dev/fd/1 ] && [ ! -S /dev/fd/2 ]; }; } || rw_read=''
  # Codex ignores SIGPIPE. Then only this option, which BusyBox lacks, stops tee when its reader has gone.
  case $rw_ignored in *PIPE*)
    rw_tee_option=--output-error=exit
    command -p tee $rw_tee_option </dev/null 2>/dev/null || rw_read=''
    ;;
  esac
}

# rw_start_helper FUNCTION ARG...: runs it in the background, with its input on rw_to and its output on rw_from.
rw_start_helper() {
  coproc "$@"
  if [ "$rw_shell" = zsh ]; then
    exec {rw_to}>&p {rw_from}<&p
  else
    rw_in=${COPROC[1]} rw_out=${COPROC[0]}
    exec {rw_to}>&"$rw_in" {rw_from}<&"$rw_out" {rw_in}>&- {rw_out}<&-
  fi
  rw_own_fds+=("$rw_to" "$rw_from")
}

# A helper must outlast the signals that are meant for the command, and hold nothing of the caller's, such as a lock.
rw_leave_the_caller() {
  trap '' HUP INT QUIT TERM USR1 USR2 ALRM 6 XFSZ
  for rw_fd in /dev/fd/*; do
    rw_fd=${rw_fd##*/}
    case $rw_fd in [0-2] | *[!0-9]*) ;; *) case " $* " in *" $rw_fd "*) ;; *) exec {rw_fd}>&- ;; esac ;; esac
  done
}

# Prints a process id, and at the end of its input the last part of that. Killing the process brings the end forward.
rw_keeper() {
  rw_leave_the_caller
  PATH=/usr/bin:/bin:$PATH
  exec 3>&1 > >(exec tail -c "$rw_kept_bytes")
  cat <&0 3>&- &
  echo $! >&3
  exec 3>&- >/dev/null
  wait $! || exec cat
}

# zsh copies with builtins, as a sandbox on macOS may refuse to open /dev/fd/N.
rw_copy_in_zsh() {
  zmodload zsh/system zsh/zselect
  trap '' PIPE
  rw_left='' rw_is_busy=''
  trap ': "${rw_left:=$rw_pipe_bytes}"; [ -n "$rw_is_busy" ] || zselect -t 0 -r 0 || echo held' URG
  while rw_is_busy='' && sysread -s 65536 rw_bytes; do
    rw_is_busy=yes
    [ -z "$rw_left" ] || [ "$rw_left" -le 0 ] || [ $((rw_left -= ${#rw_bytes})) -gt 0 ] || echo held
    syswrite -o "$rw_to_keeper" -- "$rw_bytes"
    until ERRNO=0 && syswrite -c rw_sent -o "$1" -- "$rw_bytes"; do
      case ${errnos[ERRNO]} in
      EAGAIN) zselect -w "$1" ;;
      EPIPE | ECONNRESET) return 0 ;;
      *) if rw_carries_stdout "$1"; then return 1; else break; fi ;;
      esac
      rw_bytes=${rw_bytes:$rw_sent}
    done
  done
  return 0
}

rw_copy_in_perl() {
  rw_carries_stdout "$1" && rw_matters=1 || rw_matters=0
  exec /usr/bin/env -i /usr/bin/perl "$rw_hooks/relay.pl" "$1" "$rw_matters" "$rw_pipe_bytes" 2>&"$rw_to_keeper"
}

rw_copy_with_tee() {
  rw_target=$1
  # A Node that shares the caller's pipe makes it non-blocking, which tee cannot bear. Opened anew, it blocks.
  [ ! -p "/dev/fd/$1" ] || [ ! -h "/dev/fd/$1" ] || exec {rw_target}>"/dev/fd/$1"
  PATH=/usr/bin:/bin:$PATH tee ${rw_tee_option:+"$rw_tee_option"} /dev/fd/2 <&0 1>&"$rw_target" 2>&"$rw_to_keeper" &
  exec {rw_to_keeper}>&-
  trap 'rw_was_asked=yes; read -r -t 0 || echo held' URG
  while rw_was_asked='' && wait $!; rw_ended=$? && [ -n "$rw_was_asked" ]; do :; done
  [ "$rw_ended" != 1 ] || ! rw_carries_stdout "$1" || { [ -n "$rw_tee_option" ] && rw_is_pipe "$1"; }
}

# rw_relay FD: passes its input on to FD and to the keeper, and reports "done" or "lost". On SIGURG it reports "held" if
# it has passed on everything, and something still holds its input open.
rw_relay() {
  rw_leave_the_caller "$1" "$rw_to_keeper"
  if [ "$rw_shell" = zsh ]; then
    rw_copy_in_zsh "$1"
  elif rw_has_perl; then
    rw_copy_in_perl "$1"
  else
    rw_copy_with_tee "$1"
  fi && echo 'done' || echo lost
}

rw_start_relay() {
  rw_start_helper rw_relay "$1"
  rw_relays+=("$!:$rw_from") rw_taps+=("$rw_to")
}

# Sets rw_copy, and rw_tapped to the descriptors that need a relay.
rw_open_copy() {
  [ -z "$rw_keeps_file" ] || [ -z "$rw_read" ] || true <"/dev/fd/$rw_stderr" || rw_read='' rw_reads_back=''
  if [ -z "$rw_read" ]; then
    exec {rw_copy}</dev/null
  elif [ -z "$rw_reads_back" ] || ! exec {rw_copy}<"/dev/fd/$rw_stderr"; then
    rw_start_helper rw_keeper
    rw_to_keeper=$rw_to rw_copy=$rw_from rw_tapped=$rw_read rw_reads_back='' rw_own_fds=()
  fi
  rw_own_fds+=("$rw_copy")
}

# Sets rw_tap1 and rw_tap2 to what the command will write to.
rw_start_copying() {
  # This moves on to the end of a file that is read back, without reading all of it.
  [ -z "$rw_reads_back" ] || [ ! -s "/dev/fd/$rw_copy" ] || command -p tail -c 1 <&"$rw_copy" >/dev/null
  case $rw_tapped in *1*) rw_start_relay "$rw_stdout" && rw_tap1=$rw_to ;; esac
  case $rw_tapped in *2*) rw_start_relay "$rw_stderr" && rw_tap2=$rw_to ;; esac
  [ -z "$rw_tapped" ] || exec {rw_to_keeper}>&-
}

# In the command's own process: leaves it the caller's descriptors, with a relay in place of each that is read.
rw_connect_outputs() {
  exec 2>&"$rw_stderr" {rw_stderr}>&- {rw_stdout}>&-
  case $rw_tapped in *1*) exec >&"$rw_tap1" ;; esac
  case $rw_tapped in *2*) exec 2>&"$rw_tap2" && { [ -z "$rw_is_merged" ] || exec >&2; } ;; esac
  for rw_fd in "${rw_own_fds[@]}"; do exec {rw_fd}>&-; done
}

# Waits until all that the command wrote has been passed on, but not for a process that it left running. tee cannot
# tell the two apart, so there the wait for a slow reader ends after 30 s.
rw_await_outputs() {
  [ -n "$rw_tapped" ] || return 0
  rw_reports='' rw_counts=0
  [ "$rw_shell" = zsh ] || rw_has_perl || rw_counts=1
  for rw_relay in "${rw_relays[@]}"; do
    for ((rw_tries = 0; rw_tries < 300; rw_tries += rw_counts)); do
      read -r -t 0.1 rw_word <&"${rw_relay#*:}" && break
      kill -s URG "${rw_relay%:*}" || break
    done
    rw_reports="$rw_reports ${rw_word:-held}"
  done
  read -r rw_word <&"$rw_copy"
  case $rw_reports in *held*) rw_is_number "$rw_word" && kill -s KILL "$rw_word" ;; esac
  case $rw_reports in *lost*)
    echo "rw: some of the output of $rw_tool could not be written. The disk may be full." >&"$rw_stderr"
    case $rw_status in 0 | 141) rw_status=1 rw_death='' ;; esac
    ;;
  esac
}
