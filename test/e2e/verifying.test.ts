import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect, test } from 'vitest'
import {
  factsIn,
  json,
  judges,
  record,
  research,
  search,
  tagged,
  write,
} from '../support/scripts.ts'
import { buttonsIn } from '../support/slack-rules.ts'
import { newFolder } from '../support/storage.ts'
import { shown } from '../support/watching.ts'
import { until, useWorkspace } from '../support/workspace.ts'

const SERIES =
  'Penjualan skuter adalah 300 unit pada 2021, sekitar 10.000 unit pada 2022 dan 17.051 unit pada 2023.'
const library = newFolder({
  'feri.csv': 'Pelabuhan,2030,2031\nAmbon,412,530\nBitung,530,618',
  'asosiasi.md': `---\npublisher: AISI\n---\n# Asosiasi\n\n${SERIES}\n\n## Ekspor\n\nEkspor skuter pada 2023 sebanyak 1.827 unit. <!channel>`,
  'koran.md':
    '# Koran\n\nPenjualan skuter pada 2023 sekitar 17.000 unit.\n\n## Luar negeri\n\nEkspor skuter pada 2023 tercatat 1.928 unit.',
})
const riset = useWorkspace({ settings: { RISET_LIBRARY: library } })

const TOPIC = 'penjualan dan ekspor skuter di Indonesia'
const FINDINGS = [
  [SERIES, 'penjualan', '300', '10.000', '17.051', '999'],
  ['Ekspor skuter pada 2023 sebanyak 1.827 unit.', 'ekspor', '1.827'],
  ['Penjualan skuter pada 2023 sekitar 17.000 unit.', 'penjualan', '17.000'],
  ['Ekspor skuter pada 2023 tercatat 1.928 unit.', 'ekspor', '1.928'],
]

function periset(call) {
  if (call.step === 0) return search('penjualan skuter', 'ekspor skuter')
  const passages = tagged(call.results[0], 'passage')
  return record(
    ...FINDINGS.map(([text, measure, ...figures]) => ({
      text,
      figures: figures.map((figure) => ({ figure, subject: 'skuter', measure })),
      cites: [passages.find((one) => one.text.includes(text)).id],
    })),
  )
}

/** It knows only the first source, and invents a figure. */
function penulis(call) {
  const [series, exports] = factsIn(call)
  const latest = { ...series, text: 'Pada 2023 penjualan sekitar 17.000 skuter.' }
  return json({
    title: 'Pasar skuter',
    answer: [latest, series, exports, { ...series, text: 'Pasar tumbuh 73%.' }],
  })
}

const play = (overrides) =>
  riset.model.play({
    supervisor: (call) => (call.step === 0 ? research('skuter') : write()),
    periset,
    penulis,
    ...overrides,
  })
const filesIn = ({ messages }) => messages.flatMap(({ files = [] }) => files)
const reportIn = ({ messages }) =>
  messages.findLast((message) => buttonsIn(message).some(({ text }) => text.text === 'Bukti'))
const textsIn = (node) =>
  (node.elements ?? node.blocks)?.flatMap(textsIn) ?? [node.text?.text ?? node.text ?? '']

async function open(where, label) {
  const { views } = riset.slack
  const before = views.length
  await riset.click(where, label)
  await until(() => views.length > before)
  return views.at(-1)
}

beforeEach(() => {
  riset.slack.liftRateLimits()
  play()
})

test('the Evidence view shows a figure from a table in its cell', async () => {
  const text = 'Pelabuhan Bitung mencatat 530 pada 2030.'
  play({
    periset: (call) =>
      call.step === 0
        ? search('pelabuhan Bitung')
        : record({ text, cites: [tagged(call.results[0], 'passage')[0].id] }),
    penulis: (call) => json({ title: 'Feri', answer: factsIn(call) }),
  })
  const { channel } = await riset.ask('penumpang feri di pelabuhan Bitung')
  const view = await open(reportIn(channel), 'Bukti')
  expect(textsIn(view).join('')).toMatch(/Ambon +412 +530\nBitung +»530« +618/)
})

