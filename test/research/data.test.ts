import { describe, expect, test } from 'vitest'
import { fileAskedIn } from '../../src/features/export/wanted.ts'
import { messages } from '../../src/i18n/messages.ts'
import { toMarkdown } from '../../src/report/text/outcome-markdown.ts'
import { highlighted, linkTo } from '../../src/report/text/quotes.ts'
import { plotsOf } from '../../src/research/data/charts.ts'
import { agree, conflict, measuredIn } from '../../src/research/data/measured.ts'
import { areSeveralVoices, withData } from '../../src/research/data/with-data.ts'
import { fact, outcomeOf, reportOf } from '../support/outcomes.ts'

const passages = new Map()
const verifyContext = { language: 'en', passages, askerWords: [] }

/** What a source of its own says, as a finding that repeats it. */
function measured(written, value, fields) {
  const text = `In 2023, sales were ${written}.`
  passages.set(text, { id: text, text, source: { location: text, title: 'Report' } })
  const measurement = { subject: 'BEV', measure: 'sales', period: '2023', unit: 'units', value }
  const finding = { text, cites: [text], measurement: { ...measurement, ...fields } }
  return { ...measuredIn(finding, verifyContext)[0], ...fields }
}

test.each([
  ['1,827', 1827, '1,828', 1828, false],
  ['17,051', 17_051, 'about 17,000', 17_000, true],
  ['17,051', 17_051, '17 thousand', 17_000, true],
  ['8.39%', 8.39, '8.4%', 8.4, true],
  ['8.39%', 8.39, '8.1%', 8.1, false],
  ['624', 624, '1,124', 1124, false],
])('%s (%d) and %s (%d) agree: %s', (one, value, other, otherValue, isAgreed) => {
  expect(agree(measured(one, value), measured(other, otherValue))).toBe(isAgreed)
})

test.each([
  ['17,000', 17_000, undefined],
  ['more than 17,000', 17_000, 'above'],
  ['sekitar 10 ribu', 10_000, 'about'],
  ['nearly 2 million', 2e6, 'about'],
  ['up to 40', 40, 'below'],
  ['down more than 7%', -7, 'below'],
  ['above -7%', -7, 'above'],
  ['400 in May 2023 and over 500 in June 2023', 500, 'above'],
  ['10–12 million', 10e6, 'above'],
  ['between 300 and 400', 400, 'below'],
  ['up from 300 to 400', 400, undefined],
])('“%s” bounds %d: %s', (written, value, bound) => {
  expect(measured(written, value).bound).toBe(bound)
})

describe('a chart', () => {
  const point = (period, value, fields) => measured(String(value), value, { period, ...fields })
  const drawn = (points, isTold = () => true) =>
    plotsOf(points, isTold).map(
      (plot) =>
        `${plot.type} ${plot.points.map(({ value }) => value)}${plot.omitsDisputed ? ' !' : ''}`,
    )
  const YEARS = [point('2023', 17), point('2021', 3), point('2022', 10)]

  test.each([
    ['is a line for three periods, in order', YEARS, ['line 3,10,17']],
    [
      'takes no quarter or part of a year among years',
      [...YEARS, point('2024-Q1', 6), point('2024-01/2024-05', 9)],
      ['line 3,10,17'],
    ],
    [
      'takes no other unit or measure',
      [...YEARS, point('2024', 8, { unit: '%' }), point('2025', 60, { measure: 'sales forecast' })],
      ['line 3,10,17'],
    ],
    [
      'is a line for the ends of fiscal years',
      [point('2023-01-28', 17), point('2021-01-30', 3), point('2022-01-29', 10)],
      ['line 3,10,17'],
    ],
    ['is none for two periods', YEARS.slice(1), []],
    [
      'is bars for subjects of one period, by size',
      [
        point('2024-05', 361, { subject: 'MG' }),
        point('2024-05', 755, { subject: 'Chery' }),
        point('2024-04', 9, { subject: 'Wuling' }),
      ],
      ['bar 755,361'],
    ],
    [
      'is no line of dots, and its bars then have every subject',
      [
        ...YEARS,
        ...[
          ['MG', 1, 5],
          ['Chery', 2, 7],
          ['Wuling', 4, 6],
        ].flatMap(([subject, first, last]) => [
          point('2021', first, { subject }),
          point('2023', last, { subject }),
        ]),
      ],
      ['line 3,10,17', 'bar 7,6,5'],
    ],
    [
      'keeps the highest and the lowest of too many bars',
      [...'abcdefghijklmnopqr'].map((name, at) => point('2024', 18 - at, { subject: `x${name}` })),
      ['bar 18,17,16,15,14,13,12,11,8,7,6,5,4,3,2,1'],
    ],
    [
      'leaves out a disputed point, and says so',
      [...YEARS, point('2024', 43), point('2024', 57)],
      ['line 3,10,17 !'],
    ],
    [
      'shows the less rounded of two that agree',
      [point('2021', 3), point('2022', 10), point('2023', 17_000), point('2023', 17_051)],
      ['line 3,10,17051'],
    ],
    [
      'is drawn once for figures that two researchers named differently',
      [...YEARS, ...YEARS.map((one) => ({ ...one, measure: 'deliveries' }))],
      ['line 3,10,17'],
    ],
    [
      'has the same bars only for their latest period',
      [
        point('2022', 5, { subject: 'MG' }),
        point('2022', 7, { subject: 'Chery' }),
        point('2023', 8, { subject: 'MG' }),
        point('2023', 9, { subject: 'Chery' }),
      ],
      ['bar 9,8'],
    ],
  ])('%s', (_rule, points, expected) => {
    expect(drawn(points)).toEqual(expected)
  })

  test('is none for figures that the report does not tell', () => {
    expect(drawn(YEARS, ({ value }) => value === 17)).toEqual([])
  })
})

