import { useMemo } from 'react';
import { indented, type Line, linesOf, partsOf } from '../../src/base/styled/lines.ts';
import { markdownLines } from '../../src/base/styled/markdown.ts';
import { accent, bold, dim, joined, keycap, special, spokenAs, warn } from '../../src/base/styled/style.ts';
import { formatTokens, plainText, plural, The } from '../../src/base/text.ts';
import { MAIN } from '../../src/config/models.ts';
import { titleOf } from '../../src/policy/context.ts';
import type { Errand } from '../../src/policy/errands/kind.ts';
import { pressureOf } from '../../src/policy/errands/talk.ts';
import { holdingQuestion } from '../../src/policy/questions/table.ts';
import type { StoreState } from '../../src/store/dashboard.ts';
import { keyFor } from '../../src/store/keymap/bindings.ts';
import { sets } from '../../src/store/keymap/key.ts';
import { liveRunsOf, roleTitle, slotOfRun } from '../../src/store/selectors/runs.ts';
import { openDialog } from '../../src/store/slices/dialog.ts';
import type { FeedEntry } from '../../src/store/sources/feed.ts';
import { questionLines } from '../dialogs/Answer.tsx';
import { TALK_INPUT } from '../dialogs/Prompt.tsx';
import { useDashboard, useSize } from '../hooks/index.ts';
import { Area, Item, MARK, Pane, ScrollText, stopwatch, useInside, when } from '../ui/index.ts';
import { feedLines } from '../worker/feed-lines.ts';
import { Routing } from './Routing.tsx';
import type { View } from './view.ts';

const COMPOSER_ROWS = 3;

export const main: View = {
  name: 'main',
  title: 'Main',
  about: 'your conversation with Main, and its routing decisions. Letters type there.',
  opens: ['2'],
  keys: [
    {
      action: 'open',
      keys: ['enter'],
      label: 'talk',
      help: 'Write to Main. Any letter does the same.',
      run: sets(openDialog({ kind: 'talk' })),
    },
  ],
  type: (text) => openDialog({ kind: 'talk' }, plainText(text)),
  Component: Main,
};

function Main() {
  const size = useSize();
  const draft = useDashboard(({ drafts }) => drafts.talk);
  const isRoutingRead = useDashboard(({ focus }) => focus.main === 'routing');
  // The first letter opens the real composer in this one's place.
  const hasComposer = useDashboard(({ dialog }) => !dialog);

  const height = size.height - (hasComposer ? COMPOSER_ROWS : 0);
  const side = size.width >= 150 ? Math.round(size.width / 2) : 0;
  // Narrow screens share their rows, and the pane with the arrows gets most of them.
  const wanted = isRoutingRead ? height - 4 : Math.max(3, Math.floor(height * 0.3));
  const above = side > 0 || height < 9 ? 0 : wanted;
  return (
    <>
      {above > 0 && <Routing height={above} isBrief={!isRoutingRead} />}
      <Area height={height - above} flexDirection="row">
        <Conversation width={size.width - side} />
        {side > 0 && <Routing width={side} />}
      </Area>
      {hasComposer && (
        <Pane title="You" height={COMPOSER_ROWS}>
          <Item lead={spokenAs('', accent(TALK_INPUT.label))} wrap={false}>
            {draft || dim(TALK_INPUT.placeholder)}
          </Item>
        </Pane>
      )}
    </>
  );
}

const LIVE_LINES = 6;
const NARROWEST = 54;

const INVITATION: Line[] = [
  'Type to talk to Main. It reads the plan, the decisions, recent events and the code.',
  dim('It writes no code. What it wants done it proposes as commands, which run only on your yes.'),
  '',
  ...indented(['"Where do we stand?"', '"Why did the last attempt fail?"', '"We no longer need receipts."'].map(dim)),
];

