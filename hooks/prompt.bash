# shellcheck shell=bash
# Registers the prompt hook and the completion in bash.
# shellcheck disable=SC2034,SC2154

# The hook lists folders with globs, which the user's options may have switched off or made fatal.
_rw_prompt() {
  local status=$? flags=$- fails=''
  if shopt -q failglob; then fails=yes && shopt -u failglob; fi
  set +f
  _rw_check || true
  [[ $flags != *f* ]] || set -f
  [[ -z $fails ]] || shopt -s failglob
  return "$status"
}

# It goes last, after any hook that reorders the PATH. A child shell may inherit the variable without the function.
# shellcheck disable=SC2016,SC2128,SC2178
if [[ ${PROMPT_COMMAND[*]-} != *_rw_prompt* ]]; then
  if [[ -n ${PROMPT_COMMAND[1]+set} ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
    PROMPT_COMMAND+=('${_rw_data:+_rw_prompt}')
  else
    PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}'${_rw_data:+_rw_prompt}'
  fi
fi

_rw_complete() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    [[ $word != "${COMP_WORDS[COMP_CWORD]}"* ]] || COMPREPLY+=("$word")
  done < <(rw complete -- "${COMP_WORDS[@]:0:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _rw_complete rw rw-flush
