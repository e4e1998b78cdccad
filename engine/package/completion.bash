# shellcheck shell=bash
# Completion for wardflow. The words come from the program, so they follow its plugins.

# The names under a heading, or under any that matches, of a command's output.
_wardflow_under() {
    local heading=$1
    shift
    "$@" 2>/dev/null | awk -v heading="$heading" '
        /^[A-Z]/ { inside = $0 ~ "^(" heading ")" }
        inside && /^  [a-z]/ { print $1 }'
}

# Files are left to the shell's default. Words are compared, never expanded.
_wardflow() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} words candidate
    if ((COMP_CWORD == 1)); then
        words=$(_wardflow_under Commands "$program" help)
    elif [[ $word == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | grep -oE -- '--[a-z-]+')
    elif [[ $previous == --set || $previous == -s || $previous == --sweep ]]; then
        words=$(_wardflow_under Parameters "$program" help "${COMP_WORDS[2]}" | sed 's/$/=/')
        compopt -o nospace 2>/dev/null || true
    elif ((COMP_CWORD == 2)); then
        case $command in
        run | check | graph)
            words=$(_wardflow_under Workflows "$program" list && compgen -f -- "$word") || true
            compopt -o filenames 2>/dev/null || true
            ;;
        help) words=$(_wardflow_under 'Workflows|Operations' "$program" list) ;;
        new) words=$'plugin\nlua\nworkflow' ;;
        esac
    fi
    COMPREPLY=()
    while read -r candidate; do
        [[ -n $candidate && $candidate == "$word"* ]] && COMPREPLY+=("$candidate")
    done <<<"$words"
    return 0
}

complete -o default -F _wardflow wardflow
