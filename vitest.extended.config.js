import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import usual from './vitest.config.js';

// With no earlier run to go by, Vitest starts small files last, and these small ones take minutes.
const LONGEST = /\/(kills|languages|large-changes)\.extended\.js$/;

class LongestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => LONGEST.test(b.moduleId) - LONGEST.test(a.moduleId));
  }
}

// Run by `npm run test:extended`. These need tools besides Node and git, or more time than `npm test` has.
export default defineConfig({
  test: {
    ...usual.test,
    include: ['test/**/*.extended.{js,jsx}'],
    globalSetup: [usual.test.globalSetup, 'test/repositories/extended/install.js'],
    testTimeout: 300_000,
    // These wait more than the usual ones do.
    maxWorkers: '200%',
    sequence: { sequencer: LongestFirst },
  },
});
