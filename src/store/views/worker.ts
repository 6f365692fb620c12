import { formatDuration, formatTokens } from '../../base/format.ts';
import { runDir } from '../../base/project.ts';
import { type Line, linesOf, wrap } from '../../base/styled/lines.ts';
import { bold, dim, joined, type Text } from '../../base/styled/style.ts';
import { the } from '../../base/text.ts';
import { readAssignment } from '../../harness/run-folder.ts';
import { costOf } from '../../metrics/totals.ts';
import { DIFF_KEY, FOLLOW_KEY, NOTE_KEY, ROLE_KEYS, SLOTS_KEY, STOP_KEY } from '../keys/step-keys.ts';
import { read } from '../navigation.ts';
import { pagePane } from '../panes/page.ts';
import { beside, inside, type Pane, type Size, snug, stacked, widthInside } from '../panes/pane.ts';
import { drawLoop } from '../parts/draw-loop.ts';
import { tokensOf, when } from '../parts/figures.ts';
import { shownRun, stationsOf } from '../parts/loop.ts';
import { contextOf, outputPane } from '../parts/output.ts';
import { roleTitle, runTotals } from '../parts/runs.ts';
import { type Subject, selected } from '../parts/selection.ts';
import { nearTodos, todoCount, todoLines } from '../parts/todos.ts';
import { workersOf } from '../parts/workers.ts';
import type { RunRecord } from '../sources/history.ts';
import type { State } from '../state.ts';
import type { View } from './view.ts';

const SIDE = 36;

export const worker: View = {
  name: 'worker',
  title: 'Worker',
  about: 'one run, live: its text, tool calls, todo list, tokens and context.',
  keys: [
    NOTE_KEY,
    STOP_KEY,
    {
      keys: ['a'],
      label: 'assignment',
      help: 'Read the exact assignment that it was given.',
      unless: (state) => !shownRun(state) && 'It has not run yet.',
      run({ setState }, state) {
        const { id = '', role = '', step } = shownRun(state) ?? {};
        const lines = linesOf(readAssignment(runDir(state.setup.project, id)) ?? 'The assignment has been pruned.');
        setState(read(state, `The assignment of ${the(roleTitle(state, role))} of ${step}`, () => lines));
      },
    },
    ...ROLE_KEYS,
    DIFF_KEY,
    SLOTS_KEY,
    FOLLOW_KEY,
  ],

  layout(state, { width, height }) {
    const run = shownRun(state);
    const subject = selected(state);
    const wide = width >= 110 && run;
    const head =
      subject && height >= 14 && (!run || run.step === subject.step.id)
        ? stepPane(state, subject, run, width)
        : undefined;
    const rest = height - (head?.height ?? 0);
    if (!run) return stacked(head, emptyPane(state, { width, height: rest }));
    const output = (size: Size) => outputPane(state, run, { ...size, id: 'output' });
    if (wide)
      return stacked(
        head,
        beside(output({ width: width - SIDE, height: rest }), sidePane(state, run, { width: SIDE, height: rest })),
      );
    const totals = runTotals(state, run);
    const pane = output({ width, height: rest });
    return stacked(head, {
      ...pane,
      hint: pane.hint || joined([todoCount(state, run), tokensOf(totals), costOf(totals)]),
    });
  },
};

function stepPane(state: State, subject: Subject, run: RunRecord | undefined, width: number): Pane {
  const loop = drawLoop(stationsOf(state, subject), run?.role ?? state.station, widthInside(width));
  const todos = run && width < 110 && state.size.height >= 20 ? nearTodos(state, run) : [];
  const rows = [...loop, ...todos];
  const workers = workersOf(state);
  const place = workers.findIndex(({ id }) => id === run?.id) + 1;
  return {
    id: 'step',
    title: [bold(subject.step.id), dim(' · '), subject.step.title],
    aside: place > 0 && workers.length > 1 && dim(`${place} of ${workers.length} at work`),
    ...snug(rows, width),
  };
}

function emptyPane(state: State, size: Size): Pane {
  const text = state.station
    ? 'This role has not run yet. [ and ] choose another.'
    : 'No worker has run on this step yet. s starts the work.';
  return { ...size, id: 'output', title: 'Worker', rows: wrap(dim(text), inside(size).width) };
}

function sidePane(state: State, run: RunRecord, size: Size): Pane {
  const usage = state.evidence.output(run.id).transcript.usage();
  const totals = runTotals(state, run);
  const tokens = (count?: number) => count !== undefined && formatTokens(count);
  const fact = (name: string, value: Text): Line => ({ lead: dim(name.padEnd(9)), body: value || dim('unknown') });
  const todos = todoLines(state, run);
  const lines = [
    fact('Started', when(run.startedAt, state.now)),
    fact('Time', totals.runs > 0 && formatDuration(totals.ms)),
    fact('Cost', costOf(totals, '')),
    fact(
      'Input',
      joined([tokens(usage.inputTokens), usage.cachedTokens ? dim(`${tokens(usage.cachedTokens)} cached`) : '']),
    ),
    fact('Output', tokens(usage.outputTokens)),
    fact(
      'Context',
      usage.contextWindow && usage.contextTokens
        ? `${contextOf(state, run)} of ${tokens(usage.contextWindow)}`
        : contextOf(state, run),
    ),
    ...(todos.length ? ['', [bold('Todo'), '  ', dim(todoCount(state, run))], ...todos] : []),
  ];
  return pagePane(state, { ...size, id: 'side', title: 'This run' }, { lines });
}
