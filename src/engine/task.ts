import { basename, dirname } from 'node:path';
import { type Project, runDir } from '../base/project.ts';
import { readRequest } from '../harness/run-files.ts';
import { Lane } from '../lanes/lane.ts';
import type { Job, Run } from '../memory/job.ts';
import { laneName } from '../policy/beside.ts';
import type { JobEvent } from '../policy/events.ts';
import { jobOf, type Work, workOf } from '../policy/files.ts';
import { readFiles } from './files.ts';
import { record } from './journal.ts';

/** What an effect is given. It reads the files afresh whenever it needs them, since the Human may edit them. */
export interface Task {
  project: Project;
  step: string;
  reason: string;
  signal: AbortSignal;
  /** What was recorded before this was done by an earlier engine. */
  engineStartedAt: number;
  /** Has something recorded that happens before the effect's end. */
  emit(event: JobEvent): void;
}

/** No event means that there is nothing to record, and the policy decides again. */
export type Done = Promise<JobEvent | undefined>;

/** The job or its card went away under an effect. The policy knows what to do about that. */
export class Overtaken extends Error {}

export function currentWork({ project, step }: Task): Work {
  const work = workOf(readFiles(project), step, Date.now());
  if (!work) throw new Overtaken();
  return work;
}

export function currentJob({ project, step }: Task): Job {
  const job = jobOf(readFiles(project).state, step);
  if (!job) throw new Overtaken();
  return job;
}

export function laneOf(project: Project, job: Job, seat?: number): Lane {
  if (!job.lane) throw new Error(`${job.id} has no lane in STATE.yaml.`);
  return new Lane(project, laneName(job.lane, seat));
}

/** Where a run was started. */
export function laneOfRun(project: Project, job: Job, run: Run): Lane {
  const request = readRequest(runDir(project, run.id));
  return request ? laneAt(project, request.lane) : laneOf(project, job, run.seat);
}

export const laneAt = (project: Project, dir: string): Lane => new Lane(project, basename(dirname(dir)));

export const notice = ({ project, step }: Pick<Task, 'project' | 'step'>, text: string): void =>
  record(project, { type: 'notice', step, text });
