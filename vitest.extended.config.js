import { defineConfig } from 'vitest/config';
import usual from './vitest.config.js';

// Run by `npm run test:extended`. These need tools besides Node and git, or more time than `npm test` has.
export default defineConfig({
  test: {
    ...usual.test,
    include: ['test/**/*.extended.{js,jsx}'],
    globalSetup: [usual.test.globalSetup, 'test/repositories/extended/install.js'],
    testTimeout: 300_000,
    // These wait more than the usual ones do.
    maxWorkers: '200%',
  },
});
