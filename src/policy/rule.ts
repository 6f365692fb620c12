import { answer } from './answer.ts';
import { amend } from './errands/documents.ts';
import { addCard } from './errands/new-cards.ts';
import { decideOrder, giveErrand, goOnWithErrands } from './errands/orders.ts';
import type { Files } from './files.ts';
import type { Order } from './order.ts';
import { reject, restore, rewind, setStatus } from './plan-orders.ts';
import type { Ruling } from './ruling.ts';
import { note, resume, setBackup, stop } from './run-orders.ts';

/** What an order changes. One that cannot be carried out throws, and changes nothing. */
export function rule(files: Files, order: Exclude<Order, { type: 'pause' }>, now: number): Ruling {
  const draft = { ...files, state: structuredClone(files.state) };
  switch (order.type) {
    case 'answer':
      return answer(draft, order.id, order.option, order.words, now);
    case 'resume':
      return resume(draft, order, now);
    case 'backup':
      return setBackup(draft, order);
    case 'stop':
      return stop(draft, order);
    case 'note':
      return note(draft, order);
    case 'set-status':
      return setStatus(draft, order);
    case 'reject':
      return reject(draft, order);
    case 'restore':
      return restore(draft, order);
    case 'rewind':
      return rewind(draft, order);
    case 'errand':
      return giveErrand(draft, order, now);
    case 'errands':
      return goOnWithErrands(draft, order);
    case 'amend':
      return amend(draft, order);
    case 'add':
      return addCard(draft, order);
    case 'decide':
      return decideOrder(draft, order);
  }
}