test.each([
  ['https://a.example/1', 'https://b.example/1', true],
  ['https://bps.go.id/1', 'https://esdm.go.id/1', true],
  ['https://en.wikipedia.org/1', 'https://id.wikipedia.org/1', false],
  ['a.pdf', 'a.docx', false],
])('%s and %s can confirm each other: %s', (first, second, areSeveral) => {
  expect(areSeveralVoices([{ location: first }, { location: second }])).toBe(areSeveral)
})

test.each([
  ['more than 1,000', 1000, '1,640', 1640, false],
  ['up 5%', 5, 'down 5%', -5, true],
])('%s (%d) and %s (%d) conflict: %s', (one, value, other, otherValue, isConflict) => {
  expect(conflict(measured(one, value), measured(other, otherValue))).toBe(isConflict)
})

describe('a chart in a section', () => {
  const SALES = { Group: [951, 972, 993], North: [611, 622, 633], South: [340, 350, 360] }
  const findings = Object.entries(SALES).flatMap(([subject, values]) =>
    values.map((value, at) => {
      const period = `${2021 + at}`
      const text = `In ${period}, ${subject} sales were ${value}.`
      passages.set(text, { id: text, text, source: { location: 'sales', title: 'Report' } })
      const measurement = { subject, measure: 'sales', period, unit: '', value }
      return { text, cites: [text], measurement }
    }),
  )
  const told = (...subjects) =>
    findings
      .filter(({ measurement }) => subjects.includes(measurement.subject))
      .map(({ text }) => fact(text, 1, { citations: [{ source: 1, passage: text, quote: '' }] }))
  const heading = { kind: 'heading', text: 'Sales', citations: [] }
  const table = { header: heading, body: [{ cells: [{ lines: told('North', 'South') }] }] }

  function drawnIn(...given) {
    const lookUp = (ids) => ids.flatMap((id) => passages.get(id) ?? [])
    const run = { history: { sources: [] }, passageStore: { lookUp }, verifyContext }
    const { sections, charts } = withData(run, reportOf({ sections: given }), findings)
    return charts.map(({ points }, n) => [
      sections.findIndex((section) => section.charts?.includes(n)),
      ...new Set(points.map(({ subject }) => subject)),
    ])
  }

  test('has that section’s subjects, and not the total that another gives', () => {
    expect(
      drawnIn({ heading, body: told('Group') }, { heading, body: told('North', 'South') }),
    ).toEqual([
      [0, 'Group'],
      [1, 'North', 'South'],
    ])
  })

  test('has its table’s subjects, and not the total that the text beside it gives', () => {
    expect(drawnIn({ heading, body: told('Group') }, { body: [], table })).toEqual([
      [0, 'Group'],
      [1, 'North', 'South'],
    ])
  })
})

