import { formatDuration, formatTokens } from '../../base/format.ts';
import type { Line } from '../../base/styled/lines.ts';
import { spacedOut } from '../../base/styled/lines.ts';
import { inline } from '../../base/styled/markdown.ts';
import { accent, bold, dim, joined, type Text, warn } from '../../base/styled/style.ts';
import { type Page, pagePane } from '../panes/page.ts';
import type { Frame, Pane, Size } from '../panes/pane.ts';
import type { RunRecord } from '../sources/history.ts';
import type { State } from '../state.ts';
import { stopwatch } from './figures.ts';
import { MARK } from './marks.ts';
import { noteLines } from './run-notes.ts';
import { isLive, runTitle, shortName, slotOfRun, verdictText } from './runs.ts';

const NO_OUTPUT_YET = 'Waiting for its first output.';
const SILENT_AFTER_MS = 15_000;
const GATE_TAIL_BYTES = 16 * 1024;

/** A run's transcript, kept at its end. */
export function outputPane(
  state: State,
  run: RunRecord,
  frame: Pick<Frame, 'id' | 'width' | 'height'>,
  head: Line[] = [],
): Pane {
  const live = isLive(state, run);
  const isSilent = live && silentFor(state, run) !== undefined;
  return pagePane(
    state,
    {
      ...frame,
      id: `${frame.id} ${run.id}`,
      title: joined([bold(runTitle(state, run)), frame.width < 64 ? shortName(run.slot) : slotOfRun(run)]),
      aside: live ? (troubleOf(state, run) ?? progressText(state, run)) : verdictText(state, run),
      hint: isSilent && `it is ended after ${formatDuration(state.files.config.limits.idle)} of silence`,
    },
    { ...transcriptOf(state, run), head, follows: true },
  );
}

function transcriptOf(state: State, run: RunRecord): Page {
  const { feed, transcript } = state.evidence.output(run.id);
  const { items, dropped } = feed.lines;
  const isCut = dropped > 0 || transcript.skippedBytes > 0;
  // The note about earlier output is a line before the first.
  const page = (...parts: Line[][]) => ({ lines: spacedOut(parts), dropped: dropped - Number(isCut) });
  const ending: Line[] = run.end
    ? [{ lead: [bold(verdictText(state, run)), '  '], body: inline(run.end.summary) }, ...noteLines(state, run)]
    : [];
  if (items.length > 0) return page(isCut ? [dim(`… earlier output: pitwall log ${run.id}`), ...items] : items, ending);
  if (run.end?.outcome === 'failure') return page(ending);
  return page([dim(isLive(state, run) ? NO_OUTPUT_YET : 'It printed nothing, or its log has been pruned.')], ending);
}

function progressText(state: State, run: RunRecord): Text {
  const context = contextOf(state, run);
  return joined([context && dim(`context ${context}`), accent(stopwatch(state.now - run.startedAt))]);
}

export function gatePane(state: State, gate: { at: number; command: string; log: string }, size: Size): Pane {
  const frame = {
    ...size,
    id: `gate ${gate.log}`,
    title: joined([bold('Gate'), gate.command]),
    aside: accent(stopwatch(state.now - gate.at)),
  };
  const lines = state.evidence.log(gate.log, GATE_TAIL_BYTES) ?? [];
  return pagePane(state, frame, {
    lines: lines.some(Boolean) ? lines : [dim(NO_OUTPUT_YET)],
    follows: true,
  });
}

/** How full the model's window is, or failing that how large the request. */
export function contextOf({ evidence }: State, run: RunRecord): string | undefined {
  const { contextTokens, contextWindow } = evidence.output(run.id).transcript.usage();
  if (contextTokens === undefined) return undefined;
  return contextWindow ? `${Math.round((100 * contextTokens) / contextWindow)}%` : formatTokens(contextTokens);
}

function silentFor({ now, evidence }: State, run: RunRecord): number | undefined {
  const ms = now - (evidence.output(run.id).transcript.lastOutputAt() ?? run.startedAt);
  return ms >= SILENT_AFTER_MS ? ms : undefined;
}

export function troubleOf(state: State, run: RunRecord): Text {
  const { feed } = state.evidence.output(run.id);
  const silent = silentFor(state, run);
  const stopping = state.files.state.jobs.some(({ runs }) => runs.some(({ id, stop }) => id === run.id && stop));
  const troubles = [
    stopping && 'stopping',
    feed.retries > 0 && `retry ${feed.retries}`,
    silent !== undefined && `silent ${formatDuration(silent)}`,
  ];
  return troubles.some(Boolean) ? [MARK.waiting, ' ', warn(joined(troubles))] : undefined;
}
