import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{js,jsx}'],
    globalSetup: 'test/support/build-once.js',
    // These only catch a hang: tests start real processes, and wait for conditions rather than for time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Much of a test's time is spent waiting for child processes.
    maxWorkers: '150%',
  },
});
