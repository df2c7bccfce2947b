# Bash completion for creaturefs.
# shellcheck shell=bash

_creaturefs_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@")
}

_creaturefs() {
    # Bash splits words at "=", so the options are read from the line itself.
    local line=${COMP_LINE:0:COMP_POINT} current=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]}
    COMPREPLY=()
    if [[ $line =~ [[:space:]]-o[[:space:]]+([^[:space:]]*)$ ]]; then
        local option=${BASH_REMATCH[1]##*,} before=
        [ "$current" != = ] || current=
        [[ $current != *,* ]] || before=${current%,*},
        case $option in
        up=*) _creaturefs_offer -W "y z" -- "$current" ;;
        cache=*) ;;
        *=*) _creaturefs_offer -f -- "$current"; compopt -o filenames 2>/dev/null ;;
        *) _creaturefs_offer -P "$before" -W "ro edits= repack sheets quiet cache= names= db= up=" -- "$option"
            compopt -o nospace 2>/dev/null ;;
        esac
    elif [[ $current == -* ]]; then
        case $command in
        export) _creaturefs_offer -W "--only -o" -- "$current" ;;
        import) _creaturefs_offer -W "--dry-run -o" -- "$current" ;;
        clone) _creaturefs_offer -W "--name -o" -- "$current" ;;
        check) _creaturefs_offer -W "--strict -o" -- "$current" ;;
        undo) _creaturefs_offer -W "--all -o" -- "$current" ;;
        *) _creaturefs_offer -W "-f -o --help --version" -- "$current" ;;
        esac
    else
        [ "$COMP_CWORD" != 1 ] || _creaturefs_offer -W "open unmount sync export import clone check log undo redo remove demo" -- "$current"
        case $command in
        unmount | sync) [ "$COMP_CWORD" = 1 ] ||
            _creaturefs_offer -W "$(awk '$3 == "fuse.creaturefs" { print $2 }' /proc/self/mounts)" -- "$current" ;;
        esac
        [ ${#COMPREPLY[@]} -gt 0 ] || _creaturefs_offer -f -- "$current"
        compopt -o filenames 2>/dev/null
    fi
    return 0
}

complete -F _creaturefs creaturefs
