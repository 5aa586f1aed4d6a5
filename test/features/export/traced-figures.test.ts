import { describe, expect, test } from 'vitest'
import { layOut } from '../../../src/features/export/pages/from-document.ts'
import { deckOf } from '../../../src/features/export/slides/deck.ts'
import { numberSources } from '../../../src/report/assemble.ts'
import { withCells, withCitedFigures } from '../../../src/report/cited-figures.ts'
import { textOf } from '../../../src/report/document/document.ts'
import { documentOf } from '../../../src/report/document/from-outcome.ts'
import { figuresOf } from '../../../src/report/figures/evidence.ts'
import { outcomeOf, reportOf } from '../../support/outcomes.ts'
import { checked, opened, passagesOf, xlsxOf } from './workbooks.ts'

const passages = await passagesOf({
  'ferries.csv': `Ferry results
"(Dollars in millions)"
,2031,2030
Net sales,"$8,412","$7,905"
Fuel,"1,260","1,400"
Corporate,4,2
Percent change in fares,(3.7)%,`,
  'cargo.csv':
    'Cargo business\n"(Dollars in millions)"\n,2031,2030\nProfit,815,700\nAdjusted profit,815,720',
  'segments.csv': 'Profit\n"(Dollars in millions)"\n,2031,2030\nCargo,815,700\nTours,90,80',
  'change.csv': 'Sales change\n,Divestitures 2031\nCompany,(0.5)\nTours,1.2',
  'news.md': 'A unit of 3M entered chapter 11 and set aside $240 million, as Table 3.8 shows.',
})
const ferries = ['ferries.csv']
const input = (figure, label) => ({ figure, label, cites: ferries })
const growth = (id, name, now, old) => ({
  id,
  kind: 'estimate',
  text: `${name} {direction} {result}.`,
  operation: 'growth',
  inputs: [input(now, `${name} in 2031`), input(old, `${name} in 2030`)],
})
const SALES = growth('sales', 'Net sales', '$8,412 million', '$7,905 million')
const FUEL = growth('fuel', 'Fuel', '$1,260 million', '$1,400 million')

function reportFor(written) {
  const report = checked(written, passages)
  expect(report.removed).toEqual([])
  return report
}

const bookOf = async (report) => opened(await xlsxOf(report))
const figuresIn = ({ rows }) => rows('Figures').slice(3)
const valuesIn = (book) => figuresIn(book).map((row) => row[4])
const outcomeFor = (report) => outcomeOf({ type: 'report', report }, { language: 'en' })

function datumAt(citation, passage, text, named) {
  const { tables, prose } = figuresOf([passage])
  const found = [...tables.flat(), ...prose].filter((one) => (one.cell ?? one).text === text)
  return { ...named, citations: withCells([citation], found.slice(0, 1)) }
}

