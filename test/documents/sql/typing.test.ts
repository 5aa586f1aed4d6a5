import { writeXlsx } from 'hucre'
import { describe, expect, test } from 'vitest'
import { resultExcerpts } from '../../../src/documents/sql/excerpts.ts'
import { messages } from '../../../src/i18n/messages.ts'
import { quotePassages } from '../../../src/report/assemble.ts'
import { withCitedFigures } from '../../../src/report/cited-figures.ts'
import { notRead, omissionsBehind } from '../../../src/report/omissions.ts'
import { coverageLines } from '../../../src/report/query.ts'
import { toJson } from '../../../src/report/text/outcome-json.ts'
import { sheet, workbook } from '../office-files.ts'
import { readOne } from '../reading.ts'
import { csv, openSql, rates, sales } from './querying.ts'

const sql = openSql()
const resultOf = async (document, text) => sql.query([await document], text)
const valuesOf = async (document, text) => (await resultOf(document, text)).rows.flat()
const column = (...cells) =>
  csv('t', 'Name;X', ...cells.map((cell, at) => `Item ${'abcdefgh'[at]};${cell}`))
const xlsx = async (rows) => (await readOne('t.xlsx', workbook({ Data: sheet(rows) }))).document

async function formatted(...cells: [value: number, numFmt?: string][]) {
  const rows = [['Name', 'X'], ...cells.map(([value], at) => [`Item ${'abcdefgh'[at]}`, value])]
  const styled = cells.map(([value, numFmt], at) => [`${at + 1},1`, { value, style: { numFmt } }])
  const file = await writeXlsx({ sheets: [{ name: 'Data', rows, cells: new Map(styled) }] })
  return (await readOne('t.xlsx', file)).document
}

describe('a workbook’s numbers are those that it holds', () => {
  test.each([
    ['0.0,,"M"', [1_234_567, 7_654_321, -2_222_222]],
    ['0.0,,,"M"', [1_234_567_891, 7_654_321_987]],
    ['0,"M"', [1_234_567, 45_678]],
    ['[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', [1_234_567, 45_678, 12.4, 0.3]],
    ['#,##0,', [1_234_567.25, 45_000]],
    ['#,##0;-#,##0;-', [0.4, 0, 7]],
    ['"Rp"#,##0;-"Rp"#,##0;"Rp"-', [15, 0, 7]],
    ['#,###', [12, 0, 0.25]],
    ['# ?/?', [0.75, 1.5, 2.26]],
    [undefined, [1_234_567.891_234, 2]],
  ])('in the format %s', async (pattern, values) => {
    const document = formatted(...values.map((value) => [value, pattern]))
    expect((await valuesOf(document, 'select x from t')).map(Number)).toEqual(values)
  })

  test('a bare number beside percentages is not taken for one', async () => {
    for (const document of [
      formatted([0.125, '0.0%'], [0.2], [0.3, '0%']),
      formatted([0.125, '0.0%'], [1], [1.2]),
      column('12.5%', '0.2', '30%'),
    ])
      await expect(valuesOf(document, 'select avg(x) from t')).rejects.toThrow(/unit \(none; %\)/)
    const dashed = formatted([0.1, '0%'], [0, '0%;-0%;-'], [0.2, '0%'])
    expect(await valuesOf(dashed, 'select avg(x) from t')).toEqual(['10'])
    expect(await valuesOf(column('12.5%', '0.5', '5.0'), 'select avg(x) from t')).toEqual(['6'])
  })

  test('formulas with no saved result are named with a sum that lacks them', async () => {
    const unsaved = '<c><f>B2*2</f><v></v></c>'
    const shared = '<c><f t="shared" si="0"/></c>'
    const blank = '<c t="str"><f>""</f><v></v></c>'
    const rows = [unsaved, shared, 21, blank, unsaved].map((x, at) => [`Item ${at}x`, at + 7, x])
    const result = await resultOf(xlsx([['Name', 'Qty', 'X'], ...rows]), 'select sum(x) from t')

    expect(notRead(omissionsBehind(resultExcerpts(result, 'en')), messages.en)).toEqual([
      'Not read: t.xlsx (sheet “Data”, formulas with no saved result: C2–C3, C6).',
    ])
  })
})

test.each([
  [['08:30', '17:45', '9:05'], '8:30 9:05 17:45'],
  [['1:30 PM', '12:10 AM', '9:30 AM', '-'], '0:10 9:30 13:30'],
  [['100:00', '33:36:20', '9:15'], '9:15 33:36:20 100:00'],
])('%j are ordered as times', async (cells, ordered) => {
  const values = await valuesOf(column(...cells), 'select x from t where x notnull order by x')
  expect(values.map((text) => text.replace(/^0/, '')).join(' ')).toBe(ordered)
})

test('a workbook’s times are times', async () => {
  const document = formatted([0.375, 'h:mm AM/PM'], [0.5625, 'h:mm AM/PM'])
  expect(await valuesOf(document, 'select max(x) from t')).toEqual(['13:30'])
  const lengths = formatted([1.5, '[h]:mm'], [0.25, '[h]:mm'])
  expect(await valuesOf(lengths, 'select sum(epoch(x)) / 3600 from t')).toEqual(['42'])
})

