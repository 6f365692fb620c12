// Questions that follow from the files alone. Each ends by itself when the file is mended.
import { basename } from 'node:path';
import { listOf, oneLine } from '../base/text.ts';
import type { Card } from '../memory/plan.ts';
import type { Question } from '../memory/question.ts';
import type { NewQuestion } from './events.ts';
import { cardFor, type Files, type Work } from './files.ts';

export function unreadQuestion({ id, unread }: Card): NewQuestion | undefined {
  if (unread.length === 0) return undefined;
  const lines = unread.slice(0, 5).map(({ file, line, cause }) => `${basename(file)}:${line}: ${cause}`);
  return { kind: 'unread', text: [`${id} is held until this is mended. ${lines[0]}`, ...lines.slice(1)].join('\n') };
}

export function settingsQuestion({ job, errand, lostGates }: Work): NewQuestion | undefined {
  if (lostGates.length === 0 || (job.kind !== 'step' && errand?.kind !== 'release')) return undefined;
  const gates = listOf(lostGates.map((command) => `\`${oneLine(command, 200)}\``));
  const text = `The settings no longer have ${gates}, which Pitwall has run here. If that was not you, put it back.`;
  return { kind: 'settings', text, gates: lostGates };
}

export function isMended(files: Files, { kind, step, gates = [] }: Question): boolean {
  if (kind === 'settings') return !gates.every((command) => files.lostGates.includes(command));
  return kind === 'unread' && !cardFor(files, step)?.unread.length;
}
