import { expect, test } from 'vitest';
import { timeScale } from '../../src/report/page/timeline.ts';

const HOUR = 3_600_000;

test('a night between two hours of work takes a twentieth of their room', () => {
  const night = { from: HOUR, to: 11 * HOUR };
  const scale = timeScale({ from: 0, to: 12 * HOUR }, [
    { from: 11 * HOUR, to: 12 * HOUR },
    { from: 0, to: HOUR },
    { from: 0, to: HOUR / 2 },
  ]);

  expect(scale.breaks).toEqual([night]);
  expect([0, 12 * HOUR].map(scale.place)).toEqual([0, 1]);
  expect((scale.place(night.to) - scale.place(night.from)) / scale.place(HOUR)).toBeCloseTo(0.1);
  expect(scale.timeAt(scale.place(11.5 * HOUR))).toBeCloseTo(11.5 * HOUR);
});

test('a single instant has a place', () => {
  expect(timeScale({ from: 5, to: 5 }, [{ from: 5, to: 5 }]).place(5)).toBe(0);
});