/** The turns with Main and the specialists' reports, then what is still being answered and what Main proposes. */
function Conversation({ width }: { width: number }) {
  const past = usePastLines(useInside({ width }).width - 2);
  const present = useDashboard(presentLines);
  const context = useDashboard(contextNotes);
  const lines = [...past, ...present].slice(1);
  const text = lines.length > 0 ? { lines, follows: true } : { lines: INVITATION };
  return <ScrollText name="conversation" title="Conversation" autoFocus width={width} {...context} {...text} />;
}

function usePastLines(width: number): Line[] {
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
      ...(checkpoint ? speech(folded, markdownLines(checkpoint, width).map(dimmed)) : []),
      ...exchanges.flatMap(({ role, request, report, at }) => [
        ...yours(request),
        ...speech([bold(special(titleOf(config, role))), '  ', dim(when(at, today))], markdownLines(report, width)),
      ]),
    ];
  }, [checkpoint, folds, turns, reports, config, today, width]);
}

const dimmed = (line: Line): Line => ({ ...partsOf(line), body: dim(partsOf(line).body) });

const yours = (text: string): Line[] => speech(bold(accent('You')), linesOf(text));

const speech = (speaker: Line, lines: readonly Line[]): Line[] => ['', speaker, ...indented(lines)];

function presentLines(state: StoreState): Line[] {
  const pending = state.status.errands.filter(({ kind, by }) => kind === 'talk' || (kind === 'ask' && !by));
  return [...pending.flatMap((errand) => pendingLines(state, errand)), ...proposedLines(state)];
}

function pendingLines(state: StoreState, { id, text, parts, paused, reports }: Errand): Line[] {
  const title = roleTitle(state, parts[0].role);
  const [run] = liveRunsOf(state, id);
  const question = holdingQuestion(state.files.state, id);
  const name = bold(special(title));
  if (run && state.engine === 'up') {
    const speaker = [name, '  ', MARK.live, ' ', stopwatch(state.now - run.startedAt), dim(`  ${slotOfRun(run)}`)];
    return [...yours(text), ...speech(speaker, latestLines(state.outputs[run.id]?.lines.items ?? []))];
  }
  const asks = question && [...questionLines(question), [keycap(keyFor(state, 'answer')), dim(' answers it')]];
  // Its report is among the past lines already.
  if (reports.length > 0) return asks ? speech([MARK.waiting, ' ', bold('Needs you')], asks) : [];
  const held = paused || state.engine !== 'up';
  const waiting = dim(
    held
      ? `${The(title)} has not answered yet. ${keyFor(state, 'back')}, then ${keyFor(state, 'start')}, goes on.`
      : '…',
  );
  return [...yours(text), ...speech(name, asks || [waiting])];
}

function latestLines(entries: readonly FeedEntry[]): Line[] {
  const lineAt = feedLines(entries, { width: NARROWEST, isGoing: true });
  const lines: Line[] = [];
  for (let index = entries.length - 1; index >= 0 && lines.length < LIVE_LINES; index--) {
    const line = lineAt(index);
    if (line !== null) lines.unshift(line);
  }
  return lines;
}

function proposedLines(state: StoreState): Line[] {
  const commands = state.status.questions.filter(({ kind }) => kind === 'command');
  if (commands.length === 0) return [];
  const lines = commands.flatMap((question) =>
    questionLines(question).map((line, row) => {
      const { body } = partsOf(line);
      return row ? { lead: '  ', body: dim(body) } : { lead: [MARK.todo, ' '], body };
    }),
  );
  return speech(
    [bold(warn('Proposed')), dim('  press '), keycap(keyFor(state, 'answer')), dim(' to run or decline')],
    lines,
  );
}

function contextNotes({ files: { state, config } }: StoreState) {
  const { context } = state.conversation;
  if (!context) return {};
  const { share, level } = pressureOf(state.conversation, config);
  const percent = (share: number) => `${Math.round(100 * share)}%`;
  const use = `context ${context.estimated ? 'about ' : ''}${percent(share)} of ${formatTokens(context.window)}`;
  const folds = `older turns fold at ${percent(config.conversation.fold)}`;
  return level === 'fine' ? { aside: dim(use), hint: folds } : { aside: warn(joined([`! ${use}`, folds])) };
}
