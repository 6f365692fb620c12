// A card's way from its opening to its commit, worked out afresh from its state each time.

import * as z from 'zod';
import { CHECKS, firstDue } from '../checks/kind.ts';
import type { StepContext } from '../context.ts';
import { apply, type Decision, wait } from '../decision.ts';
import { rulesDigest } from '../gates/results.ts';
import { decideLanding } from '../landing/decide.ts';
import { decideQueue } from '../landing/decide-queue.ts';
import { decideRace } from '../races/decide.ts';
import { decideTriage, onTriaged } from '../routing/triage.ts';
import { decideStage, launchesBeside } from '../stages/decide.ts';
import { noteOf } from '../stages/handoff-notes.ts';
import { recordFindings, recordObjection } from '../stages/objections.ts';
import { onPass } from '../stages/passing.ts';
import { isJudge, profileOf, stageOf } from '../stages/profile.ts';
import { helpersOf, startSideTask } from '../stages/side-tasks.ts';
import { keepSaid } from '../stages/summaries.ts';
import { type Given, objects, onBlocked, onRevise } from '../stages/verdict.ts';
import { raceSchema } from '../state/job.ts';
import { placeSchema } from '../state/queue.ts';
import { routeSchema } from '../state/routes.ts';
import { count, flag, hash, list, names, spentSchema } from '../state/values.ts';
import { noteAnswers } from '../strength/mutants.ts';
import type { JobKind } from './kind.ts';

const fields = {
  /** Whether setup and the project's gates were green before any work, or the user said to go on. */
  baseline: z.enum(['due', 'green', 'waived']).default('due'),
  /** Why an unreviewed profile became `standard`. */
  escalated: z.string().optional(),
  /** The roles whose pass has been offered. */
  offered: names,
  /** The paths that the user has let into its scope, and those that they have kept out. */
  widened: names,
  scopeRefused: names,
  route: routeSchema.optional(),
  /** Under `auto`, what each role has cost, and the candidates that it sent back. */
  efforts: list(z.object({ role: z.string(), spent: spentSchema, objected: names })),
  sideTasks: count,
  /** Its latest race, and the number of builders in one that the user has asked for since. */
  race: raceSchema.optional(),
  nextRace: z.number().optional(),
  /** Kept work has been brought back into it. */
  isRestored: flag,
  /** For the review: the roles that have run on their backup, and the gates that failed and then passed. */
  ranOnBackup: list(z.object({ role: z.string(), slot: z.string() })),
  flaked: names,
  /** How its card has changed since the work began, in sentences. */
  edits: names,
  /** The commit that landed the step before, and whether its code has been taken back. */
  redoes: z.object({ commit: hash, isTakenBack: flag }).optional(),
  /** Its place in the landing queue, and why it had to be checked there again. */
  queued: placeSchema.optional(),
  rechecks: names,
  /** It has joined the queue since its last worker, so another step may be at work in its stead. */
  gaveUpLane: flag,
  /** Times that a commit hook has rewritten the candidate and refused it. */
  reformats: count,
  /** A commit whose files a hook rewrote. It can land once the gates have passed them, if its inputs are still these. */
  made: z.object({ commit: hash, inputs: z.string() }).optional(),
  /** Recorded before the branch moves. `index` holds the checkout's entries for the memory files as they were. */
  landing: z.object({ commit: hash, card: z.string(), at: z.number(), index: names }).optional(),
};

export const stepJob: JobKind<'step', typeof fields> = {
  name: 'step',
  fields,
  next: (context) =>
    decideReadying(context) ??
    decideRace(context) ??
    decideTriage(context) ??
    decideProfile(context) ??
    firstDue((check) => check.beforeStage?.(context)) ??
    decideStage(context) ??
    decideQueue(context) ??
    decideLanding(context),
  beside: (context) => [...launchesBeside(context), ...CHECKS.flatMap((check) => check.besideJudges?.(context) ?? [])],
  onResult,
};

function decideReadying({ job, attempt, card, config }: StepContext): Decision | undefined {
  const { id, branch } = job;
  if (job.baseline === 'due' && attempt !== job.attempts[0]) return wait(`${id} waits for ${branch} to be tried.`);
  if (job.baseline === 'due')
    return { type: 'prepare', reason: `Before any work, the setup and the gates are tried on ${branch} as it is.` };
  if (attempt.startOver)
    return { type: 'start-over', reason: `${id} is planned anew, so it stops and its work is kept.` };
  if (attempt.catchUp) return { type: 'catch-up', reason: `The kept work on ${id} moves onto the tip of ${branch}.` };
  if (attempt.candidate.rules === rulesDigest(card, config)) return undefined;
  return { type: 'measure', reason: `The targets or gates of ${id} changed, so its scope is checked again.` };
}

function decideProfile({ job, attempt, card, config }: StepContext): Decision | undefined {
  const { name, escalated, stages } = profileOf(config, card, job);
  if (escalated && !job.escalated)
    return apply({ type: 'escalated', why: escalated }, `${job.id} becomes ${name} because ${escalated}.`);
  for (const role of config.roles.values()) {
    const hit = attempt.candidate.blast.find(({ kind }) => role.offeredOn.includes(kind));
    if (!hit || job.offered.includes(role.name) || stages.some((stage) => stage.role === role.name)) continue;
    const text = `${job.id} touches ${hit.path} (${hit.kind}). Add a ${role.title} pass? No step waits for your answer.`;
    const reason = `${job.id} touches ${hit.path}, so a ${role.title} pass is offered.`;
    return apply({ type: 'offered', role: role.name, text }, reason);
  }
  return undefined;
}

function onResult(context: StepContext, given: Given): string | undefined {
  const { role, result } = given;
  const stage = stageOf(context, role.name);
  const isBlock = result.verdict === 'block';
  const note = noteOf(result);
  if (stage) keepSaid(context, given);
  noteAnswers(context, role, result);
  if (note) context.attempt.noteBack = { role: role.name, note };
  const asks = isBlock && !stage?.block;
  // Whoever objects becomes a stage, which the writer of the commit message could never pass.
  const mayObject = isJudge(role) && !stage?.advisory && role.output !== 'message';
  if (isBlock && mayObject && result.findings.length > 0 && (asks || result.sideTask)) {
    recordFindings(context, role.name, result.findings);
    recordObjection(context, role.name, given.judged);
  }
  if (isBlock && result.sideTask && helpersOf(context, role.name).length > 0)
    return startSideTask(context, role, result);
  if (stage?.advisory) onPass(context, given);
  else if (isBlock) onBlocked(context, given);
  else if (role.output === 'triage') return onTriaged(context, role, result);
  else if (objects(given)) onRevise(context, given, stage?.revise);
  else onPass(context, given);
  return undefined;
}
