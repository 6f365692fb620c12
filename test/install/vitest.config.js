import { defineConfig } from 'vitest/config';

// Run by `npm run test:install`, with the Node and npm on `PATH`. Each install fetches the build's tools.
export default defineConfig({ test: { include: ['test/install/*.install.js'], testTimeout: 900_000 } });
