import { useMemo } from 'react';
import { formatTokens } from '../../src/base/format.ts';
import { indented, type Line, linesOf, partsOf } from '../../src/base/styled/lines.ts';
import { markdownLines } from '../../src/base/styled/markdown.ts';
import { accent, bold, dim, joined, keycap, type Styled, special, warn } from '../../src/base/styled/style.ts';
import { plural, The } from '../../src/base/text.ts';
import { MAIN } from '../../src/config/models.ts';
import { titleOf } from '../../src/policy/context.ts';
import type { Errand } from '../../src/policy/errands/kind.ts';
import { pressureOf } from '../../src/policy/errands/talk.ts';
import { holdingQuestion } from '../../src/policy/questions/table.ts';
import { liveRunsOf, roleTitle, slotOfRun } from '../../src/store/selectors/runs.ts';
import type { State } from '../../src/store/state.ts';
import { questionLines } from '../dialogs/question-text.ts';
import { useDashboard } from '../hooks/index.ts';
import { MARK, ScrollText, stopwatch, when } from '../ui/index.ts';
import { feedLine } from '../worker/run-text.ts';

const LIVE_LINES = 6;

const INVITATION: Line[] = [
  'Type to talk to Main. It reads the plan, the decisions, recent events and the code.',
  dim('It writes no code. What it wants done it proposes as commands, which run only on your yes.'),
  '',
  ...indented(['"Where do we stand?"', '"Why did the last attempt fail?"', '"We no longer need receipts."'].map(dim)),
];

/** The turns with Main and the specialists' reports, then what is still being answered and what Main proposes. */
export function Conversation({ width }: { width: number }) {
  const past = usePastLines();
  const present = useDashboard(presentLines);
  const context = useDashboard(contextNotes);
  const lines = [...past, ...present].slice(1);
  const isBegun = lines.length > 0;
  return (
    <ScrollText
      name="conversation"
      title="Conversation"
      autoFocus
      width={width}
      {...context}
      lines={isBegun ? lines : INVITATION}
      follows={isBegun}
    />
  );
}

function usePastLines(): Line[] {
  const { checkpoint, folds, turns } = useDashboard(({ files }) => files.state.conversation);
  const reports = useDashboard(({ journal }) => journal.reports);
  const config = useDashboard(({ files }) => files.config);
  const today = useDashboard(({ now }) => new Date(now).setHours(0, 0, 0, 0));
  return useMemo(() => {
    const exchanges = [
      ...turns.map(({ human, main, at }) => ({ role: MAIN, request: human, report: main, at })),
      ...reports.map(({ role, request = '', report, at }) => ({ role, request, report, at })),
    ].sort((a, b) => a.at - b.at);
    const folded = dim(`Checkpoint · earlier turns, folded ${folds === 1 ? 'once' : plural(folds, 'time')}`);
    return [
      ...(checkpoint ? speech(folded, linesOf(checkpoint).map(dim)) : []),
      ...exchanges.flatMap(({ role, request, report, at }) => [
        ...yours(request),
        ...speech([bold(special(titleOf(config, role))), '  ', dim(when(at, today))], markdownLines(report)),
      ]),
    ];
  }, [checkpoint, folds, turns, reports, config, today]);
}

const yours = (text: string): Line[] => speech(bold(accent('You')), linesOf(text));

const speech = (speaker: Styled, lines: readonly Line[]): Line[] => ['', speaker, ...indented(lines)];

function presentLines(state: State): Line[] {
  const pending = state.status.errands.filter(({ kind, by }) => kind === 'talk' || (kind === 'ask' && !by));
  return [...pending.flatMap((errand) => pendingLines(state, errand)), ...proposedLines(state)];
}

function pendingLines(state: State, { id, text, parts, paused, reports }: Errand): Line[] {
  const title = roleTitle(state, parts[0].role);
  const [run] = liveRunsOf(state, id);
  const question = holdingQuestion(state.files.state, id);
  const name = bold(special(title));
  if (run && state.engine === 'up') {
    const speaker = [name, '  ', MARK.live, ' ', stopwatch(state.now - run.startedAt), dim(`  ${slotOfRun(run)}`)];
    const latest = state.outputs[run.id]?.lines.items.slice(-LIVE_LINES) ?? [];
    return [...yours(text), ...speech(speaker, latest.map(feedLine))];
  }
  const asks = question && [...questionLines(question), [keycap('!'), dim(' answers it')]];
  // Its report is among the past lines already.
  if (reports.length > 0) return asks ? speech([MARK.waiting, ' ', bold('Needs you')], asks) : [];
  const held = paused || state.engine !== 'up';
  const waiting = dim(held ? `${The(title)} has not answered yet. Esc, then s, goes on.` : '…');
  return [...yours(text), ...speech(name, asks || [waiting])];
}

function proposedLines({ status }: State): Line[] {
  const commands = status.questions.filter(({ kind }) => kind === 'command');
  if (commands.length === 0) return [];
  const lines = commands.flatMap((question) =>
    questionLines(question).map((line, row) => {
      const { body } = partsOf(line);
      return row ? { lead: '  ', body: dim(body) } : { lead: [MARK.todo, ' '], body };
    }),
  );
  return speech([bold(warn('Proposed')), dim('  press '), keycap('!'), dim(' to run or decline')], lines);
}

function contextNotes({ files: { state, config } }: State): { aside?: Styled; hint?: Styled } {
  const { context } = state.conversation;
  if (!context) return {};
  const { share, level } = pressureOf(state.conversation, config);
  const percent = (share: number) => `${Math.round(100 * share)}%`;
  const use = `context ${context.estimated ? 'about ' : ''}${percent(share)} of ${formatTokens(context.window)}`;
  const folds = `folds at ${percent(config.conversation.fold)}`;
  return level === 'fine' ? { aside: dim(use), hint: folds } : { aside: warn(joined([`! ${use}`, folds])) };
}
