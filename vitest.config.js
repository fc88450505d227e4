import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: 'test/support/build.js',
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // The tests mostly wait for other processes.
    maxWorkers: availableParallelism(),
  },
});
