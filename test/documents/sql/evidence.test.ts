import { describe, expect, test } from 'vitest'
import { resultExcerpts } from '../../../src/documents/sql/excerpts.ts'
import { appendixMarkdown } from '../../../src/features/export/appendix-markdown.ts'
import { quotePassages } from '../../../src/report/assemble.ts'
import { checkFigures } from '../../../src/report/figures/check.ts'
import { worstOf } from '../../../src/report/figures/outcome.ts'
import { toJson } from '../../../src/report/text/outcome-json.ts'
import { showPassages } from '../../../src/research/agents/prompt.ts'
import { evidenceModal } from '../../../src/surfaces/slack/evidence-modal.ts'
import { readOne } from '../reading.ts'
import { openSql, rates, sales } from './querying.ts'

const sql = openSql()
const documents = [await rates(), await sales()]
const excerptsOf = async (text, language = 'en', maxRows = 50) =>
  resultExcerpts(await sql.query(documents, text, { maxRows }), language)

describe('a query cannot launder a constant', () => {
  test.each([
    'select 43188',
    'select 43188 from sales',
    "select '43188' from sales",
    "select 'sales were 43188' from sales",
    "select '43' || '188' from sales",
    "select length('aaaaaaa') from sales",
    'select sum(units) + 43188 from sales',
    'select sum(units) * 0 + 43188 from sales',
    'select sum(units) * 1.11 from sales',
    'select sum(units) + 1 from sales',
    'select case when units > 0 then 43188 end from sales',
    "select case when units < 43188 then '43188' end from sales",
    'select case when units > 0 then 1 else units end from sales',
    'select if(units > 0, 43188, units) from sales',
    'select coalesce(null, 43188, units) from sales',
    'select greatest(units, 43188) from sales',
    'select lag(units, 9, 43188) over () from sales',
    'select 1 + 1 + 1 from sales',
    'select 100 * 100 from sales',
    'select max(units / units) * 100 from sales',
    'select count(*) + count(*) from sales',
    'select count(*) * 1000 + count(units) from sales',
    'select (units > 0)::int * 1000 + (units > 1)::int from sales',
    'select x from (values (43188)) v(x), sales',
    'select count(*) from (values (1), (1)) v(x), sales',
    'select units from (values (43188)) v(units) left join sales using (units)',
    'select * from sales full join (select 43188 as units) using (units)',
    'with k as (select 43188 as units) select units from k, rates',
    'with sales as (select 43188 as units from rates) select units from sales',
    'select (select 43188) from sales',
    'select b from (select 43188 as a, a as b from sales)',
    'select units from sales union all select 43188',
    'select * replace (43188 as units) from sales',
    'select [43188][1] from sales',
    "select date_diff('day', date '1903-01-01', date) from sales",
    "select strftime(date, '43188')::int from sales",
    "select replace(provinsi, 'ACEH', '43188') from sales",
    'with recursive n(i) as (select units from sales union select i + 1 from n where i < 99) select max(i) from n',
  ])('%s runs, but is no evidence', async (text) => {
    const result = await sql.query(documents, text)
    expect(() => resultExcerpts(result, 'en')).toThrow(/estimate with a stated assumption/)
  })

  test.each([
    'select round(avg(units), 2) from sales where units between 1 and 43188 limit 5',
    'select 100.0 * units / sum(units) over () from sales',
    'select (poverty_2022 / poverty_2021 - 1) * 100, 100 - poverty_2022 from rates',
    'select (poverty_2021 + poverty_2022) / 2 from rates',
    'select sum(sales_rp_juta) / 1000, sum(coalesce(units, 0)) from sales',
    'select sum(case when units > 5 then 1 else 0 end) * 100.0 / count(*) from sales',
    'select quantile_cont(units, 0.9), percentile_cont(0.25) within group (order by units) from sales',
    "select case when units < 5 then '0-4' else '5 or more' end, count(*) from sales group by 1",
    "select strftime(date, '%Y-%m'), year(date), sum(units) / nullif(count(*), 0) from sales group by all",
    'select 2021 as year, avg(poverty_2021) from rates union all select 2022, avg(poverty_2022) from rates',
    'select *, rank() over (order by units desc) from sales join rates using (provinsi)',
    'select s.units, r.provinsi from sales s join rates r using (provinsi) where exists (select 1)',
    'unpivot rates on poverty_2021, poverty_2022 into name year value rate',
  ])('%s is evidence', async (text) => {
    expect((await excerptsOf(text))[0].table.rows.length).toBeGreaterThan(0)
  })
})

