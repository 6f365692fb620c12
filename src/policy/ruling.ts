import type { Authorization } from '../memory/decisions.ts';
import type { Card, CardStatus } from '../memory/plan.ts';
import type { Question } from '../memory/question.ts';
import type { State } from '../memory/state.ts';

/** What an order of the Human's changes. The engine writes the record first and the state last. */
export interface Ruling {
  state: State;
  reply: string;
  /** The ID of the errand that the order gave. */
  errand?: string;
  record?: Omit<Authorization, 'at'>;
  card?: { id: string; status: CardStatus };
  /** To go at the end of the plan. */
  cards?: Card[];
  decision?: { title: string; text: string };
  settings?: Question['settings'];
  /** Gates that the project is to do without. */
  droppedGates?: string[];
  /** For the user's own settings, and for this machine. */
  granted?: Question['access'];
  waivesSandbox?: boolean;
}
