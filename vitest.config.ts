import { defineConfig } from 'vitest/config'

const MOCKS_A_MODULE = ['test/e2e/stopping.test.ts']

const common = {
  setupFiles: ['test/support/loopback-only.ts'],
  testTimeout: 60_000,
  hookTimeout: 60_000,
  unstubEnvs: true,
}

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.ts'],
    maxWorkers: 2,
    projects: [
      // Loading Mastra and warming it up takes seconds, so most files share their modules.
      {
        test: {
          ...common,
          name: 'shared',
          include: ['test/**/*.test.ts'],
          exclude: MOCKS_A_MODULE,
          isolate: false,
        },
      },
      { test: { ...common, name: 'isolated', include: MOCKS_A_MODULE } },
    ],
  },
})