describe('figures are checked against a result', () => {
  const topFive = 'select avg(poverty_2022) from (from rates order by poverty_2022 desc limit 5)'
  const february = 'select sum(sales_rp_juta) from sales where month(date) = 2'
  const above = 'select count(*) from rates where poverty_2022 > 15'
  const ranked = 'select provinsi, poverty_2022 from rates order by 2 desc limit 3'

  test.each([
    [topFive, 'en', 'The five highest average 19.7%.', 'The five highest average 19.9%.'],
    [
      topFive,
      'en',
      'In 2022 the top 5 of 7 provinces averaged 19.65%.',
      'In 2019 the top 5 averaged 19.65%.',
    ],
    [
      topFive,
      'id',
      'Rata-rata lima provinsi tertinggi pada 2022 adalah 19,65 persen.',
      'Rata-rata lima provinsi tertinggi adalah 7.',
    ],
    [
      february,
      'en',
      'Sales in February 2021 were Rp44.4 billion.',
      'Sales in February 2021 were Rp44.4 million.',
    ],
    [
      february,
      'id',
      'Penjualan Februari 2021 mencapai Rp44.438 juta.',
      'Penjualan Februari 2021 mencapai US$44.438 juta.',
    ],
    [above, 'en', '4 provinces were above 15% in 2022.', 'Poverty was 15% in 2022.'],
    [above, 'id', 'Ada 4 provinsi di atas 15 persen.', 'Ada 6 provinsi di atas 15 persen.'],
    [
      'select count(*) from rates where poverty_2022 between 10 and 20',
      'en',
      '3 of the 7 were between 10% and 20%.',
      '3 of the 7 were between 10% and 30%.',
    ],
    [ranked, 'en', 'Papua Barat had 21.25% in 2022.', 'Papua Barat had 26.5% in 2022.'],
    [
      'select sum(sales_rp_juta) / 1000 as "Sales (USD million)" from sales',
      'en',
      'Sales were Rp45.3 billion.',
      'Sales were $45.3 million.',
    ],
    [
      'select sum(units) as "77123", max(units) as lima_juta from sales',
      'id',
      'Jumlahnya 10.',
      'Jumlahnya 77.123.',
    ],
    [
      "select case when units < 77123 then 'sold 77123' end, units from sales",
      'en',
      'The most was 7.',
      'It sold 77,123.',
    ],
  ])('%s supports “%s: %s”, and not “%s”', async (text, language, right, wrong) => {
    const excerpts = await excerptsOf(text, language)
    expect(worstOf(checkFigures(right, language, excerpts))).not.toBe('refused')
    expect(worstOf(checkFigures(wrong, language, excerpts))).toBe('refused')
  })

  const mean = 'select avg(poverty_2022) from rates'
  const spring = "select sum(sales_rp_juta) from sales where date >= '2021-02-01'"

  test.each([
    [february, 'Sales in February 2021 were Rp44,438 million.', 'matched'],
    [february, 'Sales in March 2021 were Rp44,438 million.', 'refused'],
    [february, 'Total sales in 2021 were Rp44,438 million.', 'open'],
    [spring, 'Total sales in February 2021 were Rp45,338 million.', 'open'],
    [mean, 'Mean poverty in 2022 was 15.8%.', 'matched'],
    [mean, 'Poverty in 2022 was 15.8%.', 'open'],
    ['select max(poverty_2022) from rates', 'Poverty in 2022 was 26.5%.', 'open'],
    ['select 100 - max(poverty_2022) from rates', 'Poverty in 2022 was 73.5%.', 'open'],
    ['select provinsi, poverty_2022 from rates', 'Aceh’s poverty in 2022 was 14.5%.', 'matched'],
    ['select provinsi, 100 - poverty_2022 from rates', 'Aceh’s poverty in 2022 was 85.5%.', 'open'],
    ['select 100 - avg(poverty_2022) from rates', 'Mean poverty in 2022 was 84.2%.', 'open'],
  ])('by %s, “%s” is %s', async (text, claim, status) => {
    expect(worstOf(checkFigures(claim, 'en', await excerptsOf(text)))).toBe(status)
  })

  test('a count that the asker gave and the query used is no hearsay', async () => {
    const evidence = [...(await excerptsOf(ranked)), { text: 'Name the top 3.', isHearsay: true }]
    const [count] = checkFigures('These are the top 3 provinces.', 'en', evidence)
    expect(count).toMatchObject({ status: 'open', doubt: 'words' })
  })

  test('a result that is cut says so', async () => {
    const [{ text, table }] = await excerptsOf('from rates', 'en', 2)
    expect([text.split('\n')[0], table.rows.length]).toEqual([
      'These are the first 2 of 7 rows.',
      2,
    ])
  })
})

