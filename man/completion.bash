# Bash completion for ktlab. The build fills in the two tables from ktlab's own.
# shellcheck shell=bash

declare -gA _ktlab_options=(
    # @OPTIONS_BY_VERB@
)
declare -gA _ktlab_operands=(
    # @OPERANDS_BY_VERB@
)

# Offers the lines of standard input that start as the word does. Names are the users' own text, so
# they never pass through `compgen -W`, which would expand them.
_ktlab_offer() {
    local line
    while IFS= read -r line; do
        printf -v line %q "$line"
        [[ $line != "$word"* ]] || COMPREPLY+=("$line")
    done
}

# The first column of a listing verb.
_ktlab_names() {
    "${program[@]}" --read-only "$1" --json 2>/dev/null |
        sed -En 's/^\{"[a-z]+": ?"(([^"\\]|\\.)*)".*/\1/; T; s/\\(.)/\1/g; p'
}

# Completes a value by what the manual calls it.
_ktlab_value() {
    case ${1//[][.]/} in
    FILE | FOLDER | WORKSPACE) compopt -o default 2>/dev/null ;;
    DATASET) _ktlab_offer < <(_ktlab_names datasets) ;;
    RUN | FIRST | SECOND) _ktlab_offer < <(_ktlab_names runs) ;;
    MODEL) _ktlab_offer < <(_ktlab_names models) ;;
    BANK) _ktlab_offer < <(_ktlab_names banks) ;;
    esac
}

_ktlab() {
    local word=${COMP_WORDS[COMP_CWORD]} program=("${1/#\~/$HOME}") verb='' operands=0
    local options=${_ktlab_options[ktlab]} option='' value='' typed i names
    for ((i = 1; i < COMP_CWORD; i++)); do
        typed=${COMP_WORDS[i]}
        if [[ $typed == = ]]; then # bash splits "--db=FILE" and "dim=64" there
            value=${value:-TEXT}
        elif [[ $value ]]; then
            [[ $option != --db ]] || program+=(--db "${typed/#\~/$HOME}")
            value='' option=''
        elif [[ $typed == -?* ]]; then
            option=$typed
            [[ $options != *" $option="* ]] || value=${options#*" $option="} value=${value%% *}
        elif [[ $verb && ${_ktlab_operands[$verb]+known} ]]; then
            ((++operands))
        else
            verb+=${verb:+ }$typed
            [[ -z $verb ]] || options+=${_ktlab_options[$verb]-}
        fi
    done
    COMPREPLY=()
    [[ $word != = ]] || word=''
    if [[ $value ]]; then
        _ktlab_value "$value"
    elif [[ $word == -* ]]; then
        _ktlab_offer < <(grep -o -- '--[a-z-]*' <<<"$options")
    elif [[ $verb && ${_ktlab_operands[$verb]+known} ]]; then
        read -ra names <<<"${_ktlab_operands[$verb]}"
        [[ ${names[*]} != *...* ]] || ((operands < ${#names[@]})) || operands=-1
        _ktlab_value "${names[operands]-}"
    else
        _ktlab_offer < <(for typed in "${!_ktlab_operands[@]}"; do
            [[ $typed != "${verb:+$verb }"* ]] || echo "${typed#"${verb:+$verb }"}"
        done | cut -d ' ' -f 1 | sort -u)
    fi
}

complete -F _ktlab ktlab
