import type { Line } from '../../src/base/styled/lines.ts';
import { inline } from '../../src/base/styled/markdown.ts';
import { accent, dim, joined, keycap, type Styled } from '../../src/base/styled/style.ts';
import { listOf, plural, shortHash, The } from '../../src/base/text.ts';
import { describeRacer, racerTitle } from '../../src/history/race.ts';
import type { StoreState } from '../../src/store/dashboard.ts';
import { keyFor } from '../../src/store/keymap/bindings.ts';
import { isMoving, isWorking } from '../../src/store/selectors/condition.ts';
import { type ShownDiff, shownDiff, shownRacer } from '../../src/store/selectors/diff.ts';
import { showsAllNew, toReview } from '../../src/store/selectors/review.ts';
import { liveRunsOf, roleTitle } from '../../src/store/selectors/runs.ts';
import { selected } from '../../src/store/selectors/steps.ts';
import { type Size, useDashboard } from '../hooks/index.ts';
import { MARK } from '../ui/index.ts';
import { useDiff } from './use-diff.ts';

const NO_DIFF: ShownDiff = { subject: '', source: {}, annotations: [], reasons: [] };

/** The diff of the selected step, or of all that is new, as the props of a `DiffPane`. */
export function useStepDiff(size: Size) {
  const shown = useDashboard(shownDiff) ?? NO_DIFF;
  const { title, lead, closing, empty } = useDashboard(wordsFor);
  const isLatest = useDashboard(({ diffScope }) => diffScope === 'latest');
  const { sides, commits = [] } = shown.source;
  const landed = !sides && commits.length < 3 && dim(commits.map(shortHash).join(' + '));
  const aside = joined([isLatest && 'only the fix', sides?.live ? [MARK.live, ' ', accent('live')] : landed]);
  return { diff: useDiff(shown, size, { lead, closing }), title, aside, empty };
}

function wordsFor(state: StoreState): { title: Styled; lead: Line[]; closing: Line[]; empty: string } {
  const none = { lead: [], closing: [], empty: 'This step has no changes to show.' };
  if (showsAllNew(state)) {
    const title = joined(['All that is new', plural(toReview(state).length, 'step')]);
    return { ...none, title, empty: 'Together, these steps change nothing.' };
  }
  const details = selected(state);
  if (!details) return { ...none, title: 'Changes' };
  const { step, job, history } = details;
  const { racer, against } = shownRacer(state) ?? {};
  if (racer)
    return {
      title: joined([step.id, `${racerTitle(racer)}${against ? ` against racer ${against.number}` : ''}`]),
      lead: [],
      closing: [{ body: dim(inline(describeRacer(racer))) }],
      empty: against ? 'There is no difference.' : 'It has changed nothing.',
    };
  const isAtWork = job !== undefined && step.status !== 'done';
  return {
    title: joined([step.id, step.title]),
    lead: sentBackLine(state, step.id, step.status),
    closing: history.passes.map(({ title, summary }) => ({
      lead: [MARK.passed, ' '],
      body: dim([`${title}: `, inline(summary)]),
    })),
    empty: isAtWork ? 'Nothing has changed yet. Each edit shows here as it is made.' : none.empty,
  };
}

/** Where a step stands that has been sent back. */
function sentBackLine(state: StoreState, id: string, status: string): Line[] {
  const hasLanded = state.files.state.review.some(({ step }) => step === id);
  if (status === 'done' || !hasLanded) return [];
  const workers = listOf(liveRunsOf(state, id).map(({ role }) => roleTitle(state, role)));
  const goesOn = isMoving(state, id) ? 'It is being done again.' : 'Nothing is working on it now.';
  const waits = isWorking(state) ? goesOn : [keycap(keyFor(state, 'start')), ' has it done again.'];
  const now = ['todo', 'active'].includes(status)
    ? waits
    : `It is ${status === 'waiting' ? 'waiting for you' : status}.`;
  return [{ lead: [MARK.sentBack, ' '], body: ['Open again. ', workers ? `${The(workers)} is at work.` : now] }];
}
