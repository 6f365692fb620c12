// Whose it is to mend a gate or a service that has failed: the builder's or the user's.

import { assign, union } from '../../base/data.ts';
import { oneLine, shortHash } from '../../base/text.ts';
import { describeAccess, mergeAccess } from '../../config/access.ts';
import type { JobContext, StepContext } from '../context.ts';
import { apply, type Decision } from '../decision.ts';
import { ask, asking } from '../questions/ask.ts';
import { accessQuestion, unanswered } from '../questions/project/access.ts';
import { gateQuestion } from '../questions/step/gate.ts';
import { serviceQuestion } from '../questions/step/service.ts';
import { countFailure } from '../stages/failures.ts';
import { addFact, lastApproach, sendBack } from '../stages/send-back.ts';
import { hasBuilderPassed } from '../stages/standing.ts';
import type { GateResult } from '../state/results.ts';
import { excerptOf } from './results.ts';

export function decideFailure(context: StepContext, failed: GateResult): Decision {
  const { step, attempt, config } = context;
  const gate = `\`${oneLine(failed.command, 200)}\``;
  if (failed.status === 'unusable' && failed.inMemory) {
    const text = `${gate} fails on a memory file that the commit would carry, and no worker may change those. Fix it, have the gate ignore .pitwall/, or set \`commitMemory: false\`.\n${excerptOf(failed, 1200)}`;
    return asking(gateQuestion, { text }, `${gate} fails on a memory file.`);
  }
  // No Coder can mend the lack of a socket, such as Docker's.
  const sockets = failed.denied?.write.filter((path) => /\.sock(et)?$/.test(path));
  const access = unanswered(context, mergeAccess({ write: sockets }));
  if (access) {
    const text = `${gate} fails in the sandbox, and seems to need to ${describeAccess(access)}. Code in a lane could then do all that this socket allows.\n${excerptOf(failed, 1000)}`;
    return asking(accessQuestion, { access, text }, `${gate} needs more access.`);
  }
  if (failed.status === 'unusable' && !failed.service) {
    const why =
      failed.command === config.setup
        ? 'it fails with the change or without.'
        : 'it does not start or does not end, with the change or without. If it needs installed tools, set `setup`.';
    const text = `${gate} cannot judge ${step}: ${why}\n${excerptOf(failed, 1200)}`;
    return asking(gateQuestion, { text }, `${gate} cannot be used.`);
  }
  const how = failed.status === 'timeout' ? 'timed out' : 'is red';
  const what = failed.service ? `The service ${failed.service} does not get ready` : `${gate} ${how}`;
  return apply({ type: 'gate-failed', result: failed }, `${what} on ${shortHash(attempt.candidate.tree)}.`);
}

/** Changes a draft. */
export function onGateFailed(context: JobContext, result: GateResult): void {
  const { attempt } = context;
  const isCounted = !hasBuilderPassed(context);
  const why = describeFailedGate(result);
  const fact = { ...lastApproach(context), observed: excerptOf(result, 3500), why };
  assign(attempt, { protectedTests: union(attempt.protectedTests, attempt.newTests), newTests: [] });
  sendBack(context);
  // A tester's verdict and the red gate that shows its fault are one attempt.
  if (isCounted) addFact(context, fact);
  else countFailure(context, fact, `${why} ${result.excerpt}`);
}

export const describeFailedGate = ({ service, command, status }: GateResult): string =>
  service
    ? `the service ${service} did not get ready`
    : `\`${oneLine(command, 200)}\` ${status === 'timeout' ? 'timed out' : 'was red'}`;

/** Gives whether it asked. It does not if the change is the cause, or the user has said that the step must mend it. */
export function askAboutService(context: JobContext, result: GateResult): boolean {
  if (!result.service) return false;
  const hasChange = context.kind === 'step' && context.attempt.candidate.files > 0;
  if (hasChange && (result.status === 'red' || context.job.baseline === 'waived')) return false;
  const blame = hasChange ? ', with the change or without' : '';
  const text = `The service ${result.service} (\`${oneLine(result.command, 200)}\`) does not get ready${blame}. No attempt has been counted.\n${excerptOf(result, 1200)}`;
  ask(context, serviceQuestion, { text });
  return true;
}