describe('the figures of a workbook', () => {
  test('are no names, no parts of a document and no counts that only equal a cell', async () => {
    const answer = [
      {
        text: 'Part of 3M entered chapter 11 and set aside $240 million, as Table 3.8 shows.',
        cites: ['news.md'],
      },
    ]
    const report = reportFor({ answer })
    const { cite } = numberSources(report.sources)
    const citations = [cite(passages.get('ferries.csv'))]
    report.answer.push({ kind: 'fact', text: 'Sales rose in all four segments.', citations })
    const again = withCitedFigures(report, 'en', (ids) => ids.map((id) => passages.get(id)))

    expect(valuesIn(await bookOf(again))).toEqual(['240'])
  })

  test('have the claim’s unit where their cell has none, and say so', async () => {
    const text = 'Divestitures changed company sales by -0.5% in 2031.'
    const book = await bookOf(reportFor({ answer: [{ text, cites: ['change.csv'] }] }))

    expect(book.at('Figures', 'E4')).toMatchObject({ v: -0.005, w: '-0.5%' })
    expect(book.at('Figures', 'J4').v).toContain('This one is the report’s')
  })

  test('include a stated rate that stands beside a calculated one', async () => {
    const text = 'Fares fell 3.7% in 2031, and fuel fell 10% from 2030 to 2031.'
    const report = reportFor({ answer: [{ text, cites: ferries }] })

    expect(report.answer[0].working).toBeDefined()
    expect(valuesIn(await bookOf(report))).toEqual(['1,400', '1,260', '-3.7%'])
  })

  test('of a view are those of the claims that it rests on', async () => {
    const fact = { id: 'fact', text: 'Fuel was $1,260 million in 2031.', cites: ferries }
    const text = 'Growth of 6.4% pays for fuel of $1,260 million.'
    const view = { kind: 'judgement', text, basis: ['sales', 'fact'] }
    const book = await bookOf(reportFor({ answer: [view], sections: [{ body: [SALES, fact] }] }))

    expect(valuesIn(book)).toHaveLength(3)
    expect(
      book
        .rows('Report')
        .find(([one]) => one.includes(text))
        .slice(2),
    ).toEqual(['1–3', 'Calculation 1'])
  })

  test('are one for a measurement and its cell in another table, or its clause', async () => {
    const report = reportFor({
      answer: [
        { text: 'Cargo profit was $815 million in 2031.', cites: ['cargo.csv'] },
        { text: 'The unit set aside $240 million.', cites: ['news.md'] },
      ],
    })
    const [cell, clause] = report.answer.map(({ citations }) => citations[0])
    const other = { source: cell.source, page: 9, passage: 'segments.csv', quote: '' }
    const named = { subject: 'Cargo', measure: 'profit', period: '2031', unit: 'USD' }
    report.data = [
      datumAt(other, passages.get('segments.csv'), '815', { ...named, value: 815e6 }),
      datumAt(clause, passages.get('news.md'), '$240 million', {
        ...named,
        measure: 'reserve',
        value: 240e6,
      }),
    ]
    expect(valuesIn(await bookOf(report))).toEqual(['815', '240'])

    cell.cells[0].row = 'Adjusted profit'
    expect(valuesIn(await bookOf(report))).toEqual(['815', '240', '815'])
  })

  test('of a report that was stored without them are only the cells that it gives exactly', async () => {
    const answer = [
      { text: 'Fuel was $1,260 million in 2031.', cites: ferries },
      { text: 'Net sales were $8.4 billion in 2031.', cites: ferries },
      { text: 'The unit set aside $240 million.', cites: ['news.md'] },
    ]
    const report = reportFor({ answer })
    for (const { citations } of report.answer) citations[0].figures = undefined

    expect(valuesIn(await bookOf(report))).toEqual(['1,260'])
  })
})

describe('a query that joins two files', () => {
  const [old, now] = ['old.csv', 'new.csv'].map((location) => ({ location, title: location }))
  const figures = (heading, more) => ({
    heading,
    holds: 'figures',
    decimalMark: '.',
    measure: { unit: '%' },
    ...more,
  })
  const resultOf = (id, sources, columns, cells) => ({
    id,
    source: sources[0],
    text: ['Bali', ...columns.map(({ heading }, at) => `${heading}: ${cells[at]}`)].join('; '),
    table: {
      title: [],
      caption: [],
      measure: {},
      columns: [{ heading: '', holds: 'labels' }, ...columns],
      rows: [{ cells: ['Bali', ...cells] }],
    },
    query: {
      sql: `select ${id}`,
      dataHash: id,
      rowCount: 1,
      rowsShown: 1,
      terms: { thresholds: [], counts: [], years: [] },
      tables: sources.map((source) => ({ name: source.title, rows: 1, source })),
    },
  })
  const results = [
    resultOf(
      'joined',
      [old, now],
      [
        figures('2030 (%)', { from: 'old.csv' }),
        figures('latest, 2031 (%)', { from: 'new.csv' }),
        figures('change', { measure: {}, isComputed: true }),
      ],
      ['4.84', '1.59', '-3.25'],
    ),
    resultOf('ranked', [now], [figures('2031 (%)')], ['1.59']),
  ]
  const report = checked(
    {
      answer: [
        { text: 'Bali had 4.84% in 2030 and 1.59% in 2031.', cites: ['joined'] },
        { text: 'The change in Bali was -3.25 points.', cites: ['joined'] },
        { text: 'Bali had 1.59% in 2031.', cites: ['ranked'] },
      ],
    },
    new Map(results.map((one) => [one.id, one])),
  )

  test('credits each figure to its own file, and has it once', async () => {
    expect(figuresIn(await bookOf(report)).map((row) => [row[4], row[8]])).toEqual([
      ['4.84%', '[1] old.csv'],
      ['1.59%', '[2] new.csv'],
      ['-3.25', '[1] old.csv\n[2] new.csv'],
    ])
  })

  test.each([
    ['as cells', (_, value) => value],
    ['only as text', (key, value) => (key === 'quotedTable' ? undefined : value)],
  ])('has a grid of numbers for a result that was kept %s', async (_, kept) => {
    const { cells } = await bookOf(JSON.parse(JSON.stringify(report, kept)))
    const numbers = cells.filter(({ sheet, t }) => sheet === 'Queries' && t === 'n')

    expect(numbers.map(({ v }) => v)).toEqual([4.84, 1.59, -3.25, 1.59])
  })

  test('and the calculations after it have the numbers of the report’s workings', async () => {
    const worked = reportFor({ answer: [SALES, FUEL] }).answer
    const sections = worked.map((line) => ({
      heading: { kind: 'heading', text: 'Part', citations: [] },
      body: [line],
    }))
    const whole = { ...report, sections }
    const { rows } = await bookOf(whole)
    const { parts } = await layOut(outcomeFor(whole), false)
    const fuel = parts.find(
      ({ type, spans }) => type === 'working' && textOf(spans).includes('1,400'),
    )

    expect(textOf(fuel.spans)).toMatch(/^Working 4:/)
    expect(rows('Calculations').flat()).toContain(`Calculation 4 · ${worked[1].text}`)
  })
})

