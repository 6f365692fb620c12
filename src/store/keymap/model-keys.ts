import { roleOf } from '../../policy/context.ts';
import { perform } from '../actions/perform.ts';
import { setBackup, toggleBackup } from '../actions/work.ts';
import { isAlways, isOnBackup, noBackup, selectedSlot, shownRoles } from '../selectors/slots.ts';
import { openDialog } from '../slices/dialog.ts';
import { choose } from '../slices/navigation.ts';
import { forgetLoaded } from '../slices/resources.ts';
import type { State } from '../state.ts';
import { type Key, sets } from './key.ts';

const role = (state: State): string => selectedSlot(state).role;

const noRole = (state: State) => shownRoles(state).length === 0 && 'No role is selected.';

export const MODEL_KEYS: Key[] = [
  {
    keys: ['enter'],
    label: 'change',
    help: 'Pick the harness, model and effort of this slot.',
    unless: noRole,
    run: ({ setState }, state) => setState(openDialog({ kind: 'harness', target: selectedSlot(state) })),
  },
  {
    keys: ['left', 'h'],
    label: (state) => selectedSlot(state).which === 'backup' && 'primary',
    help: 'The primary.',
    run: sets(choose('slot', 'primary')),
  },
  {
    keys: ['right', 'l'],
    label: (state) => selectedSlot(state).which === 'primary' && 'backup',
    help: 'The backup.',
    run: sets(choose('slot', 'backup')),
  },
  {
    keys: ['b'],
    label: (state) => (isOnBackup(state, role(state)) ? 'use primary' : 'use backup'),
    help: 'Switch the role to its backup, and back. It is recorded as your authorization.',
    unless: (state) => noRole(state) || noBackup(state, role(state)),
    run: (dashboard, state) => toggleBackup(dashboard, role(state)),
  },
  {
    keys: ['a'],
    label: (state) => (isAlways(state, role(state)) ? 'ask first' : 'always allow'),
    help: 'Let the role use its backup whenever its primary fails, or take that back.',
    unless: (state) => noRole(state) || noBackup(state, role(state)),
    run: (dashboard, state) => setBackup(dashboard, role(state), isAlways(state, role(state)) ? 'never' : 'always'),
  },
  { keys: ['f'], label: 'find', help: 'Find a role by its name.', run: sets(openDialog({ kind: 'findRole' })) },
  {
    keys: ['v'],
    label: 'about',
    help: "Read the role's contract and relations.",
    unless: noRole,
    run: (dashboard, state) =>
      perform(dashboard, `roles ${role(state)}`, (api, project) => {
        const { config } = state.files;
        return { notice: api.rolePage(api.roleFacts(project, config.roles, roleOf(config, role(state)))) };
      }),
  },
  {
    keys: ['V'],
    help: 'Draw the graph of all roles.',
    run: (dashboard, { files }) =>
      perform(dashboard, 'roles --graph', (api) => ({ notice: api.drawGraph(files.config.roles) })),
  },
  {
    keys: ['r'],
    label: 'recheck',
    help: 'Check the harnesses again. It spends nothing.',
    run: sets((state) => ({ ...forgetLoaded(state), rechecked: true })),
  },
];
