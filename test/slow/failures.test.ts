import { beforeEach, describe, expect, test } from 'vitest'
import { startFakeTavily } from '../support/fake-tavily.ts'
import { startFakeWikipedia } from '../support/fake-wikipedia.ts'
import {
  factsIn,
  json,
  leads,
  never,
  record,
  research,
  researches,
  search,
  THREE_SLICES,
  wellBehaved,
  write,
  writes,
} from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { ASKER, TOPIC, useWorkspace } from '../support/workspace.ts'

const everyAgent = (behaviour) =>
  Object.fromEntries(Object.keys(wellBehaved()).map((agent) => [agent, behaviour]))

describe('when the model fails', () => {
  const riset = useWorkspace({ settings: { RISET_MODEL_TIMEOUT_SECONDS: '3' } })

  test.each([
    ['has a wrong key', () => ({ status: 401 }), 'refused the key', 1],
    ['is down', () => ({ status: 503 }), 'the model is unavailable', 3],
    ['is rate-limited', () => ({ status: 429 }), 'the model is unavailable', 3],
    ['is out of credit', () => ({ status: 429, error: 'insufficient_quota' }), 'out of credit', 1],
    ['is unknown', () => ({ status: 404 }), 'has no such model', 1],
    ['asks for a wait past its time', () => ({ busy: 'refusal', waitMs: 9000 }), 'unavailable', 1],
    ['is silent', never, 'did not answer in time', 1],
    ['is cut off', () => ({ text: 'Sales were', cut: 'socket' }), 'was cut off', 2],
    ['hits its length limit', () => ({ text: 'Sales were', cut: 'length' }), 'was cut off', 2],
  ])('one that %s leaves labelled quotes', async (_how, behaviour, why, requests) => {
    riset.model.play(everyAgent(behaviour))
    const { replies, text, root } = await riset.ask('electric vehicle sales in Indonesia')

    expect(replies).toHaveLength(1)
    expect(text).toMatch(new RegExp(`Quotes only, because [^.]*${why}`))
    expect(text).toContain('16,535 units')
    expect(root.text).toContain('Quotes only')
    expect(riset.model.calls).toHaveLength(requests)
  })

  test('what a model wrote before its time ran out is counted', async () => {
    riset.model.play({ supervisor: () => ({ text: 'word '.repeat(800), cut: 'never' }) })
    const { outcome } = await riset.ask(TOPIC)

    expect(outcome.usage).toMatchObject({ modelCalls: 1, outputTokens: 1000 })
  })

  test('a rate limit is waited out however often it is met, and a stop ends the wait', async () => {
    await riset.start({ RISET_MODEL_TIMEOUT_SECONDS: '600' })
    riset.model.play({ penulis: () => ({ busy: 'refusal' }) })
    const channel = riset.slack.addChannel()
    await riset.command(channel, `cepat: ${TOPIC}`)
    await riset.until(() => riset.model.callsBy('penulis').length > 3)
    const { text } = await riset.followUp(channel, 'berhenti')
    await riset.start()

    expect(text).toContain('Dihentikan')
  })

  test('a passing fault is tried again, and the refused request is not counted', async () => {
    const isFirst = () => riset.model.callsBy('penulis').length === 1
    riset.model.play({ penulis: (call) => (isFirst() ? { status: 500 } : writes(call)) })
    const { outcome } = await riset.ask(`cepat: ${TOPIC}`)

    expect(outcome).toMatchObject({ report: { mode: 'written' }, usage: { modelCalls: 6 } })
  })

  test('the findings are kept and delivered when the writer fails', async () => {
    riset.model.play({ penulis: () => ({ status: 500 }) })
    const { outcome, text } = await riset.ask(TOPIC)

    expect(text).toContain('Hanya kutipan, karena model sedang tidak tersedia')
    expect(outcome.report.answer.map((quote) => quote.text)).toEqual([
      expect.stringContaining('17.000'),
      expect.stringContaining('624'),
      expect.stringContaining('119.600'),
    ])
  })

  test('the findings are written up when only the supervisor fails', async () => {
    const lead = wellBehaved().supervisor
    riset.model.play({ supervisor: (call) => (call.step ? { status: 400 } : lead(call)) })

    const standard = await riset.ask(TOPIC)
    const deep = await riset.ask(`mendalam: ${TOPIC}`)

    expect(standard.outcome).toMatchObject({ report: { mode: 'written' }, caveats: [] })
    expect(deep.text).toContain(
      'mungkin belum lengkap, karena penyedia model menolak permintaannya',
    )
  })

  test('a draft that could not be rewritten says so, and shows what it lacked', async () => {
    const plan = [research(THREE_SLICES[0]), write(), research(THREE_SLICES[1]), write()]
    riset.model.play({
      supervisor: (call) => plan[call.step],
      penulis: (call) =>
        factsIn(call).length > 1
          ? { status: 402 }
          : json({ answer: factsIn(call), missing: 'Jumlah SPKLU' }),
    })
    const { text } = await riset.ask(TOPIC)

    expect(text).toContain('- Jumlah SPKLU')
    expect(text).toContain('mungkin belum lengkap, karena saldo akun model habis')
  })

  test('nothing is written when every researcher fails', async () => {
    riset.model.play({ periset: () => ({ status: 401 }) })
    const { text } = await riset.ask(TOPIC)

    expect(riset.model.callsBy('penulis')).toEqual([])
    expect(text).toContain('Hanya kutipan, karena penyedia model menolak kuncinya')
  })
})

