import { formatDuration, shortHash } from '../../base/format.ts';
import { type Line, linesOf } from '../../base/styled/lines.ts';
import { bad, bold, dim, type Text, warn } from '../../base/styled/style.ts';
import { patchBetween } from '../../lanes/history.ts';
import { keptRef } from '../../lanes/refs.ts';
import type { GateResult } from '../../memory/job.ts';
import { isGreen, resultsOf } from '../../policy/gates.ts';
import type { State } from '../state.ts';
import { changeOf } from './figures.ts';
import { MARK } from './marks.ts';
import { type DrawnPatch, drawPatch } from './patch.ts';
import { roleTitle } from './runs.ts';
import { landedCommit, type Subject } from './selection.ts';

export interface Entry {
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

/** What the Diff view lists: the changed files, those set aside, and the gates. */
export const entriesOf = (state: State, subject: Subject): Entry[] => [
  ...changes(state, subject),
  ...setAside(state, subject),
  ...gates(state, subject),
];

function changes(state: State, subject: Subject): Entry[] {
  const { step, job } = subject;
  const entry = (file: DrawnPatch) => fileEntry(file, 'change', dim('±'));
  if (step.status !== 'done') return job ? patchEntries(state, job.base, job.candidate.tree, undefined, entry) : [];
  const commit = landedCommit(state, subject);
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
