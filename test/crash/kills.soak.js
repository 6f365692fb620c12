import { expect, test } from 'vitest';
import { anyVictims, endure, expectUnharmed, makeOrdeal, randomFrom, unbrokenOutcome } from './ordeal.js';

const SEED = process.env.SEED ?? '1';
const KILLS = 1000;
const RANDOM_KILLS = 200;
const LIVES_IN_A_PLAN = 25;

test(`${KILLS} kills, at every point of a step and at random times (SEED=${SEED}), change nothing`, async () => {
  const began = performance.now();
  const unbroken = await unbrokenOutcome();
  const meanLifeMs = (performance.now() - began) / LIVES_IN_A_PLAN;
  const survive = async (label, options) => {
    const project = makeOrdeal();
    const kills = await endure(project, options);
    await expectUnharmed(project, unbroken);
    console.log(`${label}: ${kills} kills`);
    return kills;
  };
  const atEveryPoint = (victims) =>
    survive(`Every point, ${victims} else`, { killAt: 'every', victims: () => victims });
  const atRandom = async (kills, goal, name) => {
    const random = randomFrom(`${SEED} ${name}`);
    const options = { lifetime: () => -Math.log(1 - random()) * meanLifeMs, victims: anyVictims(random) };
    let total = kills;
    while (total < goal) total += await survive('Random times', options);
    return total;
  };

  const counts = await Promise.all([
    atEveryPoint('nobody'),
    atEveryPoint('everybody'),
    atRandom(0, RANDOM_KILLS, 'first'),
  ]);
  const total = await atRandom(counts[0] + counts[1] + counts[2], KILLS, 'rest');
  console.log(`${total} kills in all`);
  expect(Math.min(counts[0], counts[1])).toBeGreaterThan(300);
});
