import { describe, expect, test } from 'vitest'
import { schemaText } from '../../../src/documents/sql/schema-text.ts'
import { packed } from '../../../src/documents/tables/packed.ts'
import { messages } from '../../../src/i18n/messages.ts'
import { coverageLines } from '../../../src/report/query.ts'
import { csv, openSql, rates, sales } from './querying.ts'

const sql = openSql()
const rowsOf = async (document, text) => (await sql.query([await document], text)).rows
const valuesOf = async (...cells) =>
  (
    await rowsOf(
      csv('t', 'Name;X', ...cells.map((cell, at) => `Item ${'abcdefgh'[at]};${cell}`)),
      'select x from t',
    )
  ).flat()

describe('cells are typed by code', () => {
  test('a sum is exact, in the notation of its column', async () => {
    expect(await rowsOf(sales(), 'select sum(sales_rp_juta) from sales')).toEqual([['45338']])
    const large = csv('t', 'Name,X', 'a,9007199254740993.10', 'b,0.20')
    expect(await rowsOf(large, 'select sum(x) from t')).toEqual([['9007199254740993.30']])
  })

  test.each([
    [
      ['(1,200.50)', '-0.05', '$7.25*', '–', 'n/a'],
      ['-1200.50', '-0.05', '7.25', null, null],
    ],
    [
      ['Rp1,5 juta', 'Rp750 ribu', 'Rp 2.000,-'],
      ['1500000', '750000', '2000'],
    ],
    [
      ['1.5E+03', '2e-2', '4', '5', '6'],
      ['1500.00', '0.02', '4.00', '5.00', '6.00'],
    ],
    [
      ['1.2E+03', '3.5E+01'],
      ['1200', '35'],
    ],
    [
      ['１２．５', '3', '4'],
      ['12.5', '3.0', '4.0'],
    ],
    [
      ['007', '0123', '45'],
      ['007', '0123', '45'],
    ],
    [
      ['13/02/2024', '01/03/2024'],
      ['2024-02-13', '2024-03-01'],
    ],
    [
      ['02/13/2024', '01/03/2024'],
      ['2024-02-13', '2024-01-03'],
    ],
    [
      ['17 Agustus 2024', 'Jan 5, 2024', '05-Mar-24'],
      ['2024-08-17', '2024-01-05', '2024-03-05'],
    ],
    [
      ['2024-01-31 1:05 PM', '2024-02-01T00:00'],
      ['2024-01-31 13:05:00', '2024-02-01 00:00:00'],
    ],
  ])('%j', async (cells, values) => {
    expect(await valuesOf(...cells)).toEqual(values)
  })

  test('a workbook’s unrounded values count, in packed rows too', async () => {
    const document = await csv('t', 'Name,X', 'a,0.30', 'b,0.33')
    const block = document.blocks.find(({ kind }) => kind === 'table')
    const later = {
      ...block.table,
      isContinued: true,
      rows: [{ cells: ['c', '0.41'], exact: ['', '0.414'] }],
    }
    document.blocks.push(packed({ ...block, table: later }))
    expect(await rowsOf(document, 'select sum(x), count(*) from t')).toEqual([['1.044', '3']])
  })

  test('text among numbers, and lines with too many cells, are told with the result', async () => {
    const document = await csv(
      't',
      'Name,X',
      'a,10',
      'b,pending',
      'c,5',
      'd,1,250',
      'e,7',
      'f,1',
      'g,2',
    )
    const result = await sql.query([document], 'select sum(x) from t')
    expect(result.rows).toEqual([['25']])
    expect(coverageLines(result, messages.en).join(' ')).toMatch(/x .*1 \(“pending”\).*“d,1,250”/)
  })

  test('an ambiguous notation or order of dates is named, and can be settled by the query', async () => {
    const document = await csv('t', 'K;D;X', 'a;01/02/2024;1.251', 'b;03/04/2024;2.375')
    for (const text of [
      'select sum(x) from t',
      'select k from t order by x',
      'select x + x from t',
    ])
      await expect(rowsOf(document, text)).rejects.toThrow(/ambiguous.*1\.251/)
    await expect(rowsOf(document, 'select max(d) from t')).rejects.toThrow(
      /ambiguous.*01\/02\/2024/,
    )
    expect(await rowsOf(document, "select sum(replace(x, '.', '')::int) from t")).toEqual([
      ['3626'],
    ])
  })

  test('rows of different units are not added up, unless they are kept apart', async () => {
    const document = await csv('t', 'Item,Unit,2024', 'Rice,ton,12', 'Corn,ton,31', 'Land,ha,7')
    await expect(rowsOf(document, 'select max(_2024) from t')).rejects.toThrow(/differ in unit/)
    await expect(rowsOf(document, 'select sum(_2024) from t')).rejects.toThrow(
      /differ in unit \(ha; ton\)/,
    )
    await expect(rowsOf(document, 'select sum(v) from (select _2024 v from t)')).rejects.toThrow(
      /differ/,
    )
    const filtered = await sql.query([document], "select sum(_2024) from t where item <> 'Land'")
    expect([filtered.rows, filtered.columns[0].measure.unit]).toEqual([[['43']], 'ton'])
    for (const by of ['_2024_unit', 'unit'])
      expect(await rowsOf(document, `select sum(_2024) from t group by ${by} order by 1`)).toEqual([
        ['7'],
        ['43'],
      ])
    const scales = await csv('u', 'K,A (USD million),B (USD thousand)', 'a,1,500', 'b,2,700')
    await expect(rowsOf(scales, 'select a_usd_million + b_usd_thousand from u')).rejects.toThrow(
      /scale/,
    )
    expect(
      await rowsOf(scales, 'select sum(a_usd_million + b_usd_thousand / 1000) from u'),
    ).toEqual([['4.2']])
  })

  test('amounts in several currencies are not added up', async () => {
    const document = await csv('t', 'Item,Amount,Currency', 'a,12,USD', 'b,31000,IDR', 'c,7,USD')
    await expect(rowsOf(document, 'select sum(amount) from t')).rejects.toThrow(
      /\(IDR; USD\).*group by currency/,
    )
    expect(await rowsOf(document, "select sum(amount) from t where currency = 'USD'")).toEqual([
      ['19'],
    ])
  })

  test('a join with a WITH query still tells the rows that it covers', async () => {
    const text =
      'with some_sales as (from sales where units > 0) from rates join some_sales using (provinsi)'
    const { tables } = await sql.query([await sales(), await rates()], text)
    expect(tables.map(({ name, covered }) => [name, covered])).toEqual([
      ['sales', 2],
      ['rates', 2],
    ])
  })

  test('tables of one name are numbered, and a schema says what a query needs', async () => {
    const tables = await sql.describe([await sales(), await sales(), await rates()])
    expect(tables.map(({ name, rows }) => [name, rows])).toEqual([
      ['sales', 3],
      ['sales_2', 3],
      ['rates', 7],
    ])
    expect(schemaText(tables[0])).toContain(
      '- sales_rp_juta BIGINT in IDR million; headed “Sales (Rp juta)”; e.g. 1250',
    )
    expect(schemaText(tables[2])).toMatch(/rates_all.*“INDONESIA”/)
  })
})

