// The note that a result hands to the next role.
import type { Note, WorkerResult } from '../../base/contract.ts';
import { oneLine } from '../../base/text.ts';
import type { JobContext } from '../context.ts';
import { stageOf } from './profile.ts';

export const MAX_NOTE = 2000;

export const owesNote = (context: JobContext, role: string): boolean => Boolean(stageOf(context, role)?.note);

/** Why a result's note will not do. That voids the result only where the stage needs one. */
export function noteFault(context: JobContext, role: string, result: WorkerResult): string | undefined {
  const note = noteOf(result);
  if (!note) return owesNote(context, role) ? 'Its result has no "handoff", which this profile needs.' : undefined;
  const unexplained = note.leftOut.findIndex(({ why }) => !why);
  if (unexplained !== -1) return `handoff.leftOut[${unexplained}] does not say why.`;
  const sizes = Object.entries(partsOf(note)).map(([part, lines]) => ({ part, size: lines.join('').length }));
  const total = sizes.reduce((sum, { size }) => sum + size, 0);
  const [largest] = sizes.sort((a, b) => b.size - a.size);
  return total > MAX_NOTE
    ? `Its handoff has ${total} characters, most of them in handoff.${largest?.part}. The limit is ${MAX_NOTE}.`
    : undefined;
}

/** Nothing if it says nothing. */
export function noteOf({ handoff }: WorkerResult): Note | undefined {
  if (!handoff) return undefined;
  const lines = (texts: string[]) => texts.map((text) => oneLine(text)).filter(Boolean);
  const note = {
    read: lines(handoff.read),
    settled: lines(handoff.settled),
    assumed: lines(handoff.assumed),
    open: lines(handoff.open),
    leftOut: handoff.leftOut
      .map(({ what, why }) => ({ what: oneLine(what), why: oneLine(why) }))
      .filter(({ what }) => what),
  };
  return describeNote(note).length > 0 ? note : undefined;
}

/** A line for each part that has something in it. */
export function describeNote(note: Note): string[] {
  const titles = { read: 'Read', settled: 'Settled', assumed: 'Assumed', open: 'Still open', leftOut: 'Left out' };
  return Object.entries(partsOf(note))
    .filter(([, lines]) => lines.length > 0)
    .map(([part, lines]) => `${titles[part as keyof Note]}: ${lines.join('; ')}`);
}

const partsOf = ({ leftOut, ...parts }: Note): Record<keyof Note, string[]> => ({
  ...parts,
  leftOut: leftOut.map(({ what, why }) => `${what} (${why})`),
});
