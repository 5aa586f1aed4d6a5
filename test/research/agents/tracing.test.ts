import { InMemoryStore } from '@mastra/core/storage'
import { expect, onTestFinished, test } from 'vitest'
import { keepMastraOffline, readConfig } from '../../../src/config/config.ts'
import { pemilah } from '../../../src/features/fact-check/pemilah.ts'
import { startUp } from '../../../src/lib/closers.ts'
import { createLog, withIds } from '../../../src/lib/log.ts'
import type { Meter } from '../../../src/research/agents/contract.ts'
import type { MemoryStore } from '../../../src/research/agents/memory.ts'
import { createTeam } from '../../../src/research/agents/team.ts'
import { startFakeModel } from '../../support/fake-model.ts'
import { startLoopbackServer } from '../../support/loopback-server.ts'

const nothing = async (): Promise<void> => undefined
const meter: Meter = {
  start: async () => ({ add: nothing, cancel: nothing }),
  note: () => undefined,
}
const memory: MemoryStore = {
  storage: new InMemoryStore(),
  summaryOf: async () => undefined,
  setSummary: nothing,
  forget: nothing,
  forgetAgentThread: nothing,
}

test('closing sends the spans, with ids and tokens and no prompt, answer or error text', async () => {
  // Protobuf leaves its strings readable.
  let received = ''
  const collector = await startLoopbackServer(({ url }, response, body) => {
    if (url === '/v1/traces') received += body
    response.end()
  })
  const model = await startFakeModel()
  onTestFinished(async () => void (await Promise.all([collector.close(), model.close()])))
  model.play({
    pemilah: () => ({ text: 'SECRET answer' }),
    penyunting: () => ({ status: 400, error: 'SECRET refusal' }),
  })
  const { models } = readConfig(model.env)
  keepMastraOffline()
  const log = createLog('silent')

  const { replies, close } = await startUp(async (closers) => {
    if (!models) throw new Error('There is no model')
    const team = await createTeam(models, { places: [], agents: [pemilah] }, memory, log, {
      url: collector.url,
      closers,
    })
    const { consult } = team.join({ id: 'T', channel: 'C' }, meter, new AbortController().signal)
    const ask = (agent: string): Promise<unknown> =>
      withIds({ thread: 'the-thread', run: 'the-run' }, () =>
        consult(agent, { brief: 'SECRET prompt' }),
      )
    return { replies: [await ask('pemilah'), await ask('penyunting')] }
  })
  await close()

  expect(replies).toEqual([{ text: 'SECRET answer' }, { runError: 'refused' }])
  for (const part of ['agent_run pemilah', 'the-thread', 'the-run', 'input_tokens', 'error.type']) {
    expect(received).toContain(part)
  }
  expect(received).not.toMatch(/SECRET|You are|sk-fake/)
})
