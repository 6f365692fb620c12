import { accent, bad, bold, dim, good, type Text, warn } from '../../base/styled/style.ts';
import { isPaused, jobOf } from '../../policy/files.ts';
import type { StepStatus } from '../../policy/status.ts';
import type { State } from '../state.ts';

/** Each has its own shape, so that none depends on its colour. */
export const MARK = {
  passed: good('✓'),
  failed: bad('✗'),
  sentBack: warn('←'),
  live: accent('●'),
  held: accent('◐'),
  waiting: bold(warn('!')),
  todo: dim('○'),
  skipped: dim('–'),
  parked: dim('‖'),
} satisfies Record<string, Text>;

export type Mark = keyof typeof MARK;

export function stepMark({ engine, files: { state } }: State, { id, status }: StepStatus): Text {
  const moves = engine === 'up' && (!isPaused(state, id) || jobOf(state, id)?.runs.length);
  if (status === 'active') return moves ? MARK.live : MARK.held;
  return status === 'done' ? MARK.passed : MARK[status];
}
