import type { Limits } from './types.ts';

const MINUTE = 60_000;

export const DEFAULT_PROFILE = 'standard';

/** The profile that is made for each step from the role graph. */
export const AUTO = 'auto';

export const DEFAULT_HEARTBEAT = 30 * MINUTE;

export const DEFAULT_LIMITS: Limits = {
  attempts: 6,
  sameFailure: 3,
  sideTasks: 2,
  worker: 240 * MINUTE,
  idle: 20 * MINUTE,
  gate: 30 * MINUTE,
  service: 2 * MINUTE,
  graph: MINUTE,
};

export const DEFAULT_CONVERSATION = { warn: 0.23, fold: 0.28 };

export const DEFAULT_TESTS = [
  '**/{test,tests,spec,__tests__,__snapshots__,testdata,e2e}/**',
  '**/*.{test,spec}.*',
  '**/test_*.py',
  '**/*_{test,spec}.*',
  '**/{test,tests}.{js,cjs,mjs,ts,py,rs}',
  '**/conftest.py',
];
