import { strFromU8, unzipSync } from 'fflate'
import mammoth from 'mammoth'
import { marked } from 'marked'
import Papa from 'papaparse'
import { extractText } from 'unpdf'
import { describe, expect, test } from 'vitest'
import { appendixMarkdown } from '../../../src/features/export/appendix-markdown.ts'
import { toCsv } from '../../../src/features/export/csv.ts'
import { toDocx } from '../../../src/features/export/pages/docx.ts'
import { layOut } from '../../../src/features/export/pages/from-document.ts'
import { toPdf } from '../../../src/features/export/pages/pdf.ts'
import { numberSources, quotePassages } from '../../../src/report/assemble.ts'
import { withCells, withCitedFigures } from '../../../src/report/cited-figures.ts'
import { figuresOf } from '../../../src/report/figures/evidence.ts'
import { toJson } from '../../../src/report/text/outcome-json.ts'
import { evidenceModal } from '../../../src/surfaces/slack/evidence-modal.ts'
import { readOne } from '../../documents/reading.ts'
import { outcomeOf, reportOf } from '../../support/outcomes.ts'
import { faultInView } from '../../support/slack-rules.ts'

const STATEMENT = `Ferry results
"(Dollars in millions, except per share amounts)"
,2031,2030,% change
Net sales,"$8,412","$7,905",6.4
Fuel,"1,260","1,260",0.0
Net gain (loss) on disposals of vessels and of harbour equipment,(37),22,
Purchases of vessels,(950),(880),
Earnings per share,2.15,1.90,13.2`
const SALES = 'Net sales were $8,412 million in 2031.'
const YEARS = Array.from({ length: 14 }, (_, index) => 2018 + index)
const WIDE = `Port,${YEARS}\n${['Ambon', 'Bitung']
  .map((port, row) => `${port},${YEARS.map((year) => (year - 2000) * 100_003 + row * 7)}`)
  .join('\n')}`

async function passagesOf(name, content, more = {}) {
  const { excerpts } = await readOne(name, content)
  return excerpts.map((excerpt, index) => ({ ...excerpt, id: `${name}${index}`, ...more }))
}

/** `partsOf` gives the report's parts, from a function that cites all of the passages. */
function told(passages, partsOf) {
  const { sources, cite } = numberSources([])
  const written = reportOf({ ...partsOf(() => passages.map(cite)), sources })
  const lookUp = (ids) => passages.filter(({ id }) => ids.includes(id))
  return stored(withCitedFigures(written, 'en', lookUp))
}

const stored = (report) =>
  JSON.parse(JSON.stringify(outcomeOf({ type: 'report', report }, { language: 'en' })))
const claiming = (passages, ...texts) =>
  told(passages, (cite) => ({
    answer: texts.map((text) => ({ kind: 'fact', text, citations: cite() })),
  }))
const rowsIn = (outcome) => Papa.parse(toCsv(outcome), { header: true, delimiter: ',' }).data
const cellsIn = (outcome) =>
  toJson(outcome).claims[0].citations.flatMap(({ cells = [] }) =>
    cells.map(({ row, column }) => `${row} ${column}`),
  )

/** The texts of a modal's rich text of one type. Slack must accept the modal. */
function inModal(outcome, type) {
  const view = evidenceModal(outcome, 0)
  expect(faultInView(view)).toBeUndefined()
  return view.blocks
    .flatMap(({ elements = [] }) => elements)
    .filter((part) => part.type === `rich_text_${type}`)
    .map(({ elements }) =>
      elements.map(({ text, style }) => (style?.code ? `[${text}]` : text)).join(''),
    )
}

const statement = await passagesOf('statement.csv', STATEMENT)

