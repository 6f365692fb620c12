// How a finished step went. STATE.yaml forgets it, so it is kept with the evidence.

import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfThere, writeAtomic } from '../base/files/files.ts';
import type { Project } from '../base/project.ts';
import { escapeName } from '../lanes/refs/refs.ts';
import type { Job } from '../policy/jobs/kind.ts';
import { decodeJob, encodeJob, storedJobSchema } from '../policy/state/stored-job.ts';

export interface StepRecord {
  job: Job;
  commit: string;
  profile: string;
  landedAt: number;
}

export const stepRecordPath = (project: Project, id: string): string =>
  join(project.evidenceDir, 'steps', `${escapeName(id)}.json`);

export function writeStepRecord(project: Project, record: StepRecord): void {
  const path = stepRecordPath(project, record.job.id);
  mkdirSync(dirname(path), { recursive: true });
  writeAtomic(path, JSON.stringify({ ...record, job: encodeJob(record.job) }));
}

/** Nothing if it has been pruned, or cannot be read. */
export function readStepRecord(project: Project, id: string): StepRecord | undefined {
  try {
    const text = readIfThere(stepRecordPath(project, id));
    const record = text && JSON.parse(text);
    return record && { ...record, job: decodeJob(storedJobSchema.parse(record.job)) };
  } catch {
    return undefined;
  }
}
