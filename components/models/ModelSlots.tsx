import { Box, Text, useIsScreenReaderEnabled } from 'ink';
import { firstToFit } from '../../src/base/styled/lines.ts';
import { accent, bad, dim, joined, type Styled, special, spokenAs } from '../../src/base/styled/style.ts';
import { plural } from '../../src/base/text.ts';
import { describeSlot, resolveSlots, type SlotKind } from '../../src/config/models.ts';
import { roleOf } from '../../src/policy/context.ts';
import { changeBackup, offerBackup, runCommand } from '../../src/store/actions/run-command.ts';
import { forgetLoaded, type StoreState } from '../../src/store/dashboard.ts';
import { sets } from '../../src/store/keymap/key.ts';
import { roleTitle } from '../../src/store/selectors/runs.ts';
import { isForMe, noBackup, rolesInUse, selectedSlot, shownRoles, slotFacts } from '../../src/store/selectors/slots.ts';
import { openDialog, type SlotName } from '../../src/store/slices/dialog.ts';
import { choose } from '../../src/store/slices/navigation.ts';
import { useClick, useDashboard, useKeyFor, useSize, useStoreApi } from '../hooks/index.ts';
import { Area, colorOf, Fill, Item, List, MARK, POINTER_WIDTH, SafeText, useInside } from '../ui/index.ts';
import type { View } from '../views/view.ts';
import { readinessText, SlotDetail, useReadiness } from './SlotDetail.tsx';

const chosenRole = (state: StoreState): string => selectedSlot(state).role;

const backup = (state: StoreState) => slotFacts(state, { role: chosenRole(state), which: 'backup' });

const noRole = (state: StoreState) => shownRoles(state).length === 0 && 'No role is selected.';

const MOST_SLOT_WIDTH = 52;

export const models: View = {
  name: 'models',
  title: 'Models',
  about: "each role's primary and backup, whether they are ready, and which is live.",
  opens: ['4', 'alt+m'],
  keys: [
    {
      action: 'open',
      keys: ['enter'],
      label: 'change',
      help: 'Pick the harness, model and effort of this slot.',
      unless: noRole,
      run: ({ setState }, state) => setState(openDialog({ kind: 'harness', target: selectedSlot(state) })),
    },
    {
      action: 'left',
      keys: ['left', 'h'],
      label: (state) => selectedSlot(state).which === 'backup' && 'primary',
      help: 'The primary.',
      run: sets(choose('slot', 'primary')),
    },
    {
      action: 'right',
      keys: ['right', 'l'],
      label: (state) => selectedSlot(state).which === 'primary' && 'backup',
      help: 'The backup.',
      run: sets(choose('slot', 'backup')),
    },
    {
      action: 'backup',
      keys: ['b'],
      label: (state) => (backup(state).isLive ? 'use primary' : 'use backup'),
      help: 'Switch the role to its backup, and back. It asks first, and your yes is recorded.',
      unless: (state) => noRole(state) || noBackup(state, chosenRole(state)),
      run: (dashboard, state) => offerBackup(dashboard, chosenRole(state)),
    },
    {
      action: 'always-backup',
      keys: ['a'],
      label: (state) => (backup(state).isAlways ? 'ask first' : 'always allow'),
      help: 'Let the role use its backup whenever its primary fails, or take that back.',
      unless: (state) => noRole(state) || noBackup(state, chosenRole(state)),
      run: (dashboard, state) =>
        backup(state).isAlways
          ? changeBackup(dashboard, chosenRole(state), 'never')
          : dashboard.setState(openDialog({ kind: 'backup', role: chosenRole(state), use: 'always' })),
    },
    {
      action: 'for-me',
      keys: ['m'],
      label: (state) => (isForMe(state) ? 'for the project' : 'for me'),
      help: "Make changes for you alone, in your own settings, or again for everyone, in the project's.",
      run: sets((state) => choose('audience', isForMe(state) ? 'shared' : 'mine')(state)),
    },
    {
      action: 'drop-mine',
      keys: ['backspace', 'delete'],
      label: (state) => !noRole(state) && slotFacts(state, selectedSlot(state)).isOwn && 'drop mine',
      help: "Drop this slot of your own, and go back to the project's.",
      unless: (state) =>
        noRole(state) || (!slotFacts(state, selectedSlot(state)).isOwn && 'This slot is not your own.'),
      run: (dashboard, state) =>
        runCommand(dashboard, `model ${chosenRole(state)} --clear --mine`, (api, project) =>
          api.setModel(project, { ...selectedSlot(state), choice: { kind: 'clear' }, audience: 'mine' }),
        ),
    },
    {
      action: 'filter',
      keys: ['f'],
      label: 'find',
      help: "Find a role by its name, or by its model's.",
      run: sets(openDialog({ kind: 'findRole' })),
    },
    {
      action: 'read',
      keys: ['v'],
      label: 'about',
      help: "Read the role's contract and relations.",
      unless: noRole,
      run: (dashboard, state) =>
        runCommand(dashboard, `roles ${chosenRole(state)}`, (api, project) => {
          const { config } = state.files;
          return { notice: api.rolePage(api.roleFacts(project, config.roles, roleOf(config, chosenRole(state)))) };
        }),
    },
    {
      action: 'role-graph',
      keys: ['V'],
      help: 'Draw the graph of all roles.',
      run: (dashboard, { files }) =>
        runCommand(dashboard, 'roles --graph', (api) => ({ notice: api.drawGraph(files.config.roles) })),
    },
    {
      action: 'recheck',
      keys: ['r'],
      label: 'recheck',
      help: 'Check the harnesses again. It spends nothing.',
      run: sets((state) => ({ ...forgetLoaded(state), rechecked: true })),
    },
  ],
  Component: ModelSlots,
};

