import { expect, test } from 'vitest';
import { anyVictims, endure, expectUnharmed, makeOrdeal, randomFrom, unbrokenOutcome } from './ordeal.js';

const SEED = process.env.SEED ?? '1';
const KILLS = 1000;
const RANDOM_KILLS = 200;
const MORE_KILLS = 300;
const LIVES_IN_A_PLAN = 25;

/** The ways to put one plan through its kills. Each gives their number. */
async function trials(plan) {
  const began = performance.now();
  const unbroken = await unbrokenOutcome(plan);
  const meanLifeMs = (performance.now() - began) / LIVES_IN_A_PLAN;
  const survive = async (label, options) => {
    const project = makeOrdeal(plan);
    const kills = await endure(project, options);
    await expectUnharmed(project, unbroken);
    console.log(`${label}: ${kills} kills`);
    return kills;
  };
  const atRandom = async (kills, goal, name) => {
    const random = randomFrom(`${SEED} ${name}`);
    const options = { lifetime: () => -Math.log(1 - random()) * meanLifeMs, victims: anyVictims(random) };
    let total = kills;
    while (total < goal) total += await survive('Random times', options);
    return total;
  };
  return { survive, atRandom };
}

test(`${KILLS} kills, at every point of a step and at random times (SEED=${SEED}), change nothing`, async () => {
  const { survive, atRandom } = await trials('one lane');
  const [alone, together, random] = await Promise.all([
    survive('Every point, alone', { killAt: 'every' }),
    // At the other points there is nobody to die with it.
    survive('Every point with a live child, with all its processes', { killAt: 'busy', victims: () => 'everybody' }),
    atRandom(0, RANDOM_KILLS, 'first'),
  ]);
  const total = await atRandom(alone + together + random, KILLS, 'rest');
  console.log(`${total} kills in all`);
  expect(alone).toBeGreaterThan(300);
  expect(together).toBeGreaterThan(30);
});

test.for(['four lanes', 'a team'])(
  `${MORE_KILLS} kills at random times (SEED=${SEED}) change nothing with %s`,
  async (plan) => {
    const { atRandom } = await trials(plan);
    console.log(`${await atRandom(0, MORE_KILLS, plan)} kills with ${plan}`);
  },
);
