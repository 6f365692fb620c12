import { assign } from '../base/record.ts';
import { listOf } from '../base/text.ts';
import type { State } from '../memory/state.ts';
import { addFact, countAttempt, lastApproach, sendBack } from './attempts.ts';
import { keepAudit, namesWeaknesses } from './audits.ts';
import { onStartedOver, onTestsTried } from './before-building.ts';
import { handoffBefore } from './beside.ts';
import { replaceCandidate } from './candidate.ts';
import { closeCouncil } from './council/outcome.ts';
import { callCouncil, endSitting } from './council/sittings.ts';
import { endJob } from './ending.ts';
import { onPlanAdopted } from './errands/planning.ts';
import type { EventOf, JobEvent } from './events.ts';
import { type Files, jobOf, union, type Work, workOf } from './files.ts';
import { failRepairably, onGated, onGateFailed, onPrepared, onScopeSettled, onWiderGated } from './gate-results.ts';
import { onLanded, onLandingAbandoned, onMessageRefused, onReformatted } from './landing.ts';
import { onOpened } from './opening.ts';
import { ask, withdraw } from './questions.ts';
import { onModelAnswered, onRunEnded } from './run-ended.ts';

/** The state after something happened to a step. */
export function reduce(files: Files, step: string, event: JobEvent, now: number): State {
  const state = structuredClone(files.state);
  const draft = { ...files, state };
  const [job, work] = [jobOf(state, step), workOf(draft, step, now)];
  // These can happen to a step that has no job, or whose card is gone.
  if (event.type === 'asked') ask(state, step, now, event.question);
  else if (event.type === 'withdrawn') withdraw(state, ({ id }) => id === event.id);
  else if (event.type === 'opened') onOpened(draft, step, event, now);
  else if (!job) return state;
  else if (event.type === 'landed') onLanded(draft, job, event);
  else if (event.type === 'landing-abandoned') onLandingAbandoned(state, job, event, now);
  else if (event.type === 'shelved') endJob(state, job, { restore: event.kept });
  else if (event.type === 'audit-closed' || event.type === 'errand-closed') endJob(state, job, {});
  else if (work) (HANDLERS[event.type] as (work: Work, event: JobEvent) => void)(work, event);
  return state;
}

type Handled = Exclude<
  JobEvent['type'],
  'asked' | 'withdrawn' | 'opened' | 'landed' | 'landing-abandoned' | 'shelved' | 'audit-closed' | 'errand-closed'
>;

const HANDLERS: { [Type in Handled]: (work: Work, event: EventOf<Type>) => void } = {
  'lane-changed': ({ job }, { lane }) => {
    job.lane = lane;
  },
  prepared: onPrepared,
  measured: (work, { candidate, setAside }) => {
    replaceCandidate(work, candidate, { harmless: false });
    work.job.wider = undefined;
    if (!setAside) return;
    work.job.setAside.push(setAside);
    // What its author claimed may have rested on those changes.
    sendBack(work);
  },
  escalated: ({ job }, { why }) => {
    job.escalated = why;
  },
  offered: ({ job, state, now }, { role, text }) => {
    job.offered.push(role);
    ask(state, job.id, now, { kind: 'offer', role, text });
  },
  launched: (work, { run }) => {
    const isPeer = run.seat !== undefined && !run.sitting;
    work.job.runs.push({ ...run, after: isPeer ? handoffBefore(work, run.role)?.digest : undefined });
    work.job.notBefore = undefined;
  },
  'council-called': (work, { role }) => callCouncil(work, role),
  'sitting-ended': endSitting,
  'council-closed': (work) => closeCouncil(work, { heard: true }),
  'tests-tried': onTestsTried,
  'started-over': onStartedOver,
  'report-filed': (work, { entry }) => {
    const report = work.job.unfiled.shift();
    if (!report) return;
    work.errand?.reports.push({ ...report, saved: entry });
    if (namesWeaknesses(work, report)) keepAudit(work, report, entry);
  },
  'plan-adopted': onPlanAdopted,
  'model-answered': (work, event) =>
    onModelAnswered(
      work,
      work.job.runs.find(({ id }) => id === event.run),
    ),
  'run-ended': onRunEnded,
  gated: onGated,
  'wider-gated': onWiderGated,
  'gate-failed': onGateFailed,
  flawed: (work) =>
    failRepairably(work, work.job.candidate.flaws.join('\n'), 'the change held something that must not land'),
  'scope-settled': onScopeSettled,
  'handoffs-voided': (work, { fault }) => {
    countAttempt(
      work,
      { ...lastApproach(work), observed: '', why: `the step could not close because ${fault}` },
      fault,
    );
    work.job.handoffs = [];
  },
  rebased: onRebased,
  reformatted: onReformatted,
  'content-refused': (work, { output }) =>
    failRepairably(work, output, "the repository's pre-commit hook refused the change"),
  'message-refused': onMessageRefused,
  'turn-taken': ({ job, state }) => {
    state.turnToLand = job.id;
  },
  'landing-recorded': ({ job }, { landing }) => {
    job.landing = landing;
  },
};

function onRebased(work: Work, { base, candidate, conflicts, sameCode }: EventOf<'rebased'>): void {
  const { job } = work;
  if (sameCode && job.gates?.tree === job.candidate.tree) job.gates.tree = candidate.tree;
  if (candidate.tree !== job.candidate.tree) job.wider = undefined;
  replaceCandidate(work, candidate, { harmless: conflicts.length === 0 && !job.restore });
  assign(job, { base, catchUp: false, restore: undefined, conflicts: union(job.conflicts, conflicts) });
  if (conflicts.length === 0) return;
  const observed = `Resolve the conflicts in ${listOf(conflicts, 20)}, keeping what both sides meant.`;
  addFact(work, {
    ...lastApproach(work),
    observed,
    why: `${job.branch} moved on and the change no longer applies cleanly`,
  });
  sendBack(work);
}