test('a join cites both sources, and its working is shown as text in every view', async () => {
  const text = 'select sum(units) from sales join rates using (provinsi) -- <!channel> ```'
  const passage = { ...(await excerptsOf(text))[0], id: 'p1' }
  const report = quotePassages([passage], [])
  const usage = { modelCalls: 0, searches: 0, seconds: 0 }
  const outcome = {
    type: 'report',
    language: 'en',
    topic: 'Units',
    report: { ...report, mode: 'written' },
    caveats: [],
    steers: [],
    searched: [],
    usage,
  }
  const { markdown, sources, claims } = toJson(outcome)

  expect(sources.map(({ location }) => location)).toEqual(['sales.csv', 'rates.csv'])
  expect(markdown).toContain('[1][2]')
  expect(claims[0].citations[0].query).toMatchObject({
    sql: text,
    dataHash: expect.stringMatching(/^[\da-f]{64}$/),
    tables: [
      { name: 'sales', source: 1, rows: 3, covered: 3 },
      { name: 'rates', source: 2, rows: 7, covered: 3 },
    ],
  })
  const views = [
    markdown,
    appendixMarkdown(outcome),
    JSON.stringify(evidenceModal(outcome, 0)),
    showPassages([passage]),
  ]
  for (const view of views) {
    expect(view).toContain('select sum(units) from sales join rates')
    expect(view).toContain('Covers 3 of 7 rows of rates.')
  }
  expect(markdown.match(/```/g)).toHaveLength(2)
  expect(showPassages([passage])).not.toContain('<!channel>')
})

describe('a query’s figure is not refused', () => {
  const statusOn = async (csv, text, claim) => {
    const { document } = await readOne('o.csv', csv)
    return worstOf(
      checkFigures(claim, 'en', resultExcerpts(await sql.query([document], text), 'en')),
    )
  }

  test('for a year that only its alias names', async () => {
    const of = (year) => `sum(tonnes) filter (year(date) = ${year})`
    const text = `select ${of(2024)} as t_2024, ${of(2024)} - ${of(2023)} as change_from_2023 from o`
    const csv = 'Date,Tonnes\n2023-03-15,410\n2024-03-15,428'
    expect(await statusOn(csv, text, 'Shipments changed by 18 in 2024.')).toBe('open')
  })

  test.each(['57', 'Rp 57 billion'])(
    'nor matched as %s, under a title that names no column',
    async (sum) => {
      const csv = 'Regional summary (Rp billion)\nRegion,Revenue,Stores\nJava,1200,45\nBali,300,12'
      expect(await statusOn(csv, 'select sum(stores) from o', `The total was ${sum}.`)).toBe('open')
    },
  )

  test('for a unit that the title gives another column', async () => {
    const csv = 'Revenue by region (Rp miliar)\nRegion,Revenue,Stores\nJava,1200,45\nBali,300,12'
    expect(await statusOn(csv, 'select sum(stores) from o', 'The total was 57.')).toBe('matched')
  })
})
