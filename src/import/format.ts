import { describeProblem, type Problem } from '../base/errors.ts';
import type { Slot, SlotKind } from '../config/models.ts';
import type { CardDraft, ItemDraft } from '../memory/cards/render-card.ts';
import type { DecisionEntry } from '../memory/decisions.ts';
import type { Card } from '../memory/plan.ts';
import type { Source } from './source.ts';

/** A kind of plan. Each is a file in `formats/`, named in `detect.ts`. */
export interface Format {
  /** As `--format` takes it. */
  name: string;
  /** Ends the sentence "It has no tasks. This format lists them as". */
  looksLike: string;
  /** The option that only this format takes. */
  option?: keyof ReadOptions;
  recognizes(source: Source): boolean;
  read(source: Source, options: ReadOptions): ImportedPlan;
}

export interface ReadOptions {
  tag?: string;
  by?: string;
}

export interface ImportedPlan {
  tasks: ImportedTask[];
  /** Which of the file's plans this is, where one file can hold several or be used again for the next. */
  part?: string;
  /** For the Human: what was left out or changed. */
  remarks?: string[];
  /** What every worker should know. */
  contexts?: { file: string; text: string }[];
  decisions?: { file: string; entries: DecisionEntry[] };
  slots?: RoleSlot[];
}

/** Its `id` is the one it would like; a card may have that already. */
export interface ImportedTask extends Omit<CardDraft, 'dependsOn'> {
  /** Its number or ID in the source, by which it is known again under a new title. */
  key?: string;
  /** The heading that it stands under, which tells equal texts apart. */
  section?: string;
  /** The places, among the tasks, of those that it waits for. Without it, the tasks are done in order. */
  after?: number[];
  /** A task that is a card already is copied as it was written. */
  card?: Card;
}

export interface RoleSlot {
  role: string;
  kind: SlotKind;
  slot: Slot;
}

export const objectiveItem = (text: string): ItemDraft => ({ kind: 'objective', text, ticked: false });

export const remarkOn = (warning: Problem): string => `Warning: ${describeProblem(warning)}`;
