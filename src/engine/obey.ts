import { type Project, runDir } from '../base/project.ts';
import { redact } from '../base/secrets/redact.ts';
import { grantAccess } from '../config/edit.ts';
import { appendNote } from '../harness/runs/run-folder.ts';
import { restoreSettings } from '../lanes/refs/shared.ts';
import { recordAuthorization } from '../memory/decisions-edit.ts';
import { findCard, findJobId, titleOf } from '../policy/context.ts';
import { applyOrder, type OrderOutcome } from '../policy/orders/apply-order.ts';
import type { Order, Reply } from '../policy/orders/order.ts';
import { pause, runsToSteer } from '../policy/orders/run-orders.ts';
import { currentState, readFiles } from '../project/files.ts';
import { forgetGates } from '../project/gates-run.ts';
import { record } from '../project/journal.ts';
import { learnSecrets } from '../project/learn-secrets.ts';
import { probeSandbox, waive } from '../sandbox/status.ts';
import { saveState, writeChanges } from './save-state.ts';

/** Carries out an order for whoever holds the lock, be it the engine or a command. Gives the reply. */
export async function obey(project: Project, given: Order, { checking = false } = {}): Promise<Reply> {
  if (given.type === 'pause') {
    const before = currentState(project);
    const { state, reply } = pause(before, given, checking);
    saveState(project, before, state);
    if (!before.paused || given.now) record(project, { type: 'notice', text: reply });
    return { text: reply };
  }
  await learnSecrets(project);
  const { gitSettings } = applyOrder(readFiles(project), given, Date.now());
  const order = 'words' in given ? { ...given, words: redact(given.words) } : given;
  // The user may have mended it since.
  const triesAgain = order.type === 'resume' || (order.type === 'answer' && order.option === 'retry');
  if (triesAgain && readFiles(project).sandbox.fault) await probeSandbox(readFiles(project).config);
  if (gitSettings) await restoreSettings(project, gitSettings);
  const takenBack = await takeCodeBack(project, order);

  // From here on nothing is awaited, so no event can come between the reading and the writing.
  const [files, at] = [readFiles(project), Date.now()];
  const outcome = applyOrder(files, order, at);
  const { state, record: authorization, droppedGates, granted, waivesSandbox, reply, errand } = outcome;
  // The yes is on record before anything acts on it.
  if (authorization) recordAuthorization(project, { ...authorization, at });
  if (droppedGates) forgetGates(project, droppedGates);
  if (granted) grantAccess(project.dir, files.config, granted);
  if (waivesSandbox) waive();
  writeChanges(project, outcome);
  saveState(project, files.state, state);
  const text = steer(project, order, outcome) ?? `${takenBack}${reply}`;
  const rewound = takenBack && 'step' in order && order.step ? findCard(files.plan, order.step).id : undefined;
  if (!['resume', 'errands', 'comment', 'pull'].includes(order.type))
    record(project, { type: 'notice', step: authorization?.step, text, rewound });
  return { text, errand };
}

/** Gives the start of the reply. */
async function takeCodeBack(project: Project, order: Order): Promise<string> {
  if (order.type !== 'rewind' && !(order.type === 'take' && order.landed)) return '';
  const { rewindCode } = await import('./commits/rewind.ts');
  return rewindCode(project, { words: '', ...order, type: 'rewind' });
}

/** Sends a note to the running workers that are to get it and can take one. Gives the reply if any did. */
function steer(project: Project, order: Order, { notes }: OrderOutcome): string | undefined {
  if (order.type !== 'note' && !(order.type === 'send-back' && notes)) return undefined;
  const words = notes?.map(({ text }) => text).join('\n\n') ?? order.words;
  const files = readFiles(project);
  const runs = runsToSteer(files, findJobId(files, order.step), Date.now());
  const [told] = runs.filter(({ id }) => appendNote(runDir(project, id), words));
  return told && `Delivered to the running ${titleOf(files.config, told.role)}. Later workers on this step get it too.`;
}
