import { describe, expect, test, vi } from 'vitest'
import { QueryError } from '../../../src/documents/sql/result.ts'
import { claimsOn, replay } from '../../../src/features/replay/replay.ts'
import { savedReportOf } from '../../../src/features/replay/saved.ts'
import { changesOf } from '../../../src/features/replay/verdict.ts'
import { messages } from '../../../src/i18n/messages.ts'
import { numberSources } from '../../../src/report/assemble.ts'
import { tallyText } from '../../../src/report/difference.ts'
import { digestOfClaim, toJson } from '../../../src/report/text/outcome-json.ts'
import { outcomeOf, reportOf } from '../../support/outcomes.ts'
import { numbered, passagesIn, quoting, replayOn, saved, sourcesOf, writing } from './replaying.ts'

const FILES = {
  'ferry.csv':
    'Ferry results\n(Dollars in millions)\n,2031,2030\nNet sales,"8,412","7,905"\nFuel,"1,260","1,310"',
  'note.md': 'The ministry approved the new harbour at Bitung. It will cost Rp 150 miliar.',
}
const REVISED = { ...FILES, 'ferry.csv': FILES['ferry.csv'].replace('8,412', '8,530') }
const passages = await passagesIn(FILES)
const SALES = { id: 'sales', text: 'Net sales were $8,412 million in 2031.', from: 'Net sales' }
const HARBOUR = { id: 'harbour', text: 'The ministry approved the harbour.', from: 'harbour' }
const GROWTH = {
  kind: 'estimate',
  operation: 'growth',
  text: 'Net sales {direction} {result} in 2031.',
  from: 'Net sales',
  inputs: [
    { figure: '$7,905 million', label: 'Net sales 2030' },
    { figure: '$8,412 million', label: 'Net sales 2031' },
  ],
}
const view = (text, ...basis) => ({ kind: 'judgement', text, basis })
const REPORT = writing(passages, [
  view('Buy more ferries.', 'sales'),
  SALES,
  HARBOUR,
  GROWTH,
  view('Build now.', 'harbour'),
])
const statusesOf = (all) => all.map(({ status, obstacle }) => obstacle ?? status)
const { signal } = new AbortController()

/** Lines that code wrote, each citing all the passages. */
function told(all, ...texts) {
  const { sources, cite } = numberSources([])
  return saved(
    reportOf({
      answer: texts.map((text) => ({ kind: 'fact', text, citations: all.map(cite) })),
      sources,
    }),
    all,
  )
}

test('a judgement goes as its basis does', async () => {
  const replayed = await replayOn(REPORT, REVISED)

  expect(REPORT.claims.map(({ basis }) => basis)).toEqual([
    [1],
    undefined,
    undefined,
    undefined,
    [2],
  ])
  expect(statusesOf(replayed)).toEqual(['changed', 'changed', 'holds', 'changed', 'holds'])
  expect(replayed[0]).toMatchObject({
    changes: replayed[1].changes,
    reason: `It rests on “${SALES.text}”, which has changed.`,
  })
})

test('a source that is unreachable or gone is no change', async () => {
  const replayed = await replayOn(REPORT, { 'ferry.csv': { type: 'unreachable', cause: 'locked' } })

  expect(statusesOf(replayed)).toEqual([
    'unreachable',
    'unreachable',
    'gone',
    'unreachable',
    'gone',
  ])
  expect(replayed[1].reason).toBe('ferry.csv could not be read: locked.')
})

test('a scanned page that OCR has not read is no change', async () => {
  const [, passage] = passages
  const json = writing([{ ...passage, page: 2, isOcr: true }], [HARBOUR])
  const blocks = [{ kind: 'paragraph', text: 'Minutes of the board.', page: 1 }]
  const document = { source: passage.source, blocks, scannedPages: [2] }

  expect(statusesOf(await replayOn(json, { 'note.md': { type: 'read', document } }))).toEqual([
    'unreachable',
  ])
})

test('only the sources of the wanted claims are read, each once', async () => {
  const [report, sources] = [savedReportOf(REPORT), sourcesOf(REVISED)]
  const wanted = claimsOn(report, ({ location }) => location === 'ferry.csv')

  expect(wanted).toEqual([0, 1, 3])
  expect(statusesOf(await replay(report, sources, signal, { wanted }))).toEqual([
    'changed',
    'changed',
    'changed',
  ])
  expect(sources.asked).toEqual(['ferry.csv'])
})

