import { defineConfig } from 'vitest/config';
import usual from '../../vitest.config.js';

export default defineConfig({
  test: { ...usual.test, include: ['test/crash/*.soak.js'], testTimeout: 2 * 60 * 60_000, reporters: ['verbose'] },
});