test('each disagreement has a paragraph, with the writer’s side beside the one that code adds', () => {
  const findings = [
    ['sales', 624],
    ['exports', 30],
    ['sales', 911],
    ['exports', 55],
  ].map(([measure, value]) => measured(value, value, { measure }).finding)
  const lookUp = (ids) => ids.flatMap((id) => passages.get(id) ?? [])
  const told = fact('One counts 624.', 1, {
    citations: [{ source: 1, passage: findings[0].text, quote: '' }],
  })
  const written = reportOf({ disagreements: [told, fact('The date is disputed.')] })
  const run = { history: { sources: [] }, passageStore: { lookUp }, verifyContext }
  const report = withData(run, written, findings)
  const paragraphs = toMarkdown(outcomeOf({ type: 'report', report })).split('\n\n')

  expect(
    paragraphs.slice(paragraphs.indexOf(`### ${messages.id.report.disagreements}`) + 1).slice(0, 3),
  ).toEqual([
    expect.stringMatching(/624.*911/),
    'The date is disputed. [1]',
    expect.stringMatching(/30.*55/),
  ])
})

test('an official figure comes first, in a sentence of its own if the writer’s has both', () => {
  const findings = [731, 846].map((value) => measured(value, value).finding)
  passages.get(findings[1].text).source.isOfficial = true
  const lookUp = (ids) => ids.flatMap((id) => passages.get(id) ?? [])
  const citations = findings.map(({ text }) => ({ source: 1, passage: text, quote: '' }))
  const both = fact('One counts 731, and another 846.', 1, { citations })
  const run = { history: { sources: [] }, passageStore: { lookUp }, verifyContext }
  const { disagreements } = withData(run, reportOf({ disagreements: [both] }), findings)

  expect(disagreements.map(({ text, isOfficial, dispute }) => [text, isOfficial, dispute])).toEqual(
    [
      [findings[1].text, true, 0],
      [both.text, undefined, 0],
    ],
  )
})

describe('a quote', () => {
  const quote =
    'Penjualan\nPasar tumbuh. Pada Q1 2023, penjualan mobil e-car mencapai 17.051 unit, atau 1,7% dari pasar.'
  const line = { text: 'Terjual sekitar 17.000 unit pada 2023.' }

  test('has the claim’s figures marked, and stays whole', () => {
    const stretches = highlighted({ quote }, line)
    expect(stretches.filter(({ isMarked }) => isMarked).map(({ text }) => text)).toEqual(['17.051'])
    expect(stretches.map(({ text }) => text).join('')).toBe(quote)
  })

  test.each([
    [
      'https://a.example/x?y=1',
      {},
      'https://a.example/x?y=1#:~:text=Pada%20Q1%202023%2C%20penjualan,atau%201%2C7%25%20dari%20pasar.',
    ],
    [
      'https://a.example/x',
      { quote: 'e-car 17.051' },
      'https://a.example/x#:~:text=e%2Dcar%2017.051',
    ],
    ['https://a.example/x.pdf', { page: 3 }, 'https://a.example/x.pdf#page=3'],
    ['reports/x.md', {}, undefined],
  ])('in %s is linked to its words', (location, fields, url) => {
    expect(linkTo(location, { quote, ...fields }, line)).toBe(url)
  })
})

test.each([
  ['can I get this as a PDF?', { formats: ['pdf'], withEvidence: false }],
  ['tolong kirim versi Word dengan bukti', { formats: ['docx'], withEvidence: true }],
  ['minta pdfnya dong, tanpa lampiran', { formats: ['pdf'], withEvidence: false }],
  ['what does the PDF say?', undefined],
  ['thanks for the PDF', undefined],
  ['I want a PDF, thanks', { formats: ['pdf'], withEvidence: false }],
  ['no pdf please', undefined],
  ['ini pdf nya', undefined],
  ['I can send you the spreadsheet', undefined],
  ['saya kirim pdf nya ya', undefined],
  ['bisa diekspor ke word?', { formats: ['docx'], withEvidence: false }],
  ['export both pdf and docx', { formats: ['pdf', 'docx'], withEvidence: false }],
  ['pdf, word serta csv dengan bukti', { formats: ['pdf', 'docx', 'csv'], withEvidence: true }],
  ['convert the pdf file to word', undefined],
  ['ubah excelnya jadi pdf', undefined],
  ['kopi ke Jepang', undefined],
])('“%s” asks for %o', (text, wanted) => {
  expect(fileAskedIn(text)).toEqual(wanted)
})
