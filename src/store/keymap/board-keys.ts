import { hasNoPlan } from '../selectors/condition.ts';
import { latestRun, liveRuns } from '../selectors/runs.ts';
import { GATES, noStep, selected, selectedStep } from '../selectors/steps.ts';
import { toFirstWorker } from '../selectors/workers.ts';
import { openDialog } from '../slices/dialog.ts';
import { choose, enter, read, selectStep } from '../slices/navigation.ts';
import { type Key, sets } from './key.ts';
import { DIFF_KEY, EDIT_KEY, FOLLOW_KEY, NOTE_KEY, REJECT_KEY, ROLE_KEYS, SLOTS_KEY, STORY_KEYS } from './step-keys.ts';

const MANY_STEPS = 12;

export const BOARD_KEYS: Key[] = [
  {
    keys: ['tab'],
    label: (state) => liveRuns(state).length > 0 && 'worker',
    help: "To the selected step's worker if it is live, else to the live one.",
    run: sets((state) => {
      const live = liveRuns(state);
      const stays = live.length === 0 || live.some(({ step }) => step === state.step);
      return { ...(stays ? selectStep(state.step) : toFirstWorker(state)), ...enter(state, 'worker') };
    }),
  },
  {
    keys: ['enter'],
    label: (state) =>
      hasNoPlan(state) ? 'plan' : (state.station !== undefined || liveRuns(state).length === 0) && 'open',
    help: "Open the selected role's latest run, or the gates' logs. With no steps yet, say what to build.",
    unless: (state) =>
      !hasNoPlan(state) &&
      state.station !== GATES &&
      !latestRun(state, selectedStep(state)?.id, state.station) &&
      'It has not run yet.',
    run: sets((state) => {
      if (hasNoPlan(state)) return openDialog({ kind: 'wish' })(state);
      if (state.station === GATES) return { ...enter(state, 'diff'), ...choose('diff', GATES)(state) };
      return { ...enter(state, 'worker'), run: undefined };
    }),
  },
  FOLLOW_KEY,
  DIFF_KEY,
  ...ROLE_KEYS,
  SLOTS_KEY,
  REJECT_KEY,
  EDIT_KEY,
  ...STORY_KEYS,
  { ...NOTE_KEY, label: undefined },
  {
    keys: ['v'],
    help: 'Read the card as it is written.',
    unless: noStep,
    run: sets((state) => {
      const card = selected(state)?.card;
      return card ? read(state, { kind: 'markdown', title: `The card of ${card.id}`, text: card.text }) : {};
    }),
  },
  {
    keys: ['f'],
    label: ({ status }) => status.steps.length > MANY_STEPS && 'filter',
    help: 'Filter the steps by ID, title or status.',
    run: sets((state) => openDialog({ kind: 'filter' }, state.filter)(state)),
  },
];