test.each([
  [{ via: 'message' }, 'a message in Slack'],
  [{ via: 'channel' }, 'a message in Slack'],
  [{ via: 'given' }, 'attached in a thread'],
  [{ via: 'watch' }, 'an event of a watch'],
  [{ plugin: { id: 'notion', isPrivate: true, isLocal: false } }, 'came from notion'],
  [{ readOn: '2031-01-05' }, 'an earlier version'],
])('a source with %j is not asked for, and the reason says why', async (origin, why) => {
  const [passage] = passages
  const json = writing([{ ...passage, source: { ...passage.source, ...origin } }], [SALES])
  const sources = sourcesOf(FILES)

  expect(await replay(savedReportOf(json), sources, signal)).toMatchObject([
    { obstacle: 'unrepeatable', reason: expect.stringContaining(why) },
  ])
  expect([sources.asked, json.claims[0].citations[0].quotedTable]).toEqual([[], undefined])
})

test('a figure with two sources changes with either, and holds on one if the other is gone', async () => {
  const files = { ...FILES, 'press.md': SALES.text }
  const json = writing(await passagesIn(files), [SALES])
  const [revised] = await replayOn(json, { ...files, 'press.md': SALES.text.replace('412', '530') })

  expect(revised).toMatchObject({
    status: 'changed',
    changes: [{ source: { location: 'press.md' } }],
  })
  expect(revised.now).toBeUndefined()
  expect(statusesOf(await replayOn(json, { 'press.md': SALES.text }))).toEqual(['holds'])
})

test('the asker’s own figure is named as unchecked, and the rest is checked', async () => {
  const claim = {
    ...SALES,
    text: 'Net sales were $8,412 million in 2031, and your plan has 37 routes.',
  }
  const json = writing(passages, [claim], { askerWords: ['Our plan has 37 routes.'] })

  expect(await replayOn(json, FILES)).toMatchObject([
    { status: 'holds', reason: expect.stringContaining('not checked: 37.') },
  ])
  expect(statusesOf(await replayOn(json, REVISED))).toEqual(['changed'])
})

test('a change since an earlier version follows today’s figure', async () => {
  const [earlier] = await passagesIn({ 'ferry.csv': FILES['ferry.csv'].replace('8,412', '8,100') })
  const both = numbered([
    passages[0],
    { ...earlier, source: { ...earlier.source, readOn: '2031-01-05' } },
  ])
  const json = told(
    both,
    'Net sales, 2031 rose by $312 million (3.9%), from $8,100 million to $8,412 million.',
  )

  expect(
    statusesOf([...(await replayOn(json, FILES)), ...(await replayOn(json, REVISED))]),
  ).toEqual(['holds', 'changed'])
})

test('the check of a draft stands while its source contradicts the draft', async () => {
  const json = told(
    [passages[0]],
    'The draft says “Net sales were $9,000 million in 2031.” The source says: Net sales were $8,412 million in 2031.',
  )
  const [revised] = await replayOn(json, REVISED)

  expect(statusesOf(await replayOn(json, FILES))).toEqual(['holds'])
  expect([revised.status, revised.now]).toEqual(['changed', undefined])
})

test('a comparison is made again', async () => {
  const files = { 'old.csv': FILES['ferry.csv'], 'new.csv': REVISED['ferry.csv'] }
  const text = tallyText({ names: ['old.csv', 'new.csv'], count: 1 }, messages.en)
  const sources = (await passagesIn(files)).map(({ source }) => source)
  const comparison = { names: Object.keys(files), sources }
  const json = told(numbered(sources.map((source) => ({ source, text, comparison }))), text)

  expect(statusesOf(await replayOn(json, files))).toEqual(['holds'])
  expect(
    await replayOn(json, { ...files, 'new.csv': files['new.csv'].replace('1,260', '1,270') }),
  ).toMatchObject([{ status: 'changed', reason: `“${text}”: 1 is now 2.` }])
})

