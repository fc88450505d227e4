import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // The tests mostly wait for other processes.
    maxWorkers: availableParallelism(),
  },
});
