import { basename, dirname } from 'node:path';
import { type Project, runDir } from '../../base/project.ts';
import { readRequest } from '../../harness/runs/run-files.ts';
import { Lane } from '../../lanes/lane.ts';
import type { JobContext, StepContext, Target } from '../../policy/context.ts';
import type { JobEvent } from '../../policy/events.ts';
import { contextOf, situationOf } from '../../policy/jobs/find-context.ts';
import { laneName } from '../../policy/stages/standing.ts';
import type { Run } from '../../policy/state/attempt.ts';
import { readFiles } from '../../project/files.ts';
import { record } from '../../project/journal.ts';

/** What an effect is given. It reads the files afresh whenever it needs them, since the user may edit them. */
export interface EffectContext extends Target {
  project: Project;
  /** Set while the attempt is in a race. */
  racer?: number;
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

export function currentContext(task: EffectContext): JobContext {
  const context = contextOf(readFiles(task.project), task, Date.now());
  if (!context) throw new Overtaken();
  return context;
}

export function currentStep(task: EffectContext): StepContext {
  const context = currentContext(task);
  if (context.kind !== 'step') throw new Overtaken();
  return context;
}

/** An attempt in its job, whose card may be gone. */
export type Located = Pick<JobContext, 'step' | 'job' | 'attempt'>;

export function currentAttempt(task: EffectContext): Located {
  const { step, job, attempt } = situationOf(readFiles(task.project), task, Date.now());
  if (!job || !attempt) throw new Overtaken();
  return { step, job, attempt };
}

export function laneOf(project: Project, { step, attempt }: Located, seat?: number): Lane {
  if (!attempt.lane) throw new Error(`${step} has no lane in STATE.yaml.`);
  return new Lane(project, laneName(attempt.lane, seat));
}

/** Where a run was started. */
export function laneOfRun(project: Project, located: Located, run: Run): Lane {
  const request = readRequest(runDir(project, run.id));
  return request ? laneAt(project, request.lane) : laneOf(project, located, run.seat);
}

export const laneAt = (project: Project, dir: string): Lane => new Lane(project, basename(dirname(dir)));

export const notice = (task: Pick<EffectContext, 'project' | 'step' | 'racer'>, text: string): void =>
  record(task.project, { type: 'notice', step: task.step, text: ofRacer(task, text) });

/** The journal has the lines of all racers in one stream. */
export const ofRacer = ({ racer }: { racer?: number }, text: string): string =>
  racer ? `Racer ${racer}: ${text}` : text;