test('a source that is doubted is read once, and its claims and their judgements are unchecked', async () => {
  const [sources, asked] = [sourcesOf(REVISED), {}]
  async function doubtOn(location, changes) {
    asked[location] = changes.map(({ to }) => to)
    return location === 'ferry.csv' ? 'It is being written.' : undefined
  }
  const replayed = await replay(savedReportOf(REPORT), sources, signal, { doubtOn })

  expect(statusesOf(replayed)).toEqual([
    'unreachable',
    'unreachable',
    'holds',
    'unreachable',
    'holds',
  ])
  expect(replayed[0].reason).toContain('It is being written.')
  expect(asked).toEqual({ 'ferry.csv': ['8,530 million', '8,530 million'], 'note.md': [] })
  expect(sources.asked).toHaveLength(2)
})

test('at its deadline a replay stops reading, and says which claims it did not reach', async () => {
  const signals = []
  const read = (_, own) => new Promise(() => signals.push(own))
  const report = savedReportOf(writing(passages, [SALES, HARBOUR]))
  const replayed = await replay(report, { read }, signal, { timeLimitMs: 50 })

  expect(statusesOf(replayed)).toEqual(['over-limit', 'over-limit'])
  expect(signals.filter(({ aborted }) => !aborted)).toEqual([])
})

test('200 queries with 20 tables to try are run 300 times in all', async () => {
  const table = (n) => `# Table ${n}\n\n| Port | Tonnes |\n| - | - |\n| Aru | ${n} |\n| Kei | 7 |`
  const files = { 'note.md': Array.from({ length: 20 }, (_, n) => table(n)).join('\n\n') }
  const tables = [{ name: 'note_1', source: 2, rows: 2 }]
  const claims = Array.from({ length: 200 }, (_, n) => ({
    kind: 'fact',
    text: 'Nothing was shipped.',
    citations: [
      {
        source: 2,
        quote: 'No rows.',
        query: { sql: `select ${n}`, dataHash: '', rowCount: 0, rowsShown: 0, tables },
      },
    ],
  }))
  const query = vi.fn().mockRejectedValue(new QueryError('No such column.'))
  const replayed = await replayOn({ ...REPORT, claims }, files, { query })

  expect(query).toHaveBeenCalledTimes(300)
  expect(replayed.at(-1)).toMatchObject({
    obstacle: 'over-limit',
    reason: expect.stringContaining('300 runs'),
  })
})

test('a revision that a claim’s precision hides is given as data, and a remark is none', async () => {
  const rounded = {
    ...SALES,
    text: 'Net sales were $8.4 billion in 2031, and your plan has 37 routes.',
  }
  const json = writing(passages, [rounded], { askerWords: ['Our plan has 37 routes.'] })
  const [same] = await replayOn(json, FILES)

  expect([same.status, same.hasRemarks, same.near]).toEqual(['holds', true, undefined])
  expect(
    await replayOn(json, { 'ferry.csv': FILES['ferry.csv'].replace('8,412', '8,430') }),
  ).toMatchObject([{ status: 'holds', near: [{ from: '8,412 million', to: '8,430 million' }] }])
})

describe('a claim that is unclear', () => {
  const changesIn = async (json, files) => {
    const replayed = await replayOn(json, files)
    expect(statusesOf(replayed)).toEqual(replayed.map(() => 'unclear'))
    return replayed.map(changesOf)
  }

  test('has a change if its sentence was reworded, and so has a judgement on it', async () => {
    const json = writing(passages, [
      { ...HARBOUR, text: 'Officials gave their blessing.' },
      view('Build now.', 'harbour'),
    ])
    const change = {
      from: '“The ministry approved the new harbour at Bitung.”',
      to: '“The ministry rejected the new harbour at Bitung.”',
      isUnclear: true,
    }

    expect(
      await changesIn(json, { 'note.md': FILES['note.md'].replace('approved', 'rejected') }),
    ).toMatchObject([[change], [change]])
  })

  test('has none for a row of release 0.1.0 that today’s reader writes otherwise', async () => {
    const quote = 'Net sales .... 8,412 7,905 6 %'
    const json = {
      language: 'en',
      sources: [{ n: 1, location: 'ferry.csv', title: 'Ferry results' }],
      claims: [{ kind: 'fact', text: quote, citations: [{ source: 1, quote }] }],
    }

    expect(await changesIn(json, FILES)).toEqual([[]])
  })

  test('has none for a snippet’s words that its page lacks', async () => {
    const text = 'The fleet had 37 ships in 2031.'
    const snippet = {
      source: { location: 'https://news.example/a.md', title: 'Fleet', isSnippet: true },
      text,
    }
    const json = told(numbered([passages[0], snippet]), `${SALES.text} ${text}`)

    expect(
      await changesIn(json, { ...FILES, [snippet.source.location]: 'Welcome aboard.' }),
    ).toEqual([[]])
  })

  test('has none when it may rest on any row, and one of them changes', async () => {
    const json = told([passages[0]], 'Business was brisk.')

    expect(
      await changesIn(json, { 'ferry.csv': FILES['ferry.csv'].replace('1,260', '1,270') }),
    ).toEqual([[]])
  })
})