describe('totals are counted once', () => {
  test.each([
    ['a last row', ['a,,10', 'b,,25', 'Total,,35'], 1],
    ['a first row', ['Semua wilayah,,3517', 'a,,1002', 'b,,2500', 'c,,15'], 1],
    ['a row with no label', ['a,,10', 'b,,25', ',,35'], 1],
    [
      'subtotals',
      ['N,a,10', 'N,b,25', 'Total N,,35', 'S,c,4', 'S,d,7', 'Total S,,11', 'All,,46'],
      3,
    ],
    [
      'a subtotal of one row',
      ['N,a,10', 'N,b,25', 'N,Total,35', 'S,c,4', 'S,Total,4', 'Grand total,,39'],
      3,
    ],
    ['a total that is out of date', ['a,,10', 'b,,25', 'Jumlah,,30'], 1],
    [
      'a rounded sum, and a mean',
      ['a,,33.3', 'b,,33.3', 'c,,33.3', 'Total share,,100.0', 'Average,,33.3'],
      2,
    ],
    [
      'a total among classes',
      ['x,Men,5', 'x,Women,7', 'x,Total,6', 'y,Men,4', 'y,Women,9', 'y,Total,7'],
      2,
    ],
    [
      'a province after its regencies',
      ['Bogor,,8.1', 'Kota Depok,,7.2', 'Garut,,6.0', 'Jawa Barat,,7.4'],
      1,
    ],
    ['a company', ['Shell,,380', 'BP,,240', 'Total Energies,,263'], 0],
    ['a company called Total', ['Shell,,380', 'Total,,263', 'BP,,240'], 0],
    [
      'a country among countries',
      ['Malaysia,,3.4', 'Thailand,,1.1', 'Vietnam,,7.3', 'Indonesia,,5.3'],
      0,
    ],
    ['a chance sum', ['a,,100', 'b,,200', 'c,,300', 'd,,600'], 0],
    ['an indicator', ['Jumlah penduduk,,270', 'Jumlah desa,,83', 'Jumlah sekolah,,436'], 0],
  ])('%s', async (_, lines, totals) => {
    const rows = await rowsOf(
      csv('t', 'Name,Part,X', ...lines),
      'select (select count(*) from t), count(*) filter (is_total) from t_all',
    )
    expect(rows).toEqual([[String(lines.length - totals), String(totals)]])
  })

  test('the national rate is no province, and an empty result says where it is', async () => {
    const document = await rates()
    expect(await rowsOf(document, 'select count(*), min(poverty_2022) from rates')).toEqual([
      ['7', '4.50'],
    ])
    const result = await sql.query([document], "select * from rates where provinsi = 'INDONESIA'")
    expect(coverageLines(result, messages.en)).toEqual([
      'Covers 0 of 7 rows of rates.',
      'Rows of totals left out: 1 (“INDONESIA”). SQL can reach them in the table rates_all.',
    ])
  })
})

