import { expect, test } from 'vitest';
import { card, makeProject } from '../support/project.js';

test('a three-step plan lands as three commits, each after a Coder, the gates, a Reviewer and a Tester', async () => {
  const cards = ['S1', 'S2', 'S3'].map((id) =>
    card(id, { gates: [`\`test -f src/${id}.txt\``], judgments: ['It is tidy'] }),
  );
  const project = makeProject({ cards, config: { gates: ['echo $PITWALL_STEP >> $SANDBOX/gates'] } });

  const { exitCode, all } = await project.pitwall('run');
  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual(['Step S1', 'Step S2', 'Step S3']);
});