describe('models', () => {
  const riset = useWorkspace({ isStarted: false })
  const modelsOf = (agent) => riset.model.callsBy(agent).map(({ model }) => model)

  test('fall back in order, and one that is refused is not tried again in the run', async () => {
    await riset.start({ RISET_MODEL: 'fake/first, fake/second', RISET_FAST_MODEL: 'fake/fast' })
    const script = wellBehaved()
    riset.model.play(
      everyAgent((call) => (call.model === 'first' ? { status: 401 } : script[call.agent](call))),
    )
    const { outcome } = await riset.ask(`cepat: ${TOPIC}`)

    expect(outcome.report.mode).toBe('written')
    expect(modelsOf('supervisor')).toEqual(['first', 'second', 'second'])
    expect(modelsOf('penulis')).toEqual(['second'])
    expect([...modelsOf('periset'), ...modelsOf('penyunting')]).toEqual(['fast', 'fast', 'fast'])
  })

  test('stay with the fast one through an overload, and a pause ends the retries', async () => {
    await riset.start({ RISET_FAST_MODEL: 'fake/fast', RISET_ADMINS: ASKER })
    const channel = riset.slack.addChannel()
    const busy = { busy: 'stream', text: 'Sales were' }
    const turns = [busy, busy, busy]
    riset.model.play({
      periset: (call) => turns.shift() ?? researches(call),
      async penulis() {
        await riset.command(channel, 'admin pause')
        await riset.until(riset.server.isPaused)
        return busy
      },
    })
    await riset.command(channel, `cepat: ${TOPIC}`)
    await riset.until(() => channel.messages.length === 2)
    await riset.command(channel, 'admin resume')

    expect(new Set(modelsOf('periset'))).toEqual(new Set(['fast']))
    expect(modelsOf('penulis')).toHaveLength(1)
  })

  test.each([
    ['<thinking>', '</thinking>'],
    ['[THINK]', '[/THINK]'],
    ['', '</think>'],
  ])('may think aloud between %s and %s', async (open, close) => {
    await riset.start()
    const aloud = (call) => {
      const { text = '', toolCalls } = wellBehaved()[call.agent](call)
      return {
        text: `${open}I could say { "title": "Draf" } or nothing.${close}\n${text}`,
        toolCalls,
      }
    }
    riset.model.play(everyAgent(aloud))
    const { outcome } = await riset.ask(`cepat: ${TOPIC}`)

    expect(outcome.report).toMatchObject({ mode: 'written', title: { text: 'Kendaraan listrik' } })
    expect(outcome.usage.modelCalls).toBe(6)
  })

  test('that call one tool at a time get as many slices as any other, and no more', async () => {
    await riset.start()
    const slices = [...THREE_SLICES, 'Merek\nWuling Hyundai', 'Ekspor\nekspor kendaraan']
    riset.model.play({ supervisor: ({ step }) => (step < 4 ? research(slices[step]) : write()) })
    const { outcome } = await riset.ask(TOPIC)
    riset.model.play({ supervisor: ({ step }) => (step < 5 ? research(slices[step]) : write()) })
    const greedy = await riset.ask(TOPIC)

    expect(outcome).toMatchObject({ caveats: [], usage: { delegations: { periset: 4 } } })
    expect(greedy.outcome.usage.delegations).toEqual({ periset: 4, penulis: 1 })
    expect(greedy.text).toContain('riset mencapai batas')
  })

  test.each([
    ['says how much fits', { tokens: 3500, isTold: true }],
    ['counts far less than it was sent', { tokens: 2048 }],
  ])('are not believed on a server that drops part of a prompt, and %s', async (_how, context) => {
    const cities = ['Medan', 'Bandung', 'Makassar']
    const files = Array.from({ length: 18 }, (_, n) => [
      `kota-${n}.txt`,
      `Penjualan mobil listrik di ${cities[n % 3]} ${`tercatat rapi oleh dinas ke-${n}, `.repeat(30)}`,
    ])
    await riset.start({ RISET_LIBRARY: newFolder(Object.fromEntries(files)) })
    riset.model.play({ periset: (call) => (call.results.length ? record() : search(...cities)) })
    riset.model.context = context
    const { text: said } = await riset.ask('cepat: penjualan mobil listrik')

    expect(said).toContain('Hanya kutipan, karena konteks model terlalu kecil')
  })

  test('are not needed: with none, the best passages are listed verbatim', async () => {
    const library = newFolder({
      'kopi.txt': 'Ekspor kopi naik pada 2024. Hubungi <!channel> di https://kopi.example/beli.',
      'robusta.mp4': '',
    })
    const none = { RISET_MODEL: '', RISET_MODEL_URL: '', RISET_MODEL_KEY: '' }
    await riset.start({ ...none, RISET_LIBRARY: library })
    const { text } = await riset.ask('ekspor kopi robusta')

    expect(riset.model.calls).toEqual([])
    expect(text).toContain('Hanya kutipan, karena model belum diatur')
    expect(text).toContain(
      '> Ekspor kopi naik pada 2024. Hubungi &lt;!channel&gt; di `https://kopi',
    )
    expect(text).toContain('Tidak ada kutipan di atas yang menyebut: robusta.')
    expect(text).toContain('Tidak terbaca: robusta.mp4 (format tidak didukung).')
    expect(text).toContain('tanpa biaya model')
  })
})

