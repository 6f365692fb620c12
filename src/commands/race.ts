// Comparing a step's racers, and taking one of them.

import { UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { redact } from '../base/secrets/redact.ts';
import { type RaceHistory, type RacerHistory, raceHistory, racerChange } from '../history/race.ts';
import { MAX_PATCH_MB, patchOf } from '../lanes/git/patches.ts';
import type { Card } from '../memory/plan.ts';
import { findCard, jobOf, type ProjectState, widenedPaths } from '../policy/context.ts';
import { carriedFor } from '../policy/jobs/carried.ts';
import type { OrderOf } from '../policy/orders/order.ts';
import { noRace, noSuchRacer } from '../policy/orders/take.ts';
import { raceOf } from '../policy/races/race.ts';
import type { Race } from '../policy/state/job.ts';
import { readFiles } from '../project/files.ts';
import { learnSecrets } from '../project/learn-secrets.ts';
import { readStepRecord } from '../project/step-record.ts';
import { type Receipt, requireRightToRun, requireUser, submit } from './order.ts';

export function showRace(project: Project, { step }: { step: string }): RaceHistory & { step: string } {
  const files = readFiles(project);
  const card = findCard(files.plan, step);
  const job = jobOf(files.state, card.id);
  const race = raceHistory(raceInState(files, card) ?? landedRace(project, card)?.race, job?.attempts);
  if (!race) throw new UsageError(noRace(card.id));
  return { step: card.id, ...race };
}

/** A racer's change as a patch or, with `from`, the patch that turns that racer's work into its. */
export async function racerPatch(
  project: Project,
  input: { step: string; racer: number; from?: number },
): Promise<string> {
  const { step, racers } = showRace(project, input);
  const find = (number: number): RacerHistory => {
    const racer = racers.find((each) => each.number === number);
    if (!racer) throw new UsageError(noSuchRacer(step, number, racers.length));
    return racer;
  };
  const change = racerChange(find(input.racer), input.from === undefined ? undefined : find(input.from));
  await learnSecrets(project);
  const { text, isCut } = await patchOf(project, change);
  if (isCut)
    throw new UsageError(`That patch is over ${MAX_PATCH_MB} MB. \`git diff ${change.from} ${change.to}\` prints it.`);
  return redact(text).replace(/\n$/, '');
}

export function takeRacer(
  project: Project,
  input: { step: string; racer: number; evenIfRed?: boolean },
): Promise<Receipt> {
  requireUser('take');
  const { step, racer, evenIfRed } = input;
  const files = readFiles(project);
  const card = findCard(files.plan, step);
  const landed = raceInState(files, card) ? undefined : landedRace(project, card);
  if (landed) requireRightToRun(project, 'take');
  return submit(project, 'take', { type: 'take', step, racer, landed, yes: evenIfRed });
}

const raceInState = ({ state }: ProjectState, card: Card): Race | undefined =>
  raceOf(jobOf(state, card.id)) ?? carriedFor(state, card)?.race;

function landedRace(project: Project, card: Card): OrderOf<'take'>['landed'] {
  const job = readStepRecord(project, card.id, card)?.job;
  const race = raceOf(job);
  return job && race && { race, objections: job.objections, widened: widenedPaths(job) };
}