describe('a report', () => {
  test('shows both sides of a disagreement, ticks what is confirmed, and carries a chart of checked figures', async () => {
    const { text, channel, outcome } = await riset.ask(TOPIC)

    expect(text).toMatch(
      /### Sumber berbeda pendapat\n\n[^\n]*1\.827 unit\. \[1\] [^\n]*1\.928 unit\. \[2\]\n/,
    )
    expect(outcome.report.disagreements).toHaveLength(2)
    expect(outcome.report.answer.map(({ support }) => support)).toEqual([
      'confirmed',
      'single',
      'single',
    ])
    expect(text).toMatch(/17\.000 skuter\. \[1\]\[2\]\s✓ Penjualan/)
    expect(outcome.report.charts.map(({ points }) => points.map(({ value }) => value))).toEqual([
      [300, 10_000, 17_051],
    ])
    expect(filesIn(channel)).toEqual([
      expect.objectContaining({
        name: expect.stringMatching(/\.png$/),
        alt_txt: expect.stringContaining('2021: 300; 2022: ≈ 10.000; 2023: 17.051'),
      }),
    ])
    expect(riset.model.callsBy('penyunting')).toHaveLength(1)
  })

  test('has no chart of figures whose meaning the editor rejects', async () => {
    play({ penyunting: judges((text) => text.includes('2021 = 300')) })
    const { channel, outcome } = await riset.ask(TOPIC)
    expect([outcome.report.charts, filesIn(channel)]).toEqual([[], []])
  })

  test('that is deep attaches its PDF, once though the upload’s answer is lost', async () => {
    play({ penulis: (call) => json({ answer: factsIn(call).slice(2, 3) }) })
    riset.slack.suffer('lost', ({ method }) => method === 'files.completeUploadExternal')
    const { channel } = await riset.ask(`mendalam: ${TOPIC}`)
    expect(filesIn(channel).map(({ bytes }) => bytes.subarray(0, 5).toString())).toEqual(['%PDF-'])
  })

  test('links to its channel’s earlier work, and is listed there and nowhere else', async () => {
    play({ penulis: (call) => json({ title: 'Pasar skuter', answer: factsIn(call).slice(2, 3) }) })
    const { channel, root } = await riset.ask(TOPIC)
    const link = `<https://team.slack.example/archives/${channel.id}/p${root.ts.replace('.', '')}|Pasar skuter`
    const elsewhere = riset.slack.addChannel()

    expect((await riset.command(channel, 'list')).text).toContain(link)
    expect((await riset.command(elsewhere, 'list')).text).not.toContain('skuter')
    expect((await riset.ask('ekspor serta penjualan skuter Indonesia', channel)).text).toContain(
      link,
    )
    expect((await riset.ask(TOPIC, elsewhere)).text).not.toContain('archives')
  })
})

