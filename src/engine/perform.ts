import type { Effect, EffectOf } from '../policy/decision.ts';
import { catchUp, remeasure } from './effects/candidate.ts';
import { commit } from './effects/commit.ts';
import { close, fileCouncil, fileReport } from './effects/file.ts';
import { land } from './effects/land.ts';
import { launch } from './effects/launch.ts';
import { open } from './effects/open.ts';
import { prepare } from './effects/prepare.ts';
import { shelve, startOver } from './effects/shelve.ts';
import { trial } from './effects/trial.ts';
import { watch } from './effects/watch.ts';
import { inTurnToLand } from './in-turn.ts';
import { learnSecrets } from './learn-secrets.ts';
import type { Done, EffectContext } from './task.ts';

export const EFFECTS: { [Type in Effect['type']]: (task: EffectContext, effect: EffectOf<Type>) => Done } = {
  open,
  prepare,
  measure: remeasure,
  'catch-up': catchUp,
  launch,
  watch,
  trial,
  commit,
  land: (task) => inTurnToLand(task.project, () => land(task)),
  shelve,
  'start-over': startOver,
  'file-report': fileReport,
  'file-council': fileCouncil,
  close,
};

/** Effects that the checkout or the plan can bear only one of at a time. */
export const ONE_AT_A_TIME: Effect['type'][] = ['open', 'land'];

export async function perform(task: EffectContext, effect: Effect): Done {
  await learnSecrets(task.project);
  return (EFFECTS[effect.type] as (task: EffectContext, effect: Effect) => Done)(task, effect);
}
