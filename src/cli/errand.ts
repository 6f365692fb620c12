// What `plan`, `ask`, `debate` and `release` share: give an errand, have the engine work on it, and follow it.

import { EXIT, type ExitCode, UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { giveOrder, startEngine } from '../engine/client.ts';
import { currentState, readFiles } from '../engine/files.ts';
import { followJournal } from '../engine/journal.ts';
import { isEngineUp } from '../engine/lock.ts';
import { checkRoles } from '../engine/preflight.ts';
import type { Errand } from '../memory/errands.ts';
import { partsFor } from '../policy/errands/orders.ts';
import { isAtRest, questionInTheWay } from '../policy/errands/waiting.ts';
import { errandOf } from '../policy/files.ts';
import type { Order, OrderOf } from '../policy/order.ts';
import { rule } from '../policy/rule.ts';
import type { Invocation } from './command.ts';
import { follow } from './follow.ts';
import { plainPrinter } from './printers.ts';
import { pauseOnSignals } from './signals.ts';

type Caller = Pick<Invocation, 'io' | 'flags'>;

export async function startErrand(project: Project, caller: Caller, order: OrderOf<'errand'>): Promise<ExitCode> {
  const files = readFiles(project);
  // Refused here, a bad request waits for no harness.
  rule(files, order, Date.now());
  const roles = partsFor(files, order).map(({ role }) => role);
  for (const warning of await checkRoles(project, files, roles)) caller.io.err(`Warning: ${warning}`);
  return attend(project, caller, order, (reply) => reply.replace(/: .*/s, ''));
}

export function goOnWith(project: Project, caller: Caller, kinds: Errand['kind'][], usage: string): Promise<ExitCode> {
  const errand = currentState(project).errands.findLast(({ kind, id }) => kinds.includes(kind) && id.includes(':'));
  if (!errand) throw new UsageError(usage);
  return attend(project, caller, undefined, () => errand.id);
}

/** Gives an order about an errand, and stays until the errand is over or needs the Human. It starts no step. */
export async function attend(
  project: Project,
  { io, flags }: Caller,
  order: Order | undefined,
  idFrom: (reply: string) => string,
): Promise<ExitCode> {
  const journal = followJournal(project, 'now');
  const reply = order ? (await giveOrder(project, order)).text : 'Going on.';
  const id = idFrom(reply);
  const obstacle = () => questionInTheWay(readFiles(project), id, Date.now());
  await giveOrder(project, { type: 'errands', step: id, alone: !isEngineUp(project) });
  const stays = io.standalone && !flags.detach;
  const stopListening = stays ? pauseOnSignals(project, io.err) : undefined;
  try {
    if (errandOf(currentState(project), id)) await startEngine(project);
    io.out(reply);
    if (!stays) return EXIT.done;
    const printer = plainPrinter(project, io);
    const news = () =>
      journal().filter(({ step, type, text }) => step === id && text !== reply && !type.startsWith('question'));
    const status = await follow(project, {
      news,
      print: printer.entry,
      say: io.err,
      wait: false,
      onWaiting: () => {},
      isOver: () => isAtRest(currentState(project), id) || obstacle() !== undefined,
    });
    const [errand, held] = [errandOf(currentState(project), id), obstacle()];
    const questions = status.questions.filter((each) => each.step === id || each.id === held?.id);
    printer.waiting({ ...status, questions });
    if (held && held.step !== id) io.out(`${id} waits on ${held.id} too.`);
    else if (errand?.paused && !held) io.out(`${id} is paused. \`pitwall ${commandFor(errand)}\` goes on with it.`);
    else if (!errand && /^(plan|side):/.test(id)) io.out(status.reason);
    return errand ? EXIT.waiting : EXIT.done;
  } finally {
    stopListening?.();
  }
}

const commandFor = ({ kind }: Errand): string => (kind === 'talk' ? 'ask' : kind);
