import { readFileSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { registerProviders } from '../../src/providers/registry.ts'
import { sendJson, startLoopbackServer } from '../support/loopback-server.ts'
import { statusPage, statusProvider } from '../support/plugins/status-page.ts'
import { diagnoses } from '../support/scripts.ts'
import { cardsIn, repliesTo, shown } from '../support/watching.ts'
import { until, useWorkspace } from '../support/workspace.ts'

const incidents = [{ id: 1, at: '2020-01-01T00:00:00Z', title: 'Long ago', text: 'It is over.' }]
const site = await startLoopbackServer(({ url }, response) =>
  sendJson(response, url === '/payments.json' ? 200 : 404, incidents),
)
afterAll(() => site.close())

const riset = useWorkspace({ plugins: { providers: [statusProvider(site.url)] } })

test('a provider from outside src/ is watched from Slack, and its event is cited', async () => {
  const channel = riset.slack.addChannel()
  const say = async (text) => (await riset.command(channel, text)).text
  riset.model.play({ penulis: diagnoses('Refunds') })
  const at = new Date(Date.now() + 60_000).toISOString()
  incidents.push({ id: 2, at, title: 'Slow refunds', text: 'Refunds wait in a queue.' })

  expect(await say('watch status:payments')).toContain('Watching status:payments for incidents.')
  await until(() => channel.messages.length === 2)
  await riset.settled()

  const cards = cardsIn(channel)
  expect(cards.map(shown)).toEqual([
    expect.stringMatching(/^⚠️.*Incident: Slow refunds.*status:payments/s),
  ])
  expect(repliesTo(channel, cards[0])).toMatch(/Refunds wait in a queue\. \[.*\/incidents\/2/)
  expect(riset.model.callsBy('penulis')[0].prompt).toContain('a note on an incident')
  expect(await say('activity')).toMatch(/status:payments: 1\n.*Incident: Slow refunds/)
  expect(await say('list')).toContain('1. status:payments')

  await say('unwatch status:payments')
  expect(await riset.sql('select from watches')).toEqual([])
})

test('two providers cannot have one id', () => {
  expect(() => registerProviders([statusPage(''), statusPage('')])).toThrow(
    'Two providers are named “status”',
  )
})

test('the events of a provider that is no longer registered are listed, and wake nothing', () => {
  const providers = registerProviders([])
  const watchTarget = { provider: 'status', details: { name: 'status:payments' } }

  expect(providers.describe(incidents[0], watchTarget, 'en').entry).toBe(
    '2020-01-01 00:00 UTC · Long ago',
  )
  expect(providers.of(watchTarget).react().trigger).toBeUndefined()
})

test('the manual shows this example', () => {
  const textOf = (path) => readFileSync(new URL(path, import.meta.url), 'utf8')
  const example = textOf('../support/plugins/status-page.ts').replace(/^import [^;]*?'\n/gm, '')
  expect(textOf('../../src/providers/README.md')).toContain(example.trim())
})