function ModelSlots() {
  const { height } = useSize();
  const target = useDashboard((state) => !state.dialog && !noRole(state) && selectedSlot(state));
  return (
    <>
      <Fill usuallyTaken={5}>
        <Roles />
      </Fill>
      {target && height >= 12 && <SlotDetail target={target} />}
    </>
  );
}

function Roles() {
  const { setState } = useStoreApi();
  const { width, height } = useInside();
  const roles = useDashboard(shownRoles);
  const { role, which } = useDashboard(selectedSlot);
  const slot = useDashboard(({ files }) => resolveSlots(files.config, role)[which]);
  const search = useDashboard((state) => state.search);
  const change = useDashboard(isForMe) ? 'a change is for you alone' : 'a change applies at the next launch';

  const used = useDashboard(({ files }) => rolesInUse(files).length);
  const backKey = useKeyFor('back');

  const room = width - POINTER_WIDTH - ROLE_WIDTH;
  const hasUse = room >= USE_FROM;
  const slotWidth = Math.min(MOST_SLOT_WIDTH, Math.floor(room * (hasUse ? 0.3 : 0.5)));
  const useWidth = hasUse ? room - 2 * slotWidth : 0;
  const itemHeight = height > roles.length * 3 ? 3 : 2;
  return (
    <List
      name="models"
      title={['Models', search ? ` · "${search}"` : ` · ${plural(used, 'role')} in use`]}
      aside={spokenAs('', dim([MARK.live, ` is live · ${change}`]))}
      hint={roles.length * itemHeight >= height && `${roles.indexOf(role) + 1} of ${roles.length}`}
      items={roles}
      selected={roles.indexOf(role)}
      onSelect={(role) => setState(choose('models', role))}
      itemHeight={itemHeight}
      copy={() => (slot ? describeSlot(slot) : '')}
      empty={`No role matches. ${backKey} shows them all.`}
      head={
        <Box aria-hidden>
          <Text dimColor>
            {'Role'.padEnd(ROLE_WIDTH)}
            {'  Primary'.padEnd(slotWidth)}
            {'  Backup'.padEnd(slotWidth)}
            {useWidth > 0 && 'Used when'}
          </Text>
        </Box>
      }
    >
      {(role, isSelected) => (
        <SlotRow role={role} chosen={isSelected ? which : undefined} slotWidth={slotWidth} useWidth={useWidth} />
      )}
    </List>
  );
}

const ROLE_WIDTH = 15;
const USE_FROM = 130;

interface SlotRowProps {
  role: string;
  /** The slot under the pointer, if that is on this role. */
  chosen?: SlotKind;
  slotWidth: number;
  useWidth: number;
}

function SlotRow({ role, chosen, slotWidth, useWidth }: SlotRowProps) {
  const title = useDashboard((state) => roleTitle(state, role));
  const use = useDashboard(({ files }) => files.config.roles.get(role)?.when);
  const isUsed = useDashboard(({ files }) => rolesInUse(files).includes(role));
  const hasAdvice = useDashboard(({ advice }) => advice[role] !== undefined);
  return (
    <Box>
      <Area width={ROLE_WIDTH}>
        <SafeText bold={chosen !== undefined} dimColor={!isUsed && !chosen}>
          {title}
        </SafeText>
        {hasAdvice ? <Text color={colorOf('accent')}>◆ suggestion</Text> : !isUsed && <Text dimColor>not in use</Text>}
      </Area>
      {(['primary', 'backup'] as const).map((which) => (
        <Area key={which} width={slotWidth - 1} marginRight={1}>
          <SlotCell role={role} which={which} isChosen={which === chosen} isUsed={isUsed} />
        </Area>
      ))}
      {useWidth > 0 && (
        <SafeText width={useWidth} wrap={2}>
          {dim(use)}
        </SafeText>
      )}
    </Box>
  );
}

function SlotCell({ role, which, isChosen, isUsed }: SlotName & { isChosen: boolean; isUsed: boolean }) {
  const { slot, isLive, isAlways, isOwn, follows, refusal, lack, team } = useDashboard((state) =>
    slotFacts(state, { role, which }),
  );
  const { width } = useSize();
  const readiness = useReadiness(refusal || lack ? undefined : slot);
  const { getState, setState } = useStoreApi();
  const ref = useClick(
    () => getState().dialog || setState(({ chosen }) => ({ chosen: { ...chosen, models: role, slot: which } })),
  );
  const obstacle = lack ? 'you lack this harness' : refusal && 'not allowed';
  const notesWith = (standing: Styled) => [
    isOwn && accent('yours'),
    isAlways && accent('always'),
    which === 'primary' && team.length > 1 && special(`team of ${team.length}`),
    follows && dim(`as ${follows}`),
    obstacle ? [MARK.failed, ' ', bad(obstacle)] : standing,
  ];
  const notes = notesWith(readinessText(readiness));
  const brief = notesWith(readinessText(readiness, { isBrief: true }));
  const name = slot ? describeSlot(slot) : 'none';
  if (useIsScreenReaderEnabled())
    return <SafeText>{joined([`${which} ${name}`, isLive && 'live', ...(slot ? notes : [])], ', ')}.</SafeText>;
  return (
    <Box ref={ref} flexDirection="column">
      <Item
        lead={isLive ? (isUsed ? MARK.live : dim('●')) : ' '}
        inverse={isChosen}
        dimColor={!(slot && isUsed) && !isChosen}
        wrap={false}
      >
        {name}
      </Item>
      {slot && (
        <Item lead=" " wrap={false}>
          {firstToFit(width - 2, joined(notes), joined(brief))}
        </Item>
      )}
    </Box>
  );
}
