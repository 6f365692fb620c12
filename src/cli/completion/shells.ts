// Each script only passes the words on, one a line, so a saved copy never goes out of date.

/** The answer that leaves the work to the shell's own completion of files. */
export const FILES = '<files>';

interface Shell {
  script: string;
  line(word: string, detail: string): string;
}

const bash: Shell = {
  script: `
_pitwall() {
  local IFS=$'\\n' found
  found=$(pitwall completion bash --words "\${COMP_WORDS[*]:0:COMP_CWORD+1}" 2>/dev/null)
  if [[ $found == '${FILES}' ]]; then compopt -o default; else COMPREPLY=($found); fi
}
complete -F _pitwall pitwall`,
  line: (word) => word,
};

const zsh: Shell = {
  script: `
_pitwall() {
  local -a found=(\${(f)"$(pitwall completion zsh --words "\${(F)words[1,CURRENT]}" 2>/dev/null)"})
  if [[ $found == '${FILES}' ]]; then compset -P '--*='; _files; else _describe pitwall found; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _pitwall pitwall`,
  line: (word, detail) => [word.replaceAll(':', '\\:'), detail].filter(Boolean).join(':'),
};

const fish: Shell = {
  script: `
function __pitwall_complete
    set -l word (commandline -ct)
    set -l before (string join \\n -- (commandline -opc) | string collect)
    set -l found (pitwall completion fish --words "$before"\\n"$word" 2>/dev/null)
    if test "$found" = '${FILES}'
        __fish_complete_path $word
    else
        string join \\n -- $found
    end
end
complete -c pitwall -f -a '(__pitwall_complete)'`,
  line: (word, detail) => `${word}\t${detail}`,
};

export const SHELLS = new Map(Object.entries({ bash, zsh, fish }));
