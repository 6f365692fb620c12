import { assign } from '../base/data.ts';
import { spendOn } from './budget.ts';
import { onScopeSettled } from './checks/evidence.ts';
import { checkNamed } from './checks/kind.ts';
import { onOldSourceTried } from './checks/old-source.ts';
import { findRun, type JobContext, onStep, type ProjectState, type Situation, type Target } from './context.ts';
import { callAgain } from './council/outage.ts';
import { closeCouncil } from './council/outcome.ts';
import { callCouncil, endSitting } from './council/sittings.ts';
import { kindOfErrand } from './errands/kind.ts';
import { isPlanning, notePlanShown } from './errands/planning.ts';
import type { EventOf, JobEvent } from './events.ts';
import { onPrepared } from './gates/baseline.ts';
import { askAboutService, onGateFailed } from './gates/failure.ts';
import { onMeasured, onRebased, onStartedOver } from './jobs/attempts.ts';
import { onCardEdited } from './jobs/card-edits.ts';
import { endAttempt } from './jobs/ending.ts';
import { situationOf } from './jobs/find-context.ts';
import type { Job } from './jobs/kind.ts';
import { onOpened } from './jobs/opening.ts';
import { onLandingEnded, onMessageRefused, onReformatted } from './landing/landing.ts';
import { onCaughtUp, onDequeued, onProofOutdated, onQueued, onStacked } from './landing/queue-events.ts';
import { ask, openQuestion, withdraw } from './questions/ask.ts';
import { offerQuestion } from './questions/step/offer.ts';
import { kindOfQuestion, leaveLanesIfHeld } from './questions/table.ts';
import { onRaceDecided } from './races/finish.ts';
import { onRaceStarted } from './races/start.ts';
import { onReportFiled } from './runs/reports.ts';
import { onModelAnswered, onRunEnded } from './runs/run-ended.ts';
import { countFailure, failRepairably } from './stages/failures.ts';
import { lastApproach } from './stages/send-back.ts';
import { handoffBefore } from './stages/standing.ts';
import type { Attempt } from './state/attempt.ts';
import { setbacksOf } from './state/setbacks.ts';
import type { State } from './state/state.ts';
import { onMutated } from './strength/mutants.ts';

/** The state after something has happened to a job. */
export function reduce(files: ProjectState, target: Target, event: JobEvent, now: number): State {
  const state = structuredClone(files.state);
  const context = situationOf({ ...files, state }, target, now);
  const { job, attempt } = context;
  // These can happen to a step that has no job, or whose card is gone.
  if (event.type === 'asked') openQuestion(context, kindOfQuestion(event.question), event.question, event.formerId);
  else if (event.type === 'withdrawn') withdraw(state, ({ id }) => id === event.id);
  else if (event.type === 'opened') onOpened(context, event);
  else if (event.type === 'lane-readied') state.queue.readyLanes = event.lane;
  else if (!job || !attempt) return state;
  else if (event.type === 'dequeued') onDequeued(context, job, event.why);
  else if (event.type === 'landed' || event.type === 'landing-abandoned') onLandingEnded(context, event);
  else if (event.type === 'shelved') endAttempt(state, job, attempt, event.kept);
  else if (event.type === 'closed') onClosed(context, job, attempt);
  else if (context.kind) handle(context, event);
  for (const each of state.jobs) leaveLanesIfHeld(state, each);
  // Idle lanes may be freed.
  if (state.jobs.length === 0) state.queue.readyLanes = 0;
  return state;
}

type Handled = Exclude<
  JobEvent['type'],
  'asked' | 'withdrawn' | 'opened' | 'landed' | 'landing-abandoned' | 'shelved' | 'closed' | 'lane-readied' | 'dequeued'
>;

const handle = <Type extends Handled>(context: JobContext, event: EventOf<Type>): void =>
  HANDLERS[event.type as Type](context, event);

const HANDLERS: { [Type in Handled]: (context: JobContext, event: EventOf<Type>) => void } = {
  'lane-changed': ({ job, attempt }, { lane }) => {
    attempt.lane = lane;
    if (job.kind === 'step') job.gaveUpLane = false;
  },
  'card-edited': onCardEdited,
  launched: onLaunched,
  'model-answered': (context, { run }) => onModelAnswered(context, findRun(context.attempt, run)),
  'run-ended': onRunEnded,
  'report-filed': onReportFiled,
  'council-called': (context, { role }) => callCouncil(context, role),
  'sitting-ended': endSitting,
  'members-recalled': callAgain,
  'council-closed': closeCouncil,
  tried: (context, event) => {
    const check = checkNamed(event.check);
    spendOn(context, [...event.results, ...(event.onBase ?? [])]);
    if (event.tree === (check.tree ? check.tree(context) : context.attempt.candidate.tree))
      check.judge?.(context, event);
  },
  'old-source-tried': onStep(onOldSourceTried),
  mutated: onStep(onMutated),
  'service-failed': (context, { result }) => askAboutService(context, result) || onGateFailed(context, result),
  'gate-failed': (context, { result }) => onGateFailed(context, result),
  'sent-back': (context, { observed, why }) => failRepairably(context, observed, why),
  prepared: onStep(onPrepared),
  measured: onStep(onMeasured),
  rebased: onStep((context, event) => {
    onRebased(context, event);
    onCaughtUp(context, event);
  }),
  'started-over': onStep(onStartedOver),
  'race-started': onStep(onRaceStarted),
  'cross-tested': (context, { crossTest, results }) => {
    spendOn(context, results);
    if (context.attempt.racer) context.attempt.racer.crossTest = crossTest;
  },
  'race-decided': onStep(onRaceDecided),
  escalated: onStep(({ job }, { why }) => assign(job, { escalated: why })),
  offered: onStep((context, { role, text }) => {
    context.job.offered.push(role);
    ask(context, offerQuestion, { role, text });
  }),
  'scope-settled': onStep(onScopeSettled),
  'handoffs-voided': (context, { fault }) => {
    const why = `the step could not close because ${fault}`;
    countFailure(context, { ...lastApproach(context), observed: '', why }, fault);
    context.attempt.handoffs = [];
  },
  'proof-outdated': onStep(onProofOutdated),
  queued: onStep(onQueued),
  stacked: onStep(onStacked),
  reformatted: onStep(onReformatted),
  'message-refused': onStep(onMessageRefused),
  'landing-recorded': onStep(({ job }, { landing }) => assign(job, { landing })),
};

function onLaunched(context: JobContext, { run, shown }: EventOf<'launched'>): void {
  if (isPlanning(context)) notePlanShown(context, run, shown);
  const isPeer = run.seat !== undefined && !run.sitting;
  context.attempt.runs.push({ ...run, after: isPeer ? handoffBefore(context, run.role)?.digest : undefined });
  setbacksOf(context).failover.notBefore = undefined;
  if (context.attempt.racer) assign(context.attempt.racer, { slot: run.slot, out: undefined, crossTest: undefined });
}

function onClosed(context: Situation, job: Job, attempt: Attempt): void {
  if (context.kind === 'errand') kindOfErrand(context.errand).onClosed?.(context);
  endAttempt(context.state, job, attempt);
}