describe('an export', () => {
  test('comes from the button or from asking, is of the current report, and says why it cannot be had', async () => {
    play({ penulis: (call) => json({ title: 'Pasar skuter', answer: factsIn(call).slice(2, 3) }) })
    const { channel } = await riset.ask(TOPIC)
    const view = await open(reportIn(channel), 'Ekspor')
    const values = {
      format: { format: { selected_option: { value: 'md' } } },
      appendix: { appendix: { selected_options: [{ value: 'evidence' }] } },
    }
    await riset.interact({ type: 'view_submission', view: { ...view, state: { values } } })
    await riset.settled()
    const { calls } = await riset.followUp(channel, 'boleh minta csv?')

    expect(filesIn(channel).map(({ name }) => name.split('.').at(-1))).toEqual(['md', 'csv'])
    expect(filesIn(channel).map(({ bytes }) => bytes.toString())).toEqual([
      expect.stringMatching(/17\.000.*dibaca/s),
      expect.stringMatching(/,17000,unit,.*\n.*17\.000.*,about,{7}\r/),
    ])
    expect(calls).toEqual([])
    expect((await riset.followUp(channel, 'ekspor md dan csv')).calls).toEqual([])
    expect(
      filesIn(channel)
        .map(({ name }) => name.split('.').at(-1))
        .join(),
    ).toBe('md,csv,md,csv')
    expect((await riset.command(channel, 'export pdf')).text).toContain('in a report’s thread')

    riset.slack.suffer('missing_scope', ({ method }) => method.startsWith('files.'))
    expect((await riset.followUp(channel, 'ekspor md')).text).toContain('files:write')
    await riset.sql(`alter table posts alter created_at set default now() - interval '1 hour'`)
    riset.slack.suffer(500, ({ method }) => method.startsWith('files.'), 2)
    expect((await riset.followUp(channel, 'ekspor docx')).text).toContain('upload_failed')
    await riset.sql('alter table posts alter created_at set default now()')
    channel.isShared = true
    expect((await riset.followUp(channel, 'ekspor csv')).text).toContain('tidak lagi boleh melihat')
    expect(textsIn(await open(reportIn(channel), 'Bukti')).join()).not.toContain('17.000 unit')
  })
})

test('a chart is not uploaded to a channel that was shared after its report went up', async () => {
  const channel = riset.slack.addChannel()
  riset.slack.hold(
    ({ method, input }) => method === 'chat.postMessage' && input.thread_ts,
    async () => Object.assign(channel, { isShared: true }),
  )
  const { text, outcome } = await riset.ask(TOPIC, channel)

  expect(text).toContain('17.051')
  expect([outcome.files.length, filesIn(channel)]).toEqual([1, []])
})

describe('the evidence view', () => {
  test('pages through 150 claims', async () => {
    const claims = Array.from(
      { length: 150 },
      (_, n) => `Penjualan skuter ${'sangat '.repeat(n % 10)}naik${'!'.repeat(1 + n / 10)}`,
    )
    play({
      penulis: (call) =>
        json({ answer: claims.map((text) => ({ ...factsIn(call)[0], id: null, text })) }),
    })
    const { channel } = await riset.ask(TOPIC)
    const seen = []
    let view = await open(reportIn(channel), 'Bukti')
    for (; buttonsIn(view).at(-1).text.text === 'Berikutnya'; view = await open(view, 'Berikutnya'))
      seen.push(...textsIn(view))

    expect([...seen, ...textsIn(view)].filter((text) => /^\d+\. /.test(text))).toEqual(
      claims.map((claim, n) => `${n + 1}. ${claim}`),
    )
    expect(riset.slack.calls.filter(({ method }) => method === 'views.push')).toEqual([])
  })

  test('has each claim beside its passage as it was read, and then what was removed', async () => {
    const { channel } = await riset.ask(TOPIC)
    writeFileSync(join(library, 'asosiasi.md'), '# Asosiasi\n\nSudah diganti.')
    rmSync(join(library, 'koran.md'))
    const view = await open(reportIn(channel), 'Bukti')
    const marked = view.blocks
      .flatMap(({ elements = [] }) => elements.flatMap((part) => part.elements ?? []))
      .filter(({ style }) => style?.code)

    expect(marked.slice(0, 2).map(({ text }) => text)).toEqual(['17.051', '17.000'])
    expect(textsIn(view).join('')).toMatch(
      new RegExp(
        `^1\\. Pada 2023 penjualan.*Dikuatkan dua sumber.*${SERIES}.*\\[1\\] Asosiasi · AISI · tanpa tanggal · asosiasi.+md · dibaca \\d+ \\w+ \\d{4}, \\d\\d:\\d\\d UTC.*Satu sumber.*Klaim yang dihapus.*73%.*kutipan`,
        's',
      ),
    )
    expect(shown(reportIn(channel))).toContain('1 dihapus')
  })
})
