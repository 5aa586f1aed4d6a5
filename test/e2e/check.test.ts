import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { callCli } from '../support/cli.ts'
import { startFakeTavily } from '../support/fake-tavily.ts'
import { hold, json, judges, record, rewrite, search, tagged } from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { SAMPLE_LIBRARY, TOPIC, until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace()

const SAMPLE = readFileSync(join(SAMPLE_LIBRARY, 'penjualan-dan-pengisian-2023.md'), 'utf8')
const SLIP = 'Transaksi SPKLU naik dari 29.627 menjadi 119.600, kenaikan 404%.'
const TRUE = 'PLN punya 624 SPKLU pada 2023.'
const FALSE = 'SPKLU itu tersebar di 900 lokasi.'
const UNKNOWN = 'Panen vanili mencapai 75 ton.'

const picks =
  (...quotes) =>
  () =>
    json({ claims: quotes.map((quote) => ({ quote, subject: 'SPKLU' })) })

function researches(call) {
  const slice = tagged(call.prompt, 'your-slice')[0].text
  const [query, words] = /transaksi/i.test(slice)
    ? ['transaksi pengisian daya PLN', '404%']
    : ['stasiun pengisian SPKLU lokasi', '411 lokasi']
  if (call.step === 0) return search(slice.includes('vanili') ? 'panen vanili' : query)
  const found = tagged(call.results[0], 'passage').filter(({ text }) => text.includes(words))
  return record(...found.map(({ id }) => ({ text: 'PLN mencatat SPKLU.', cites: [id] })))
}

/** Finds every claim supported, but for those that `says` has an answer to. */
const weighs =
  (says = {}) =>
  (call) =>
    json({
      verdicts: tagged(call.prompt, 'claim').map(({ n, text, passages }) => ({
        n,
        verdict: says[text] ? 'contradicted' : 'supported',
        says: says[text],
        cites: passages.split(','),
      })),
    })

const play = (quotes, more) =>
  riset.model.play({ pemilah: picks(...quotes), periset: researches, pemeriksa: weighs(), ...more })

const sectionsOf = ({ report }) =>
  Object.fromEntries(
    report.sections.map(({ heading, body }) => [
      heading.text,
      body.map(({ text }) => text).join('\n'),
    ]),
  )

test('a draft gets its verdicts worst first, through a restart, and can be followed up', async () => {
  const editor = hold(judges())
  play([TRUE, FALSE, UNKNOWN, SLIP, 'Bumi itu datar.'], {
    pemeriksa: weighs({ [FALSE]: 'SPKLU tersebar di 411 lokasi.' }),
    penyunting: editor.behaviour,
  })
  const channel = riset.slack.addChannel()
  await riset.command(
    channel,
    `cek: ${TRUE} ${FALSE} ${UNKNOWN} ${SLIP} Lihat site:contoh.test dan http://127.0.0.1/x saja.`,
  )
  await editor.reached
  await riset.stop()
  editor.release()
  await riset.start()
  await riset.settled()

  const { root, text } = riset.threadIn(channel)
  expect(JSON.stringify(root)).toContain(
    '1 salah hitung ditemukan, 1 klaim dibantah, 1 klaim tidak ditemukan, 1 klaim didukung.',
  )
  expect(text).toMatch(
    /304%, bukan 404%.*mengulang.*900 lokasi.*411 lokasi.*vanili.*Didukung.*624/s,
  )
  expect(text).not.toContain('datar')
  expect(await riset.sql('select from attachments')).toEqual([])
  const calls = ['pemilah', 'periset', 'pemeriksa'].map(
    (agent) => riset.model.callsBy(agent).length,
  )
  expect(calls).toEqual([1, 9, 1])
  expect((await riset.followUp(channel, 'siapa yang mencatatnya?')).text).toContain('PLN mencatat')
})

test('a check leaves its thread’s report the current one, and is exported by its own button', async () => {
  const { channel } = await riset.ask(TOPIC)
  play([SLIP], { supervisor: () => rewrite() })
  const { replies } = await riset.followUp(channel, `<@UBOT> cek: ${SLIP}`)
  await riset.followUp(channel, 'ekspor md')
  await riset.click(replies.at(-1), 'Ekspor')
  const view = await until(() => riset.slack.views.at(-1))
  const values = { format: { format: { selected_option: { value: 'md' } } } }
  await riset.interact({ type: 'view_submission', view: { ...view, state: { values } } })
  await riset.settled()
  await riset.followUp(channel, 'lebih singkat')

  expect(channel.messages.flatMap(({ files = [] }) => files).map(({ name }) => name)).toEqual([
    expect.stringMatching(/^kendaraan-listrik/),
    expect.stringMatching(/^cek-/),
  ])
  expect(riset.model.callsBy('penulis').at(-1).prompt).toContain('<current-report># Kendaraan')
})

test('after a check, the list names the thread’s report, and a schedule repeats its topic', async () => {
  const { channel } = await riset.ask(TOPIC)
  play([SLIP])
  await riset.followUp(channel, `<@UBOT> cek: ${SLIP}`)
  const listed = JSON.stringify(await riset.command(channel, 'list'))
  await riset.followUp(channel, '<@UBOT> setiap senin jam 9')

  expect(listed).toContain('Kendaraan')
  expect(listed).not.toContain('Cek')
  expect(await riset.sql('delete from schedules returning task')).toMatchObject([
    { task: { topic: TOPIC } },
  ])
})

test('no verdict rests on a model’s word alone, and a failure is never “not found”', async () => {
  const [rejected, invented] = ['Swasta punya 624 SPKLU.', 'SPKLU ada di 12 pulau.']
  play([FALSE, rejected, invented, UNKNOWN], {
    periset: (call) => (call.prompt.includes('vanili') ? { status: 400 } : researches(call)),
    pemeriksa: weighs({ [invented]: 'SPKLU ada di 77 pulau.' }),
    penyunting: judges((text) => text.startsWith('Swasta')),
  })
  const { outcome, text } = await riset.ask(
    `cek: ${FALSE} ${rejected} ${invented} ${UNKNOWN} ${TRUE}`,
  )

  expect(sectionsOf(outcome)).toEqual({
    'Tidak ditemukan': expect.stringMatching(/900 lokasi.*\n.*Swasta/),
    'Belum diperiksa': expect.stringMatching(/12 pulau.*\n.*vanili.*\n.*PLN punya.*tidak terpilih/),
  })
  expect(text).not.toContain('77 pulau')
})

test('an attached draft is no evidence for itself, nor is its copy in the library', async () => {
  play(['PLN mencatat 624 stasiun pengisian kendaraan listrik umum'])
  const channel = riset.slack.addChannel()
  const files = [riset.slack.addFile('draf.md', SAMPLE)]
  await riset.say(channel, '<@UBOT> cek ini', { subtype: 'file_share', files })
  await riset.settled()

  expect(JSON.stringify(channel.messages)).toContain('304%, bukan 404%')
  const read = riset.model.callsBy('periset').map(({ everything }) => everything)
  expect(read.join()).toContain('<passage')
  expect(read.join()).not.toContain('Jumlah SPKLU ini berasal')
})

test('the shortcut answers in the message’s thread, and the draft stays off the web, with a model or none', async () => {
  const tavily = await startFakeTavily()
  await riset.start({ ...tavily.env, RISET_SEARCH: 'tavily' })
  play([UNKNOWN], { periset: (call) => (call.step === 0 ? search(UNKNOWN) : record()) })
  const channel = riset.slack.addChannel()
  const ts = await riset.say(channel, UNKNOWN)
  await riset.interact({
    type: 'message_action',
    callback_id: 'riset-check',
    channel: { id: channel.id },
    message: { ts, text: UNKNOWN, user: 'USARI' },
    response_url: `${riset.slack.url}/respond/shortcut`,
  })
  await riset.settled()
  await riset.start({ ...tavily.env, RISET_MODEL: '', RISET_MODEL_URL: '', RISET_MODEL_KEY: '' })
  // Too short for the rule on five words in a row to keep it back.
  const { outcome } = await riset.ask('cek: Ada 624 SPKLU.')
  await tavily.close()

  expect(new Set(channel.messages.map(({ thread_ts }) => thread_ts))).toEqual(new Set([ts]))
  expect(JSON.stringify(channel.messages)).toMatch(/1 klaim belum diperiksa|1 claim not checked/)
  expect(outcome).toMatchObject({
    report: { mode: 'quotes-only' },
    searched: [{ name: 'library' }],
    usage: { modelCalls: 0 },
  })
  expect(tavily.requests).toEqual([])
})

test('Retry searches again for a claim that was not found, and not for one that was', async () => {
  await riset.start()
  play([TRUE, UNKNOWN], { pemeriksa: () => ({ status: 400 }) })
  const { replies, outcome } = await riset.ask(`cek: ${TRUE} ${UNKNOWN}`)
  const before = riset.model.callsBy('periset').length
  riset.model.script.pemeriksa = weighs()
  await riset.click(replies.at(-1), 'Coba lagi')
  await riset.settled()

  const again = riset.model.callsBy('periset').slice(before)
  const [retried] = await riset.sql('select outcome from runs order by started_at desc limit 1')
  expect(
    again.map(({ prompt }) => tagged(prompt, 'your-slice')[0].text.includes('vanili')),
  ).toEqual([true, true, true])
  expect(Object.keys(sectionsOf(outcome))).toEqual(['Tidak ditemukan', 'Belum diperiksa'])
  expect(Object.keys(sectionsOf(retried.outcome))).toEqual(['Tidak ditemukan', 'Didukung sumber'])
})

test('with no model, riset check does the arithmetic and shows passages with no verdict', async () => {
  const args = ['check', '-', '--library', SAMPLE_LIBRARY, '--offline', '--lang', 'en', '--json']
  const { code, stdout } = await callCli(args, {}, { input: `${SLIP} ${TRUE}` })

  expect(code).toBe(0)
  const { mode, markdown } = JSON.parse(stdout)
  expect(mode).toBe('quotes-only')
  expect(markdown).toMatch(/No claim has a verdict.*304%, not 404%.*Passages for.*411 lokasi/s)
})

const FERRY =
  'Ferry results\n(Dollars in millions)\n,2031,2030\nNet sales,"8,412","7,905"\nFuel,960,910\n'
const WRONG_YEAR = 'Net sales were $7,905 million in 2031.'

test('with no model, a figure that its own cell refutes is contradicted, and fails --strict', async () => {
  const library = newFolder({ 'ferry.csv': FERRY })
  const check = (input, ...more) =>
    callCli(['check', '-', '--library', library, '--offline', ...more], {}, { input })
  const sound = 'Fuel was $960 million in 2031. Ferry wages were $55 million in 2031.'

  const strict = await check(`${WRONG_YEAR} ${sound}`, '--strict')
  expect(strict.stdout).toMatch(/1 claim contradicted.*another period.*8,412 million/s)
  expect(strict.stdout).toMatch(/Matched by code: .?\$960.*Not borne out.*\$55/s)
  expect(strict.code).toBe(4)
  expect((await check(sound, '--strict')).code).toBe(0)
})

test('a model’s “supported” does not save a figure that its own cell refutes', async () => {
  await riset.start({ RISET_LIBRARY: newFolder({ 'ferry.csv': FERRY }) })
  play([WRONG_YEAR], {
    periset: (call) =>
      call.step === 0
        ? search('net sales')
        : record({
            text: 'The table has net sales.',
            cites: [tagged(call.results[0], 'passage')[0].id],
          }),
  })
  const { outcome } = await riset.ask(`check: ${WRONG_YEAR}`)

  expect(sectionsOf(outcome)).toEqual({ Contradicted: expect.stringContaining('another period') })
  expect(outcome.report.wrongClaims).toBe(1)
})
