import { useEffect } from 'react';
import { COMMENT_KEYS, DIFF_KEYS } from '../../src/store/keymap/diff-keys.ts';
import { REVIEW_KEYS, reviewStep } from '../../src/store/keymap/review-keys.ts';
import { DIFF_KEY } from '../../src/store/keymap/step-keys.ts';
import { entryInReview, reviewEntries } from '../../src/store/selectors/review.ts';
import { choose, focusOn } from '../../src/store/slices/navigation.ts';
import { DiffPane } from '../diff/DiffPane.tsx';
import { FileTree } from '../diff/FileTree.tsx';
import { useStepDiff } from '../diff/use-step-diff.ts';
import { clamp, useDashboard, useSize, useStoreApi } from '../hooks/index.ts';
import { Area, Muted, Pane } from '../ui/index.ts';
import type { View } from '../views/view.ts';
import { ReviewList } from './ReviewList.tsx';

export const review: View = {
  name: 'review',
  title: 'Review',
  about: 'the landed steps that you have not reviewed, with those that most need an eye first.',
  opens: ['8'],
  keys: [
    ...COMMENT_KEYS,
    ...REVIEW_KEYS,
    ...DIFF_KEYS,
    { ...DIFF_KEY, label: undefined, help: 'The step in Diff, with its gate logs.' },
  ],
  Component: Review,
};

const BESIDE_FROM = 110;
const LEAST_ROWS_WITH_LISTS = 15;

function Review() {
  useSteadySelection();
  if (useDashboard((state) => reviewEntries(state).length > 0)) return <Panes />;
  return (
    <Pane title="Nothing to review">
      <Muted>Each step that lands shows here, with what its judges doubted and its diff.</Muted>
    </Pane>
  );
}

/** It opens on the first. A step that lands meanwhile must not take that one's place under the user's hands. */
function useSteadySelection(): void {
  const { getState, setState } = useStoreApi();
  const id = useDashboard((state) => entryInReview(state)?.id);
  useEffect(() => {
    if (getState().chosen.review !== id) setState(choose('review', id));
  }, [getState, setState, id]);
  useEffect(
    () => () => {
      const state = getState();
      const comesBack = [state, ...state.trail].some(({ view }) => view === 'review');
      if (!comesBack) setState({ ...reviewStep()(state), ...focusOn()({ ...state, view: 'review' }) });
    },
    [getState, setState],
  );
}

/** On a narrow screen the lists lie above the diff, and grow while they have the arrows. */
function Panes() {
  const { width, height } = useSize();
  const count = useDashboard((state) => reviewEntries(state).length);
  const isInList = useDashboard(({ focus }) => (focus.review ?? 'patch') !== 'patch');
  const isBeside = width >= BESIDE_FROM;
  const left = isBeside ? clamp(Math.round(width * 0.27), 36, 52) : Math.round(width * 0.66);
  const strip = isInList
    ? Math.floor(height / 2)
    : height < LEAST_ROWS_WITH_LISTS
      ? 3
      : clamp(Math.round(height / 4), 5, 9);
  const listHeight = isBeside ? clamp(count + 2, 3, Math.round(height * 0.6)) : strip;
  const shown = useStepDiff(isBeside ? { width: width - left, height } : { width, height: height - strip });
  const tree = isBeside ? { width: left, height: height - listHeight } : { width: width - left, height: strip };
  return (
    <Area flexDirection={isBeside ? 'row' : 'column'}>
      <Area flexDirection={isBeside ? 'column' : 'row'}>
        <ReviewList width={left} height={listHeight} />
        <FileTree diff={shown.diff} {...tree} />
      </Area>
      <DiffPane {...shown} />
    </Area>
  );
}
