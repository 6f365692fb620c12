import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

// Run by `npm run test:repositories`. These need real tools besides Node and git.
export default defineConfig({
  root: fileURLToPath(new URL('../../..', import.meta.url)),
  test: {
    include: ['test/repositories/tools/*.tools.js'],
    globalSetup: ['test/support/build-once.js', 'test/repositories/tools/install.js'],
    testTimeout: 300_000,
  },
});
