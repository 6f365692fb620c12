// What the Models view says of a role's slots.

import { accent, bad, dim, inverse, joined, special, type Text } from '../../base/styled/style.ts';
import { MAIN, refusalOf, type SlotKind, slotsOf, teamOf } from '../../config/models.ts';
import { describeSlot } from '../../config/slot.ts';
import { recommendationFor } from '../../metrics/recommend.ts';
import type { State } from '../state.ts';
import { isAlways, isOnBackup } from './backup.ts';
import { MARK } from './marks.ts';
import { readinessText } from './readiness.ts';
import { roleTitle } from './runs.ts';

export const adviceFor = ({ history, files }: State, role: string): string | undefined =>
  recommendationFor(role, history.trials, files.config)?.text;

/** The role whose slot this one follows, if it has none of its own. */
export function sourceOf({ files }: State, role: string, kind: SlotKind): string | undefined {
  const own = files.config.models[role];
  const written = own?.[kind] ?? (kind === 'primary' ? own?.team?.[0] : undefined);
  if (typeof written === 'string') return written.slice(1);
  return written || role === MAIN ? undefined : MAIN;
}

export function slotText(state: State, role: string, kind: SlotKind, chosen: boolean): Text {
  const slot = slotsOf(state.files.config, role)[kind];
  const live = slot && isOnBackup(state, role) === (kind === 'backup');
  const name = slot ? describeSlot(slot) : 'none';
  const unchosen = slot ? name : dim(name);
  return [live ? MARK.live : ' ', ' ', chosen ? inverse(name) : unchosen];
}

export function stateText(state: State, role: string, kind: SlotKind): Text {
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
