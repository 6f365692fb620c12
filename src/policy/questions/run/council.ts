import { onJob } from '../../context.ts';
import { dismissCouncil, recallMembers } from '../../council/members.ts';
import { LEAVE, type Leave } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const councilQuestion: QuestionKind<'council', 'retry' | 'alone' | Leave> = {
  name: 'council',
  fields: {},
  title: "{role}'s council is too small",
  holds: 'job-not-lane',
  options: {
    retry: { label: 'Call the missing members again', apply: onJob(recallMembers) },
    alone: { label: 'Let {role} work without the council', apply: onJob(({ job }) => dismissCouncil(job)) },
    ...LEAVE,
  },
};
