import { utils, write } from '@e965/xlsx'
import fc from 'fast-check'
import { writeXlsx } from 'hucre/xlsx'
import { describe, expect, test } from 'vitest'
import { createCells } from '../../../src/documents/sql/cells.ts'
import { schemaText } from '../../../src/documents/sql/schema-text.ts'
import { typedTable } from '../../../src/documents/sql/typing.ts'
import { messages } from '../../../src/i18n/messages.ts'
import { coverageLines } from '../../../src/report/query.ts'
import { readOne, tablesIn } from '../reading.ts'
import { csv, openSql } from './querying.ts'

const sql = openSql()
/** Rows are parted by "|". */
const sheet = (text: string) => csv('t', ...text.split('|'))

/** The first cells of the rows that are set apart. */
function totalsIn({ blocks }): string[] {
  return tablesIn(blocks).flatMap((table) => {
    const cells = createCells({ kind: 'table', table })
    cells.add({ kind: 'table', table })
    const { totals } = typedTable(cells)
    return table.rows.flatMap((row, at) => (totals.has(at) ? row.cells[0] : []))
  })
}

describe('by labels and arithmetic', () => {
  test.each([
    ['a pivot table', 'K,X|North,7342|a,4211|b,3131|South,9157|c,157|d,9000', 'North|South'],
    [
      'a round pivot table, by its grand total',
      'K,X|N,30|a,10|b,20|E,40|c,40|S,90|d,50|e,40|Grand Total,160',
      'N|E|S|Grand Total',
    ],
    [
      'a pivot table of two levels',
      'K,X|N,1373|Na,841|a,530|b,311|Nb,532|c,532|S,977|Sa,977|d,976|e,1|Gesamt,2350',
      'N|Na|Nb|S|Sa|Gesamt',
    ],
    ['groups among single rows', 'K,X|N,30|a,10|b,20|c,75|d,12|Total,117', 'N|Total'],
    ['a rounded sum', 'K,X|a,21.3|b,9.4|c,30.2|d,7.7|All trades,68.7', 'All trades'],
    [
      'subtotals that are out of date',
      'K,X|a,61|b,47|Subtotal,100|c,33|d,90|Subtotal,123|Total costs,223',
      'Subtotal|Subtotal|Total costs',
    ],
    ['a part of a row', 'K,X|a,640|of which tea,75|b,210|Total,850', 'of which tea|Total'],
    [
      'statistics below a total',
      'K,X|a,14|b,92|c,35|Total,141|Mean,47|Top,92|Low,14|N,3',
      'Total|Mean|Top|Low|N',
    ],
    ['statistics below a mean', 'K,X|a,14|b,92|c,35|Rata-rata,47|Teratas,92', 'Rata-rata|Teratas'],
    ['the sum of two rows', 'K,A,B|Home,48211,39107|Abroad,7356,9120|Income,55567,48227', 'Income'],
    [
      'a charge that equals an item',
      'K,X|a,10|b,25|Subtotal,35|Shipping,10|Total,45',
      'Subtotal|Total',
    ],
    ['like columns', 'K,A,B,C|a,1750,1750,175|b,500,500,50|c,1250,1250,125|d,3500,3500,350', ''],
    [
      'a payment',
      'Date,K,X|2025-03-01,a,731.17|2025-03-02,b,88.46|2025-03-04,c,19.90|2025-03-09,d,839.53',
      '',
    ],
    [
      'revenue',
      'K,A,B|Sales,98317,87211|Goods,51203,47009|Staff,30011,29100|Profit,17103,11102|Interest,412,377',
      '',
    ],
    [
      'revenue and what is left of it',
      'K,A,B|Sales,98317,87211|Costs,81214,76109|Profit,17103,11102',
      '',
    ],
    [
      'the revenue of segments',
      'K,X|Sales,98317|Costs,81214|Profit,17103|Sales,5519|Costs,4402|Profit,1117',
      '',
    ],
  ])('%s', async (_, text, totals) => {
    expect(totalsIn(await sheet(text)).join('|')).toBe(totals)
  })
})

