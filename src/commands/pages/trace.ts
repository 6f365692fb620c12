import { shortHash } from '../../base/format.ts';
import { capitalised, oneLine, plural } from '../../base/text.ts';
import type { RunOrigin, Trace } from '../../history/trace.ts';
import { describeNote } from '../../policy/stages/handoff-notes.ts';
import { type LabelledRow, labelled, localTime, paragraphs } from './layout.ts';

export function tracePage({ id, events, products, handoffs, prunedRuns }: Trace): string {
  if (events.length === 0) return `Nothing has happened to ${id} in this clone.`;
  const happened = events
    .filter(({ type }) => type !== 'gate-started')
    .map(({ at, text }): LabelledRow => [localTime(at), text]);
  return paragraphs([
    `Events of ${id}\n${labelled(happened, '  ')}`,
    ...products.map(tellProduct),
    ...handoffs.map(tellHandoff),
    prunedRuns.length > 0 &&
      `The logs of ${plural(prunedRuns.length, 'run')} have been pruned, and their handoffs and reports with them.`,
  ]);
}

const by = ({ run, role, slot, sitting }: RunOrigin): LabelledRow => [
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
  const rows: LabelledRow[] = [
    by(origin),
    ['built on', `${earlier}card ${shortHash(builtOn.card)}, tree ${shortHash(builtOn.candidate)}`],
    ['says', summary],
    ...(note ? describeNote(note) : []).map((line, at): LabelledRow => [at === 0 ? 'note' : '', line]),
  ];
  return `Handoff ${shortHash(digest)}\n${labelled(rows, '  ')}`;
}
