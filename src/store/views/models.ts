import { fit } from '../../base/styled/lines.ts';
import { accent, dim, type Text } from '../../base/styled/style.ts';
import { MAIN, type SlotKind } from '../../config/models.ts';
import { titleOf } from '../../policy/files.ts';
import { command } from '../command.ts';
import { open } from '../dialogs/dialog.ts';
import { pickSlot } from '../dialogs/slot-picker.ts';
import type { Key } from '../keys/key.ts';
import { choose, chosenIndex } from '../navigation.ts';
import { listPane, POINTER } from '../panes/list.ts';
import { inside, stacked } from '../panes/pane.ts';
import { isAlways, isOnBackup, noBackup, toggleBackup } from '../parts/backup.ts';
import { MARK } from '../parts/marks.ts';
import { roleTitle } from '../parts/runs.ts';
import { slotPane } from '../parts/slot-pane.ts';
import { adviceFor, slotText, stateText } from '../parts/slots.ts';
import type { State } from '../state.ts';
import type { View } from './view.ts';

const KINDS = ['primary', 'backup'] as const;
const ROLE_WIDTH = 15;
const SLOT_WIDTH = 52;

const side =
  (kind: SlotKind): Key['run'] =>
  ({ setState }, state) =>
    setState(choose(state, 'slot', kind));

const noRole = (state: State) => rolesOf(state).length === 0 && 'No role is selected.';

export const models: View = {
  name: 'models',
  title: 'Models',
  about: "each role's primary and backup, whether they are ready, and which is live.",
  opens: ['4', 'alt+m'],
  keys: [
    {
      keys: ['enter'],
      label: 'change',
      help: 'Pick the harness, model and effort of this slot.',
      unless: noRole,
      run: ({ setState }, state) => setState(pickSlot(state, roleOf(state), kindOf(state))),
    },
    {
      keys: ['left', 'h'],
      label: (state) => kindOf(state) === 'backup' && 'primary',
      help: 'The primary.',
      run: side('primary'),
    },
    {
      keys: ['right', 'l'],
      label: (state) => kindOf(state) === 'primary' && 'backup',
      help: 'The backup.',
      run: side('backup'),
    },
    {
      keys: ['b'],
      label: (state) => (isOnBackup(state, roleOf(state)) ? 'use primary' : 'use backup'),
      help: 'Switch the role to its backup, and back. It is recorded as your authorization.',
      unless: (state) => noRole(state) || noBackup(state, roleOf(state)),
      run: (dashboard, state) => toggleBackup(dashboard, roleOf(state)),
    },
    {
      keys: ['a'],
      label: (state) => (isAlways(state, roleOf(state)) ? 'ask first' : 'always allow'),
      help: 'Let the role use its backup whenever its primary fails, or take that back.',
      unless: (state) => noRole(state) || noBackup(state, roleOf(state)),
      run: (dashboard, state) =>
        command(dashboard, 'backup', roleOf(state), isAlways(state, roleOf(state)) ? 'never' : 'always'),
    },
    {
      keys: ['f'],
      label: 'find',
      help: 'Find a role by its name.',
      run: ({ setState }) =>
        setState(
          open({
            title: 'Find a role',
            input: { label: 'Role', placeholder: 'part of its name' },
            words: { enter: 'keep', esc: 'clear' },
            onText: (search) => ({ search }),
            submit() {},
          }),
        ),
    },
    {
      keys: ['v'],
      label: 'about',
      help: "Read the role's contract and relations.",
      unless: noRole,
      run: (dashboard, state) => command(dashboard, 'roles', '--', roleOf(state)),
    },
    { keys: ['V'], help: 'Draw the graph of all roles.', run: (dashboard) => command(dashboard, 'roles', '--graph') },
    {
      keys: ['r'],
      label: 'recheck',
      help: 'Check the harnesses again. It spends nothing.',
      run({ setState }, { evidence }) {
        evidence.checks.clear();
        evidence.rechecked = true;
        setState({});
      },
    },
  ],

  layout(state, { width, height }) {
    const roles = rolesOf(state);
    const detail =
      height >= 12 && !state.dialog && roles.length > 0 && slotPane(state, roleOf(state), kindOf(state), width);
    const size = { width, height: height - (detail ? detail.height : 0) };
    const column = Math.min(SLOT_WIDTH, Math.floor((inside(size).width - POINTER - ROLE_WIDTH) / 2));
    const hasRoomForUse = inside(size).width - ROLE_WIDTH - 2 * column >= 30;
    const across = (first: Text, cells: Text[]): Text => [
      fit(first, ROLE_WIDTH),
      cells.map((cell) => [fit(cell, column - 1), ' ']),
    ];
    const rowsEach = inside(size).height > roles.length * 3 ? 3 : 2;
    const list = listPane(
      {
        ...size,
        id: 'models',
        title: ['Models', state.search && ` · "${state.search}"`],
        hint:
          roles.length * rowsEach >= inside(size).height && `${roles.indexOf(roleOf(state)) + 1} of ${roles.length}`,
        aside: dim([MARK.live, ' is live · a change applies at the next launch']),
      },
      {
        items: roles,
        selected: roles.indexOf(roleOf(state)),
        select: (role) => choose(state, 'models', role),
        head: [dim(['  ', across('Role', ['  Primary', '  Backup']), hasRoomForUse && 'Used when'])],
        rowsEach,
        empty: 'No role matches. Esc shows them all.',
        draw: (role, chosen) =>
          [
            [
              across(
                roleTitle(state, role),
                KINDS.map((kind) => slotText(state, role, kind, chosen && kind === kindOf(state))),
              ),
              hasRoomForUse && dim(state.files.config.roles.get(role)?.when),
            ],
            across(
              adviceFor(state, role) && accent('◆ suggestion'),
              KINDS.map((kind) => ['  ', stateText(state, role, kind)]),
            ),
            '',
          ].slice(0, rowsEach),
      },
    );
    return stacked(list, detail);
  },
};

/** Main, the usual loop, the roles with a model of their own, and then the rest. */
function rolesOf({ files: { config }, search }: State): string[] {
  const usual = (config.profiles.get(config.profile) ?? []).map(({ role }) => role);
  const own = Object.keys(config.models).filter((role) => config.roles.has(role));
  return [...new Set([MAIN, ...usual, ...own, ...config.roles.keys()])].filter((role) =>
    `${role} ${titleOf(config, role)}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
}

const roleOf = (state: State): string => rolesOf(state)[chosenIndex(state, 'models', rolesOf(state), String)] ?? MAIN;

const kindOf = ({ chosen }: State): SlotKind => (chosen.slot === 'backup' ? 'backup' : 'primary');
