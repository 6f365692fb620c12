import { expect, test } from 'vitest';
import { anyVictims, endure, expectUnharmed, makeOrdeal, randomFrom, unbrokenOutcome } from './ordeal.js';

test('on four lanes too, an engine that is killed before each change of state ends as an unbroken one does', async () => {
  const project = makeOrdeal({ lanes: 4 });
  const kills = await endure(project, { killAt: 'telling', victims: anyVictims(randomFrom('lanes')) });

  await expectUnharmed(project, await unbrokenOutcome({ lanes: 4 }));
  expect(kills).toBeGreaterThan(50);
}, 900_000);
