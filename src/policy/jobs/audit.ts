// A judge's pass over a step that has already landed. Its findings open the card again.

import { plural } from '../../base/text.ts';
import { titleOf } from '../context.ts';
import { decideLaunch } from '../runs/launch.ts';
import { recordFindings } from '../stages/objections.ts';
import { onPass } from '../stages/passing.ts';
import { pendingStages } from '../stages/standing.ts';
import { askUser, findingsIn, objects } from '../stages/verdict.ts';
import type { JobKind } from './kind.ts';

export const auditJob: JobKind<'audit'> = {
  name: 'audit',
  fields: {},
  next(context) {
    const { step, attempt, config } = context;
    const [stage] = pendingStages(context);
    const found = attempt.findings.length;
    if (stage && found === 0) {
      const reason = `You accepted the offer, so ${titleOf(config, stage.role)} judges ${step} as it landed.`;
      return decideLaunch(context, { role: stage.role, proves: stage.proves }, reason);
    }
    const reason = `The audit of ${step} is over.`;
    if (found === 0) return { type: 'close', reason };
    const news = `${step} is open again, with ${plural(found, 'finding')} from the audit.`;
    return { type: 'close', changes: { statuses: [{ id: step, status: 'open' }] }, news, reason };
  },
  onResult(context, given) {
    if (objects(given)) recordFindings(context, given.role.name, findingsIn(given.result));
    else if (given.result.verdict === 'block') askUser(context, given);
    else onPass(context, given);
    return undefined;
  },
};
