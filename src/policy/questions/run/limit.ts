import { bullets } from '../../../memory/markdown/write.ts';
import { type JobContext, jobOf, onJob, onStep } from '../../context.ts';
import { forgetRedGates } from '../../gates/results.ts';
import { describeFinding } from '../../runs/reports.ts';
import { testWriterInDebt } from '../../stages/profile.ts';
import { forgetFailures } from '../../stages/send-back.ts';
import { hasBuilderPassed } from '../../stages/standing.ts';
import { firstLine, LEAVE, type Leave, OVERRULE, RELEASE_TESTS, stuckFields } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';
import { WITHOUT_RED } from '../step/no-red.ts';

const RACERS = 3;

export const limitQuestion: QuestionKind<
  'limit',
  'retry' | 'release' | Leave | 'overrule' | 'continue' | 'race',
  typeof stuckFields
> = {
  name: 'limit',
  fields: stuckFields,
  title: 'The step keeps failing',
  holds: 'job-not-lane',
  options: {
    retry: {
      label: 'Try again; a note is a hint',
      wantsNote: true,
      isNoteForCard: true,
      apply: onJob(startAfresh),
    },
    release: RELEASE_TESTS,
    ...LEAVE,
    overrule: OVERRULE,
    continue: WITHOUT_RED,
    race: {
      label: `Have ${RACERS} builders race from the work so far; a note is a hint`,
      isNoteForCard: true,
      when: (situation) => situation.kind === 'step' && !hasBuilderPassed(situation) && !testWriterInDebt(situation),
      apply: onStep((context) => {
        startAfresh(context);
        context.job.nextRace = RACERS;
      }),
    },
  },
  document({ state }, { step }) {
    const findings = jobOf(state, step)?.attempts.flatMap((attempt) => attempt.findings) ?? [];
    return bullets(findings.map(describeFinding)) || undefined;
  },
  record: firstLine,
};

/** The user may have mended the machine or the branch, so no failure is taken from before. */
function startAfresh(context: JobContext): void {
  forgetFailures(context);
  forgetRedGates(context.job);
  context.attempt.catchUp = context.kind === 'step';
}
