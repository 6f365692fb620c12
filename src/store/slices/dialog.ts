import type { SlotKind } from '../../config/models.ts';
import type { Slot } from '../../config/slot.ts';
import type { PutQuestion } from '../../policy/questions/options.ts';
import type { Change, State } from '../state.ts';
import { type Field, fieldWith } from './field.ts';
import { scrollTo } from './navigation.ts';

export interface SlotName {
  role: string;
  which: SlotKind;
}

/** Each kind has a component in `components/dialogs/`, which gets the rest as its props. */
export type DialogRequest =
  | { kind: 'search' | 'filter' | 'findRole' | 'prompt' | 'talk' | 'quit' | 'beforeYouGo' | 'newWork' }
  | { kind: 'wish' | 'spec' | 'card' | 'import' | 'specialist' | 'decision' | 'debate' | 'release' }
  | { kind: 'target'; role: string; text: string }
  | { kind: 'reject' | 'note' | 'drop' | 'stop'; step: string }
  | { kind: 'answer'; question: PutQuestion; round: PutQuestion[] }
  | { kind: 'harness'; target: SlotName }
  | { kind: 'model'; target: SlotName; harness: string }
  | { kind: 'effort'; target: SlotName; slot: Slot; efforts: string[] };

export interface DialogSlice {
  /** Only a key opens, moves or closes it. `cursor` is the option under the pointer, once that has been moved. */
  dialog?: { request: DialogRequest; field: Field; cursor?: number };
  /** By `draftName`, words that were put aside or refused. */
  drafts: Record<string, string | undefined>;
  /** Command lines, oldest first. */
  typed: string[];
}

export const draftName = (request: DialogRequest): string =>
  request.kind === 'answer' ? request.question.id : request.kind;

/** It opens with its draft, and `text` after that. */
export const openDialog =
  (request: DialogRequest, text = '') =>
  (state: State): Change => ({
    ...scrollTo('dialog')(state),
    dialog: { request, field: fieldWith((state.drafts[draftName(request)] ?? '') + text) },
    feedback: undefined,
  });

export const setField =
  (field: Field) =>
  ({ dialog }: State) => ({ dialog: dialog && { ...dialog, field } });

export const keepDraft = (request: DialogRequest, text?: string) => (state: State) => ({
  drafts: { ...state.drafts, [draftName(request)]: text },
});