test('a wall that keeps a page’s title is no change', async () => {
  const source = { location: 'https://news.example/a.md', title: 'Harbour' }
  const json = writing([{ ...passages[1], source }], [HARBOUR])

  expect(
    await replayOn(json, { [source.location]: '# Harbour\n\nSubscribe to go on reading.' }),
  ).toMatchObject([{ obstacle: 'unreachable', reason: expect.stringContaining('login page') }])
})

test('a report that release 0.1.0 stored keeps its format version as JSON', () => {
  expect([
    REPORT.version,
    toJson(outcomeOf({ type: 'report', report: reportOf({}) })).version,
  ]).toEqual([2, 1])
})

describe('a report that was edited by hand', () => {
  const editing = (json, from, to) => JSON.parse(JSON.stringify(json).replaceAll(from, to))
  const resealed = (json) => ({
    ...json,
    claims: json.claims.map((claim) => ({ ...claim, digest: digestOfClaim(claim) })),
  })

  test.each([
    ['a figure', 1, 'were $8,412', 'were $9,412'],
    ['a figure, and its quote too', 1, '8,412', '9,412'],
    ['a year', 1, 'million in 2031.', 'million in 2030.'],
    ['a row', 1, 'Net sales were', 'Fuel was'],
    ['a scale', 1, '8,412 million in', '8,412 billion in'],
    ['a result', 3, '6.4', '9.4'],
    ['a direction', 3, 'rose', 'fell'],
    ['an input and the result', 3, /(7,905|6\.4)/g, (old) => (old === '6.4' ? '20.2' : '7,000')],
    ['a quote', 2, 'approved', 'rejected'],
    ['a judgement’s figure', 0, 'more ferries', '40 ferries'],
  ])('does not pass with %s, even if its digests are made again', async (_, at, from, to) => {
    const json = editing(REPORT, from, to)

    for (const one of [json, resealed(json)])
      expect((await replayOn(one, FILES))[at].status).not.toBe('holds')
  })

  test('does not pass with words that only the editor could judge', async () => {
    const json = editing(REPORT, 'approved the harbour.', 'approved the harbour illegally.')

    expect(statusesOf(await replayOn(json, FILES)).slice(2)).toEqual(['edited', 'holds', 'edited'])
  })

  test('cannot excuse a wrong figure as the asker’s', async () => {
    const json = editing(REPORT, 'were $8,412', 'were $9,412')
    json.claims[1].unsourced = ['$9,412 million']

    expect((await replayOn(resealed(json), FILES))[1].status).toBe('changed')
  })

  test('is checked against rows that its quote lacks', async () => {
    const rows = Array.from(
      { length: 30 },
      (_, n) => `Harbour ${'ABCDEFGHIJ'[n % 10]}${'xyz'[n % 3]}town,${1000 + n}`,
    )
    const files = { 'p.csv': ['Port,Calls 2031', 'Ambon,455', ...rows, 'Bitung,310'].join('\n') }
    const json = writing(await passagesIn(files), [
      { text: 'Ambon had 455 calls in 2031.', from: 'Ambon' },
    ])

    expect(json.claims[0].citations[0].quote).not.toContain('Bitung')
    expect(
      statusesOf(await replayOn(resealed(editing(json, 'Ambon had', 'Bitung had')), files)),
    ).toEqual(['changed'])
  })

  test('does not pass with a quoted passage that was never there', async () => {
    const json = resealed(editing(quoting(passages), '1,260', '1,999'))

    expect(statusesOf(await replayOn(json, FILES))).toEqual(['changed', 'holds'])
  })
})