describe('a query reaches only its tables', () => {
  test.each([
    ["select * from read_csv('other.csv')", /No table function/],
    ["select * from 'other.csv'", /no table called other.csv. The tables are: sales/],
    ["copy sales to 'other.csv'", /one SELECT/],
    ['install httpfs', /one SELECT/],
    ['set threads = 8', /one SELECT/],
    ['delete from sales', /one SELECT/],
    ['select 1; select 2', /one SELECT/],
    ['with gone as (delete from sales returning *) select * from gone', /one SELECT/],
    ['with duckdb_tables as (select * from duckdb_tables) select * from duckdb_tables', /no table/],
    ['select * from information_schema.tables', /no table/],
    ['select * from "sales#"', /no table/],
    ["select current_setting('threads')", /not available/],
    ['select * from sales order by random()', /same answer/],
    ['select now()', /same answer/],
    ['select current_date', /same answer/],
    ['select * from sales using sample 1', /same answer/],
    ['select price from sales', /columns of sales are: provinsi, date, sales_rp_juta, units/],
    ['with "duc\u212Adb_tables" as (select 1) select * from duckdb_tables', /no table/],
    ['select 1 -- \0', /not text/],
    [`select ${'1+'.repeat(900)}1`, /depth/],
    ['selec 1', /cannot be parsed/],
  ])('%s is refused, and the next query works', async (text, cause) => {
    const document = await sales()
    await expect(rowsOf(document, text)).rejects.toMatchObject({
      name: 'QueryError',
      message: expect.stringMatching(cause),
    })
    expect(await rowsOf(document, 'select count(*) from sales')).toEqual([['3']])
  })

  test('a division by zero is no figure, and an error in a late row is no short result', async () => {
    expect(await rowsOf(sales(), "select 5 / units from sales where provinsi = 'PAPUA'")).toEqual([
      [null],
    ])
    const late = `with recursive n(i) as (select 1 union all select i + 1 from n where i < 100)
      select (case when a.i + b.i + c.i = 300 then 'x' else '1' end)::int from n a, n b, n c`
    await expect(rowsOf(sales(), late)).rejects.toThrow(/convert/)
  })
})
