# shellcheck shell=sh
# Read by the start-up files of bash, zsh and sh. Agents read those too, unsandboxed, so nothing here replays.

_rw_data=@DATA@

_rw_put_wrappers_first() {
  case $PATH: in "$_rw_data/bin:"*) return ;; esac
  _rw_path=:$PATH:
  while case $_rw_path in *":$_rw_data/bin:"*) true ;; *) false ;; esac do
    _rw_path=${_rw_path%%":$_rw_data/bin:"*}:${_rw_path#*":$_rw_data/bin:"}
  done
  export PATH="$_rw_data/bin${_rw_path%:}"
}
_rw_put_wrappers_first

# A project's own ./gradlew passes no wrapper. Claude Code reads this file before each command, inside its sandbox.
if [ -n "${SANDBOX_RUNTIME-}" ] && [ -e gradlew ] && [ -e @CACHES@ ]; then
  eval "$("$_rw_data/launch" caches gradlew </dev/null 2>/dev/null)"
fi

# shellcheck disable=SC1091
case $-:${BASH_VERSION:+bash}${ZSH_VERSION:+zsh} in
*i*:bash) . "$_rw_data/prompt.sh" && . "$_rw_data/prompt.bash" ;;
*i*:*zsh) . "$_rw_data/prompt.sh" && . "$_rw_data/prompt.zsh" ;;
esac
