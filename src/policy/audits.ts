// An audit's unfixed weaknesses stay in STATE.yaml, since a commit would tell them to whoever reads the repository.
import type { Audit, Report } from '../memory/errands.ts';
import { roleOf, type Work } from './files.ts';

const MAX_AUDITS = 20;

export const IN_STATE = 'This report is not committed. It is in STATE.yaml, under `audits`.';

export const namesWeaknesses = ({ config }: Work, { role, verdict, findings }: Report): boolean =>
  roleOf(config, role).duties.audit !== undefined && (verdict !== 'pass' || findings.length > 0);

/** Changes a draft. */
export function keepAudit({ state, job, errand }: Work, report: Report, saved: string): void {
  const audit: Audit = { ...report, saved, step: errand?.about ?? job.id };
  state.audits = [...state.audits, audit].slice(-MAX_AUDITS);
}
