import { Box } from 'ink';
import { inline } from '../../src/base/styled/markdown.ts';
import { accent, dim, spokenAs, warn } from '../../src/base/styled/style.ts';
import { codeSpan } from '../../src/memory/markdown/write.ts';
import { jobOf, runsOf } from '../../src/policy/context.ts';
import { describeRemedy } from '../../src/policy/status.ts';
import type { StoreState } from '../../src/store/dashboard.ts';
import { boundKeys, keyFor } from '../../src/store/keymap/bindings.ts';
import { type Key, keyLabel } from '../../src/store/keymap/key.ts';
import { obstacleOf, waitOf } from '../../src/store/selectors/outlook.ts';
import { runsInFlight, shownRun } from '../../src/store/selectors/runs.ts';
import { selectedStep } from '../../src/store/selectors/steps.ts';
import { type Size, useDashboard, useTerminalSize } from '../hooks/index.ts';
import { keysIn, LAST_KEYS, rowFor, viewNamed } from '../key-table.ts';
import { Area, Item, MARK } from '../ui/index.ts';
import { type KeyHint, KeyHints } from '../ui/KeyHints.tsx';

// What moves the work is named before what a view offers.
const FIRST = ['answer', 'start', 'pause', 'pause-now', 'zoom', 'worker', 'back'];

/** The keys that do something now. */
export function Footer() {
  return <KeyHints {...useDashboard(footerHints)} />;
}

function footerHints(state: StoreState): { hints: KeyHint[]; last: KeyHint[] } {
  const view = viewNamed(state.view);
  const active = keysIn(view);
  const hintFor = (row: Key): KeyHint[] => {
    const key = boundKeys(state, row).find((key) => !view.type || !/^\p{L}$/u.test(key));
    if (!key || rowFor(state, key) !== row) return [];
    const label = typeof row.label === 'function' ? row.label(state) : row.label;
    const twin = active.find(({ action }) => action === row.twin);
    const keys = [...(twin ? boundKeys(state, twin).slice(0, 1) : []), key];
    return label && !row.unless?.(state) ? [[keys.map(keyLabel).join(' '), label]] : [];
  };
  const rank = ({ action }: Key) => (FIRST.includes(action) || (action === 'new' && view.name === 'board') ? 0 : 1);
  const rows = active.filter((row) => row.label && !LAST_KEYS.includes(row)).sort((a, b) => rank(a) - rank(b));
  return { hints: rows.flatMap(hintFor), last: LAST_KEYS.flatMap(hintFor) };
}

const MOST_FEEDBACK_ROWS = 4;

const LOOKS = {
  busy: { lead: accent('…'), dimColor: true },
  done: { lead: MARK.passed },
  failed: { lead: MARK.failed, color: 'bad' },
  hint: { lead: spokenAs('', warn('›')) },
} as const;

/** A narrow screen needs a second row more than a wide one, and so gives it up later. */
export const whyRows = ({ width, height }: Size): number => (height >= (width < 110 ? 20 : 36) && width < 160 ? 2 : 1);

/** Why Main does what it does; or, for a while, what the last key had to say. Its height stays, so that panes do. */
export function WhyLine() {
  const { width, height } = useTerminalSize();
  const feedback = useDashboard((state) => state.feedback);
  const reason = useDashboard(reasonOf);
  const rows = whyRows({ width, height });
  const look = feedback ? { ...LOOKS[feedback.kind], wrap: MOST_FEEDBACK_ROWS } : { lead: dim('Why:'), wrap: rows };
  return (
    <Box paddingX={1} minHeight={rows} flexShrink={0}>
      <Area width={width - 2}>
        <Item {...look}>{inline(feedback ? feedback.text : reason)}</Item>
      </Area>
    </Box>
  );
}

/** With several at work, it is about the selected step. */
function reasonOf(state: StoreState): string {
  const { status, files } = state;
  const obstacle = obstacleOf(state);
  if (obstacle) return obstacle;
  if (status.state === 'idle' && status.steps.length + status.errands.length === 0)
    return 'There are no cards yet, so nothing runs.';
  const [count, step] = [runsInFlight(state).length, selectedStep(state)?.id];
  const wait = !files.state.paused && waitOf(state, step);
  if (wait) return wait;
  if (status.state !== 'running' || files.state.paused || count < 2 || !step) return statusReason(state);
  const run = runsOf(jobOf(files.state, step)).find(({ id }) => id === shownRun(state)?.id);
  return run?.reason ?? `${count} workers are running, and ${keyFor(state, 'worker')} goes through them.`;
}

/** A command is typed at the prompt here, and `run` has a key unless letters type. */
function statusReason(state: StoreState): string {
  const { reason, remedy, watching } = state.status;
  if (state.status.state === 'done' && !watching && !viewNamed(state.view).type)
    return `${reason} ${codeSpan(keyFor(state, 'new'))} releases it, or plans more.`;
  if (!remedy) return reason;
  const hasKey = remedy.command === 'run' && !viewNamed(state.view).type;
  return describeRemedy(remedy, hasKey ? keyFor(state, 'start') : `${keyFor(state, 'command')}${remedy.command}`);
}
