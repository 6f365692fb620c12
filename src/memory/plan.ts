import type { Problem } from '../base/errors.ts';

/** `STEPS.md` as it was read. */
export interface Plan {
  /** The text above the first card, without its comments. */
  context: string;
  cards: Card[];
  /** Lines that look meant as a card, field or gate and were not read as one. */
  warnings: Problem[];
}

export type CardStatus = 'open' | 'done' | 'skipped' | 'parked';

export const isPutAside = (status: CardStatus): status is 'skipped' | 'parked' =>
  status === 'skipped' || status === 'parked';

export interface Card {
  id: string;
  title: string;
  line: number;
  /** The whole card as written, heading included. */
  text: string;
  /** The user's notes, oldest first. */
  notes: string[];
  /** The text without those, if it has any. */
  bareText?: string;
  /** Its lines that are no item, field or note. */
  prose: string[];
  /** Of what the card asks for: ticks, notes, written IDs, its Status and Race, line endings and trailing blanks do not change it. */
  digest: string;
  status: CardStatus;
  /** Whether a Status line, rather than the boxes, gave the status. */
  statusStated: boolean;
  /** IDs of cards in this plan, with the default (the card before) and ranges filled in. */
  dependsOn: string[];
  /** In lower case, with the line that names it. */
  profile?: { name: string; line: number };
  /** The specialist whose card it is, likewise. */
  role?: { name: string; line: number };
  risk: 'low' | 'normal' | 'high';
  /** How many builders race for it, if several do. */
  race?: number;
  /** Relative to the project's folder. Empty means the whole project. */
  targets: string[];
  items: CardItem[];
  /** Those of the plan's warnings that hold this card: a gate, a Status or a Race that is not read. */
  unread: Problem[];
}

export interface CardItem {
  /** As written, or the one that it will be given when the step opens. */
  id: string;
  kind: 'do' | 'objective' | 'judgment';
  text: string;
  ticked: boolean;
  line: number;
  /** What Main runs for an Objective gate. With none, a worker proves it. */
  commands: string[];
}

/** The letter in an item's ID, as in `S2.O1`. */
export const ITEM_LETTERS: Record<CardItem['kind'], string> = { do: 'D', objective: 'O', judgment: 'J' };