describe('a citation records the cells', () => {
  test.each([
    ['of the year that is meant', 'Fuel was $1,260 million in 2030.', ['Fuel 2030']],
    ['behind other words', 'Ticket takings were $8,412 million in 2031.', ['Net sales 2031']],
    [
      'that a calculation takes',
      'Net sales rose by $507 million from 2030 to 2031.',
      ['Net sales 2030', 'Net sales 2031'],
    ],
    ['of no figure that is refused', 'Net sales were $7,905 million in 2031.', []],
  ])('%s', (_, claim, cells) => {
    expect(cellsIn(claiming(statement, claim))).toEqual(cells)
  })

  test('of each source that gives a figure', async () => {
    const both = [...statement, ...(await passagesOf('copy.csv', STATEMENT))]
    expect(cellsIn(claiming(both, SALES))).toEqual(['Net sales 2031', 'Net sales 2031'])
  })

  test('of an estimate’s inputs, which are marked in one table that is stored once', () => {
    const outcome = told(statement, (cite) => {
      const inputs = [
        { figure: '$1,260 million', label: 'fuel in 2030', citations: cite() },
        { figure: '$8,412 million', label: 'net sales in 2031', citations: cite() },
      ]
      const working = { sum: 'a ÷ b', inputs }
      return { answer: [{ kind: 'estimate', text: 'It is 0.15.', citations: cite(), working }] }
    })
    expect(rowsIn(outcome).filter(({ kind }) => kind === 'input')).toMatchObject([
      { cell_row: 'Fuel', cell_column: '2030' },
      { cell_row: 'Net sales', cell_column: '2031' },
    ])
    expect(inModal(outcome, 'preformatted').map((one) => one.match(/».*?«/g))).toEqual([
      ['»$8,412«', '»1,260«'],
    ])
    expect(JSON.stringify(outcome).match(/"headings"/g)).toHaveLength(1)
  })

  test('that a calculation’s input names, though another has its value', () => {
    const outcome = told(statement, (cite) => {
      const cell = { row: 1, column: 2 }
      const inputs = [{ figure: '$1,260 million', label: 'before', citations: cite(), cell }]
      const working = { sum: 'a − b', inputs }
      return { answer: [{ kind: 'fact', text: 'Fuel was flat.', citations: cite(), working }] }
    })
    expect(inModal(outcome, 'preformatted')[0]).toMatch(/^Fuel +1,260 +»1,260«/m)
  })

  test('of a measurement, with no table', () => {
    const datum = { subject: 'Ferry', measure: 'fuel', period: '2030', value: 1.26e9, unit: 'USD' }
    const found = figuresOf(statement)
      .tables.flat()
      .filter(({ row, column }) => row === 1 && column === 2)
    const outcome = told(statement, (cite) => ({
      data: [{ ...datum, citations: withCells(cite(), found) }],
    }))
    expect(rowsIn(outcome)[0]).toMatchObject({ kind: 'data', cell: '1,260', cell_period: '2030' })
    expect(outcome.report.data[0].citations[0].table).toBeUndefined()
  })
})

describe('a cited cell, read by OCR,', () => {
  const outcome = claiming(
    statement.map((passage) => ({ ...passage, page: 4, isOcr: true })),
    SALES,
  )
  const caption = 'Ferry results · (Dollars in millions, except per share amounts)'

  test('stands in its table in Slack', () => {
    expect(inModal(outcome, 'section')).toContain(caption)
    expect(inModal(outcome, 'preformatted')[0].split('\n')).toEqual([
      '                                   2031    2030  % change',
      '-------------------------------- ------  ------  --------',
      'Net sales                       »$8,412« $7,905       6.4',
      'Fuel                              1,260   1,260       0.0',
      'Net gain (loss) on disposals of',
      'vessels and of harbour equipment   (37)      22',
    ])
    expect(inModal(outcome, 'quote')).toEqual([])
    expect(JSON.stringify(evidenceModal(outcome, 0))).toContain('p. 4 · OCR')
  })

  test('is in the JSON, beside the quote', () => {
    const cell = { row: 'Net sales', column: '2031', text: '$8,412', period: '2031' }
    expect(toJson(outcome).claims[0].citations).toEqual([
      {
        source: 1,
        quotedTable: expect.objectContaining({ rows: expect.any(Array) }),
        quote: statement[0].text,
        page: 4,
        isOcr: true,
        caption,
        cells: [{ ...cell, value: 8412, currency: 'USD', scale: 1e6 }],
        figures: [
          {
            cell: 0,
            said: expect.objectContaining({
              text: '$8,412 million',
              amount: 8.412e9,
              scale: 1e6,
              unit: 'USD',
            }),
          },
        ],
      },
    ])
  })

  test('is in the last columns of the CSV', () => {
    expect(Object.entries(rowsIn(outcome)[0]).slice(-7)).toEqual([
      ['ocr', 'yes'],
      ['cell', '$8,412'],
      ['cell_row', 'Net sales'],
      ['cell_column', '2031'],
      ['cell_period', '2031'],
      ['caption', caption],
      ['query', ''],
    ])
  })

  test('is bold in a table of the Markdown', async () => {
    const html = await marked(appendixMarkdown(outcome))
    expect(html).toContain('<td>Net sales</td>\n<td align="right"><strong>$8,412</strong></td>')
    for (const one of [caption, 'OCR']) expect(html).toContain(one)
  })

  test('is shaded in a table of the DOCX', async () => {
    const buffer = Buffer.from(await toDocx(await layOut(outcome, true)))
    const { value: html } = await mammoth.convertToHtml({ buffer })
    expect(html).toContain('<td><p>Net sales</p></td><td><p><strong>$8,412</strong></p></td>')
    expect(html).toMatch(/<\/table><p>\[1\][^<]*OCR/)
    expect(strFromU8(unzipSync(buffer)['word/document.xml']).match(/fff0a8/g)).toHaveLength(1)
  })

  test('is in a table of the PDF, on every page of a long appendix', async () => {
    const { report } = outcome
    const long = { ...outcome, report: { ...report, answer: Array(12).fill(report.answer[0]) } }
    const { text } = await extractText(new Uint8Array(await toPdf(await layOut(long, true))), {
      mergePages: true,
    })
    expect(text.match(/Net sales \$8,412 \$7,905 6\.4/g)).toHaveLength(12)
    expect(text.match(/p\. 4 · OCR/g)).toHaveLength(12)
  })
})

