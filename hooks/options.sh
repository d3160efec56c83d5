# shellcheck shell=sh
# The first lines of a wrapper. bash obeys an exported SHELLOPTS, and would hand on its own options in its place.
# shellcheck disable=SC3028
{ rw_options=${SHELLOPTS-} && set +Caefuvx; } 2>/dev/null
# shellcheck disable=SC3013,SC3028,SC3044
if [ -n "${BASH_VERSINFO-}" ]; then
  # Where stderr was closed, bash has opened this very script in its place.
  [ ! /dev/fd/2 -ef "$0" ] || exec 2>&-
  compgen -e SHELLOPTS >/dev/null || rw_options=''
  case $rw_options in *:posix*) rw_options=${rw_options%:posix*}${rw_options#*:posix} ;; esac
fi

rw_exec() {
  [ -z "$rw_options" ] || case $1 in *=*) ;; *) exec /usr/bin/env "SHELLOPTS=$rw_options" "$@" ;; esac
  exec "$@"
}
