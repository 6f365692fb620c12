// With a role it is about that role's objection to a release, and without one about a red gate.

import { without } from '../../../base/data.ts';
import { errandOfKind, type Situation } from '../../context.ts';
import { contentsIn } from '../../errands/contents.ts';
import { isGreen, resultsOf } from '../../gates/results.ts';
import { reopenErrand } from '../../jobs/ending.ts';
import type { GateResult } from '../../state/results.ts';
import { dropping, firstLine } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';
import { MAKE_CARDS, objectionText, overruleObjection } from './findings.ts';

export const notReadyQuestion: QuestionKind<'not-ready', 'retry' | 'cards' | 'continue' | 'drop'> = {
  name: 'not-ready',
  fields: {},
  title: 'The release is held',
  holds: 'job-not-lane',
  options: {
    retry: { label: 'Start again from the tip', apply: reopenErrand },
    cards: { ...MAKE_CARDS, when: (_, { role }) => role !== undefined },
    continue: {
      label: 'Go on in spite of it',
      // Without setup no gate can run, so there would be nothing left to go on with.
      when: (situation, { role }) =>
        role !== undefined || redReleaseGate(situation)?.command !== situation.config.setup,
      apply(situation, { question }) {
        const failed = redReleaseGate(situation);
        if (question.role) overruleObjection(situation);
        else if (failed) errandOfKind(situation.state, situation.step, 'release')?.waived.push(failed.command);
      },
    },
    drop: dropping('Do not release'),
  },
  record: (question) => (question.role ? undefined : firstLine(question)),
  document: (files, question) => (question.role ? objectionText(files, question) : undefined),
};

/** Those that go with the commit, but for those that the user has waived. */
export const releaseGates = (situation: Situation): string[] =>
  without(
    contentsIn(situation, situation.step).gates,
    ...(errandOfKind(situation.state, situation.step, 'release')?.waived ?? []),
  );

export function redReleaseGate(situation: Situation): GateResult | undefined {
  const { attempt, config } = situation;
  const commands = [config.setup, ...releaseGates(situation)];
  return attempt && resultsOf(attempt).find((result) => !isGreen(result) && commands.includes(result.command));
}
