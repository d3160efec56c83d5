# shellcheck shell=sh
# Finds a Node and an rw that no sandbox can have written, and keeps a project's code out of that Node.

# Whether FOLDER, a real path, is where the system or a version manager installs programs, and is in no project.
rw_is_installed() {
  rw_temporary=${TMPDIR:-/tmp}
  case $1/ in
  /tmp/* | "${rw_temporary%/}"/* | */node_modules/.bin/ | */.cache/* | */Caches/* | */.npm/* | */.venv/*) return 1 ;;
  /usr/* | /bin/* | /opt/* | /nix/* | /snap/* | /home/linuxbrew/*) ;;
  "$rw_home"/.*/* | "$rw_home"/Library/* | "$rw_home"/bin/* | "$rw_home"/n/* | "$rw_home"/*conda*/* | "$rw_home"/*forge*/*) ;;
  *) return 1 ;;
  esac
  rw_above=$1
  while [ -n "$rw_above" ] && [ "$rw_above" != "$rw_home" ]; do
    # These keep themselves in git, and are no projects.
    case $rw_above in "${NVM_DIR-}" | */.nvm | */.asdf | */.nodenv | /opt/homebrew) return 0 ;; esac
    for rw_sign in .git pyvenv.cfg; do [ ! -e "$rw_above/$rw_sign" ] || return 1; done
    case $rw_above in */lib/node_modules/rw-flush) ;; *) [ ! -e "$rw_above/package.json" ] || return 1 ;; esac
    [ "$rw_above" != "$rw_start" ] || return 1
    rw_above=${rw_above%/*}
  done
}

# Prints where the absolute PATH really is, if that place and every link on the way to it is installed.
rw_print_if_installed() (
  rw_start=$(pwd -P) rw_home=$(cd -P "${HOME:-/}" && pwd) rw_path=$1
  case $rw_path in /*) [ -e "$rw_path" ] || exit ;; *) exit 1 ;; esac
  while cd -P "${rw_path%/*}/" && rw_is_installed "$PWD"; do
    rw_path=$PWD/${rw_path##*/}
    [ -h "$rw_path" ] || { printf '%s\n' "$rw_path" && exit; }
    rw_path=$(command -p readlink "$rw_path") || exit
    case $rw_path in /*) ;; *) rw_path=$PWD/$rw_path ;; esac
  done
  exit 1
) 2>/dev/null

# rw_search TEST: calls TEST with each folder of the PATH, then with the other versions beside the recorded Node.
rw_search() {
  rw_rest=$PATH:
  while [ -n "$rw_rest" ]; do
    "$1" "${rw_rest%%:*}" && return
    rw_rest=${rw_rest#*:}
  done
  for rw_folder in "${rw_recorded%/*/bin/node}"/*/bin; do "$1" "$rw_folder" && return; done
  return 1
}

# A version manager's shim would take the version from a file in the project, so it is asked elsewhere.
rw_take_node() {
  [ -x "$1/node" ] && rw_print_if_installed "$1/node" >/dev/null &&
    rw_found=$(cd / && rw_set_aside_node_variables && "$1/node" -p 'parseInt(process.versions.node) < 20 ? "" : process.execPath' </dev/null 2>/dev/null) &&
    rw_found=$(rw_print_if_installed "$rw_found") && rw_node=$rw_found
}

rw_take_package() {
  [ -e "$1/rw-flush" ] && rw_found=$(rw_print_if_installed "$1/../lib/node_modules/rw-flush/hooks/runner.sh") &&
    rw_root=${rw_found%/hooks/runner.sh}
}

# Replaces rw_node and rw_root where they are gone. Otherwise it fails, and sets rw_trouble to the cause and the cure.
# shellcheck disable=SC2034
rw_replace_what_is_gone() {
  rw_recorded=$rw_node
  [ -x "$rw_node" ] || rw_search rw_take_node ||
    { rw_trouble="cannot find its Node, $rw_node. Install Node 20 or later and rw-flush, then run rw setup." && return 1; }
  [ -e "$rw_root/hooks" ] || rw_search rw_take_package ||
    { rw_recorded=${rw_root%/lib/node_modules/*}/bin/node && rw_search rw_take_package; } ||
    { rw_trouble="cannot read $rw_root. If this is a sandbox, the user can run rw grant; otherwise install rw-flush again, then run rw setup." && return 1; }
}

# These would make Node load code, leave files or talk. rw puts them back for the programs that it runs.
rw_set_aside_node_variables() {
  for rw_variable in NODE_OPTIONS NODE_PATH NODE_COMPILE_CACHE NODE_REPL_EXTERNAL_MODULE NODE_ICU_DATA NODE_V8_COVERAGE \
    NODE_REDIRECT_WARNINGS NODE_DEBUG NODE_EXTRA_CA_CERTS OPENSSL_CONF OPENSSL_CONF_INCLUDE OPENSSL_ENGINES \
    OPENSSL_MODULES LD_PRELOAD LD_AUDIT; do
    eval "[ -z \"\${$rw_variable+set}\" ] || export RW_ASIDE_$rw_variable=\"\$$rw_variable\""
    unset "$rw_variable"
  done
  [ -n "${LD_LIBRARY_PATH-}" ] || return 0
  # Some builds of Node cannot start without their part of this one.
  export RW_ASIDE_LD_LIBRARY_PATH="$LD_LIBRARY_PATH"
  rw_libraries=$LD_LIBRARY_PATH: LD_LIBRARY_PATH=''
  while [ -n "$rw_libraries" ]; do
    rw_library=${rw_libraries%%:*} rw_libraries=${rw_libraries#*:}
    ! rw_print_if_installed "${rw_library:-.}/." >/dev/null || LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$rw_library
  done
}