describe('outside search', async () => {
  const tavily = await startFakeTavily()
  const wikipedia = await startFakeWikipedia()
  const settings = {
    ...tavily.env,
    ...wikipedia.env,
    RISET_SEARCH: '',
    RISET_LIBRARY: '',
    // Without one, these tests together would use up Wikipedia's ten requests a minute.
    RISET_CONTACT: 'riset@example.org',
  }
  const riset = useWorkspace({ settings })
  const text = 'Produksi nikel Indonesia mencapai 1,8 juta ton pada 2023.'
  wikipedia.pages.push({ title: 'Nikel', text, language: 'id' })

  beforeEach(() => {
    tavily.failWith(undefined)
    wikipedia.failWith(undefined)
    riset.model.play({ supervisor: leads('produksi nikel') })
  })

  test('that is rate-limited everywhere gives no report, and says that search is unavailable', async () => {
    tavily.failWith(429)
    wikipedia.failWith(429)
    const { text, root } = await riset.ask('nickel production')

    expect(riset.model.callsBy('penulis')).toEqual([])
    expect(root.text).toContain('Search is unavailable')
    expect(text).toContain(
      'Tavily (unavailable: rate-limited), Wikipedia (unavailable: rate-limited)',
    )
  })

  test('that finds nothing says so, and nothing is written', async () => {
    riset.model.play({ supervisor: leads('resep rendang') })
    const { text } = await riset.ask('resep rendang')

    // The researcher is sent back once. The supervisor is asked again, as it may be one that delegates a slice at a time.
    expect(riset.model.calls.map(({ agent }) => agent)).toEqual([
      'supervisor',
      'periset',
      'periset',
      'periset',
      'supervisor',
    ])
    expect(text).toContain('Saya tidak menemukan bukti')
    expect(text).toContain('**Dicari di:** Tavily, Wikipedia')
  })

  test('falls through to the next back end, and the report names the one that was down', async () => {
    tavily.failWith(500)
    const { text } = await riset.ask('produksi nikel')

    expect(text).toMatch(
      /1,8 juta ton pada 2023\. \[\\\[1\\\]\]\(http\S+Nikel#:~:text=Produksi\S+\)/,
    )
    expect(text).toContain('Tavily (tidak tersedia), Wikipedia')
  })
})
