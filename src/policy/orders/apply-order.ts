import { UsageError } from '../../base/errors.ts';
import type { Access } from '../../config/access.ts';
import type { Authorization } from '../../memory/decisions-edit.ts';
import { errandOf, jobOf, type ProjectState } from '../context.ts';
import { decisionsOfPlan, withdrawing } from '../entries.ts';
import { planIssue } from '../forge/issues.ts';
import { requestPull, stopPull } from '../forge/pull.ts';
import type { MemoryChanges } from '../memory-changes.ts';
import type { QuestionOf } from '../questions/table.ts';
import { draftComment, sendComments } from '../review/comments.ts';
import { mark } from '../review/marks.ts';
import { amend, answer } from './answer.ts';
import { giveErrand, goOnWithErrands } from './errand-orders.ts';
import { addCard } from './new-cards.ts';
import type { Order, OrderOf } from './order.ts';
import { addDecision, reject, restore, rewind, setStatus } from './plan-orders.ts';
import { addUsersNote, resume, setBackup, stop } from './run-orders.ts';
import { take } from './take.ts';

/** What an order of the user's changes. The engine writes the record first and the state last. */
export interface OrderOutcome extends MemoryChanges {
  reply: string;
  /** The ID of the errand that the order gave. */
  errand?: string;
  record?: Omit<Authorization, 'at'>;
  /** To be put back. */
  gitSettings?: QuestionOf<'repository'>['settings'];
  /** Gates that the project is to do without. */
  droppedGates?: string[];
  /** For the user's own settings, and for this machine. */
  granted?: Access;
  waivesSandbox?: boolean;
}

type Applied = Exclude<Order['type'], 'pause'>;

const ORDERS: { [Type in Applied]: (draft: ProjectState, order: OrderOf<Type>, now: number) => OrderOutcome } = {
  answer,
  resume,
  backup: setBackup,
  stop,
  note: addUsersNote,
  'set-status': setStatus,
  reject,
  comment: draftComment,
  'send-back': sendComments,
  mark,
  restore,
  rewind,
  take,
  errand: giveErrand,
  errands: goOnWithErrands,
  amend,
  add: addCard,
  decide: addDecision,
  issue: planIssue,
  pull: requestPull,
  'stop-pull': stopPull,
};

/** An order that cannot be carried out throws, and changes nothing. */
export function applyOrder<Type extends Applied>(files: ProjectState, order: OrderOf<Type>, now: number) {
  refuseIfTooLong(order);
  const state = structuredClone(files.state);
  const outcome = ORDERS[order.type as Type]({ ...files, state }, order, now);
  const fallen = files.state.errands
    .filter(({ id, kind }) => kind === 'plan' && (!errandOf(state, id) || jobOf(state, id)?.attempts[0].dropped))
    .flatMap((plan) => withdrawing(decisionsOfPlan(files, plan), 'its plan was dropped'));
  return { ...outcome, amended: [...(outcome.amended ?? []), ...fallen], state };
}

const MAX_WORDS = 50_000;

/** A request and a proposal have limits of their own. */
function refuseIfTooLong(order: Order): void {
  if (!('words' in order) || ['errand', 'amend'].includes(order.type) || order.words.length <= MAX_WORDS) return;
  throw new UsageError(
    `That is longer than the limit of ${MAX_WORDS} characters. Commit it as a file, and name the file.`,
  );
}
