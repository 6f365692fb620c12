import type { Access } from '../../config/access.ts';
import type { Authorization } from '../../memory/decisions.ts';
import type { ProjectState } from '../context.ts';
import type { MemoryChanges } from '../decision.ts';
import type { QuestionOf } from '../questions/table.ts';
import { amend, answer } from './answer.ts';
import { giveErrand, goOnWithErrands } from './errand-orders.ts';
import { addCard } from './new-cards.ts';
import type { Order, OrderOf } from './order.ts';
import { addDecision, reject, restore, rewind, setStatus } from './plan-orders.ts';
import { addHumansNote, resume, setBackup, stop } from './run-orders.ts';

/** What an order of the Human's changes. The engine writes the record first and the state last. */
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
  note: addHumansNote,
  'set-status': setStatus,
  reject,
  restore,
  rewind,
  errand: giveErrand,
  errands: goOnWithErrands,
  amend,
  add: addCard,
  decide: addDecision,
};

/** An order that cannot be carried out throws, and changes nothing. */
export function applyOrder<Type extends Applied>(files: ProjectState, order: OrderOf<Type>, now: number) {
  const state = structuredClone(files.state);
  return { ...ORDERS[order.type as Type]({ ...files, state }, order, now), state };
}
