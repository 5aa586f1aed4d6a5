import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest'
import { priceOf } from '../../src/config/prices.ts'
import { startFakeSite } from '../support/fake-site.ts'
import {
  followsUp,
  leads,
  research,
  rules,
  THREE_SLICES,
  wellBehaved,
  write,
  writes,
} from '../support/scripts.ts'
import { shown } from '../support/watching.ts'
import { TOPIC, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace({ isStarted: false })
const QUICK = `cepat: ${TOPIC}`
const modelsOf = (...agents) => [
  ...new Set(agents.flatMap((agent) => riset.model.callsBy(agent).map(({ model }) => model))),
]

/** Starts Riset with nothing but one provider's key. Mastra reads the base URL from the process. */
function useProvider(provider, settings = () => ({})) {
  const variable = `${provider}_BASE_URL`
  beforeEach(() => void vi.stubEnv(variable, riset.model.envOf(provider)[variable]))
  beforeAll(() => riset.start({ ...riset.model.envOf(provider), ...settings() }))
}

describe.each([
  ['OPENAI', 'gpt-6.1-sol', 'gpt-6-luna', (body) => body.reasoning.effort],
  ['ANTHROPIC', 'claude-sonnet-5-5', 'claude-haiku-5-5', (body) => body.output_config.effort],
  [
    'GOOGLE',
    'gemini-3.8-flash',
    'gemini-3.5-flash-lite',
    (body) => body.generationConfig.thinkingConfig.thinkingLevel,
  ],
])('with only the key of %s', (provider, main, fast, effortIn) => {
  useProvider(provider, () => ({
    RISET_REASONING_EFFORT: 'none',
    RISET_FAST_REASONING_EFFORT: 'medium',
  }))

  test('a report is written and followed up, and its cost counts the cache', async () => {
    const { outcome, channel } = await riset.ask(TOPIC)
    const prices = riset.model.calls.map(({ model, usage: { input, read, written } }) =>
      priceOf(`${provider.toLowerCase()}/${model}`, {
        input,
        cacheRead: read,
        cacheWrite: written,
        output: 100,
      }),
    )

    expect(outcome).toMatchObject({ report: { mode: 'written' }, caveats: [] })
    expect(outcome.usage.modelCalls).toBe(10)
    expect(outcome.usage.costUsd).toBeCloseTo(
      prices.reduce((sum, price) => sum + price),
      9,
    )
    expect(modelsOf('supervisor', 'penulis')).toEqual([main])
    expect(modelsOf('periset', 'penyunting')).toEqual([fast])
    // None of the main models can do without reasoning, so each gets its lowest level.
    expect(effortIn(riset.model.callsBy('penulis')[0].body)).toBe('low')
    expect(effortIn(riset.model.callsBy('penyunting')[0].body)).toBe('medium')

    // The first answer is sent back, which leaves the supervisor's words last in its history.
    const lead = wellBehaved().supervisor
    const isFirst = () => riset.model.callsBy('supervisor').length === 1
    riset.model.play({ supervisor: (call) => (isFirst() ? { text: 'Ada 624.' } : lead(call)) })
    const { text, calls } = await riset.followUp(channel, 'berapa jumlah SPKLU?')

    expect(text).toContain('624 stasiun pengisian')
    expect(text).not.toContain('Hanya kutipan')
    expect(calls[0].usage.read).toBeGreaterThan(1024)
  })

  test('a goal is judged by its report', async () => {
    const penilai = rules((report) => [
      'done',
      report.includes('17.000') ? 'Sudah ada.' : 'Kosong.',
    ])
    riset.model.play({
      supervisor: leads(THREE_SLICES[0]),
      penilai,
    })
    const { channel } = await riset.ask('tujuan: temukan angka penjualan mobil listrik')

    expect(shown(channel.messages.at(-1))).toMatch(/^Tujuan tercapai.*Sudah ada\./s)
  })

  test('limits and overloads are waited out, and use up none of an agent’s calls', async () => {
    // The fake finds fault with a retry before its wait, which is longer than Riset's own first one.
    const turns = [
      { busy: 'refusal', waitMs: 600 },
      { busy: 'stream', text: '{ "title": "Kendaraan' },
    ]
    riset.model.play({ penulis: (call) => turns.shift() ?? writes(call) })
    const { outcome } = await riset.ask(QUICK)

    expect(outcome).toMatchObject({ report: { mode: 'written' }, usage: { modelCalls: 6 } })
    expect(outcome.usage.outputTokens).toBeGreaterThan(600)
  })

  test('the main model takes over from a fast one that is gone', async () => {
    riset.model.retirements[fast] = '2026-01-01'
    const { outcome } = await riset.ask(QUICK).finally(() => delete riset.model.retirements[fast])

    expect(outcome).toMatchObject({ report: { mode: 'written' }, caveats: [] })
    expect(riset.model.calls.filter(({ model }) => model === fast)).toHaveLength(1)
    expect(modelsOf('penyunting')).toEqual([main])
    expect(riset.logged).toEqual([
      expect.stringMatching(`${fast} .*no such model.*${main} takes over`),
    ])
  })

  test('a turn goes on after its history was condensed in the middle of it', async () => {
    const long = 'Pemasok dan jadwal pengiriman perlu dibahas lagi. '.repeat(900)
    const plan = [{ ...research(THREE_SLICES[0]), text: long }, research(THREE_SLICES[1]), write()]
    riset.model.play({
      supervisor: () => plan.shift(),
      observer: () => ({ text: '<observations>\n* Riset is under way\n</observations>' }),
    })
    const { outcome } = await riset.ask(TOPIC)

    expect(riset.model.callsBy('supervisor').at(-1).system).toContain('Riset is under way')
    expect(outcome).toMatchObject({ report: { mode: 'written' }, caveats: [] })
  })
})

describe('a thread begun by a release that let OpenAI store its reasoning', () => {
  useProvider('OPENAI')

  test('is followed up without it', async () => {
    const { channel } = await riset.ask(QUICK)
    const stripped = await riset.sql(
      `update mastra.mastra_messages
       set content = regexp_replace(content, '"reasoningEncryptedContent":"[^"]+"', '"reasoningEncryptedContent":null', 'g')
       where content like '%reasoningEncryptedContent%' returning id`,
    )
    riset.model.play({ supervisor: followsUp(write()) })

    expect(stripped.length).toBeGreaterThan(0)
    expect((await riset.followUp(channel, 'berapa?')).text).not.toContain('Hanya kutipan')
  })
})

describe.each(['OPENAI', 'ANTHROPIC'])('the web search of %s', async (provider) => {
  const site = await startFakeSite()
  const page = (text) => `<title>Nikel</title><p>${text}</p>`
  const found = site.serve('/nikel', page('Produksi nikel mencapai 1,8 juta ton pada 2023.'))
  const invented = site.serve('/karangan', page('Produksi nikel mencapai 9,9 juta ton.'))
  const name = { OPENAI: 'OpenAI', ANTHROPIC: 'Anthropic' }[provider]
  useProvider(provider, () => ({
    RISET_SEARCH: '',
    RISET_LIBRARY: '',
    RISET_FETCH: site.host,
    WIKIPEDIA_API_URL: `${site.url}/no-wikipedia`,
  }))
  afterAll(() => site.close())

  test('gets the query alone, and only the pages that its tool found are read and paid for', async () => {
    riset.model.play({
      supervisor: leads('Tambang\nproduksi nikel'),
      search: () => ({ urls: [found], text: `Lihat ${invented}`, cited: invented }),
    })
    const { outcome, text } = await riset.ask('cepat: rencana rahasia kami soal nikel')
    const [search, ...others] = riset.model.callsBy('search')
    const [spend] = await riset.sql('select calls, tokens, usd from spend where item = $1', name)

    expect(text).toContain('1,8 juta ton pada 2023')
    expect(site.visited()).toEqual(['/nikel'])
    expect(others).toEqual([])
    expect(search.prompt).toBe('produksi nikel')
    expect(JSON.stringify(search.body)).not.toMatch(/rahasia|Tambang/)
    expect(search.body.max_tool_calls ?? search.body.tools[0].max_uses).toBe(1)
    expect(outcome.searched).toEqual([{ name }])
    // One use of the tool, 8,000 tokens in and 100 out.
    expect(spend).toEqual({ calls: 1, tokens: 8100, usd: expect.closeTo(0.01085, 9) })
    expect(outcome.usage.costUsd).toBeGreaterThan(0.01085)
  })

  test('is told which sites are wanted, and what it returns from others is not read', async () => {
    site.journal.length = 0
    riset.model.play({
      supervisor: (call) => (call.step ? write() : research('produksi nikel')),
      search: () => ({ urls: [found] }),
    })
    const { outcome } = await riset.ask('cepat: produksi nikel site:bps.go.id -site:x.example')
    const [tool] = riset.model.callsBy('search')[0].body.tools

    expect((tool.filters ?? tool).allowed_domains).toEqual(['bps.go.id'])
    expect(site.visited()).toEqual([])
    expect(outcome.type).toBe('no-report')
  })

  test('waits out an overload', async () => {
    const turns = [{ busy: 'refusal', waitMs: 100 }]
    riset.model.play({
      supervisor: leads('produksi nikel'),
      search: () => turns.shift() ?? { urls: [found] },
    })
    const { outcome } = await riset.ask('cepat: produksi nikel')

    expect(outcome).toMatchObject({ report: { mode: 'written' }, searched: [{ name }] })
  })

  test('is named as unavailable when the model answers without it', async () => {
    riset.model.play({ supervisor: leads('produksi nikel'), search: () => ({ text: found }) })
    const { outcome } = await riset.ask('cepat: produksi nikel')

    expect(outcome.searched[0]).toEqual({ name, outage: 'down' })
  })
})
