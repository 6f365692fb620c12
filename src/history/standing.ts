// Where a step or an errand stands, and why.

import type { Project } from '../base/project.ts';
import { commitOfStep } from '../lanes/git/history.ts';
import { closingFaults } from '../policy/checks/kind.ts';
import { cardOf, errandOf, jobOf, type ProjectState } from '../policy/context.ts';
import { decide } from '../policy/decide.ts';
import { firstInLine } from '../policy/errands/kind.ts';
import { contextOf } from '../policy/jobs/find-context.ts';
import { unmetDependencies } from '../policy/schedule.ts';
import { asksOnlyForReport } from '../policy/stages/profile.ts';
import { readStepRecord } from '../project/step-record.ts';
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

export async function findStanding(project: Project, files: ProjectState, id: string): Promise<Standing> {
  const { plan, state, config } = files;
  const card = cardOf(plan, id);
  const job = jobOf(state, id);
  if (job) {
    const now = Date.now();
    const context = contextOf(files, { step: id }, now);
    return {
      kind: 'in-flight',
      next: decide(files, now).find(({ step }) => step === id)?.reason,
      faults: context?.kind === 'step' ? closingFaults(context) : [],
      history: stepHistory(config, card, job),
    };
  }
  const errand = errandOf(state, id);
  const first = errand && firstInLine(state, errand);
  if (first && first !== errand) return { kind: 'behind-turn', turn: first.id };
  if (!card) return { kind: 'open', waitsFor: [] };
  if (card.status === 'open') return { kind: 'open', waitsFor: unmetDependencies(files, card) };
  if (card.status !== 'done') return { kind: card.status };

  const record = readStepRecord(project, card.id);
  if (record) return { kind: 'landed', commit: record.commit, history: stepHistory(config, card, record.job) };
  const commit = await commitOfStep(project, card.id);
  if (commit) return { kind: 'landed', commit };
  return { kind: asksOnlyForReport(config, card) ? 'reported' : 'marked-done' };
}
