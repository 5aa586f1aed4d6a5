import { afterAll, expect, test } from 'vitest'
import { startFakeStatistics } from '../support/fake-statistics.ts'
import { followsUp, hold, leads, passageWith, record, research, write } from '../support/scripts.ts'
import { useWorkspace } from '../support/workspace.ts'

const QUICK = 'quick: how many people live in Indonesia'

const fake = await startFakeStatistics()
afterAll(fake.close)
const riset = useWorkspace({ settings: fake.env })

const calls = (...toolCall) => ({ toolCalls: [toolCall] })
const once = (step) => (call) => (call.step === 0 ? step : record())
const lastResults = () => riset.model.callsBy('periset').at(-1).results

test('a follow-up after a restart queries an official table, without its total', async () => {
  riset.model.play({
    supervisor: leads('People'),
    periset: (call) =>
      call.step === 0
        ? calls('statistics', { series: 'bps:1975' })
        : record({
            text: 'Indonesia had 281 million people in 2024.',
            cites: [passageWith(call, 'ACEH')],
          }),
  })
  const { channel } = await riset.ask(QUICK)
  await riset.start()
  fake.reset()
  riset.model.play({
    supervisor: followsUp(research('Provinces'), write()),
    periset: once(
      calls('query', { documents: ['d1'], sql: 'select sum(_2024) as people from bps' }),
    ),
  })
  await riset.followUp(channel, 'and how many in those provinces together?')

  expect(lastResults()[0]).toMatch(/official="statistics".*“INDONESIA”.*9,?920\.625/s)
  expect(fake.requests).toEqual([])
})

test('a resumed run lists series again, since a list is no stored passage', async () => {
  const finds = once(calls('statistics', { find: 'penduduk' }))
  const first = hold(finds, ({ step }) => step === 1)
  riset.model.play({ supervisor: leads('People'), periset: first.behaviour })
  const channel = riset.slack.addChannel()
  await riset.command(channel, QUICK)
  await first.reached
  // As if the process had died between storing the search and storing the researcher's step.
  await riset.sql(`update slices set steps = '[]' where state = 'open'`)
  await riset.stop()
  riset.model.play({ supervisor: leads('People'), periset: finds })
  fake.answerWith('worldbank', [502, '<h1>Bad gateway</h1>'])
  await riset.start()
  await riset.settled()

  expect(lastResults()[0]).toContain('bps:1975')
  expect(riset.threadIn(channel).text).toContain('World Bank (unavailable)')
})
