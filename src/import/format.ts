import { describeProblem, type Problem } from '../base/errors.ts';
import type { Slot, SlotKind } from '../config/models.ts';
import type { CardDraft, ItemDraft } from '../memory/cards/render-card.ts';
import type { DecisionEntry } from '../memory/decisions.ts';
import type { Card } from '../memory/plan.ts';
import type { Source } from './source.ts';

/** A kind of plan. Each is a file in `formats/`, named in `reading.ts`. */
export interface Format {
  /** As `--format` takes it. */
  name: string;
  /** Ends the sentence "It has no tasks. This format lists them as". */
  looksLike: string;
  /** The option that only this format takes. */
  option?: keyof ReadOptions;
  /** The paths at which its tool keeps a plan. */
  home?: RegExp;
  /** The formats that its plans may also fit. */
  outranks?: string[];
  /** What its tool writes beside a plan. */
  companions?: string[];
  recognizes(source: Source): boolean;
  read(source: Source, options: ReadOptions): ImportedPlan;
}

export const GROUPINGS = ['section', 'box'];

export interface ReadOptions {
  tag?: string;
  by?: string;
}

export interface ImportedPlan {
  tasks: ImportedTask[];
  /** Ends the sentence "There is one card for". */
  grouping: string;
  bySection?: boolean;
  /** Which of the file's plans this is, where one file can hold several or be used again for the next. */
  part?: string;
  /** For the user: what was left out or changed. */
  remarks?: string[];
  /** What is in no task. It is about these tasks, unless it is about the whole project. */
  contexts?: { file: string; text: string; isAboutProject?: boolean }[];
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
  /** The source calls it done, but not all of its parts. */
  isReopened?: boolean;
  /** Follows the notes. Tools keep their own books there, so a change to it is no change to the task. */
  otherFields?: string;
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
