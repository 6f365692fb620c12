import { join } from 'node:path';
import { expect, test } from 'vitest';
import { probe } from '../../src/harness/probe.ts';
import { scratch } from './runs.js';

test('the same question at once launches a harness once, and later launches it again', async () => {
  const argv = ['sh', '-c', 'echo launch >> "$0"; cat "$0"', join(scratch(), 'launches')];
  const together = await Promise.all([probe(argv), probe(argv), probe(['sh', '-c', 'echo other'])]);
  expect(together.map(({ stdout }) => stdout)).toEqual(['launch\n', 'launch\n', 'other\n']);
  expect((await probe(argv)).stdout).toBe('launch\nlaunch\n');
});
