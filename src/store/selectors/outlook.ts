// Whether the work goes on, in words. The Why line, the replies and the way out all say it from here.

import { formatClock } from '../../base/text.ts';
import { decide } from '../../policy/decide.ts';
import type { Action } from '../../policy/decision.ts';
import { holds } from '../../policy/questions/table.ts';
import type { StoreState } from '../dashboard.ts';
import { conditionOf, faultText, isMoving } from './condition.ts';
import { runsInFlight } from './runs.ts';

/** What keeps the engine from the work, where the status, which comes from the files, cannot know it. */
export function obstacleOf(state: StoreState): string | undefined {
  const unseen = runsInFlight(state).length > 0 ? ' A worker may still finish, but nothing acts on its result.' : '';
  switch (conditionOf(state)) {
    case 'engine frozen':
      return `The engine does not answer, so the work stands still.${unseen}`;
    case 'engine died':
      return `The engine died, so the work stands still.${unseen}`;
    case 'held':
      return 'The work is held until the file is fixed.';
    default:
      return undefined;
  }
}

const decided = new WeakMap<StoreState['status'], Action[]>();

/** What a step in progress waits for, while other work goes on. */
export function waitOf(state: StoreState, id?: string): string | undefined {
  const { status, files, now } = state;
  const isInProgress = status.steps.some((step) => step.id === id && step.status === 'active');
  if (!id || status.state !== 'running' || !isInProgress || isMoving(state, id)) return undefined;
  if (!decided.has(status)) decided.set(status, decide(files, now));
  return decided.get(status)?.find(({ step, type }) => step === id && type === 'wait')?.reason;
}

/** What is printed once the dashboard has closed. A project at rest needs no word. */
export function partingWords(state: StoreState): string | undefined {
  const { status, files, engine } = state;
  switch (conditionOf(state)) {
    case 'running':
      return files.state.paused || files.state.onlyErrands
        ? 'Your request goes on, and no step is built. `pitwall` shows it again.'
        : 'The work goes on. `pitwall` shows it again, and `pitwall pause` stops it.';
    case 'watching':
      return 'Nothing is running, and a new card starts by itself. `pitwall pause` stops the watch.';
    case 'pausing':
      return 'It pauses once the work in hand is finished. `pitwall run` goes on.';
    case 'engine frozen':
      return `${obstacleOf(state)} \`pitwall pause --now\` ends it, with the work kept.`;
    case 'engine died':
      return `${obstacleOf(state)} Nothing is lost: \`pitwall run\` resumes.`;
    case 'held':
      return `${obstacleOf(state)} ${faultText(state)}`;
    case 'needs you':
      return [status.reason, nextTry(state)].filter(Boolean).join(' ');
    default:
      return engine === 'up' || files.state.jobs.length > 0 ? status.reason : undefined;
  }
}

function nextTry({ engine, files: { state }, now }: StoreState): string | undefined {
  const [question] = state.questions.filter(holds);
  if (question?.kind !== 'model-failure' || engine !== 'up' || state.paused) return undefined;
  return `The model is tried again at ${formatClock(question.outage.retryAt, now)}.`;
}
