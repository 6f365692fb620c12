// Every command, once, under its heading in the help. Each is the file of that name in `commands/`.
import { readFileSync } from 'node:fs';
import { packagePath } from '../base/package.ts';
import type { About, Command, Row } from './command.ts';

const GROUPS = {
  'Setting up': ['init', 'trust', 'demo', 'doctor', 'model', 'roles', 'update', 'completion'],
  Planning: ['plan', 'proposal', 'add', 'import', 'check', 'ask', 'decide', 'debate'],
  Running: ['run', 'pause', 'answer', 'note', 'stop', 'backup', 'release'],
  Looking: ['status', 'why', 'log', 'trace', 'metrics', 'report'],
  'Changing course': ['skip', 'park', 'reopen', 'reject', 'rewind', 'kept', 'restore'],
};

export const loadCommand = (name: string): Promise<{ about: About; run: Command }> => import(`./commands/${name}.ts`);

/** The build reads every command's `about`, so that none has to load another's code. */
export const commandTable = (): Row[] => JSON.parse(readFileSync(packagePath('dist', 'commands.json'), 'utf8'));

export const readCommands = (): Promise<Row[]> =>
  Promise.all(
    Object.entries(GROUPS).flatMap(([group, names]) =>
      names.map(async (name) => ({ name, group, ...(await loadCommand(name)).about })),
    ),
  );
