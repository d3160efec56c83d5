# Registers the prompt hook and the completion in zsh.

_rw_complete() {
  compadd -- ${(f)"$(rw complete -- "${(@)words[1,CURRENT-1]}" 2>/dev/null)"} || _default
}

# zsh gives every precmd function, and the prompt, the last command's own $?.
_rw_prompt() {
  emulate -L zsh -o null_glob
  # compinit may run after this file, so the completion waits for a prompt.
  if (( $+functions[compdef] && ! ${+_comps[rw]} )); then compdef _rw_complete rw rw-flush; fi
  _rw_check
  return 0
}

autoload -Uz add-zsh-hook
add-zsh-hook precmd _rw_prompt
