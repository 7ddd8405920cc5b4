import { defineConfig } from 'vitest/config';

declare module 'vitest' {
  interface ProvidedContext {
    isFullSuite?: true;
  }
}

const minute = 60_000;

const sandbox = {
  globalSetup: 'test/support/sandbox-setup.ts',
  fileParallelism: false,
  testTimeout: 5 * minute,
  hookTimeout: 5 * minute,
};

export default defineConfig({
  test: {
    // Each integration file runs an API server of its own, and waits on it for much of its time.
    maxWorkers: 3,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{src,scripts,test/runner,test/support}/**/*.test.ts'],
          // Most of the suite's time would go into importing the same modules again. None has state.
          isolate: false,
          testTimeout: minute / 2,
          hookTimeout: minute / 2,
        },
      },
      {
        test: {
          name: 'integration',
          include: ['test/integration/*.test.ts'],
          testTimeout: minute,
          hookTimeout: 2 * minute,
        },
      },
      {
        test: {
          name: 'integration-full',
          include: ['test/integration/full/*.test.ts'],
          testTimeout: 5 * minute,
          hookTimeout: 5 * minute,
        },
      },
      {
        test: {
          name: 'bench',
          include: ['test/bench/*.bench.ts'],
          ...sandbox,
          testTimeout: 30 * minute,
          hookTimeout: 10 * minute,
        },
      },
      {
        test: {
          name: 'bench-bare',
          include: ['test/bench/bare/*.bench.ts'],
          fileParallelism: false,
          testTimeout: 10 * minute,
        },
      },
      {
        test: {
          name: 'chaos',
          include: ['test/chaos/*.test.ts'],
          ...sandbox,
          testTimeout: 90 * minute,
          hookTimeout: 15 * minute,
        },
      },
      { test: { name: 'vm', include: ['test/vm/*.test.ts'], ...sandbox, testTimeout: 40 * minute } },
      {
        test: { name: 'interop', include: ['test/interop/*.test.ts'], ...sandbox, hookTimeout: 10 * minute },
      },
      { test: { name: 'e2e', include: ['test/e2e/*.test.ts'], ...sandbox } },
      {
        test: {
          name: 'e2e-full',
          include: ['test/e2e/*.test.ts', 'test/e2e/full/*.test.ts'],
          provide: { isFullSuite: true },
          ...sandbox,
        },
      },
    ],
  },
});
