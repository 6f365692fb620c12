// The stages before the one that builds: tests written first, and plans that are laid down afresh.
import { assign } from '../base/record.ts';
import { listOf, oneLine, the } from '../base/text.ts';
import { asking, type Move } from './actions.ts';
import { addFact, countAttempt, sendBack } from './attempts.ts';
import { emptyCandidate } from './candidate.ts';
import type { EventOf } from './events.ts';
import { titleOf, union, type Work } from './files.ts';
import { spendOn } from './gate-results.ts';
import { excerptOf, gatesOf } from './gates.ts';
import { profileOf } from './profile.ts';
import { standingHandoffs } from './standing.ts';

/** The role whose tests have yet to be seen to fail. */
export const owesRed = ({ job, card, config }: Work): string | undefined =>
  job.seenRed ? undefined : profileOf(config, card, job).stages.find(({ red }) => red)?.role;

export function redMove(work: Work): Move | undefined {
  const { job, card, config } = work;
  const role = owesRed(work);
  if (!role) return undefined;
  if (gatesOf(card, config).length === 0) {
    const text = `${job.id} is to start with failing tests, but no gate would run them. Give it a command gate, or set \`gates\`.`;
    return asking({ kind: 'error', text });
  }
  return standingHandoffs(job, card).some((handoff) => handoff.role === role)
    ? { type: 'see-red', reason: `A test that cannot fail proves nothing, so the gates run before ${job.id} is built.` }
    : undefined;
}

export function onTestsTried(work: Work, { shown, results }: EventOf<'tests-tried'>): void {
  const { job, config } = work;
  const role = owesRed(work);
  spendOn(work, results);
  if (!role) return;
  const approach = job.handoffs.findLast((handoff) => handoff.role === role)?.summary ?? '';
  if (shown) {
    assign(job, { seenRed: true, protectedTests: union(job.protectedTests, job.writtenTests), newTests: [] });
    job.wider = undefined;
    const why = `\`${oneLine(shown.command, 200)}\` is red on the new tests, as it should be`;
    addFact(work, { role, approach, observed: excerptOf(shown, 3500), why });
    return;
  }
  const why = `${the(titleOf(config, role))}'s tests were not seen to fail`;
  const observed =
    job.writtenTests.length === 0
      ? 'It wrote no test.'
      : `No gate fails because of ${listOf(job.writtenTests)}: they pass already, or no gate runs them.`;
  sendBack(work, role);
  countAttempt(work, { role, approach, observed, why }, why);
}

export function onStartedOver({ job }: Work, { tree }: EventOf<'started-over'>): void {
  const cleared = { handoffs: [], writtenTests: [], newTests: [], protectedTests: [], conflicts: [], setAside: [] };
  assign(job, { ...cleared, startOver: false, seenRed: false, wider: undefined, unfinished: undefined });
  job.candidate = emptyCandidate(tree, job.candidate.rules);
}
