// The keys of a diff, in whichever view it is.

import type { PatchLine } from '../../base/patch.ts';
import { isRejectable } from '../../policy/review/comments.ts';
import type { Annotation } from '../../review/annotations.ts';
import type { Diff, DiffFile } from '../../review/read-diff.ts';
import { beginComment, editLine, openPager } from '../actions/review.ts';
import type { Dashboard, KeyAction, StoreState } from '../dashboard.ts';
import { draftsToSend, hasSeveralChanges, shownRacer, stepsToSendBack } from '../selectors/diff.ts';
import { showsAllNew } from '../selectors/review.ts';
import { selectedStep } from '../selectors/steps.ts';
import { openDialog } from '../slices/dialog.ts';
import { focusOn, hint } from '../slices/navigation.ts';
import { keyFor } from './bindings.ts';
import { type Key, sets } from './key.ts';
import { focusedPane } from './pane-keys.ts';
import { REJECT_KEY } from './step-keys.ts';

/** What the cursor is on. Without a line, it is the file as a whole. */
export interface DiffTarget {
  diff: Diff;
  file: DiffFile;
  line?: PatchLine;
  draft?: Annotation;
}

/** What a diff on the screen lets keys do. */
export interface DiffControls {
  /** Above the files, it is only there `orFirst`. */
  target(orFirst?: boolean): DiffTarget | undefined;
  jump(to: 'file' | 'change', by: 1 | -1): void;
  /** Opens or closes what the cursor is on, and tells whether that is something that can. */
  toggle(): boolean;
  widen(): void;
  switchLayout(): void;
}

const controlsOn = ({ panes }: Dashboard) => [...panes].find(({ diff }) => diff)?.diff;

const onDiff =
  (act: (diff: DiffControls) => unknown): KeyAction =>
  (dashboard) => {
    const controls = controlsOn(dashboard);
    return controls ? act(controls) : dashboard.setState(hint('No diff is shown.'));
  };

const onTarget =
  (act: (dashboard: Dashboard, target: DiffTarget) => unknown, orFirst = false): KeyAction =>
  (dashboard) => {
    const target = controlsOn(dashboard)?.target(orFirst);
    return target ? act(dashboard, target) : dashboard.setState(hint('Move the cursor to a line of the diff first.'));
  };

const isStep = (state: StoreState): boolean => stepsToSendBack(state).length > 0;

export const COMMENT_KEYS: Key[] = [
  {
    action: 'comment',
    keys: ['c'],
    label: (state) => (isStep(state) || showsAllNew(state)) && 'comment',
    help: 'Comment on this line, or change your comment. It is kept until you send it.',
    unless: (state) =>
      shownRacer(state) !== undefined && "Comments go on the step's own change, and this is a racer's.",
    holdsKeys: true,
    run: onTarget(beginComment),
  },
  {
    action: 'reject',
    keys: ['x'],
    label(state) {
      const [count, [card]] = [draftsToSend(state).length, stepsToSendBack(state)];
      if (!card) return !showsAllNew(state) && 'drop';
      if (isRejectable(state.files.state, card)) return count > 0 ? `send back (${count})` : 'send back';
      return count > 0 && `send as notes (${count})`;
    },
    help: 'Send your comments back: as one rejection if the step has landed, and else as notes to its workers.',
    unless(state) {
      if (isStep(state)) return false;
      if (showsAllNew(state)) return `Comment on a line with ${keyFor(state, 'comment')} first.`;
      return selectedStep(state) ? REJECT_KEY.unless?.(state) : 'No step is selected.';
    },
    run(dashboard, state) {
      const steps = stepsToSendBack(state).map(({ id }) => id);
      return steps.length > 0
        ? dashboard.setState(openDialog({ kind: 'reject', steps }))
        : REJECT_KEY.run(dashboard, state);
    },
  },
];

export const DIFF_KEYS: Key[] = [
  {
    action: 'next-change',
    keys: ['.'],
    label: 'next change',
    help: 'The next change or remark.',
    run: onDiff((diff) => diff.jump('change', 1)),
  },
  { action: 'previous-change', keys: [','], help: 'The one before.', run: onDiff((diff) => diff.jump('change', -1)) },
  {
    action: 'next-file',
    keys: ['}'],
    label: 'next file',
    help: 'The next file.',
    run: onDiff((diff) => diff.jump('file', 1)),
  },
  { action: 'previous-file', keys: ['{'], help: 'The file before.', run: onDiff((diff) => diff.jump('file', -1)) },
  { action: 'edit', keys: ['e'], label: 'edit', help: 'Open this line in your editor.', run: onTarget(editLine) },
  {
    action: 'more-context',
    keys: ['m'],
    label: 'more context',
    help: 'More lines around the changes of this file, then all of it, then few again.',
    run: onDiff((diff) => diff.widen()),
  },
  {
    action: 'pager',
    keys: ['o'],
    label: 'pager',
    help: 'Open the diff in the pager that git uses.',
    unless: ({ trusted }) => !trusted && 'The project is not trusted, and its git settings may name the pager.',
    run: onTarget(openPager, true),
  },
  {
    action: 'side-by-side',
    keys: ['|'],
    help: 'Side by side, or one above the other.',
    run: onDiff((diff) => diff.switchLayout()),
  },
  {
    action: 'only-the-fix',
    keys: ['v'],
    label: ({ diffScope }) => (diffScope === 'latest' ? 'whole step' : 'only the fix'),
    help: 'Of a step that was done again, only the latest change, or the whole.',
    unless: (state) => !hasSeveralChanges(state) && 'This step has not been done again.',
    run: sets(({ diffScope }) => ({ diffScope: diffScope === 'latest' ? undefined : 'latest' })),
  },
  {
    action: 'open',
    keys: ['enter'],
    help: 'Open or close the file or the fold under the cursor. Else give the arrows to the files, or back.',
    run(dashboard) {
      const pane = focusedPane(dashboard);
      if (!pane?.diff?.toggle()) dashboard.setState(focusOn(pane?.name === 'patch' ? 'files' : 'patch'));
    },
  },
];