test('a run of years heads figures that are near 2000, unless the rows are such runs too', async () => {
  const tea = ['Tea', 2010, 1995, 2040]
  const headed = xlsx([['Crop', 2021, 2022, 2023], tea, ['Rice', 1980, 2001, 2020]])
  expect(await valuesOf(headed, 'select sum(_2021) from t')).toEqual(['3990'])
  const terms = csv('t', 'Ani,2020,2021', 'Budi,2018,2019', 'Citra,2015,2019')
  expect(await valuesOf(terms, 'select count(*) from t')).toEqual(['3'])
})

test('a mark that only whole numbers explain is told with each result that uses it', async () => {
  const told = async (document, text = 'select sum(x) from t') =>
    coverageLines(await resultOf(document, text), messages.en).slice(1)
  const weights = csv('t', 'Name,X', 'a,1.250', 'b,43.188', 'c,900')

  expect(await valuesOf(weights, 'select sum(x) from t')).toEqual(['45338'])
  expect(await told(weights)).toEqual([expect.stringMatching(/1\.250 \(x\).* thousands mark/)])
  expect(await told(column('1.251', '12500'))).toEqual([expect.stringContaining('decimal mark')])
  expect(await told(weights, 'select name from t')).toEqual([])
  expect(await told(column('1.250', '900', '1.200.000'))).toEqual([])
  expect(await told(column('Rp1.250', 'Rp900'))).toEqual([])
})

test('a lone column keeps its heading, and a telephone number its plus', async () => {
  expect(await valuesOf(csv('t', 'Sales', 12, 45, 31), 'select sum(sales) from t')).toEqual(['88'])
  const phones = ['+6281234567890', '+62 812 345 678']
  expect(await valuesOf(column(...phones), 'select x from t')).toEqual(phones)
  expect(await valuesOf(column('+1500000000', '-20'), 'select sum(x) from t')).toEqual([
    '1499999980',
  ])
})

test('no name means both a table and another’s totals', async () => {
  const documents = [await csv('a', 'K,X', 'p,1', 'q,5'), await csv('a_all', 'K,X', 'p,7', 'q,9')]
  const { rows } = await sql.query(
    documents,
    'select a.x, b.x from a_all a join a_2_all b using (k)',
  )

  expect((await sql.describe(documents)).map(({ name }) => name)).toEqual(['a_2', 'a_all'])
  expect(rows.flat()).toEqual(['7', '1', '9', '5'])
})

test.each(['describe t', 'summarize t', 'show tables'])('“%s” says how to see the tables', (text) =>
  expect(resultOf(column(1, 5), text)).rejects.toThrow(/DESCRIBE.*Leave the SQL out/),
)

describe('a join’s figure', async () => {
  const documents = [await sales(), await rates()]
  const joined = (list) =>
    sql.query(documents, `select ${list} from sales join rates using (provinsi)`)

  test.each([
    ['round(avg(poverty_2022), 1)', 'rates'],
    ['max(units) - min(units)', 'sales'],
    ['sum(units * poverty_2022)', undefined],
    ['sum(units) filter (poverty_2022 > 5)', undefined],
    ['count(*)', undefined],
    ['sum(units) / (select count(*) from rates)', undefined],
  ])('%s is of the table %s', async (list, table) => {
    expect((await joined(list)).columns[0].table).toBe(table)
  })

  test('cites its own table in a cell, and all in a sentence and in the working', async () => {
    const [excerpt] = resultExcerpts(await joined('provinsi, units, poverty_2022'), 'en')
    const passage = { ...excerpt, id: 'p1' }
    const quoted = quotePassages([passage], [])
    const line = { ...quoted.answer[0], text: 'Poverty in Aceh was 14.5% in 2022.' }
    const cell = {
      ...line,
      text: 'Province: Aceh; Poverty 2022 (%): 14.5',
      cell: { text: '14.5', subject: 'Aceh', measure: 'Poverty 2022 (%)' },
    }
    const jsonOf = (one) => {
      const report = { ...quoted, mode: 'written', answer: [one] }
      return toJson({
        type: 'report',
        language: 'en',
        topic: 'Poverty',
        report: withCitedFigures(report, 'en', () => [passage]),
        caveats: [],
        steers: [],
        searched: [],
        usage: { modelCalls: 0, searches: 0, seconds: 0 },
      })
    }
    const { markdown, claims } = jsonOf(cell)

    expect(markdown).toMatch(/14\.5\s\[2\]\n/)
    expect(markdown).toMatch(/rows of sales.*rows of rates/s)
    expect(claims[0].citations[0].source).toBe(2)
    expect(jsonOf(line).markdown).toContain('[1][2]')
  })
})

test('a result names the row taken for headings, unless a column’s type shows that it is one', async () => {
  const told = async (...lines) =>
    coverageLines(await resultOf(csv('t', ...lines), 'select count(*) from t'), messages.en)

  expect(await told('Andi,Bogor', 'Budi,Depok', 'Citra,Medan')).toEqual([
    'Covers 2 of 2 rows of t.',
    'The first row of t was taken for headings, and is not counted: “Andi”, “Bogor”.',
  ])
  expect(await told('Name,Age', 'Budi,31', 'Citra,45')).toHaveLength(1)
  expect(await told('Name,Joined', 'Budi,2024-01-15', 'Citra,2024-03-20')).toHaveLength(1)
})
