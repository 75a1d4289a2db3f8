# shellcheck shell=bash
# Completes mocapd and mocapctl from their own --help, so it knows every command and option of the version installed.

# Reads a help into the caller's `subcommands` and `options`. The latter gives each option's kind of value.
_mocapd_read_help() {
  local line section name names kind
  subcommands=()
  while IFS= read -r line; do
    case $line in
      [A-Za-z]*) section=${line,,} ;;
      '  '[!\ ]*)
        line=${line#  }
        read -r names kind _ <<<"${line%%  *}"
        case $section in
          subcommands:) subcommands+=("$names") ;;
          options:) for name in ${names//,/ }; do options[$name]=${kind%%*:}; done ;;  # A flag may have "Needs:".
        esac
        ;;
    esac
  done < <("$@" --help 2>/dev/null)
}

_mocapd() {
  local -a command=("${1/#\~\//$HOME/}") subcommands words choices
  local -A options
  local word kind=''
  _mocapd_read_help "${command[@]}"

  # COMP_WORDS would split HOST:PORT in three.
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}."
  for word in "${words[@]:1:${#words[@]}-2}"; do
    if [[ $kind ]]; then
      kind=''
    elif [[ $word == -* ]]; then
      kind=${options[$word]:-}
    elif [[ " ${subcommands[*]} " == *" $word "* ]]; then
      command+=("$word")
      [[ $1 == *mocapctl ]] || options=()  # Only mocapctl's own options hold after a command.
      _mocapd_read_help "${command[@]}"
    fi
  done

  if [[ $kind == *'|'* ]]; then
    IFS='|' read -ra choices <<<"$kind"
  elif [[ $kind ]]; then
    [[ $kind != FILE ]] || compopt -o default 2>/dev/null
  elif [[ $2 == -* ]]; then
    choices=("${!options[@]}")
  else
    choices=("${subcommands[@]}")
    ((${#choices[@]})) || compopt -o default 2>/dev/null
  fi

  COMPREPLY=()
  for word in "${choices[@]}"; do
    # Capitals stand for a value of the user's own.
    [[ $word != "$2"* || $word == *[[:upper:]]* ]] || COMPREPLY+=("$word")
  done
}

complete -F _mocapd mocapd mocapctl
