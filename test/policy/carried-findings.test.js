import { expect, test } from 'vitest';
import { stepHistory } from '../../src/history/step.ts';
import { parsePlan } from '../../src/memory/steps.ts';
import { onOpened } from '../../src/policy/jobs/opening.ts';
import { rejectWith } from '../../src/policy/review/comments.ts';
import { emptyState } from '../../src/policy/state/state.ts';
import { settingsWith } from '../config/support.js';
import { card } from '../support/project.js';

test.each([
  ['ann', 'ann commented on the pull request'],
  [undefined, 'The user rejected'],
])("a comment by %s is the Reviewer's to check, but is not shown as the Reviewer's own", (by, words) => {
  const files = {
    plan: parsePlan(card('S1'), 'STEPS.md'),
    state: emptyState(),
    config: settingsWith({}).load(),
    decisions: [],
  };
  const [step] = files.plan.cards;
  rejectWith(files, step, [{ step: 'S1', text: 'Round it.', by }]);
  onOpened({ ...files, step: 'S1', now: 1 }, { branch: 'main', base: 'a'.repeat(40), tree: 'b'.repeat(40) });
  const [job] = files.state.jobs;
  expect(job.attempts[0].findings).toMatchObject([{ role: 'reviewer' }]);
  expect(stepHistory(files, step, job).findings).toMatchObject([
    { title: '', problem: expect.stringContaining(words) },
  ]);
});
