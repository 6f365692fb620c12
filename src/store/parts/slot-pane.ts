import { wrap } from '../../base/styled/lines.ts';
import { inline } from '../../base/styled/markdown.ts';
import { accent, dim, joined, type Text } from '../../base/styled/style.ts';
import { listOf, oneLine } from '../../base/text.ts';
import { MAIN, refusalOf, type SlotKind, slotsOf, teamOf } from '../../config/models.ts';
import { describeSlot, type Slot } from '../../config/slot.ts';
import { type Pane, widthInside } from '../panes/pane.ts';
import type { State } from '../state.ts';
import { isAlways } from './backup.ts';
import { readinessOf, readinessText } from './readiness.ts';
import { roleTitle } from './runs.ts';
import { adviceFor, sourceOf } from './slots.ts';

const ROWS = 5;
const MOST_ADVICE = 220;

/** The selected slot in full. It grows to hold a suggestion. */
export function slotPane(state: State, role: string, kind: SlotKind, width: number): Pane {
  const { config } = state.files;
  const rowsOf = (line: Text) => wrap(line, widthInside(width));
  const advice = adviceFor(state, role);
  const adviceRows = advice ? rowsOf(accent(oneLine(advice, MOST_ADVICE))) : [];
  const when = kind === 'primary' && config.roles.get(role)?.when;
  return {
    id: 'slot',
    title: `${roleTitle(state, role)}'s ${kind}`,
    width,
    height: ROWS + Math.max(0, adviceRows.length - 1),
    rows: [
      ...adviceRows,
      ...[...aboutSlot(state, role, kind), aboutCouncil(state, role)].filter(Boolean).flatMap(rowsOf),
      ...(when && !advice ? [dim(oneLine(when))] : []),
    ],
  };
}

function aboutSlot(state: State, role: string, kind: SlotKind): Text[] {
  const slot = slotsOf(state.files.config, role)[kind];
  if (!slot && kind === 'backup') return [dim('With no backup, a failed model is waited for. Enter chooses one.')];
  if (!slot) return [dim('No model is set. Enter chooses one.')];
  const source = sourceOf(state, role, kind);
  const rule = isAlways(state, role) ? 'It is used whenever the primary fails.' : 'It is used only after your yes.';
  const notes = [
    source && `It follows ${roleTitle(state, source)}; Enter gives it its own.`,
    role === MAIN && 'Roles without their own follow it.',
    kind === 'backup' && rule,
  ];
  return [aboutReadiness(state, slot), dim(joined(notes, ' '))];
}

function aboutReadiness(state: State, slot: Slot): Text {
  const check = readinessOf(state, slot).value;
  const refusal = refusalOf(state.files.config, slot);
  if (refusal) return refusal;
  if (check?.fix) return inline(`${check.text} ${check.fix}`);
  return joined([describeSlot(slot), check?.version && dim(check.version), readinessText(state, slot)]);
}

function aboutCouncil({ files: { config } }: State, role: string): Text {
  const team = teamOf(config, role).map(describeSlot);
  const noTopics = config.debate.length ? '' : ' It has no topics to meet on yet; + finds some.';
  return team.length > 1 && `Its council: ${listOf(team, 8)}.${noTopics}`;
}
