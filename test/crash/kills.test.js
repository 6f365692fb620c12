import { expect, test } from 'vitest';
import { anyVictims, endure, expectUnharmed, makeOrdeal, randomFrom, unbrokenOutcome } from './ordeal.js';

test('killed before each change of state and after each kind of write, the engine ends as an unbroken one does', async () => {
  const project = makeOrdeal();
  await endure(project, { killAt: 'telling', victims: anyVictims(randomFrom('telling')) });

  await expectUnharmed(project, await unbrokenOutcome());
  const diedAt = project.noted('died-at');
  expect(diedAt.filter((point) => point.endsWith('STATE.yaml before')).length).toBeGreaterThan(15);
  expect(diedAt).toEqual(expect.arrayContaining(['git merge after', 'pitwall-run during', 'write STEPS after']));
}, 600_000);
