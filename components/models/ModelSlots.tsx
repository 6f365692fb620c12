import { Box, Text } from 'ink';
import { dim, spokenAs } from '../../src/base/styled/style.ts';
import { MODEL_KEYS } from '../../src/store/keymap/model-keys.ts';
import { selectedSlot, shownRoles } from '../../src/store/selectors/slots.ts';
import { choose } from '../../src/store/slices/navigation.ts';
import { useDashboard, useSize, useStoreApi } from '../hooks/index.ts';
import { Fill, List, MARK, POINTER, useInside } from '../ui/index.ts';
import type { View } from '../views/view.ts';
import { SlotDetail } from './SlotDetail.tsx';
import { ROLE_WIDTH, SlotRow } from './SlotRow.tsx';

const MOST_SLOT_WIDTH = 52;

export const models: View = {
  name: 'models',
  title: 'Models',
  about: "each role's primary and backup, whether they are ready, and which is live.",
  opens: ['4', 'alt+m'],
  keys: MODEL_KEYS,
  Component: ModelSlots,
};

function ModelSlots() {
  const { height } = useSize();
  const target = useDashboard((state) =>
    state.dialog || shownRoles(state).length === 0 ? undefined : selectedSlot(state),
  );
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
  const search = useDashboard((state) => state.search);

  const slotWidth = Math.min(MOST_SLOT_WIDTH, Math.floor((width - POINTER - ROLE_WIDTH) / 2));
  const spare = width - POINTER - ROLE_WIDTH - 2 * slotWidth;
  const useWidth = spare >= 28 ? spare : 0;
  const itemHeight = height > roles.length * 3 ? 3 : 2;
  return (
    <List
      name="models"
      title={['Models', search && ` · "${search}"`]}
      aside={spokenAs('', dim([MARK.live, ' is live · a change applies at the next launch']))}
      hint={roles.length * itemHeight >= height && `${roles.indexOf(role) + 1} of ${roles.length}`}
      items={roles}
      selected={roles.indexOf(role)}
      onSelect={(role) => setState(choose('models', role))}
      itemHeight={itemHeight}
      empty="No role matches. Esc shows them all."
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
