// How a job or an errand leaves a draft of the state without landing.
import { assign } from '../base/record.ts';
import { isErrandId } from '../memory/errands.ts';
import type { Job } from '../memory/job.ts';
import type { State } from '../memory/state.ts';
import { jobOf, union } from './files.ts';
import { withdraw } from './questions.ts';

/** Ends a job that lands nothing. Its open findings, the Human's answers and its kept work wait for the step's next job. */
export function endJob(state: State, job: Job, { restore }: { restore?: string }): void {
  forget(state, job.id);
  for (const { id, by, about } of state.errands) if (by && about === job.id) drop(state, id);
  if (isErrandId(job.id) || (job.kind === 'errand' && job.findings.length === 0)) return;
  const findings = job.findings.map(({ role, ...finding }) => finding);
  if (job.kind === 'audit' && findings.length === 0) return;
  carryOver(state, job.id, { findings, notes: job.notes, widened: job.widened, restore });
  const carried = state.reopened.find(({ step }) => step === job.id);
  // With the code in place, its tests can never be seen to fail again.
  if (carried && restore && job.seenRed) assign(carried, { seenRed: true, protectedTests: job.protectedTests });
}

/** An errand with no worker goes at once. Anything else is left for the engine to stop and put aside. */
export function drop(state: State, id: string): void {
  const job = jobOf(state, id);
  if (job && (job.runs.length > 0 || !isErrandId(id))) job.dropped = true;
  else forget(state, id);
}

/** Takes a job or an errand out of the state. The commands that Main proposed in it stay on offer. */
export function forget(state: State, id: string): void {
  state.jobs = state.jobs.filter((job) => job.id !== id);
  state.errands = state.errands.filter((errand) => errand.id !== id);
  withdraw(state, ({ step, argv }) => step === id && !argv);
}

export function carryOver(state: State, step: string, carried: Partial<State['reopened'][number]>): void {
  const earlier = state.reopened.find((each) => each.step === step);
  const entry = {
    ...earlier,
    step,
    findings: [...(earlier?.findings ?? []), ...(carried.findings ?? [])],
    notes: union(earlier?.notes ?? [], carried.notes ?? []),
    widened: union(earlier?.widened ?? [], carried.widened ?? []),
    restore: carried.restore ?? earlier?.restore,
  };
  if (entry.findings.length + entry.notes.length === 0 && !entry.restore) return;
  state.reopened = [...state.reopened.filter((each) => each !== earlier), entry];
}
