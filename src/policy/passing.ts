// What a pass does to a draft of its job: its evidence is checked, and it becomes a handoff.
import { listOf, oneLine, the } from '../base/text.ts';
import type { Role } from '../config/types.ts';
import type { Draft } from '../memory/council.ts';
import type { Run } from '../memory/job.ts';
import { countAttempt } from './attempts.ts';
import { isOvertaken } from './beside.ts';
import type { Inspection } from './events.ts';
import { type Work, without } from './files.ts';
import { noteFault, noteOf } from './notes.ts';
import { profileOf, repairerOf, stageOf } from './profile.ts';
import { reportOf, tidy } from './reports.ts';
import { handoffDigest } from './standing.ts';
import type { Given } from './verdict.ts';

type Passing = Pick<Given, 'role' | 'result' | 'message' | 'judged'> & {
  run: Pick<Run, 'id' | 'card' | 'proves' | 'seat' | 'on' | 'after'>;
  inspection: Pick<Inspection, 'proofs' | 'badRefs'>;
};

const MAX_REQUIREMENTS = 30;

/** A council's winning brief or report stands as the stage's own. */
export function acceptDraft(work: Work, role: Role, { run, result }: Draft): void {
  const ran = { id: run, card: work.card.digest, proves: [] };
  const usable = noteFault(work, role.name, result) ? { ...result, handoff: undefined } : result;
  onPass(work, {
    run: ran,
    role,
    result: usable,
    inspection: { proofs: [], badRefs: [] },
    judged: work.job.candidate.tree,
  });
}

export function rejectEvidence(work: Work, role: Role, approach: string, faults: Inspection['badRefs']): void {
  const observed = faults.map(({ id, why }) => `${id}: ${why}`).join('\n');
  const why = `${the(role.title)}'s pass lacked evidence for ${listOf(faults.map(({ id }) => id))}`;
  countAttempt(work, { role: role.name, approach, observed, why }, why);
}

export function onPass(work: Work, { run, role, result, inspection, message, judged }: Passing): void {
  const { job, card } = work;
  if (isOvertaken(job, run)) return;
  const proofFor = (id: string) => {
    const proofs = inspection.proofs.filter((proof) => proof.id === id);
    return proofs.find(({ found }) => found !== 'aside') ?? proofs[0];
  };
  const unproved = run.proves.filter((id) => !proofFor(id));
  if (unproved.length > 0) {
    const faults = unproved.map(
      (id) => inspection.badRefs.find((bad) => bad.id === id) ?? { id, why: 'no ref was given' },
    );
    rejectEvidence(work, role, result.summary, faults);
    return;
  }
  job.handoffs = job.handoffs.filter(({ builtOn }) => builtOn.card === card.digest);
  // A run beside it may have changed a check since it looked.
  const unseen = run.on && run.on !== job.candidate.tree ? job.candidate.checks.map(({ id }) => id) : [];
  const handoff = {
    run: run.id,
    role: role.name,
    summary: oneLine(result.summary, 1000),
    evidence: without(run.proves, ...unseen).flatMap((id) => proofFor(id) ?? []),
    findings: tidy(result.findings),
    note: noteOf(result),
    builtOn: {
      card: run.card,
      candidate: judged,
      handoff: run.seat === undefined ? job.handoffs.at(-1)?.digest : run.after,
    },
    holdsFor: job.candidate.tree,
  };
  job.handoffs.push({ ...handoff, digest: handoffDigest(handoff) });
  job.findings = job.findings.filter((finding) => finding.role !== role.name);
  if (job.unfinished === role.name || run.seat === undefined) job.unfinished = undefined;
  if (job.noteBack?.role === role.name) job.noteBack = undefined;
  const advises = stageOf(work, role.name)?.advisory && (result.verdict !== 'pass' || result.findings.length > 0);
  if (role.output === 'report' || advises) job.unfiled.push(reportOf(work, role, result));
  if (role.output === 'brief') {
    const requirements = (result.requirements ?? []).map((text) => oneLine(text, 400)).filter(Boolean);
    const { text } = reportOf(work, role, result);
    const brief = { role: role.name, text, requirements: requirements.slice(0, MAX_REQUIREMENTS) };
    job.briefs = [...job.briefs.filter((each) => each.role !== role.name), brief];
  }
  if (role.name !== repairerOf(profileOf(work.config, card, job))) return;
  if (message && !job.message.byHuman && job.message.refusals === 0) job.message.text = message;
}
