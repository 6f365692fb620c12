import { runBudgetReached, stepBudgetReached } from '../../budget.ts';
import { onJob } from '../../context.ts';
import { LEAVE } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const budgetQuestion: QuestionKind<'budget', 'continue' | 'park' | 'drop'> = {
  name: 'budget',
  fields: {},
  title: 'A budget is reached',
  holds: 'job',
  recheckedBy: 'run',
  options: {
    continue: {
      label: 'Allow as much again',
      apply: onJob((context) => {
        if (stepBudgetReached(context)) context.job.budgetFrom = context.job.spent;
        if (runBudgetReached(context)) context.state.spent = { time: 0 };
      }),
    },
    park: LEAVE.park,
    drop: LEAVE.drop,
  },
};
