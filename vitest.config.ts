import { defineConfig } from 'vitest/config'
import { BaseSequencer, type TestSpecification } from 'vitest/node'
import { WORKER_FLAGS } from './test/support/v8-flags.ts'

const SLOW_FOR_THEIR_SIZE = /\/(?:cli|resume|interleaving|memory)\.test\.ts$/

/** Without an earlier run, vitest orders by size, and the last of these would run on alone. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      SLOW_FOR_THEIR_SIZE.test(moduleId) ? 0 : 1
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b))
  }
}

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    setupFiles: ['test/support/loopback-only.ts'],
    // One more than two cores can keep running, because tests often wait for a retry or a heartbeat.
    maxWorkers: 3,
    // Loading Mastra and warming it up takes seconds, so files share their modules.
    isolate: false,
    // Keeps each file's transformed code between runs, under a hash of its text.
    experimental: { fsModuleCache: true },
    sequence: { sequencer: SlowestFirst },
    execArgv: WORKER_FLAGS,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    unstubEnvs: true,
  },
})
