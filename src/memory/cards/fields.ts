import { nearest } from '../../base/nearest.ts';
import type { Label } from '../markdown/label.ts';
import type { Card, CardStatus, Item } from '../plan.ts';

export type ValueField = 'depends' | 'targets' | 'profile' | 'role' | 'risk' | 'status';

/** What a label opens: a field with a value, a list of items, or prose that is known to be part of a card. */
export type Field = ValueField | Item['kind'] | 'prose';

const SPELLINGS: Record<Field, string[]> = {
  depends: ['depends on', 'depends', 'dependencies', 'dependency', 'depends upon', 'blocked by'],
  targets: ['target files', 'target file', 'targets', 'target paths', 'allowed files', 'allowed paths'],
  profile: ['profile', 'pipeline profile'],
  role: ['role'],
  risk: ['risk', 'risk level'],
  status: ['status'],
  do: ['do', 'to do', 'todo', 'tasks'],
  objective: [
    ...['objective gates', 'objective gate', 'objective checks', 'gates', 'gate', 'checks'],
    ...['verification', 'verify', 'acceptance criteria', 'acceptance', 'done when', 'definition of done'],
  ],
  judgment: ['judgment gates', 'judgment gate', 'judgement gates', 'judgement gate', 'judgment', 'judgement'],
  prose: ['goal', 'out of scope'],
};

const FIELDS = new Map(
  Object.entries(SPELLINGS).flatMap(([field, names]) => names.map((name) => [name, field as Field] as const)),
);

/** Other names that people give a field. They are too loose to act on, but worth a warning. */
const LOOSE_NAMES: [RegExp, string][] = [
  [/^(?:judge?ment|review|subjective) (?:gate|check|criteri)/, 'judgment gates'],
  [/^(?!stop )(?:\p{L}+ ){1,3}gates$|^objective /u, 'objective gates'],
  [
    /^(?:success|exit|completion) criteria$|^(?:acceptance|verification) (?:test|check|step|command)s?$/,
    'objective gates',
  ],
  [/^(?:files|target|files to \p{L}+)$/u, 'target files'],
  [/^(?:requires|needs|prerequisites?|deps)$/, 'depends on'],
];

/** Words of their own that are one slip from a field's name. */
const NO_SLIPS = /^(?:goals|risks|r[ou]les?|task|states?|verified|dates?|.{0,3})$/;

export const isFieldName = (name: string): boolean => FIELDS.has(name.toLowerCase());

export const namesGates = (name: string): boolean =>
  ['objective', 'judgment'].includes(FIELDS.get(name.toLowerCase()) ?? '');

/** The field that an unknown label was likely meant as. */
export function fieldMeantBy({ name, marked }: Label): string | undefined {
  const loose = marked ? LOOSE_NAMES.find(([pattern]) => pattern.test(name))?.[1] : undefined;
  const near = NO_SLIPS.test(name) ? undefined : nearest(name, FIELDS.keys());
  return loose ?? (near && FIELDS.get(near) !== 'prose' ? near : undefined);
}

export function fieldOf(label: Label | undefined): Field | undefined {
  // "Objective: make it fast" states a goal; "### Objective" over a list opens the gates.
  if (label?.name === 'objective') return label.value ? 'prose' : 'objective';
  return label && FIELDS.get(label.name);
}

export const isItemKind = (field: Field | undefined): field is Item['kind'] =>
  field === 'do' || field === 'objective' || field === 'judgment';

export const riskIn = wordsFor<Card['risk']>({
  low: ['low'],
  normal: ['normal', 'medium', 'moderate'],
  high: ['high', 'critical'],
});

export const statusIn = wordsFor<CardStatus>({
  open: ['open', 'todo', 'to do', 'pending', 'planned', 'active', 'in-progress', 'in progress', 'not started'],
  done: ['done', 'complete', 'completed'],
  skipped: ['skipped', 'skip', 'cancelled', 'canceled'],
  parked: ['parked', 'deferred', 'on hold'],
});

/** Reads a value that starts with one of the words, and may go on with a remark. */
function wordsFor<Meaning extends string>(words: Record<Meaning, string[]>) {
  const meanings = Object.keys(words) as Meaning[];
  const pattern = new RegExp(`^\\P{L}{0,9}(${meanings.flatMap((each) => words[each]).join('|')})(?![\\p{L}-])`, 'iu');
  return (value: string): { meaning: Meaning; word: string } | undefined => {
    const word = pattern.exec(value)?.[1] ?? '';
    const meaning = meanings.find((each) => words[each].includes(word.toLowerCase()));
    return meaning && { meaning, word };
  };
}
