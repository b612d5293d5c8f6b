# shellcheck shell=bash
# Commands, options and their choices are read from the program's own help, so they are never out of date.

_perfolio_cli() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words

  if [ "$COMP_CWORD" = 1 ]; then
    words=$(LC_ALL=C "$1" --help 2>/dev/null | sed -n 's/^  \([a-z]\+\) .*/\1/p')
  elif [[ $word == -* ]]; then
    words=$(LC_ALL=C "$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+' | sort -u)
  elif [[ $before =~ ^--[a-z-]+$ ]]; then
    words=$(LC_ALL=C "$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
      sed -n "s/.* $before=\([a-z]\+|[a-z|]\+\).*/\1/p" | tr '|' ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$word")
}

complete -o default -F _perfolio_cli perfolio-cli
