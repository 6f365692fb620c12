import { Box } from 'ink';
import { useEffect, useRef } from 'react';
import { union } from '../../src/base/data.ts';
import { inline } from '../../src/base/styled/markdown.ts';
import { accent, bad, dim, joined, type Styled, spokenAs, warn } from '../../src/base/styled/style.ts';
import { listOf, oneLine } from '../../src/base/text.ts';
import { describeSlot, MAIN, type Slot } from '../../src/config/models.ts';
import { loadResource, type Resource, type StoreState } from '../../src/store/dashboard.ts';
import { roleTitle } from '../../src/store/selectors/runs.ts';
import { slotFacts } from '../../src/store/selectors/slots.ts';
import type { SlotName } from '../../src/store/slices/dialog.ts';
import { checkSlot, listModels } from '../../src/store/sources/evidence.ts';
import { useDashboard, useKeyFor, useResource, useStoreApi } from '../hooks/index.ts';
import { MARK, Muted, Pane, SafeText } from '../ui/index.ts';

const MOST_ADVICE = 220;

/** The selected slot in full. Its height stays, so that the list does, unless it must hold a suggestion. */
export function SlotDetail({ target }: { target: SlotName }) {
  const { role, which } = target;
  const title = useDashboard((state) => roleTitle(state, role));
  const advice = useDashboard((state) => state.advice[role]);
  const use = useDashboard(({ files }) => files.config.roles.get(role)?.when);
  const hasTopics = useDashboard(({ files }) => files.config.debate.length > 0);
  const { slot, follows, isAlways, isOwn, refusal, lack, team } = useDashboard((state) => slotFacts(state, target));

  const [open, newKey] = [useKeyFor('open'), useKeyFor('new')];
  const obstacle = lack ? lackText(lack.slot, open) : refusal;
  const noSlot = which === 'backup' ? 'With no backup, a failed model is waited for.' : 'No model is set.';
  const notes = [
    isOwn && 'It is your own, and no part of the project.',
    follows && `It follows ${follows}; ${open} gives it its own.`,
    role === MAIN && 'Roles without their own follow it.',
    which === 'backup' && (isAlways ? 'It is used whenever the primary fails.' : 'It is used only after your yes.'),
  ];
  return (
    <Pane snug title={`${title}'s ${which}`}>
      {advice && <SafeText wrap>{accent(oneLine(advice, MOST_ADVICE))}</SafeText>}
      <Box flexDirection="column" height={advice ? 2 : 3} overflowY="hidden">
        {obstacle ? <SafeText wrap>{obstacle}</SafeText> : slot && <Readiness slot={slot} />}
        <Muted>{slot ? joined(notes, ' ') : `${noSlot} ${open} chooses one.`}</Muted>
        {team.length > 1 && (
          <SafeText wrap>
            Its council: {listOf(team.map(describeSlot), 8)}.
            {!hasTopics && ` It has no topics to meet on yet; ${newKey} finds some.`}
          </SafeText>
        )}
        {use && which === 'primary' && !advice && <SafeText dimColor>{oneLine(use)}</SafeText>}
      </Box>
    </Pane>
  );
}

const lackText = ({ harness }: Slot, open: string): string =>
  `The project names the harness ${harness}, which you have not defined. ${open} chooses a slot in its place.`;

function Readiness({ slot }: { slot: Slot }) {
  const readiness = useReadiness(slot);
  const { fix, text, version } = readiness.value ?? {};
  const told = fix ? inline(`${text} ${fix}`) : joined([describeSlot(slot), dim(version), readinessText(readiness)]);
  return <SafeText wrap>{told}</SafeText>;
}

// Each check launches a harness, so only Models and the picker ask, and the answers are kept.

const UNTRUSTED = { done: true, error: 'not checked before `pitwall trust`' };

function useCheck<Value>(key: string | undefined, check: (state: StoreState) => Promise<Value>): Resource<Value> {
  const { getState } = useStoreApi();
  const trusted = useDashboard((state) => state.trusted);
  const resource = useResource(trusted ? key : undefined, () => check(getState()), { keep: true });
  return trusted ? resource : UNTRUSTED;
}

export const useReadiness = (slot?: Slot) =>
  useCheck(
    slot && `slot ${describeSlot(slot)}`,
    async ({ files, rechecked }) => slot && checkSlot(slot, files.config, { fresh: rechecked }),
  );

export const useModels = (harness: string) =>
  useCheck(`models ${harness}`, ({ files }) => listModels(harness, files.config));

/** The listings of all these harnesses, in the order in which they came. They are asked for once `isWanted`. */
export function useAllModels(harnesses: string[], isWanted: boolean) {
  const dashboard = useStoreApi();
  const asks = useDashboard(({ trusted }) => trusted && isWanted);
  useEffect(() => {
    const { config } = dashboard.getState().files;
    for (const harness of asks ? harnesses : [])
      loadResource(dashboard, `models ${harness}`, () => listModels(harness, config));
  }, [dashboard, harnesses, asks]);

  const ready = useDashboard(({ resources }) => harnesses.filter((harness) => resources[`models ${harness}`]?.done));
  const arrived = useRef<string[]>([]);
  arrived.current = union(arrived.current, ready);
  const models = arrived.current.flatMap((harness) => {
    const listing = dashboard.getState().resources[`models ${harness}`] as ReturnType<typeof useModels> | undefined;
    return (listing?.value ?? []).map((model) => ({ harness, ...model }));
  });
  return { models, done: !asks || ready.length === harnesses.length };
}

export function readinessText(
  { done, value, error }: ReturnType<typeof useReadiness>,
  { isBrief = false } = {},
): Styled {
  if (!done) return dim([spokenAs('', '○ '), 'checking…']);
  if (value?.ready && value.fix) return warn(`? ${value.text}`);
  return value?.ready
    ? [spokenAs('', MARK.passed), ' ', dim(isBrief ? value.text.replace(/^ready,.*/, 'ready') : value.text)]
    : [MARK.failed, ' ', bad(value?.text ?? error)];
}
