import { Box, Text, useIsScreenReaderEnabled } from 'ink';
import { accent, bad, dim, joined, special } from '../../src/base/styled/style.ts';
import type { SlotKind } from '../../src/config/models.ts';
import { describeSlot } from '../../src/config/slot.ts';
import { roleTitle } from '../../src/store/selectors/runs.ts';
import { slotFacts } from '../../src/store/selectors/slots.ts';
import type { SlotName } from '../../src/store/slices/dialog.ts';
import { useDashboard } from '../hooks/index.ts';
import { Area, colorOf, Item, MARK, SafeText } from '../ui/index.ts';
import { readinessText, useReadiness } from './readiness.ts';

export const ROLE_WIDTH = 15;

interface Props {
  role: string;
  /** The slot under the pointer, if that is on this role. */
  chosen?: SlotKind;
  slotWidth: number;
  useWidth: number;
}

export function SlotRow({ role, chosen, slotWidth, useWidth }: Props) {
  const title = useDashboard((state) => roleTitle(state, role));
  const use = useDashboard(({ files }) => files.config.roles.get(role)?.when);
  const hasAdvice = useDashboard(({ advice }) => advice[role] !== undefined);
  return (
    <Box>
      <Area width={ROLE_WIDTH}>
        <SafeText bold={chosen !== undefined}>{title}</SafeText>
        {hasAdvice && <Text color={colorOf('accent')}>◆ suggestion</Text>}
      </Area>
      {(['primary', 'backup'] as const).map((which) => (
        <Box key={which} marginRight={1}>
          <Area width={slotWidth - 1}>
            <SlotCell role={role} which={which} isChosen={which === chosen} />
          </Area>
        </Box>
      ))}
      <SafeText dimColor width={useWidth}>
        {use}
      </SafeText>
    </Box>
  );
}

function SlotCell({ role, which, isChosen }: SlotName & { isChosen: boolean }) {
  const { slot, isLive, isAlways, follows, refusal, team } = useDashboard((state) => slotFacts(state, { role, which }));
  const readiness = useReadiness(refusal ? undefined : slot);
  const notes = [
    isAlways && accent('always'),
    which === 'primary' && team.length > 1 && special(`team of ${team.length}`),
    follows && dim(`as ${follows}`),
    refusal ? [MARK.failed, ' ', bad('not allowed')] : readinessText(readiness),
  ];
  const name = slot ? describeSlot(slot) : 'none';
  if (useIsScreenReaderEnabled())
    return <SafeText>{joined([`${which} ${name}`, isLive && 'live', ...(slot ? notes : [])], ', ')}.</SafeText>;
  return (
    <>
      <Item lead={isLive ? MARK.live : ' '} inverse={isChosen} dimColor={!slot && !isChosen} wrap={false}>
        {name}
      </Item>
      {slot && (
        <Item lead=" " wrap={false}>
          {joined(notes)}
        </Item>
      )}
    </>
  );
}
