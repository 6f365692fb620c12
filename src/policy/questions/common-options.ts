// Options that several kinds of question have.

import * as z from 'zod';
import { assign, union } from '../../base/data.ts';
import { listOf, shortHash } from '../../base/text.ts';
import { type Access, describeAccess } from '../../config/access.ts';
import { MAIN } from '../../config/models.ts';
import type { CardStatus } from '../../memory/plan.ts';
import { cardOf, onJob, onStep, type Situation, titleOf } from '../context.ts';
import { recallMembers } from '../council/members.ts';
import { forgetRedGates } from '../gates/results.ts';
import { drop } from '../jobs/ending.ts';
import { widenScope } from '../stages/candidate.ts';
import { addNote } from '../stages/notes.ts';
import { objectionsTo, overrule } from '../stages/objections.ts';
import { forgetFailures } from '../stages/send-back.ts';
import { isErrandId } from '../state/errand.ts';
import type { Answer, Option } from './kind.ts';

/** Closing the question is all that it takes. */
export const nothingMore = (): void => {};

export const RETRY = 'Try again';

/** After trouble with the machine, which may also be why a gate was red. */
export const RETRY_MENDED: Option<unknown> = {
  label: RETRY,
  apply: onJob((context) => {
    forgetRedGates(context.job);
    recallMembers(context);
  }),
};

/** An audit's card is done and stays so, and most errands have none. */
const hasCardToLeave = ({ step, job }: Situation): boolean => job?.kind !== 'audit' && !isErrandId(step);

export const settingStatus =
  (status: CardStatus) =>
  ({ plan, step }: Situation, { outcome }: Answer<unknown>): void => {
    if (cardOf(plan, step)) outcome.statuses = [{ id: step, status }];
  };

export const dropping = (label: string): Option<unknown> => ({ label, apply: ({ state, step }) => drop(state, step) });

export type Leave = 'skip' | 'park' | 'drop';

export const LEAVE: Record<Leave, Option<unknown>> = {
  skip: { label: 'Skip this step and keep its work', when: hasCardToLeave, apply: settingStatus('skipped') },
  park: { label: 'Park this step for later', when: hasCardToLeave, apply: settingStatus('parked') },
  drop: { ...dropping('Do without it'), when: (situation) => !hasCardToLeave(situation) },
};

export const RELEASE_TESTS: Option<{ role?: string }> = {
  label: 'Allow the protected test to be changed',
  isNoteForCard: true,
  when: ({ attempt }, { role }) => Boolean(attempt?.protectedTests.length) && role !== MAIN,
  apply: onJob((context) => {
    addNote(context.job, `You may change ${listOf(context.attempt.protectedTests)}.`);
    forgetFailures(context);
    context.attempt.protectedTests = [];
  }),
};

export const OVERRULE: Option<unknown> = {
  label: 'Overrule the objection, and go on with the code as it is',
  when: (situation) => situation.kind === 'step' && objectionsTo(situation).length > 0,
  apply: onStep((context, { outcome }) => {
    const judges = union(objectionsTo(context).map(({ role }) => titleOf(context, role)));
    outcome.covers = `${listOf(judges)} on ${shortHash(context.attempt.candidate.tree)}`;
    overrule(context);
  }),
};

export const GRANT: Option<{ access?: Access }> = {
  label: 'Grant it to this project, in your own settings',
  detail: (_, { access }) => access && describeAccess(access),
  when: (_, { access }) => access !== undefined,
  apply({ job }, { question: { access }, outcome }) {
    assign(outcome, { granted: access, covers: access && describeAccess(access) });
    for (const attempt of job?.attempts ?? []) attempt.trials = {};
  },
};

/** Restores what was set aside, with no new run. */
export const WIDEN: Option<unknown> = {
  label: 'Widen the scope and restore those changes',
  when: ({ attempt }) => attempt?.wider !== undefined,
  apply: onStep(widenScope),
};

/** For a question that quotes output after its first line. */
export const firstLine = ({ text }: { text: string }): string => text.replace(/\n.*/s, '');

/** A specialist may be able to help. */
export const stuckFields = { stuck: z.boolean().optional() };
