// The way of one job from its opening to its commit, worked out afresh from its state each time.

import { shortHash } from '../base/format.ts';
import { the } from '../base/text.ts';
import { MAIN } from '../config/models.ts';
import { apply, type Move } from './actions.ts';
import { redMove } from './before-building.ts';
import { peersOf, seatOf } from './beside.ts';
import { closingFaults } from './closing.ts';
import { councilMove } from './council/move.ts';
import { errandMove } from './errands/move.ts';
import { titleOf, type Work } from './files.ts';
import { gateMove } from './gate-move.ts';
import { gatesOf, gatesToLand, rulesDigest } from './gates.ts';
import { triageMove } from './graph/triage.ts';
import { needsMessage } from './landing.ts';
import { queueMove } from './landing-queue.ts';
import { launchMove } from './launch-move.ts';
import { whyLaunch } from './launch-reason.ts';
import { isEvaluator, profileOf } from './profile.ts';
import { holdingQuestion } from './questions.ts';
import { type Debt, debtsOf, standingHandoffs } from './standing.ts';

export function nextMove(work: Work): Move {
  const { job, errand, config } = work;
  const [report] = job.unfiled;
  if (report)
    return {
      type: 'file-report',
      reason: `The report of ${the(titleOf(config, report.role))} is saved for later workers.`,
    };
  if (job.kind === 'errand')
    return errand
      ? errandMove(work, errand)
      : apply({ type: 'errand-closed' }, `${job.id} is no longer in STATE.yaml.`);
  if (job.kind === 'audit') return auditMove(work);
  return (
    readyMove(work) ??
    triageMove(work) ??
    profileMove(work) ??
    redMove(work) ??
    stageMove(work) ??
    queueMove(work) ??
    landingMove(work)
  );
}

function auditMove(work: Work): Move {
  const { job, config } = work;
  const [debt] = debtsOf(work);
  if (!debt || job.findings.length > 0) return { type: 'close-audit', reason: `The audit of ${job.id} is over.` };
  return launchMove(
    work,
    debt,
    `You accepted the offer, so ${titleOf(config, debt.role)} judges ${job.id} as it landed.`,
  );
}

function readyMove({ job, card, config }: Work): Move | undefined {
  if (job.baseline === 'due')
    return { type: 'prepare', reason: `Before a token is spent, ${job.branch} must work in a lane of its own.` };
  if (job.startOver)
    return { type: 'start-over', reason: `${job.id} is planned anew, so its work is put aside and kept.` };
  if (job.catchUp)
    return { type: 'catch-up', reason: `The kept work on ${job.id} moves onto the tip of ${job.branch}.` };
  if (job.candidate.rules === rulesDigest(card, config)) return undefined;
  return { type: 'measure', reason: `The targets or gates of ${job.id} changed, so its scope is checked again.` };
}

function profileMove({ job, card, config }: Work): Move | undefined {
  const { name, escalated, stages } = profileOf(config, card, job);
  if (escalated && !job.escalated)
    return apply({ type: 'escalated', why: escalated }, `${job.id} becomes ${name} because ${escalated}.`);
  for (const role of config.roles.values()) {
    const hit = job.candidate.blast.find(({ kind }) => role.offeredOn.includes(kind));
    if (!hit || job.offered.includes(role.name) || stages.some((stage) => stage.role === role.name)) continue;
    const text = `${job.id} touches ${hit.path} (${hit.kind}). Add a ${role.title} pass? The work goes on meanwhile.`;
    return apply(
      { type: 'offered', role: role.name, text },
      `${job.id} touches ${hit.path}, so a ${role.title} pass is offered.`,
    );
  }
  return undefined;
}

function stageMove(work: Work): Move | undefined {
  const { job, card, config } = work;
  const debts = debtsOf(work);
  // Half-done work is not judged: whoever left it goes on first.
  const firstUnpassed = debts.find(({ followUp }) => !followUp);
  const resumed = firstUnpassed?.role === job.unfinished ? firstUnpassed : undefined;
  const debt = resumed ?? debts[0];
  const writes = debt !== undefined && !isEvaluator(config.roles.get(debt.role));
  const hasWork = standingHandoffs(job, card).some(({ role }) => !isEvaluator(config.roles.get(role)));
  const needsGates = !resumed && (job.newTests.length > 0 || (hasWork && !writes));
  const blocked = needsGates ? gateMove(work, gatesOf(card, config), debt ? 'judge' : 'queue') : undefined;
  if (blocked || !debt) return blocked;
  const councils = peersOf(work, debt.role).map((role) => councilMove(work, role));
  return councils.find(Boolean) ?? launchStage(work, debt);
}

/** A further run beside those that are live, if one can start now. */
export function besideMove(work: Work): Move | undefined {
  const { job } = work;
  const [live] = job.runs;
  if (live?.seat === undefined || job.runs.some(({ on }) => on !== job.candidate.tree)) return undefined;
  const peers = peersOf(work, live.role);
  const debts = live.sitting ? [] : debtsOf(work);
  // An earlier stage owes something once the work has been sent back.
  const isGroupsTurn = peers.includes(debts[0]?.role ?? '');
  const isIdlePeer = ({ role }: Debt) => peers.includes(role) && !job.runs.some((run) => run.role === role);
  const debt = isGroupsTurn ? debts.find(isIdlePeer) : undefined;
  const move = live.sitting ? councilMove(work, live.role) : debt && launchStage(work, debt);
  return move?.type === 'launch' && !job.runs.some(({ seat }) => seat === move.seat) ? move : undefined;
}

const launchStage = (work: Work, debt: Debt): Move =>
  launchMove(work, { role: debt.role, proves: debt.proves, seat: seatOf(work, debt.role) }, whyLaunch(work, debt));

function landingMove(work: Work): Move {
  const { job, card, config, state } = work;
  const gates = gateMove(work, gatesToLand(card, config), 'landing');
  if (gates) return gates;
  if (needsMessage(job)) {
    return launchMove(
      work,
      { role: MAIN, proves: [] },
      `A hook refused the commit message, so ${titleOf(config, MAIN)} writes another.`,
    );
  }
  const needless = holdingQuestion(state, job.id);
  if (needless)
    return apply({ type: 'withdrawn', id: needless.id }, `${job.id} no longer needs the model that failed.`);
  const [fault] = closingFaults(work);
  if (fault)
    return apply(
      { type: 'handoffs-voided', fault },
      `${job.id} cannot close because ${fault}, so its stages run again.`,
    );
  return {
    type: 'commit',
    reason: `All six checks hold on ${shortHash(job.candidate.tree)}, so ${job.id} is committed.`,
  };
}