describe('by what a workbook says', () => {
  const rows = [
    ['K', 'X'],
    ['a', 40],
    ['b', 10],
    ['c', 50],
    ['d', 20],
  ]
  async function marked(cells: object, own = rows): Promise<string[]> {
    const sheets = [{ name: 'S', rows: own, cells: new Map(Object.entries(cells)) }]
    return totalsIn((await readOne('t.xlsx', await writeXlsx({ sheets }))).document)
  }

  test.each([
    ['SUM(B2:B3)', ['c']],
    ['SUBTOTAL(9,$B$2:$B$3)', ['c']],
    ['ROUND(AVERAGE(B2:B3),0)', ['c']],
    ['B2+B3', ['c']],
    ['SUM(C2:C3)', []],
    ['SUM(Other!B2:B3)', []],
    ['SUM(B20:B30)', []],
    ['SUM(B2:B3)*0.1', []],
    ['B3', []],
  ])('=%s', async (formula, totals) => {
    expect(await marked({ '3,1': { formula, formulaResult: 50, value: 50 } })).toEqual(totals)
  })

  test('a formula of an OpenDocument sheet', async () => {
    const own = utils.aoa_to_sheet(rows)
    own.B4.f = 'SUM(B2:B3)'
    const bytes = write(utils.book_new(own, 'S'), { type: 'buffer', bookType: 'ods' })
    expect(totalsIn((await readOne('t.ods', bytes)).document)).toEqual(['c'])
  })

  test('indents show a sum, or parts that a grand total leaves out', async () => {
    const indented = (value: string) => ({ value, style: { alignment: { indent: 1 } } })
    const cells = { '1,0': indented('a'), '2,0': indented('b') }
    expect(await marked(cells)).toEqual(['c'])
    expect(await marked({ '2,0': indented('b') }, [...rows, ['Total', 110]])).toEqual([
      'b',
      'Total',
    ])
  })

  test('one bold row is only highlighted', async () => {
    expect(await marked({ '3,0': { value: 'c', style: { font: { bold: true } } } })).toEqual([])
  })
})

describe('a result', () => {
  const notesOf = async (text: string, query: string): Promise<string[]> =>
    coverageLines(await sql.query([await sheet(text)], query), messages.en).slice(2)

  test('says when the column that it adds up differs from the table’s own total', async () => {
    const text = 'K,X,Y,Price|a,61,1,2.5|b,47,2,3.5|Total,100,3,2.9'
    expect(await notesOf(text, 'select sum(x) / sum(y) from t')).toEqual([
      expect.stringContaining(
        'do not add up to its own total: x sums to 108, and the table says 100.',
      ),
    ])
    expect(await notesOf(text, 'select sum(y), avg(price) from t')).toEqual([])
    expect(await notesOf(text, 'select x from t')).toEqual([])
  })

  test('does not take the total of one part for that of the table', async () => {
    const text = 'K,X|a,6113|b,4759|Total assets,10872|c,871|d,10001|Total claims,10872'
    expect(await notesOf(text, 'select sum(x) from t')).toEqual([])
  })

  test('names a total with no label by its row', async () => {
    const document = await sheet('K,X|a,61|b,47|,108')
    const result = await sql.query([document], 'select sum(x) from t')
    expect(coverageLines(result, messages.en)[1]).toContain('left out: 1 (row 3)')
    expect(schemaText((await sql.describe([document]))[0])).toContain('1 (row 3)')
  })
})

test.each([
  ['new headings start a table', 'K,X|a,61|b,47||Crew,Age|c,30|d,45', [2, 2]],
  [
    'names and values below a total are notes',
    'K,X|a,61|b,47|Total,108||Rate,16200|Made in,2025',
    [3],
  ],
  ['spacers part nothing', 'K,X|a,61|b,47||c,30|d,45||E,Pending|f,8', [6]],
  ['groups with totals stay together', 'K,X|a,61|b,47|Total,108||c,30|d,45|Total,75||e,9', [7]],
])('after an empty row, %s', async (_, text, sizes) => {
  expect(tablesIn((await sheet(text)).blocks).map(({ rows }) => rows.length)).toEqual(sizes)
})

