// Keys that shape the plan.

import type { CardStatus } from '../../memory/plan.ts';
import { moveByOne, reversedWaits } from '../../memory/rearrange.ts';
import { cardOf } from '../../policy/context.ts';
import { runCommand } from '../actions/run-command.ts';
import type { KeyAction, StoreState } from '../dashboard.ts';
import { selectedStep } from '../selectors/steps.ts';
import { openDialog } from '../slices/dialog.ts';
import { selectStep } from '../slices/navigation.ts';
import { type Key, sets } from './key.ts';

const selectedCard = (state: StoreState) => cardOf(state.files.plan, selectedStep(state)?.id ?? '');

const noCard = (state: StoreState) => !selectedCard(state) && 'No card is selected.';

/** Why the selected card cannot be given a status. */
const cannotBecome = (wanted: CardStatus) => (state: StoreState) => {
  const { id, status } = selectedCard(state) ?? {};
  if (status === wanted || (status === 'done' && wanted !== 'open')) return `${id} is ${status}.`;
  return noCard(state);
};

const asks = (kind: 'skip' | 'park' | 'reopen') =>
  sets((state) => openDialog({ kind, step: selectedCard(state)?.id ?? '' })(state));

/** The footer names them only for a card that the user has picked and that has not begun. */
const onWaitingCard = (word: string) => (state: StoreState) =>
  state.step !== undefined && selectedStep(state)?.status === 'todo' && word;

export const STATUS_KEYS: Key[] = [
  {
    action: 'skip',
    keys: ['X'],
    label: onWaitingCard('skip'),
    help: 'Skip the card. What depends on it goes on.',
    unless: cannotBecome('skipped'),
    run: asks('skip'),
  },
  {
    action: 'park',
    keys: ['Z'],
    label: onWaitingCard('park'),
    help: 'Park the card. What depends on it waits.',
    unless: cannotBecome('parked'),
    run: asks('park'),
  },
  {
    action: 'reopen',
    keys: ['O'],
    label: (state) => selectedCard(state)?.status !== 'done' && 'reopen',
    help: 'Open a skipped, parked or finished card again.',
    unless: cannotBecome('open'),
    run: asks('reopen'),
  },
];

/** Passing a card that it waits for, or that waits for it, is asked about. */
const move =
  (direction: 'up' | 'down'): KeyAction =>
  (dashboard, state) => {
    const { cards } = state.files.plan;
    const step = selectedCard(state)?.id ?? '';
    const move = moveByOne(cards, step, direction);
    dashboard.setState(selectStep(step));
    if (move && reversedWaits(cards, move).length > 0) return dashboard.setState(openDialog({ kind: 'move', move }));
    return runCommand(dashboard, `move ${step} ${direction}`, (api, project) =>
      api.moveStep(project, { step, to: direction }),
    );
  };

export const PLAN_KEYS: Key[] = [
  { action: 'move-up', keys: ['K', 'shift+up'], help: 'Move the card up.', unless: noCard, run: move('up') },
  {
    action: 'move-down',
    keys: ['J', 'shift+down'],
    label: onWaitingCard('move'),
    twin: 'move-up',
    help: 'Move the card down.',
    unless: noCard,
    run: move('down'),
  },
  ...STATUS_KEYS,
  {
    action: 'add',
    keys: ['a'],
    help: 'Add a card, with its targets and a gate.',
    run: sets(openDialog({ kind: 'card' })),
  },
  {
    action: 'lanes',
    keys: ['L'],
    help: 'Change how many steps are worked on at once.',
    run: sets(openDialog({ kind: 'lanes' })),
  },
];
