// The `M` items of a candidate: what a judge must answer for, because it could let a gate pass on wrong work.
import { oneLine } from '../base/text.ts';
import type { Check, GateResult } from '../memory/job.ts';
import type { Work } from './files.ts';
import { isGreen } from './gates.ts';

export type Suspect = Omit<Check, 'id'>;

const MAX_CHECKS = 200;
const THE_REST = 'more files';

/** A path keeps its ID for as long as it is in doubt. Past the limit, one item stands for the rest. */
export function numbered({ job, card }: Pick<Work, 'job' | 'card'>, suspects: Suspect[]): Check[] {
  const earlier = new Map(job.candidate.checks.map(({ path, id }) => [path, id]));
  const answered = job.handoffs.flatMap(({ evidence }) => evidence.map(({ id }) => id));
  let last = Math.max(0, ...[...earlier.values(), ...answered].map((id) => Number(/M(\d+)$/.exec(id)?.[1] ?? 0)));
  const checks = new Map<string, Check>();
  for (const suspect of suspects) {
    const isPast = checks.size >= MAX_CHECKS && !checks.has(suspect.path);
    const { path, why, inStep } = isPast
      ? { ...suspect, path: THE_REST, why: 'too many changed to list each' }
      : suspect;
    const first = checks.get(path) ?? { id: earlier.get(path) ?? `${card.id}.M${++last}`, path, why, inStep };
    checks.set(path, { ...first, inStep: first.inStep || inStep });
  }
  return [...checks.values()];
}

/** Changes a draft. An item whose words change has to be answered again. */
export function addChecks(work: Work, suspects: Omit<Suspect, 'inStep'>[]): void {
  const { job } = work;
  const said = new Map(suspects.map(({ path, why }) => [path, why]));
  const reworded = job.candidate.checks.filter(({ path, why }) => (said.get(path) ?? why) !== why).map(({ id }) => id);
  const kept = job.candidate.checks.map((check) => ({ ...check, why: said.get(check.path) ?? check.why }));
  job.candidate.checks = numbered(work, [...kept, ...suspects.map((suspect) => ({ ...suspect, inStep: true }))]);
  forgetAnswers(work, reworded);
}

export function forgetAnswers({ job }: Work, ids: string[]): void {
  for (const handoff of job.handoffs) handoff.evidence = handoff.evidence.filter(({ id }) => !ids.includes(id));
}

/** What green gates have shown about the change. Changes a draft. */
export function addChecksFromGates(work: Work, results: GateResult[]): void {
  const { job, state } = work;
  if (job.kind !== 'step') return;
  for (const { command, status, vanished, excerpt = '', clean } of results.filter(isGreen)) {
    const gate = `\`${oneLine(command, 200)}\``;
    const tests = `the tests of ${gate}`;
    if (vanished) addChecks(work, [{ path: tests, why: vanished }]);
    else if (clean) job.candidate.checks = job.candidate.checks.filter(({ path }) => path !== tests);
    const isNew = !state.flaky.includes(command) && !job.candidate.checks.some(({ path }) => path === gate);
    if (status === 'flaky' && isNew)
      addChecks(work, [
        { path: gate, why: `it is flaky with the change. It failed, then passed: ${oneLine(excerpt, 300)}` },
      ]);
  }
}
