import { type Choice, choicesFor, plain } from '../commands/choices.ts';
import { readFiles } from '../project/files.ts';
import { openProject } from '../project/open.ts';
import { currentStatus } from '../project/public-status.ts';
import type { CommandRow } from './command.ts';

type CommandTable = readonly CommandRow[];
type Completions = Choice[] | 'files';

/** What the last of the words after `pitwall` may become. */
export async function candidates(words: string[], table: CommandTable, cwd: string): Promise<Completions> {
  // Bash makes three words of `--by=role`, and replaces only the last. The other shells keep it whole.
  const last = (words.at(-1) ?? '').replace(/^=$/, '');
  const [, flag, start = ''] = /^(?:(--[\w-]+)=)?(.*)/.exec(last) ?? [];
  const before = [...words.slice(0, -1).filter((word) => word !== '='), ...(flag ? [flag] : [])];
  const found = await after(before, start.startsWith('-'), table, cwd);
  if (found === 'files') return found;
  return found
    .filter(([word]) => word.toLowerCase().startsWith(start.toLowerCase()))
    .map(([word, detail]) => [flag ? `${flag}=${word}` : word, detail]);
}

async function after(typed: string[], isFlag: boolean, table: CommandTable, cwd: string): Promise<Completions> {
  const [command, ...words] = typed;
  if (command === undefined && isFlag) return plain(['--help', '--version']);
  if (command === undefined || command === 'help') return table.map(({ name, summary }) => [name, summary]);
  const row = table.find(({ name }) => name === command);
  if (!row) return [];
  const flags = Object.entries(row.flags ?? {}).map(([flag, help]) => {
    const [name = '', value] = flag.split(' ');
    return { name, value, help };
  });
  const takes = (word?: string) => flags.find(({ name }) => name === word)?.value;
  const args = words.filter((word, at) => !word.startsWith('-') && !takes(words[at - 1]));
  const wanted = (takes(words.at(-1)) ?? row.usage?.split(' ')[args.length])?.slice(1, -1);
  if (isFlag || !wanted) return [...flags.map(({ name, help }): Choice => [name, help]), ['--help']];
  if (/^(paths?|file)$/.test(wanted)) return 'files';
  const own = row.choices?.[wanted];
  if (own) return plain(own);
  const project = await openProject(cwd).catch((error: Error) => error);
  return choicesFor(wanted, args.at(-1) ?? '', () => {
    if (project instanceof Error) throw project;
    return { files: readFiles(project), status: currentStatus(project) };
  });
}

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
