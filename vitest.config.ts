import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: 'test/support/seed.ts',
    globalSetup: 'test/support/build.ts',
    // The tests run the built program, so their imports do not show what they depend on.
    forceRerunTriggers: ['**/lib/**', '**/hooks/**'],
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // The tests mostly wait for other processes.
    maxWorkers: availableParallelism(),
  },
});
