import { EXIT } from '../../base/errors.ts';
import { shortHash } from '../../base/format.ts';
import { capitalised, oneLine, plural } from '../../base/text.ts';
import { readFiles } from '../../engine/files.ts';
import type { JournalEntry } from '../../engine/journal.ts';
import { openProject } from '../../engine/project.ts';
import { wholeJournal } from '../../metrics/journal-so-far.ts';
import { findJobId } from '../../policy/lookup.ts';
import { describeNote } from '../../policy/notes.ts';
import { type Origin, type Trace, traceOf } from '../../report/trace.ts';
import type { About, Command } from '../command.ts';
import { json, localTime, paragraphs } from '../print.ts';
import { type Labelled, labelled } from '../wrapped.ts';

export const about: About = {
  usage: '<id>',
  summary: "Show a job's events, what it made, and which run made each thing",
  flags: { '--json': 'print JSON' },
  examples: ['trace S3'],
  page: 'reports.md#a-jobs-trace',
};

export const run: Command = async ({ args: [typed = ''], flags, io }) => {
  const project = await openProject(io.cwd);
  const found: JournalEntry[] = [];
  for (const entry of wholeJournal(project)) if (entry.step?.toLowerCase() === typed.toLowerCase()) found.push(entry);
  // A finished errand, or a card that has been deleted, is known only to the journal.
  const id = found.at(-1)?.step ?? findJobId(readFiles(project), typed);
  const trace = traceOf(project, id, found);
  io.out(flags.json ? json(trace, 2) : tell(trace));
  return EXIT.done;
};

function tell({ id, events, products, handoffs, prunedRuns }: Trace): string {
  if (events.length === 0) return `Nothing has happened to ${id} in this clone.`;
  const happened = events
    .filter(({ type }) => type !== 'gate-started')
    .map(({ at, text }): Labelled => [localTime(at), text]);
  return paragraphs([
    `Events of ${id}\n${labelled(happened, '  ')}`,
    ...products.map(tellProduct),
    ...handoffs.map(tellHandoff),
    prunedRuns.length > 0 &&
      `The logs of ${plural(prunedRuns.length, 'run')} have been pruned, and their handoffs and reports with them.`,
  ]);
}

const by = ({ run, role, slot, sitting }: Origin): Labelled => [
  'by',
  `${run} (${role} on ${slot}${sitting ? `, in council: ${sitting}` : ''})`,
];

function tellProduct({ kind, name, path, madeBy }: Trace['products'][number]): string {
  const heading = `${capitalised(kind)} ${kind === 'commit' ? shortHash(name) : `"${oneLine(name, 200)}"`}`;
  // A path is never wrapped, so that it can be copied.
  return [heading, labelled(madeBy.map(by), '  '), path && `  in  ${oneLine(path)}`].filter(Boolean).join('\n');
}

function tellHandoff({ digest, summary, builtOn, note, ...origin }: Trace['handoffs'][number]): string {
  const earlier = builtOn.handoff ? `handoff ${shortHash(builtOn.handoff)}, ` : '';
  const rows: Labelled[] = [
    by(origin),
    ['built on', `${earlier}card ${shortHash(builtOn.card)}, tree ${shortHash(builtOn.candidate)}`],
    ['says', summary],
    ...(note ? describeNote(note) : []).map((line, at): Labelled => [at === 0 ? 'note' : '', line]),
  ];
  return `Handoff ${shortHash(digest)}\n${labelled(rows, '  ')}`;
}
