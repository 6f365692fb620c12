import { listOf, oneLine } from '../../base/text.ts';
import { MAIN, refusalOf, type SlotKind, slotsOf, teamOf } from '../../config/models.ts';
import { describeSlot } from '../../config/slot.ts';
import { recommendationFor } from '../../metrics/recommend.ts';
import { titleOf } from '../../policy/files.ts';
import { command } from '../command.ts';
import { open } from '../dialogs/dialog.ts';
import { pickSlot } from '../dialogs/slot-picker.ts';
import type { Key } from '../keys/key.ts';
import { choose, chosenIndex } from '../navigation.ts';
import { listPane, POINTER } from '../panes/list.ts';
import { inside, type Pane, type Size, stacked } from '../panes/pane.ts';
import { isOnBackup, noBackup, toggleBackup } from '../parts/backup.ts';
import { MARK } from '../parts/marks.ts';
import { readinessOf, readinessText } from '../parts/readiness.ts';
import { roleTitle } from '../parts/runs.ts';
import type { State } from '../state.ts';
import { fit, wrap } from '../text/lines.ts';
import { inline } from '../text/markdown.ts';
import { accent, bad, dim, inverse, joined, special, type Text } from '../text/style.ts';
import type { View } from './view.ts';

const KINDS = ['primary', 'backup'] as const;
const ROLE_WIDTH = 15;
const DETAIL_ROWS = 5;
const SLOT_WIDTH = 52;
const MOST_ADVICE = 220;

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
      height >= 12 && !state.dialog && roles.length > 0 && detailPane(state, { width, height: DETAIL_ROWS });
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
                KINDS.map((kind) => slotText(state, role, kind, chosen)),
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

const adviceFor = ({ history, files }: State, role: string): string | undefined =>
  recommendationFor(role, history.trials, files.config)?.text;

const roleOf = (state: State): string => rolesOf(state)[chosenIndex(state, 'models', rolesOf(state), String)] ?? MAIN;

const kindOf = ({ chosen }: State): SlotKind => (chosen.slot === 'backup' ? 'backup' : 'primary');

const isAlways = ({ files }: State, role: string): boolean => files.state.backupAlways.includes(role);

/** The role whose slot this one follows, if it has none of its own. */
function sourceOf({ files }: State, role: string, kind: SlotKind): string | undefined {
  const own = files.config.models[role];
  const written = own?.[kind] ?? (kind === 'primary' ? own?.team?.[0] : undefined);
  return typeof written === 'string' ? written.slice(1) : written || role === MAIN ? undefined : MAIN;
}

function slotText(state: State, role: string, kind: SlotKind, chosen: boolean): Text {
  const slot = slotsOf(state.files.config, role)[kind];
  const live = slot && isOnBackup(state, role) === (kind === 'backup');
  const name = slot ? describeSlot(slot) : 'none';
  return [live ? MARK.live : ' ', ' ', chosen && kind === kindOf(state) ? inverse(name) : slot ? name : dim(name)];
}

function stateText(state: State, role: string, kind: SlotKind): Text {
  const slot = slotsOf(state.files.config, role)[kind];
  if (!slot) return '';
  const source = sourceOf(state, role, kind);
  const team = teamOf(state.files.config, role);
  const readiness = refusalOf(state.files.config, slot)
    ? [MARK.failed, ' ', bad('not allowed')]
    : readinessText(state, slot);
  return joined([
    kind === 'backup' && isAlways(state, role) && accent('always'),
    kind === 'primary' && team.length > 1 && special(`team of ${team.length}`),
    source && dim(`as ${roleTitle(state, source)}`),
    readiness,
  ]);
}

function detailPane(state: State, size: Size): Pane {
  const [role, kind] = [roleOf(state), kindOf(state)];
  const { config } = state.files;
  const slot = slotsOf(config, role)[kind];
  const check = slot && readinessOf(state, slot).value;
  const source = sourceOf(state, role, kind);
  const rule = isAlways(state, role) ? 'It is used whenever the primary fails.' : 'It is used only after your yes.';
  const lines = slot
    ? [
        refusalOf(config, slot) ??
          (check?.fix
            ? inline(`${check.text} ${check.fix}`)
            : joined([describeSlot(slot), check?.version && dim(check.version), readinessText(state, slot)])),
        dim(
          joined(
            [
              source && `It follows ${roleTitle(state, source)}; Enter gives it its own.`,
              role === MAIN && 'Roles without their own follow it.',
              kind === 'backup' && rule,
            ],
            ' ',
          ),
        ),
      ]
    : [
        dim(
          kind === 'backup'
            ? 'With no backup, a failed model is waited for. Enter chooses one.'
            : 'No model is set. Enter chooses one.',
        ),
      ];
  const rowsOf = (line: Text) => wrap(line, inside(size).width);
  const advice = adviceFor(state, role);
  const adviceRows = advice ? rowsOf(accent(oneLine(advice, MOST_ADVICE))) : [];
  const team = teamOf(config, role).map(describeSlot);
  const council =
    team.length > 1 &&
    `Its council: ${listOf(team, 8)}.${config.debate.length ? '' : ' It has no topics to meet on yet; + finds some.'}`;
  const when = kind === 'primary' && config.roles.get(role)?.when;
  return {
    ...size,
    height: size.height + Math.max(0, adviceRows.length - 1),
    id: 'slot',
    title: `${roleTitle(state, role)}'s ${kind}`,
    rows: [
      ...adviceRows,
      ...[...lines, council].filter(Boolean).flatMap(rowsOf),
      ...(when && !advice ? [dim(oneLine(when))] : []),
    ],
  };
}
