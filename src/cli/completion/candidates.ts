import { type Choice, choicesFor, plain } from '../../commands/choices.ts';
import { readFiles } from '../../project/files.ts';
import { openProject } from '../../project/open.ts';
import { currentStatus } from '../../project/public-status.ts';
import type { CommandRow } from '../command.ts';

type Completions = Choice[] | 'files';

/** What the last of the words after `pitwall` may become. */
export async function candidates(words: string[], table: readonly CommandRow[], cwd: string): Promise<Completions> {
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

async function after(
  [command, ...words]: string[],
  isFlag: boolean,
  table: readonly CommandRow[],
  cwd: string,
): Promise<Completions> {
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
