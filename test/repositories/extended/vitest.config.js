import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

// Run by `npm run test:repositories`. These need tools besides Node and git, or more time than `npm test` has.
export default defineConfig({
  root: fileURLToPath(new URL('../../..', import.meta.url)),
  test: {
    include: ['test/repositories/extended/*.extended.js'],
    globalSetup: ['test/support/build-once.js', 'test/repositories/extended/install.js'],
    testTimeout: 300_000,
  },
});
