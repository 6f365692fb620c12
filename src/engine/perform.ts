import type { Effect } from '../policy/actions.ts';
import { seeRed, startOver } from './effects/before-building.ts';
import { catchUp, remeasure } from './effects/candidate.ts';
import { commit } from './effects/commit.ts';
import { fileCouncil } from './effects/council.ts';
import { adoptPlan, adoptTopics, closeErrand, fileReport, tag } from './effects/errands.ts';
import { gates, prove, tryWider } from './effects/gates.ts';
import { land } from './effects/land.ts';
import { launch } from './effects/launch.ts';
import { open } from './effects/open.ts';
import { prepare } from './effects/prepare.ts';
import { closeAudit, shelve } from './effects/shelve.ts';
import { watch } from './effects/watch.ts';
import { inTurnToLand } from './in-turn.ts';
import { learnSecrets } from './learn-secrets.ts';
import type { Done, Task } from './task.ts';

const EFFECTS: { [Type in Effect['type']]: (task: Task, effect: Effect & { type: Type }) => Done } = {
  open,
  prepare,
  measure: remeasure,
  'catch-up': catchUp,
  launch,
  watch,
  gates,
  prove,
  'try-wider': tryWider,
  commit,
  land: (task) => inTurnToLand(task.project, () => land(task)),
  shelve,
  'close-audit': closeAudit,
  'see-red': seeRed,
  'start-over': startOver,
  'file-report': fileReport,
  'adopt-plan': adoptPlan,
  'adopt-topics': adoptTopics,
  'file-council': fileCouncil,
  tag,
  'close-errand': closeErrand,
};

/** Effects that the checkout or the plan can bear only one of at a time. */
export const ONE_AT_A_TIME: Effect['type'][] = ['open', 'land'];

export async function perform(task: Task, effect: Effect): Done {
  await learnSecrets(task.project);
  return (EFFECTS[effect.type] as (task: Task, effect: Effect) => Done)(task, effect);
}