describe('slides and pages', () => {
  const line = (text, kind = 'fact') => ({ kind, text, citations: [] })
  const section = (...body) => ({ heading: line('Savings are thin', 'heading'), body })
  const slidesOf = (report) =>
    deckOf(documentOf(outcomeFor(report))).map(({ text, figure }) => ({
      title: textOf(text.title[0].spans),
      body: (text.body ?? []).map(({ spans }) => textOf(spans)).join('\n'),
      figure,
    }))

  test('keep a minus with its number, and a hyphen in its word or range', async () => {
    const report = reportOf({
      answer: [line('It was -0.5% (-Rp3, -$2) in 2030-2031, by COVID-19.')],
    })
    const kept = 'It was \u22120.5% (\u2212Rp3, \u2011$2) in 2030-2031, by COVID-19.'
    const { parts } = await layOut(outcomeFor(report), false)

    expect(parts.map(({ spans = [] }) => textOf(spans))).toContain(kept)
    expect(slidesOf(report)[1].body).toContain(kept)
  })

  test('a slide is not titled by one year of a series, nor counted around another title', () => {
    const filler = Array.from({ length: 5 }, () =>
      line('Households spent more of what they earned.'),
    )
    const sections = [
      section(...filler),
      { body: [line('Wages matter most.'), ...filler] },
      {
        body: [
          line('In 2030 savings were 9.0%.'),
          line('They were 7.2% in 2031.'),
          ...filler.slice(1),
        ],
      },
    ]
    const titles = slidesOf(reportOf({ answer: [line('So.')], sections })).map(({ title }) => title)

    expect(titles.slice(2, 5)).toEqual([
      'Savings are thin',
      'Wages matter most',
      'Savings are thin (continued)',
    ])
  })

  test('a slide labels an estimate, and no exact calculation', () => {
    const inputs = [
      { ...SALES.inputs[0], name: 'now' },
      { name: 'rate', figure: '5%', label: 'growth' },
    ]
    const guess = {
      kind: 'estimate',
      text: 'Sales may reach {result}.',
      formula: 'now * (1 + rate)',
      inputs,
    }
    const [, { title, body }] = slidesOf(reportFor({ answer: [SALES, guess] }))

    expect(title + body).toContain('Estimate: Sales may reach')
    expect(title + body).not.toContain('Calculation:')
  })

  test('one source shares the last slide with the gaps', () => {
    const report = { ...reportFor({ answer: [SALES] }), gaps: [line('Fares', 'gap')] }

    expect(slidesOf(report).at(-1)).toMatchObject({
      title: 'Gaps, notes and sources',
      body: expect.stringMatching(/Fares.*\[1\] Ferry results/s),
    })
  })

  test('a table’s labels get the room of the marks that a slide leaves out', () => {
    const rows = [
      {
        cells: ['Net sales of all the ferries', '$8,412 million', '$7,905 million'],
        cites: ferries,
      },
    ]
    const report = reportFor({
      answer: [SALES],
      sections: [{ table: { columns: ['', '2031', '2030'], rows } }],
    })
    for (const { lines } of report.sections[0].table.body[0].cells)
      lines[0].citations[0].sheet = 'Consolidated statement of income'
    const [label, value] = slidesOf(report).find(({ figure }) => figure).figure.columns

    expect(label.width).toBeGreaterThan(value.width)
  })
})

test('a summary that gives two calculations again adds none to the workbook', async () => {
  const text = 'Net sales rose 6.4% while fuel fell 10%.'
  const answer = [{ kind: 'estimate', text, basis: ['sales', 'fuel'] }]
  const book = await bookOf(reportFor({ answer, sections: [{ body: [SALES] }, { body: [FUEL] }] }))
  expect(
    book
      .rows('Calculations')
      .flat()
      .filter((cell) => /^Calculation \d/.test(cell)),
  ).toEqual(['Calculation 1 · Net sales rose 6.4%.', 'Calculation 2 · Fuel fell 10%.'])
})