describe('JSON of release 0.1.0', () => {
  const cited = (quote) => [{ source: 1, quote }]
  const PRINTED = cited(
    '(Dollars in millions)\n2031 2030\nNet sales $ 8,412 $ 7,905\nFuel 1,260 1,310',
  )
  const HEADED = cited(
    'Ferry results\n(Dollars in millions)\nNet sales; 2031: 8,412; 2030: 7,905\nFuel; 2031: 1,260; 2030: 1,310',
  )
  const old = (citations) => ({
    language: 'en',
    sources: [{ n: 1, location: 'ferry.csv', title: 'Ferry results' }],
    claims: [
      { kind: 'fact', text: SALES.text, citations },
      { kind: 'fact', text: 'Fuel was $1,260 million in 2031.', citations },
      { kind: 'fact', text: citations[0].quote, citations },
      {
        kind: 'estimate',
        text: 'Net sales rose 6.41% in 2031.',
        citations,
        working: {
          sum: '(($8,412 million − $7,905 million) ÷ $7,905 million) × 100 ≈ 6.41',
          inputs: GROWTH.inputs.map((input) => ({ ...input, citations })),
        },
      },
      { kind: 'judgement', text: 'Buy more ferries.', citations },
    ],
  })

  test('holds where a judgement has a figure that may be the asker’s', async () => {
    const json = old(HEADED)
    json.claims[4].text = 'Buy 40 ferries.'

    expect((await replayOn(json, FILES))[4]).toMatchObject({
      status: 'holds',
      reason: expect.stringContaining('not checked: 40'),
    })
  })

  test('does not take today’s years or unit for its own', async () => {
    const file = (unit, year) => `Joblessness (${unit})\nPort,${year}\nAmbon,3.55\nAru,4.24`
    const citations = cited('Joblessness (percent)\nPort: Ambon; 2031: 3.55\nPort: Aru; 2031: 4.24')
    const json = {
      ...old(citations),
      claims: [{ kind: 'fact', text: 'Joblessness in Ambon is 3.55%.', citations }],
    }
    const statusOn = async (...now) =>
      (await replayOn(json, { 'ferry.csv': file(...now) }))[0].status

    expect(await statusOn('percent', 2031)).toBe('holds')
    expect(await statusOn('percent', 2032)).not.toBe('holds')
    expect(await statusOn('thousand people', 2031)).toBe('changed')
  })

  test.each([
    ['printed', PRINTED],
    ['headed', HEADED],
  ])('replays from its %s rows', async (_, citations) => {
    const replayed = await replayOn(old(citations), REVISED)

    expect(statusesOf(await replayOn(old(citations), FILES))).toEqual(Array(5).fill('holds'))
    expect(replayed.map(({ status, now }) => now ?? status)).toEqual([
      'Net sales were $8,530 million in 2031.',
      'holds',
      'changed',
      'Net sales rose 7.91% in 2031.',
      'changed',
    ])
    const rescaled = { 'ferry.csv': FILES['ferry.csv'].replace('millions', 'thousands') }
    expect((await replayOn(old(citations), rescaled))[0].status).toBe('changed')
  })
})

test.each([
  ['claims', { claims: Array(5001).fill(REPORT.claims[2]) }, 'claims: Too big'],
  ['a later format', { version: 3 }, 'a later release saved it'],
  [
    'comparisons',
    {
      claims: Array.from({ length: 21 }, (_, n) => ({
        ...REPORT.claims[2],
        citations: [
          { source: 1, quote: '', comparison: { names: ['a', `${n}`], sources: REPORT.sources } },
        ],
      })),
    },
    'more than 20 comparisons',
  ],
  ['a language', { language: 'xx' }, 'language: Invalid option'],
  ['its sources', { sources: [] }, 'claims[0] cites source 1, which it lacks'],
  [
    'a basis in a circle',
    { claims: [{ ...REPORT.claims[0], basis: [0] }] },
    'the basis of claims[0]',
  ],
])('a report is refused for %s', (_, parts, fault) => {
  expect(() => savedReportOf({ ...REPORT, ...parts })).toThrow(fault)
})
