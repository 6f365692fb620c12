// Questions that follow from the files alone. Each ends by itself when the file is mended.
import { basename } from 'node:path';
import { listOf, oneLine } from '../base/text.ts';
import { type Access, allOf, beyond, describeAccess, isEmpty } from '../config/access.ts';
import type { Card } from '../memory/plan.ts';
import type { Question } from '../memory/question.ts';
import type { NewQuestion } from './events.ts';
import { cardFor, type Files, type Work } from './files.ts';

export function unreadQuestion({ id, unread }: Card): NewQuestion | undefined {
  if (unread.length === 0) return undefined;
  const lines = unread.slice(0, 5).map(({ file, line, cause }) => `${basename(file)}:${line}: ${cause}`);
  return { kind: 'unread', text: [`${id} is held until this is mended. ${lines[0]}`, ...lines.slice(1)].join('\n') };
}

/** Those that concern the whole project. One job asks, and the others wait. */
export const projectQuestion = (work: Work): NewQuestion | undefined =>
  sandboxQuestion(work) ?? accessQuestion(work) ?? settingsQuestion(work);

function sandboxQuestion({ sandbox: { isOn, fault } }: Files): NewQuestion | undefined {
  const without = 'Without it, workers and the code that they write can reach all that you can.';
  return isOn && fault ? { kind: 'sandbox', text: `${fault}\n${without}` } : undefined;
}

/** The part of what is wanted that the Human has neither granted nor refused, and that would change anything. */
export function unanswered({ config, state, sandbox }: Files, wanted: Access): Access | undefined {
  const open = beyond(allOf(config.sandbox.access, state.refused), wanted);
  const access = sandbox.isOn ? open : allOf({ env: open.env, mcp: open.mcp });
  return isEmpty(access) ? undefined : access;
}

function accessQuestion(files: Files): NewQuestion | undefined {
  const access = unanswered(files, files.config.sandbox.asked);
  return (
    access && {
      kind: 'access',
      access,
      text: `The project's settings ask that its workers and gates may ${describeAccess(access)}.`,
    }
  );
}

function settingsQuestion({ job, errand, lostGates }: Work): NewQuestion | undefined {
  if (lostGates.length === 0 || (job.kind !== 'step' && errand?.kind !== 'release')) return undefined;
  const gates = listOf(lostGates.map((command) => `\`${oneLine(command, 200)}\``));
  const text = `The settings no longer have ${gates}, which Pitwall has run here. If that was not you, put it back.`;
  return { kind: 'settings', text, gates: lostGates };
}

export function isMended(files: Files, { kind, step, gates = [], access }: Question): boolean {
  if (kind === 'sandbox') return !sandboxQuestion(files);
  if (kind === 'access') return !unanswered(files, allOf(access));
  if (kind === 'settings') return !gates.every((command) => files.lostGates.includes(command));
  return kind === 'unread' && !cardFor(files, step)?.unread.length;
}