describe('a wide table', async () => {
  const wide = await passagesOf('ports.csv', WIDE)

  test('keeps its labels, the cited column and its neighbours', () => {
    const [table] = inModal(claiming(wide, 'Bitung had 2,500,082 in 2025.'), 'preformatted')
    expect(table.split('\n')).toEqual([
      'Port      2023     2024     2025     2026',
      '------ -------  -------  -------  -------',
      'Ambon  2300069  2400072  2500075  2600078',
      'Bitung 2300076  2400079 »2500082« 2600085',
    ])
  })

  test('is cut into several when the cited columns do not fit, and loses none', () => {
    const figures = YEARS.map((year) => (year - 2000) * 100_003)
    const claim = figures.map((figure, n) => `Ambon had ${figure} in ${YEARS[n]}.`).join(' ')
    const tables = inModal(claiming(wide, claim), 'preformatted')
    expect(tables.join().match(/(?<=»)\d+/g)).toEqual(figures.map(String))
    for (const table of tables) expect(table).toMatch(/^Ambon +»/m)
    expect(tables.flatMap((one) => one.split('\n')).filter(({ length }) => length > 58)).toEqual([])
  })
})

test('the words of a table stay text', async () => {
  const label = '=cmd <!channel> <b>*x*</b> | [a](b) a.example/x|y ```'
  const outcome = claiming(
    await passagesOf('odd.csv', `Name,@total\n"${label}",4312\nOther,17`),
    'It was 4,312.',
  )
  expect(rowsIn(outcome)[0]).toMatchObject({ cell_row: `'${label}`, cell_column: "'@total" })
  expect(inModal(outcome, 'preformatted')[0]).toContain('=cmd <!channel> <b>*x*</b>')
  const html = await marked(appendixMarkdown(outcome))
  expect(html).not.toMatch(/<(?:a|b|pre)\b/)
  expect(html).toContain('```</td>\n<td align="right"><strong>4312</strong></td>')
})

test('sections are named, rows that are left out leave a sign, and a wordy cell is wrapped', () => {
  const columns = [
    { heading: '', holds: 'labels' },
    { heading: '2031', holds: 'figures' },
  ]
  const wordy = 'not counted, as the pier was shut for repairs'
  const rows = ['Ambon', 'Bitung', 'Dumai', 'Ende', 'Fakfak', 'Gresik', 'Jambi'].map((port, n) => ({
    cells: [port, n === 1 ? wordy : `${n + 1}07`],
    section: n < 5 ? 'Ferries' : undefined,
  }))
  const table = { title: [], caption: [], measure: {}, columns, rows }
  const outcome = claiming(
    [{ ...statement[0], text: '', table }],
    'Ambon had 107 and Jambi 707 in 2031.',
  )
  const lines = inModal(outcome, 'preformatted')[0].split('\n').slice(2)
  expect(lines.map((line) => line.replace(/ +/g, ' '))).toEqual([
    'Ferries:',
    'Ambon »107«',
    'Bitung not counted, as the pier',
    ' was shut for repairs',
    'Dumai 307',
    '…',
    'Fakfak 507',
    '',
    'Gresik 607',
    'Jambi »707«',
  ])
})

test('the notes below a table are shown with it', () => {
  const noted = statement.map((one) => ({ ...one, text: `${one.text}\n- Unaudited.` }))
  expect(inModal(claiming(noted, SALES), 'quote')).toEqual(['- Unaudited.'])
})

describe('in prose', async () => {
  const text = 'Tea exports were 410 tonnes in 2030. Coffee exports were 410 tonnes in 2031.'
  const passages = await passagesOf('trade.txt', text)
  const claim = 'Coffee exports were 410 tonnes in 2031.'

  test('only the figure of the claim’s own clause is marked', () => {
    expect(inModal(claiming(passages, claim), 'quote')).toEqual([
      'Tea exports were 410 tonnes in 2030. Coffee exports were [410 tonnes] in 2031.',
    ])
  })

  test('a like number of another year is not marked in a second source', async () => {
    const other = await passagesOf(
      'old.txt',
      'Coffee exports were 410 tonnes in 2029 and 380 tonnes in 2031.',
    )
    expect(inModal(claiming([...passages, ...other], claim), 'quote')[1]).toBe(other[0].text)
  })

  test('a report that was stored with no marks has its like numbers marked', () => {
    const outcome = claiming(passages, claim)
    outcome.report.answer[0].citations = [{ source: 1, passage: 'p1', quote: text }]
    expect(inModal(outcome, 'quote')[0].match(/\[410 tonnes\]/g)).toHaveLength(2)
  })
})

test('a report of quotes shows a table’s passage whole', () => {
  const report = withCitedFigures(quotePassages(statement, []), 'en', () => statement)
  expect(inModal(stored(report), 'quote')[0].replace(/[[\]]/g, '')).toBe(statement[0].text)
})
