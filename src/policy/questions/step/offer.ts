import * as z from 'zod';
import { union } from '../../../base/data.ts';
import { UsageError } from '../../../base/errors.ts';
import { isLanding } from '../../context.ts';
import { auditJob } from '../../jobs/audit.ts';
import { newJob } from '../../state/job.ts';
import { hash } from '../../state/values.ts';
import { nothingMore } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

const fields = {
  role: z.string(),
  /** Once the offer has outlived its step: what landed. */
  landed: z.object({ branch: z.string(), base: hash, commit: hash }).optional(),
};

export const offerQuestion: QuestionKind<'offer', 'accept' | 'decline', typeof fields> = {
  name: 'offer',
  fields,
  title: 'A {role} pass is on offer',
  holds: 'nothing',
  outlivesJob: ({ landed }) => landed !== undefined,
  options: {
    accept: {
      label: 'Add the {role} pass',
      apply({ state, step, job, now }, { question: { role, landed } }) {
        if (isLanding(job)) throw new UsageError(`${step} is landing just now. Answer again in a moment.`);
        if (job) job.addedRoles = union(job.addedRoles, [role]);
        else if (landed) {
          const { branch, base, commit } = landed;
          const attempt = { base, candidate: { tree: commit } };
          state.jobs.push(
            newJob(auditJob, { id: step, openedAt: now, branch, addedRoles: [role], attempts: [attempt] }),
          );
        }
      },
    },
    decline: { label: 'Do without it', apply: nothingMore },
  },
};
