import { formatDuration, shortHash } from '../../base/format.ts';
import { patchBetween } from '../../lanes/history.ts';
import { keptRef } from '../../lanes/refs.ts';
import type { GateResult } from '../../memory/job.ts';
import { isGreen, resultsOf } from '../../policy/gates.ts';
import { REJECT_KEY } from '../keys/step-keys.ts';
import { choose } from '../navigation.ts';
import { listPane, POINTER } from '../panes/list.ts';
import { pagePane } from '../panes/page.ts';
import { beside, clamp, inside } from '../panes/pane.ts';
import { commitOf } from '../parts/card.ts';
import { changeOf } from '../parts/figures.ts';
import { GATES } from '../parts/loop.ts';
import { MARK } from '../parts/marks.ts';
import { type DrawnPatch, drawPatch } from '../parts/patch.ts';
import { roleTitle } from '../parts/runs.ts';
import { type Subject, selected } from '../parts/selection.ts';
import type { State } from '../state.ts';
import { type Line, linesOf, measure } from '../text/lines.ts';
import { bad, bold, dim, joined, type Text, warn } from '../text/style.ts';
import type { View } from './view.ts';

interface Entry {
  id: string;
  mark: Text;
  name: string;
  end?: Text;
  about?: Text;
  gate?: GateResult;
  lines(): Line[];
}

// Each is a patch of its own, and all must fit in the cache at once.
const MOST_SET_ASIDE = 20;

export const diff: View = {
  name: 'diff',
  title: 'Diff',
  about: "the candidate by file, what was set aside, and each gate's log with its failing lines first.",
  keys: [
    {
      keys: ['enter'],
      label: ({ focus }) => (focus.diff === 'patch' ? 'files' : 'scroll'),
      help: 'Give the arrows to the text, or back to the list.',
      run: ({ setState }, { focus }) =>
        setState({ focus: { ...focus, diff: focus.diff === 'patch' ? 'files' : 'patch' } }),
    },
    REJECT_KEY,
  ],

  layout(state, { width, height }) {
    const subject = selected(state);
    const entries = subject ? [...changes(state, subject), ...setAside(state, subject), ...gates(state, subject)] : [];
    const index = Math.max(0, chosenEntry(entries, state.chosen.diff));
    const entry = entries[index];
    const left = entry ? clamp(Math.round(width * 0.3), 26, 50) : width;
    const room = inside({ width: left, height }).width - POINTER - 2;
    const list = listPane(
      { id: 'files', title: joined([subject?.step.id, 'Changes']), width: left, height },
      {
        items: entries,
        selected: index,
        select: ({ id }) => choose(state, 'diff', id, 'patch'),
        draw({ mark, name, end, gate }) {
          const shown = room >= 28 ? end : undefined;
          return [
            { lead: [mark, ' '], body: gate ? name : endOf(name, room - (shown ? measure(shown) + 2 : 0)), end: shown },
          ];
        },
        empty: subject?.job
          ? 'Nothing has changed yet. A change shows here when its worker has finished.'
          : 'This step has no changes to show.',
      },
    );
    if (!entry) return list;
    const frame = {
      id: 'patch',
      title: entry.name,
      aside: joined([entry.about, entry.end]),
      width: width - left,
      height,
    };
    return beside(list, pagePane(state, frame, { lines: entry.lines() }));
  },
};

/** Coming from the Board's gates, it is the first that failed. */
function chosenEntry(entries: Entry[], id?: string): number {
  if (id !== GATES) return entries.findIndex((entry) => entry.id === id);
  const failed = entries.findIndex(({ gate }) => gate && !isGreen(gate));
  return failed < 0 ? entries.findIndex(({ gate }) => gate) : failed;
}

function changes(state: State, { step, job, landed }: Subject): Entry[] {
  const entry = (file: DrawnPatch) => fileEntry(file, 'change', dim('±'));
  if (step.status !== 'done') return job ? patchEntries(state, job.base, job.candidate.tree, undefined, entry) : [];
  const commit = landed?.commit ?? commitOf(state, step.id).value;
  if (!commit) return [];
  const landedEntry = (file: DrawnPatch) => ({ ...entry(file), about: dim(shortHash(commit)) });
  // The plan's own ticks are in every commit, and are not what is being reviewed.
  return patchEntries(state, `${commit}^`, commit, undefined, landedEntry).filter(
    ({ name }) => !/(^|\/)\.pitwall\//.test(name),
  );
}

const setAside = (state: State, { job }: Subject): Entry[] =>
  (job?.setAside ?? []).slice(-MOST_SET_ASIDE).flatMap(({ run, role, paths }) =>
    patchEntries(state, job?.base ?? '', keptRef(state.setup.project, job?.id ?? '', run), paths, (file) => ({
      ...fileEntry(file, `aside ${run}`, MARK.skipped),
      end: warn('set aside'),
      about: dim(`outside the ${roleTitle(state, role)}'s paths`),
    })),
  );

const gates = ({ evidence }: State, { job }: Subject): Entry[] =>
  (job ? resultsOf(job) : []).map((gate) => ({
    id: `gate ${gate.command}`,
    mark: isGreen(gate) ? MARK.passed : MARK.failed,
    name: gate.command,
    end: dim(formatDuration(gate.ms)),
    about: gate.status,
    gate,
    lines: () => [
      ...(gate.excerpt ? [bold('Failing lines'), ...linesOf(gate.excerpt).map(bad), '', bold('The whole log')] : []),
      ...(evidence.log(gate.log) ?? [dim('The log has been pruned.')]),
    ],
  }));

function patchEntries(
  state: State,
  from: string,
  to: string,
  paths: string[] | undefined,
  entry: (file: DrawnPatch) => Entry,
): Entry[] {
  const { value, error } = state.evidence.texts.get(`patch ${from} ${to}`, () =>
    patchBetween(state.setup.project, from, to, paths).then(drawPatch),
  );
  if (value) return value.map(entry);
  return [
    {
      id: to,
      mark: error ? MARK.failed : MARK.todo,
      name: error ? 'Not readable' : 'Reading…',
      lines: () => linesOf(error ?? ''),
    },
  ];
}

const fileEntry = ({ path, added, removed, lines }: DrawnPatch, kind: string, mark: Text): Entry => ({
  id: `${kind} ${path}`,
  mark,
  name: path,
  end: changeOf(added, removed),
  lines: () => lines,
});

/** A path loses its folders before its name. */
function endOf(path: string, width: number): string {
  let rest = path;
  while (measure(rest) > width && /\/.*\//.test(`/${rest.replace(/^…\//, '')}`))
    rest = rest.replace(/^(…\/)?[^/]*\//, '…/');
  return rest;
}
