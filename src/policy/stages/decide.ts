// Whose turn it is among a step's stages.

import { capitalised, listOf, shortHash, the } from '../../base/text.ts';
import { firstDue } from '../checks/kind.ts';
import { type JobContext, type StepContext, titleOf } from '../context.ts';
import { decideCouncil } from '../council/decide.ts';
import type { Decision } from '../decision.ts';
import { resultsOf } from '../gates/results.ts';
import { leavesGatesToQueue } from '../landing/decide-queue.ts';
import { decideRaceStart } from '../races/start.ts';
import { describeStages } from '../routing/describe.ts';
import { decideLaunch } from '../runs/launch.ts';
import { hasUnheardNote } from './notes.ts';
import { builderOf, isJudge, stagesOf } from './profile.ts';
import { hasBuilderPassed, type PendingStage, peersOf, pendingStages, seatOf, standingHandoffs } from './standing.ts';

/** Nothing once every stage has passed and the gates are green, or are left to the landing queue. */
export function decideStage(context: StepContext): Decision | undefined {
  const { attempt, card, roles } = context;
  const pending = pendingStages(context);
  // Half-done work is not judged: whoever left it goes on first.
  const firstUnpassed = pending.find(({ followUp }) => !followUp);
  const resumed = firstUnpassed?.role === attempt.unfinished ? firstUnpassed : undefined;
  const stage = resumed ?? pending[0];
  const isWritersTurn = stage !== undefined && !isJudge(roles.get(stage.role));
  const hasWork = standingHandoffs(attempt, card).some(({ role }) => !isJudge(roles.get(role)));
  const needsChecks = !resumed && (attempt.newTests.length > 0 || (hasWork && !isWritersTurn));
  const due = needsChecks ? firstDue((check) => check.onCandidate?.(context, stage ? 'judge' : 'queue')) : undefined;
  if (!stage) return due?.type === 'trial' && due.check === 'gates' && leavesGatesToQueue(context) ? undefined : due;
  if (due) return due;
  const councils = peersOf(context, stage.role).map((role) => decideCouncil(context, role));
  return councils.find(Boolean) ?? decideRaceStart(context, stage.role) ?? launchStage(context, stage);
}

/** A further run beside those that are live, if one can start now. */
export function launchesBeside(context: JobContext): Decision[] {
  const { runs, candidate } = context.attempt;
  const [live] = runs;
  if (live?.seat === undefined || runs.some(({ on }) => on !== candidate.tree)) return [];
  const next = live.sitting ? decideCouncil(context, live.role) : launchIdlePeer(context, live.role);
  return next?.type === 'launch' && !runs.some(({ seat }) => seat === next.seat) ? [next] : [];
}

function launchIdlePeer(context: JobContext, liveRole: string): Decision | undefined {
  const peers = peersOf(context, liveRole);
  const pending = pendingStages(context);
  // An earlier stage owes something once the work has been sent back.
  if (context.kind !== 'step' || !pending[0] || !peers.includes(pending[0].role)) return undefined;
  const busy = [...context.attempt.runs, ...context.attempt.slips.map(({ run }) => run)];
  const idle = pending.find(({ role }) => peers.includes(role) && !busy.some((run) => run.role === role));
  // A race waits for those who would have worked beside its builder, so that their part is done once.
  return idle && !decideRaceStart(context, idle.role) ? launchStage(context, idle) : undefined;
}

function launchStage(context: StepContext, stage: PendingStage): Decision {
  const { role, proves } = stage;
  return decideLaunch(context, { role, proves, seat: seatOf(context, role) }, whyLaunch(context, stage));
}

/** The sentence that tells the user why a stage's worker starts now. */
function whyLaunch(context: StepContext, { role, proves, followUp }: PendingStage): string {
  const { job, attempt, card, config, roles } = context;
  const title = the(titleOf(config, role));
  const task = proves.length > 0 ? listOf(proves) : job.id;
  const fact = job.facts.at(-1);
  if (followUp) return `${task} came up after ${title} had passed, so it answers that alone.`;
  if (attempt.handoffs.some(({ builtOn }) => builtOn.card !== card.digest))
    return `The card was edited, so ${title} goes over ${job.id} again.`;
  if (role === builderOf(context) && hasBuilderPassed(context) && hasUnheardNote(context))
    return `You have added a note, so ${title} goes over ${job.id} again.`;
  if (attempt.unfinished === role)
    return `The last run left work without an accepted result, so ${title} goes on with ${job.id}.`;
  if (isJudge(roles.get(role))) {
    const gates = resultsOf(attempt).length > 0 ? 'The gates are green on' : 'There is no gate to run on';
    return `${gates} ${shortHash(attempt.candidate.tree)}, so ${title} judges ${task}.`;
  }
  if (fact) return `${capitalised(fact.why)}, so ${title} ${fact.role === role ? 'tries again' : 'goes to work'}.`;
  if (!job.route || attempt.handoffs.length > 0) return `The lane is ready, so ${title} starts on ${task}.`;
  const stages = describeStages(config, stagesOf(context));
  return `As a task of the kind "${job.route.kind}", ${job.id} goes ${stages}, so ${title} starts on ${task}.`;
}
