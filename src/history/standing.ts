// Where a step or an errand stands, and why.
import type { Project } from '../base/project.ts';
import { readStepRecord } from '../engine/step-record.ts';
import { commitOfStep } from '../lanes/history.ts';
import type { Card } from '../memory/plan.ts';
import { closingFaults } from '../policy/closing.ts';
import { decide } from '../policy/decide.ts';
import { errandOf, type Files, jobOf, workOf } from '../policy/files.ts';
import { asksOnlyForReport } from '../policy/profile.ts';
import { unmetDependencies } from '../policy/schedule.ts';
import { type StepHistory, stepHistory } from './step.ts';

export type Standing =
  /** `next` is the reason for Main's next move, and `faults` keep it from closing. */
  | { kind: 'in-flight'; next?: string; faults: string[]; history: StepHistory }
  | { kind: 'behind-turn'; turn: string }
  | { kind: 'open'; waitsFor: string[] }
  | { kind: 'skipped' | 'parked' }
  /** It has no history once its logs have been pruned. */
  | { kind: 'landed'; commit: string; history?: StepHistory }
  | { kind: 'reported' }
  | { kind: 'marked-done' };

export async function findStanding(project: Project, files: Files, card: Card): Promise<Standing> {
  const { state, config } = files;
  const job = jobOf(state, card.id);
  if (job) {
    const now = Date.now();
    const work = job.kind === 'step' && workOf(files, job.id, now);
    return {
      kind: 'in-flight',
      next: decide(files, now).find(({ step }) => step === card.id)?.reason,
      faults: work ? closingFaults(work) : [],
      history: stepHistory(config, card, job),
    };
  }
  const turn = state.errands.find(({ kind }) => kind === 'talk');
  const isTurn = errandOf(state, card.id)?.kind === 'talk';
  if (isTurn && turn && turn.id !== card.id) return { kind: 'behind-turn', turn: turn.id };
  if (card.status === 'open') return { kind: 'open', waitsFor: unmetDependencies(files, card) };
  if (card.status !== 'done') return { kind: card.status };

  const record = readStepRecord(project, card.id);
  if (record) return { kind: 'landed', commit: record.commit, history: stepHistory(config, card, record.job) };
  const commit = await commitOfStep(project, card.id);
  if (commit) return { kind: 'landed', commit };
  return { kind: asksOnlyForReport(config, card) ? 'reported' : 'marked-done' };
}
