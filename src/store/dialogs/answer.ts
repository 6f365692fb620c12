import { joined } from '../../base/styled/style.ts';
import { MAIN } from '../../config/models.ts';
import { editableOf } from '../../policy/errands/documents.ts';
import { needsNote, optionLabel } from '../../policy/options.ts';
import type { PutQuestion } from '../../policy/status.ts';
import { command } from '../command.ts';
import { failure, hint } from '../feedback.ts';
import { back } from '../navigation.ts';
import { headingOf, roundOf, waitOf, wholeQuestion } from '../parts/question.ts';
import { readWorld } from '../sources/world.ts';
import type { Change, Dashboard, State } from '../state.ts';
import { type Choice, compose } from './compose.ts';
import { pickSlot } from './slot-picker.ts';

/** The questions of a round follow each other at once, so an answer may come before the last has been taken. */
let answering = Promise.resolve(true);

export function answer(state: State, question: PutQuestion, round = roundOf(state, question)): Change {
  const choices = answersTo(state, question, round);
  const place = round.length > 1 && `${round.indexOf(question) + 1} of ${round.length}`;
  const worded = choices.findIndex(({ needs }) => needs);
  return compose(state, {
    name: question.id,
    title: joined([headingOf(state, question), place], ' · '),
    tone: 'warn',
    intro: wholeQuestion(question),
    send: choices,
    aside: (state) => waitOf(state, question),
    input: question.argv ? undefined : { label: 'Note', placeholder: 'optional: type to add your own words' },
    // Whoever types at a proposal means to object, and Enter must not take that for a yes.
    typingPicks: worded < 0 ? undefined : worded,
    words: { esc: 'later' },
  });
}

export function answersTo({ files }: State, question: PutQuestion, round: PutQuestion[] = []): Choice[] {
  const { outage, role = MAIN } = question;
  const answers = question.options.map(
    (option): Choice => ({
      ...optionLabel(question, option, files.config),
      needs: whatToType(option),
      send: (dashboard, note) => give(dashboard, question, option, note, round),
    }),
  );
  const editing = detour('Edit it yourself…', (dashboard) => amend(dashboard, question));
  if (editableOf(files.state, question) !== undefined) return answers.toSpliced(2, 0, editing);
  if (!outage) return answers;
  const kind = outage.backup ? 'backup' : 'primary';
  return [
    ...answers,
    detour('Choose another model…', ({ setState }) => setState((state) => pickSlot(state, role, kind))),
  ];
}

function whatToType(option: PutQuestion['options'][number]): string | undefined {
  if (!needsNote(option)) return undefined;
  return option === 'revise' ? 'type what is to change' : 'type your answer';
}

/** It leaves the question open, and the note with it. */
const detour = (label: string, go: (dashboard: Dashboard) => unknown): Choice => ({
  label,
  async send(dashboard) {
    await go(dashboard);
    return false;
  },
});

function give(dashboard: Dashboard, question: PutQuestion, option: string, note: string, round: PutQuestion[]) {
  const { getState, setState } = dashboard;
  const current = asItIsNow(dashboard, question);
  if (option === 'approve' && current && current.document !== question.document) {
    setState(hint('It was changed while you read it, so nothing is agreed. Press ! to read it again.'));
    return false;
  }
  const next = option === 'drop' ? undefined : round[round.indexOf(question) + 1];
  if (next) setState(answer(getState(), next, round));
  else if (getState().view === 'questions' && getState().status.questions.length === 1) setState(back);
  answering = answering.then(() => command(dashboard, 'answer', '--', question.id, option, ...(note ? [note] : [])));
  return answering;
}

/** Gives the proposal to the editor, and then puts the question again. */
export async function amend(dashboard: Dashboard, question: PutQuestion): Promise<void> {
  const { getState, setState, host } = dashboard;
  const { editProposal } = await import('../../engine/edit-proposal.ts');
  try {
    await editProposal(getState().setup.project, question, (file) => host.edit(file, 1));
    const edited = asItIsNow(dashboard, question);
    if (edited) setState(answer(getState(), edited));
  } catch (error) {
    setState(failure(error));
  }
}

function asItIsNow({ getState, setState }: Dashboard, { id }: PutQuestion): PutQuestion | undefined {
  setState((state) => readWorld(state.setup.project, state));
  return getState().status.questions.find((question) => question.id === id);
}
