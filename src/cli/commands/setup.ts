// The commands that show what they would do, and ask first.

import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { EXIT, UsageError } from '../../base/errors.ts';
import type { Offer } from '../../base/offer.ts';
import { version } from '../../base/package.ts';
import { MEMORY_FOLDER } from '../../base/project.ts';
import { listOf, plural } from '../../base/text.ts';
import { requireHuman } from '../../commands/order.ts';
import { wrapped } from '../../commands/pages/layout.ts';
import { initialise } from '../../init/initialise.ts';
import { openProject } from '../../project/open.ts';
import { isTrusted } from '../../project/trust.ts';
import { trustOffer } from '../../trust/offer.ts';
import { recordTrust } from '../../trust/record.ts';
import { advice, applyChange, type FileUpdate, pendingChanges } from '../../update/changes.ts';
import { defineCommand, type Io } from '../command.ts';

const NEXT = `Next:
  1. Write a card for each step in ${MEMORY_FOLDER}/STEPS.md, which shows how.
  2. Run "pitwall check" to see how they are read.
  3. Run "pitwall" for the dashboard, or "pitwall run" for plain lines.`;

export const initCommand = defineCommand({
  summary: 'Write .pitwall/, proposing setup, gates and models',
  details: 'It overwrites nothing, and trusts the project.',
  flags: { '--yes': 'take the proposal without asking' },
  standalone: true,
  examples: ['init', 'init --yes'],
  page: 'settings.md#what-init-proposes',
  async run({ flags, io }) {
    requireHuman('init');
    const done = await initialise(io.cwd, async (offer) => {
      io.out(describeOffer(offer));
      return confirm(io, offer, flags.yes);
    });
    if (!done) {
      io.err(`\n${MEMORY_FOLDER}/ was not written, and nothing was trusted.`);
      return EXIT.failed;
    }
    const { written, notes } = done;
    if (written.length > 0) io.out([`Wrote ${listOf(written)} in ${MEMORY_FOLDER}/.`, ...notes, NEXT].join('\n\n'));
    else {
      const memoryDir = join(io.cwd, MEMORY_FOLDER);
      io.out(`${memoryDir} is already set up, so nothing was changed. "pitwall check" shows how it is read.`);
      for (const note of notes) io.out(note);
    }
    return EXIT.done;
  },
});

export const trustCommand = defineCommand({
  summary: 'Show what this project would run, and allow it',
  details: 'A clone or a copy runs nothing until then.',
  flags: { '--yes': 'trust it without asking' },
  examples: ['trust', 'trust --yes'],
  page: 'trust.md',
  async run({ flags, io }) {
    requireHuman('trust');
    const project = await openProject(io.cwd);
    const offer = await trustOffer(project);
    io.out(describeOffer(offer));
    if (isTrusted(project)) {
      io.out('You trust this project already.');
      return EXIT.done;
    }
    if (!flags.yes && !canAsk(io)) throw new UsageError('It is not trusted yet. `pitwall trust --yes` says yes.');
    if (!(await confirm(io, offer, flags.yes))) {
      io.err('It is not trusted, so nothing will run for it.');
      return EXIT.failed;
    }
    recordTrust(project);
    io.out('You now trust this copy of the project.');
    return EXIT.done;
  },
});

export const updateCommand = defineCommand({
  summary: 'Bring .pitwall/ up to this version of Pitwall',
  details: 'It shows the changes first, and keeps your models, state, roles and comments.',
  flags: { '--check': 'only show what would change', '--yes': 'write it without asking' },
  standalone: true,
  examples: ['update --check', 'update'],
  page: 'installing.md#updating',
  async run({ flags, io }) {
    if (!flags.check) requireHuman('update');
    const project = await openProject(io.cwd);
    const changes = pendingChanges(project);
    for (const text of [...changes.map(describe), ...(await advice(project))]) io.out(`${text}\n`);
    if (changes.length === 0) {
      io.out(`${MEMORY_FOLDER}/ needs no change for Pitwall ${version()}.`);
      return EXIT.done;
    }
    const files = plural(changes.length, 'file');
    if (flags.check) {
      io.out(`\`pitwall update\` would write ${files}.`);
      // A fresh clone has no generated files, and is up to date all the same.
      return changes.every(({ generated }) => generated) ? EXIT.done : EXIT.failed;
    }
    if (!(await confirm(io, { action: `Write ${files}` }, flags.yes))) {
      io.err('Nothing was changed.');
      return EXIT.failed;
    }
    for (const change of changes) applyChange(project, change);
    io.out(`Wrote ${files}. ${MEMORY_FOLDER}/ is up to date for Pitwall ${version()}.`);
    return EXIT.done;
  },
});

function describe({ file, before, after, reasons, generated }: FileUpdate): string {
  const head = `${before === undefined ? 'Add' : 'Change'} ${MEMORY_FOLDER}/${file}, which ${reasons.join(' and ')}.`;
  if (before === undefined || generated) return head;
  const [old, now] = [linesOf(before), linesOf(after)];
  const removed = old.filter((line) => !now.includes(line)).map((line) => `  - ${line}`);
  const added = now.filter((line) => !old.includes(line)).map((line) => `  + ${line}`);
  return [head, ...removed, ...added].join('\n');
}

const linesOf = (text: string): string[] => text.split(/[\r\n]+/).filter(Boolean);

const canAsk = (io: Io): boolean => io.standalone && process.stdin.isTTY && process.stdout.isTTY;

/** With `--yes` or with no terminal, the answer is yes. Ctrl-C and Ctrl-D close the prompt, and mean no. */
async function confirm(io: Io, { action, wary }: Pick<Offer, 'action' | 'wary'>, yes = false): Promise<boolean> {
  if (yes || !canAsk(io)) return true;
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise((resolve) => {
    prompt.once('close', () => resolve(false));
    prompt.question(`${action}? ${wary ? '[y/N]' : '[Y/n]'} `, (answer) => {
      const typed = answer.trim();
      resolve(typed ? /^y(es)?$/i.test(typed) : !wary);
      prompt.close();
    });
  });
}

const describeOffer = ({ text, facts = [] }: Offer): string =>
  [wrapped([text]), ...facts.map(([name, value]) => `  ${name.padEnd(10)}${value}`), ''].join('\n');
