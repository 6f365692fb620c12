import { formatDuration } from '../base/format.ts';
import type { Project } from '../base/project.ts';
import { oneLine } from '../base/text.ts';
import type { Config } from '../config/types.ts';
import { Lane } from '../lanes/lane.ts';
import type { Job } from '../memory/job.ts';
import { laneNumber } from '../policy/beside.ts';
import type { JobEvent } from '../policy/events.ts';
import { jobOf, type Work, workOf } from '../policy/files.ts';
import type { Site } from '../workspace/workspace.ts';
import { readFiles } from './files.ts';
import { inTurn } from './in-turn.ts';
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
  return new Lane(project, laneNumber(job.lane, seat));
}

export const notice = ({ project, step }: Pick<Task, 'project' | 'step'>, text: string): void =>
  record(project, { type: 'notice', step, text });

export const siteOf = (task: Task, { job, config }: Work, seat?: number): Site =>
  siteIn(laneOf(task.project, job, seat), task.step, config, task.signal);

export function siteIn(lane: Lane, step: string, config: Config, signal?: AbortSignal): Site {
  const { project } = lane;
  const said = {
    green: 'is green',
    flaky: 'is flaky: red, then green',
    red: 'is red',
    timeout: 'timed out',
    unusable: 'cannot be used',
  };
  return {
    lane,
    step,
    config,
    signal,
    exclusively: (act) =>
      inTurn(project, 'turn-for-gate', act, {
        signal,
        onWait: () => notice({ project, step }, 'Waiting for an exclusive gate in another lane to end.'),
      }),
    report: {
      started: (command, log) =>
        record(project, { type: 'gate-started', step, command, log, text: `Running \`${oneLine(command, 200)}\`.` }),
      ended: (result) => {
        const what = result.service
          ? `The service ${result.service} did not get ready`
          : `\`${oneLine(result.command, 200)}\` ${said[result.status]}`;
        const text = `${what} (${formatDuration(result.ms)}).`;
        record(project, { type: 'gate', step, result, text });
      },
      notice: (text) => notice({ project, step }, text),
    },
  };
}
