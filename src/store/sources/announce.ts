import { basename } from 'node:path';
import { questionTitle } from '../../policy/questions/options.ts';
import { isErrandId } from '../../policy/state/errand.ts';
import { conditionOf, progressOf } from '../selectors/condition.ts';
import type { Dashboard, State } from '../state.ts';

/** Keeps the window's title current, and rings once for each new question, a dead engine and the end of the plan. */
export function announce({ getState, subscribe, host }: Dashboard): () => void {
  host.setTitle(windowTitle(getState()));
  return subscribe((state, before) => {
    if (state.status === before.status && state.engine === before.engine && state.problem === before.problem) return;
    if (windowTitle(state) !== windowTitle(before)) host.setTitle(windowTitle(state));
    const news = newsOf(state, before);
    if (news) host.alert(`${basename(state.project.dir)}: ${news}`);
  });
}

function windowTitle(state: State): string {
  const { done, total } = progressOf(state);
  const asks = state.files.state.questions.length > 0 ? '(!) ' : '';
  return `${asks}${basename(state.project.dir)}: ${conditionOf(state)} ${done}/${total} · pitwall`;
}

function newsOf(state: State, before: State): string | undefined {
  const known = new Set(before.files.state.questions.map(({ id }) => id));
  const question = state.files.state.questions.find(({ id }) => !known.has(id));
  if (question)
    return `${isErrandId(question.step) ? '' : `${question.step}: `}${questionTitle(question, state.files.config)}`;
  if (state.engine === 'died' && before.engine === 'up') return 'The engine died.';
  return state.status.state === 'done' && before.status.state === 'running' ? 'The plan is finished.' : undefined;
}
