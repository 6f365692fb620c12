import type { PutQuestion } from '../../policy/questions/options.ts';
import { roundOf } from '../selectors/questions.ts';
import { openDialog } from '../slices/dialog.ts';
import { hint } from '../slices/feedback.ts';
import { back } from '../slices/navigation.ts';
import { readWorld } from '../sources/world.ts';
import type { Dashboard, State } from '../state.ts';
import { execute, perform } from './perform.ts';

interface Answer {
  question: PutQuestion;
  round: PutQuestion[];
  option: string;
  note: string;
}

/** The questions of a round follow each other at once, so an answer may come before the last has been taken. */
let answering = Promise.resolve(true);

export const putQuestion = (question: PutQuestion) => (state: State) =>
  openDialog({ kind: 'answer', question, round: roundOf(state, question) })(state);

export function giveAnswer(dashboard: Dashboard, { question, round, option, note }: Answer) {
  const { getState, setState } = dashboard;
  const current = asItIsNow(dashboard, question);
  if (option === 'approve' && current && current.document !== question.document) {
    setState(hint('It was changed while you read it, so nothing is agreed. Press ! to read it again.'));
    return false;
  }
  const next = option === 'drop' ? undefined : round[round.findIndex(({ id }) => id === question.id) + 1];
  if (next) setState(openDialog({ kind: 'answer', question: next, round }));
  else if (getState().view === 'questions' && getState().status.questions.length === 1) setState(back);

  answering = answering.then(() =>
    perform(dashboard, `answer ${question.id} ${option} ${note}`, async (api, project, observer) => {
      const answered = await api.answerQuestion(project, { id: question.id, option, note, resume: true }, observer);
      if (answered.kind !== 'command-approved') return answered;
      const { notice, failed } = await execute(dashboard, answered.argv);
      return { notice: `${answered.notice}\n${notice}`, failed };
    }),
  );
  return answering;
}

/** Gives the proposal to the editor, and then puts the question again. */
export async function amend(dashboard: Dashboard, question: PutQuestion): Promise<void> {
  const { editProposal } = await dashboard.loadApi();
  await editProposal(dashboard.getState().project, question, (file) => dashboard.host.edit(file, 1));
  const edited = asItIsNow(dashboard, question);
  if (edited) dashboard.setState(putQuestion(edited));
}

function asItIsNow({ getState, setState }: Dashboard, { id }: PutQuestion): PutQuestion | undefined {
  setState((state) => readWorld(state.project, state));
  return getState().status.questions.find((question) => question.id === id);
}
