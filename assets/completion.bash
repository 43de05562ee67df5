# shellcheck shell=bash
# Completion for bash.
_warplab() {
  mapfile -t COMPREPLY < <("${COMP_WORDS[0]}" complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _warplab warplab ./warplab
