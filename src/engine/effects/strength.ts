// Effects that find out how much a candidate's tests notice.

import { runMutants } from '../../gates/strength/mutants.ts';
import { runOnOldSource } from '../../gates/strength/old-source.ts';
import type { Subject } from '../../gates/strength/test-lane.ts';
import { sideLane } from '../../lanes/names.ts';
import type { StepContext } from '../../policy/context.ts';
import type { EffectOf } from '../../policy/decision.ts';
import { gatesOf, resultsOf } from '../../policy/gates/results.ts';
import { describeMutants, describeOldSource, describeSurvivor } from '../../policy/strength/describe.ts';
import { mayRunMutants } from '../../policy/strength/mutants.ts';
import { mutantsOf } from '../../policy/strength/standing.ts';
import { testMatcher } from '../../verify/measure.ts';
import { roundOf, scratchWorkspace } from '../workspaces.ts';
import { currentStep, type Done, type EffectContext, laneOf, notice } from './context.ts';

export async function tryOldSource(task: EffectContext, { tree }: EffectOf<'try-old-source'>): Done {
  const context = currentStep(task);
  if (tree !== context.attempt.candidate.tree) return undefined;
  const workspace = scratchWorkspace(task, sideLane(laneOf(task.project, context).name, 'base'), context.config);
  const result = await runOnOldSource(workspace, subjectOf(task, context));
  notice(task, describeOldSource(result));
  return { type: 'old-source-tried', tree, result };
}

export async function mutate(task: EffectContext, { tree, only }: EffectOf<'mutate'>): Done {
  const context = currentStep(task);
  const { attempt, config } = context;
  if (tree !== attempt.candidate.tree) return undefined;
  const timeUp = new AbortController();
  const timer = setTimeout(() => timeUp.abort(), config.limits.mutantTime);
  const user = { ...task, signal: AbortSignal.any([task.signal, timeUp.signal]) };
  const workspace = scratchWorkspace(user, sideLane(laneOf(task.project, context).name, 'mutants'), config);
  // The sandbox may have been turned off since the policy decided.
  if (!mayRunMutants(config, workspace.use.isSandboxed)) return void clearTimeout(timer);
  const results = await runMutants(workspace, subjectOf(task, context), only).finally(() => clearTimeout(timer));
  task.signal.throwIfAborted();

  const caught = mutantsOf(attempt)?.survivors.filter(({ key }) => results.killed.includes(key)) ?? [];
  const survivors = results.survivors.map((survivor) => ({ ...survivor, id: '' }));
  if (!only) notice(task, describeMutants({ ...results, killed: results.killed.length, survivors, caught }));
  for (const each of caught) notice(task, `A test now notices ${describeSurvivor(each)}.`);
  for (const each of survivors) notice(task, `No test notices ${describeSurvivor(each)}.`);
  return { type: 'mutated', tree, results };
}

function subjectOf(task: EffectContext, context: StepContext): Subject {
  const round = roundOf(task, context, gatesOf(context.card, context.config));
  return { ...round, results: resultsOf(context.attempt), isTest: testMatcher(context) };
}
