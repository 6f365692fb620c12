import { formatTokens } from '../../base/format.ts';
import { lastCall } from '../../base/last-call.ts';
import { indented, type Line, linesOf, partsOf } from '../../base/styled/lines.ts';
import { markdownLines } from '../../base/styled/markdown.ts';
import { accent, bold, dim, joined, keycap, special, type Text, warn } from '../../base/styled/style.ts';
import { plural, The } from '../../base/text.ts';
import { MAIN } from '../../config/models.ts';
import type { Config } from '../../config/types.ts';
import type { Conversation, Errand } from '../../memory/errands.ts';
import { pressureOf } from '../../policy/errands/talking.ts';
import { titleOf } from '../../policy/files.ts';
import { holdingQuestion } from '../../policy/questions.ts';
import { pagePane } from '../panes/page.ts';
import type { Pane, Size } from '../panes/pane.ts';
import type { History } from '../sources/history.ts';
import type { State } from '../state.ts';
import { stopwatch, when } from './figures.ts';
import { MARK } from './marks.ts';
import { questionLines } from './question.ts';
import { liveRunsOf, roleTitle, slotOfRun } from './runs.ts';

const LIVE_LINES = 6;

const INVITATION: Line[] = [
  'Type to talk to Main. It reads the plan, the decisions, recent events and the code.',
  dim('It writes no code. What it wants done it proposes as commands, which run only on your yes.'),
  '',
  ...['Where do we stand?', 'Why did the last attempt fail?', 'We no longer need receipts.'].map((example) => ({
    lead: '  ',
    body: dim(`"${example}"`),
  })),
];

/** The turns with Main and the specialists' reports, then what is still being answered and what Main proposes. */
export function conversationPane(state: State, size: Size): Pane {
  const { conversation } = state.files.state;
  const { reports } = state.history;
  const pending = state.status.errands.filter(({ kind, by }) => kind === 'talk' || (kind === 'ask' && !by));
  const lines = [
    ...pastLines(conversation, reports, reports.count, state.files.config, startOfDay(state.now)),
    ...pending.flatMap((errand) => pendingLines(state, errand)),
    ...proposedLines(state),
  ].slice(1);
  const frame = { ...size, id: 'conversation', title: 'Conversation', ...contextNotes(state) };
  return pagePane(state, frame, lines.length > 0 ? { lines, follows: true } : { lines: INVITATION });
}

const startOfDay = (now: number): number => new Date(now).setHours(0, 0, 0, 0);

const pastLines = lastCall(
  (
    { checkpoint, folds, turns }: Conversation,
    reports: History['reports'],
    _count: number,
    config: Config,
    today: number,
  ): Line[] => {
    const exchanges = [
      ...turns.map(({ human, main, at }) => ({ role: MAIN, request: human, report: main, at })),
      ...reports.items.map(({ role, request = '', report, at }) => ({ role, request, report, at })),
    ].sort((a, b) => a.at - b.at);
    const folded = dim(`Checkpoint · earlier turns, folded ${folds === 1 ? 'once' : plural(folds, 'time')}`);
    return [
      ...(checkpoint ? speech(folded, linesOf(checkpoint).map(dim)) : []),
      ...exchanges.flatMap(({ role, request, report, at }) => [
        ...yours(request),
        ...speech([bold(special(titleOf(config, role))), '  ', dim(when(at, today))], markdownLines(report)),
      ]),
    ];
  },
);

const yours = (text: string): Line[] => speech(bold(accent('You')), linesOf(text));

const speech = (speaker: Text, lines: readonly Line[]): Line[] => ['', speaker, ...indented(lines)];

function pendingLines(state: State, { id, text, parts, paused, reports }: Errand): Line[] {
  const title = roleTitle(state, parts[0]?.role ?? MAIN);
  const [run] = liveRunsOf(state, id);
  const question = holdingQuestion(state.files.state, id);
  const name = bold(special(title));
  if (run && state.engine === 'up') {
    const speaker = [
      name,
      '  ',
      MARK.live,
      ' ',
      accent(stopwatch(state.now - run.startedAt)),
      dim(`  ${slotOfRun(run)}`),
    ];
    return [...yours(text), ...speech(speaker, state.evidence.output(run.id).feed.lines.items.slice(-LIVE_LINES))];
  }
  const asks = question && [...questionLines(question), [keycap('!'), dim(' answers it')]];
  // Its report is among the past lines already.
  if (reports.length > 0) return asks ? speech([MARK.waiting, ' ', bold('Needs you')], asks) : [];
  const held = paused || state.engine !== 'up';
  const waiting = dim(held ? `${The(title)} has not answered yet. Esc, then s, goes on.` : '…');
  return [...yours(text), ...speech(name, asks || [waiting])];
}

function proposedLines({ status }: State): Line[] {
  const commands = status.questions.filter(({ argv }) => argv);
  if (commands.length === 0) return [];
  const lines = commands.flatMap((question) =>
    questionLines(question).map((line, row) => {
      const { body } = partsOf(line);
      return row ? { lead: '  ', body: dim(body) } : { lead: [MARK.todo, ' '], body };
    }),
  );
  return speech([bold(warn('Proposed')), dim('  press '), keycap('!'), dim(' to run or decline')], lines);
}

function contextNotes({ files: { state, config } }: State): { aside?: Text; hint?: Text } {
  const { context } = state.conversation;
  if (!context) return {};
  const { share, level } = pressureOf(state.conversation, config);
  const percent = (share: number) => `${Math.round(100 * share)}%`;
  const use = `context ${context.estimated ? 'about ' : ''}${percent(share)} of ${formatTokens(context.window)}`;
  const folds = `folds at ${percent(config.conversation.fold)}`;
  return level === 'fine' ? { aside: dim(use), hint: folds } : { aside: warn(joined([`! ${use}`, folds])) };
}