describe('random tables', () => {
  const options = { seed: 7, numRuns: 300 }
  const between = (min: number, max: number) => fc.noBias(fc.integer({ min, max }))
  const tableOf = (rows: (string | number)[][]) =>
    csv('t', ['K', 'A', 'B', 'C'].slice(0, rows[0].length).join(), ...rows.map((row) => row.join()))

  test('of round numbers lose no row', async () => {
    const amounts = fc.array(fc.tuple(between(1, 12), between(1, 12)), {
      minLength: 3,
      maxLength: 25,
      size: 'max',
    })
    const shapes = fc.constantFrom<(one: number, other: number) => number[]>(
      (one) => [one * 25_000],
      (one) => [one * 250, one * 250, one * 250],
      (one) => [one, 17_500, one * 17_500],
      (one, other) => [one * 500, other * 50],
      (one, other) => [one * 100, other * 100, (one + other) * 100],
    )
    await fc.assert(
      fc.asyncProperty(amounts, shapes, async (pairs, shape) => {
        const rows = pairs.map((pair, at) => [`Item ${at}`, ...shape(...pair)])
        expect(totalsIn(await tableOf(rows))).toEqual([])
      }),
      options,
    )
  })

  test.each([
    ['one value', () => 3],
    ['flags', (at) => (at % 7) % 2],
    ['a cycle', (at) => [10, 20, 30][at % 3]],
    ['a falling cycle', (at) => [350, 225, 125][at % 3]],
    ['each value twice', (at) => 1013 + 37 * Math.floor(at / 2)],
    ['a count', (at) => at + 1],
  ])('of 900 rows with %s lose no row', async (_, valueAt) => {
    const rows = Array.from({ length: 900 }, (_, at) => [`Buyer ${at}`, valueAt(at)])
    expect(totalsIn(await tableOf(rows))).toEqual([])
  })

  test('with planted subtotals count nothing twice', async () => {
    const groups = fc.array(fc.array(between(1, 900), { minLength: 1, maxLength: 6 }), {
      minLength: 2,
      maxLength: 6,
    })
    const sumOf = (values: number[]): number => values.reduce((sum, one) => sum + one)
    await fc.assert(
      fc.asyncProperty(
        groups,
        fc.constantFrom(1, 250),
        fc.boolean(),
        async (all, grain, isAbove) => {
          const rows = all.flatMap((values, group) => {
            const head = [`Group ${group}`, sumOf(values) * grain]
            const members = values.map((value, at) => [`Item ${at}`, value * grain])
            return isAbove ? [head, ...members] : [...members, head]
          })
          const found = totalsIn(
            await tableOf([...rows, ['Grand Total', sumOf(all.flat()) * grain]]),
          )
          // Where every group has one row, nothing tells which of each two is the head.
          if (all.every((values) => values.length === 1)) expect(found).toHaveLength(all.length + 1)
          else expect(found).toEqual([...all.map((_, group) => `Group ${group}`), 'Grand Total'])
        },
      ),
      options,
    )
  })
})

test('a sum says that it counted a row which may be a subtotal', async () => {
  const linesOf = async (rows: string, text: string) =>
    coverageLines(await sql.query([await sheet(`K,X|${rows}`)], text), messages.en).slice(1)
  const doubtful = 'a,30|b,20|West,50|c,45|d,12'

  expect(await linesOf(doubtful, 'select sum(x) from t')).toEqual([
    'Counted as ordinary rows of t, though each equals the sum of the rows above it: “West”. If one is a subtotal, leave it out.',
  ])
  expect(await linesOf(doubtful, 'select k, x from t')).toEqual([])
  expect(await linesOf(`${doubtful}|Total,157`, 'select sum(x) from t')).toEqual([
    expect.stringContaining('“Total”'),
  ])
})
