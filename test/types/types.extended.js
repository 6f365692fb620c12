import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';

test('each mistake in this folder fails to compile, and nothing else does', async () => {
  const folder = fileURLToPath(new URL('.', import.meta.url));
  const { stdout, exitCode } = await execa({ preferLocal: true, reject: false })`tsc --project ${folder}`;
  expect([stdout, exitCode]).toEqual(['', 0]);
});
