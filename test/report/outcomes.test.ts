import { describe, expect, test } from 'vitest'
import { checkFigures, figuresIn } from '../../src/report/figures/check.ts'
import { explain } from '../../src/report/figures/explain.ts'
import { worstOf } from '../../src/report/figures/outcome.ts'
import { readOne } from '../documents/reading.ts'

/** The worst outcome of a claim's figures, with its fault or doubt. */
function outcomeOf(claim, language, evidence) {
  const figures = checkFigures(claim, language, evidence)
  const worst = figures.find(({ status }) => status === worstOf(figures))
  return [worst.status, worst.fault ?? worst.doubt].filter(Boolean).join(' ')
}

function against(name, source, cases) {
  describe(name, async () => {
    const { excerpts } = await readOne(name, source)
    test.each(cases)('%s “%s” is %s', (language, claim, outcome) => {
      expect(outcomeOf(claim, language, excerpts)).toEqual(outcome)
    })
  })
}

const STATEMENT = `Ferry results
"(Dollars in millions, except per share amounts)"
,2031,2030,% change
Net sales,"$8,412","$7,905",6.4
Fuel,"1,260","1,310",(3.8)
Net gain (loss) on disposals,(37),22,
Purchases of vessels,(950),(880),
Earnings per share,2.15,1.90,13.2`

against('statement.csv', STATEMENT, [
  ['en', 'Net sales were $8,412 million in 2031.', 'matched'],
  ['en', 'In 2031, net sales reached $8.4 billion.', 'matched'],
  ['en', 'Earnings per share were $2.15 in 2031.', 'matched'],
  ['en', 'Net sales were $8,412 in 2031.', 'refused scale'],
  ['en', 'Net sales were $8,412 billion in 2031.', 'refused scale'],
  ['en', 'Net sales were €8,412 million in 2031.', 'refused unit'],
  ['en', 'Net sales were $7,905 million in 2031.', 'refused period'],
  ['en', 'Net sales were $1,260 million in 2031.', 'refused row'],
  ['en', 'Net sales were $8,500 million in 2031.', 'refused value'],
  ['en', 'Net gain (loss) on disposals was $37 million in 2031.', 'refused sign'],
  ['en', 'Net sales fell to $8,412 million in 2031.', 'refused direction'],
  ['en', 'Fuel rose from $1,310 million in 2030 to $1,260 million in 2031.', 'refused direction'],
  ['en', 'Net sales were $1,260 million and fuel $8,412 million in 2031.', 'refused row'],
  ['en', 'Ticket takings were $8,412 million in 2031.', 'open words'],
  ['id', 'Penjualan bersih mencapai US$8.412 juta pada 2031.', 'open words'],
  ['en', 'Net sales were $8,412 million.', 'open period'],
  ['en', 'Purchases of vessels were $950 million in 2031.', 'open sign'],
  ['en', 'Fuel fell 3.8 percent in 2031.', 'matched'],
  ['en', 'Fuel rose 3.8% in 2031.', 'refused direction'],
  ['en', 'Net sales rose by $507 million from 2030 to 2031.', 'matched'],
  ['en', 'Net sales grew 6.0% from 2030 to 2031.', 'refused arithmetic'],
  ['en', 'Fuel averaged $1,285 million over 2030 and 2031.', 'open calculation'],
  ['en', 'Fuel was 15.0% of net sales in 2031.', 'matched'],
])

against(
  'kemiskinan.csv',
  'Provinsi,Persentase penduduk miskin 2030\nMaluku,15.97\nMaluku Utara,6.23',
  [
    ['id', 'Persentase penduduk miskin Maluku 15,97% pada 2030.', 'matched'],
    ['id', 'Persentase penduduk miskin Maluku Utara 15,97% pada 2030.', 'refused row'],
    ['id', 'Persentase penduduk buta huruf Maluku 15,97% pada 2030.', 'open words'],
  ],
)

against('bare.csv', 'Provinsi,2030\nMaluku,15.97\nJambi,7.62', [
  ['id', 'Maluku mencatat 15,97% pada 2030.', 'open unit'],
])

against('prose.md', 'Clove exports rose from 9,400 tonnes in 2030 to 12,150 tonnes in 2031.', [
  ['en', 'Clove exports were 12,150 tonnes in 2031.', 'matched'],
  [
    'en',
    'Clove exports rose 29.3%, from 9,400 tonnes in 2030 to 12,150 tonnes in 2031.',
    'matched',
  ],
  [
    'en',
    'Clove exports fell from 12,150 tonnes in 2030 to 9,400 tonnes in 2031.',
    'refused period',
  ],
  ['en', 'Pepper imports were 12,150 tonnes in 2030.', 'refused period'],
  ['en', 'Clove exports fell to 12,150 tonnes in 2031.', 'refused direction'],
  ['en', 'Pepper imports were 12,150 tonnes in 2031.', 'open words'],
])

test.each([
  [
    'Net sales were $8,412 in 2031.',
    '$8,412 has the wrong scale. The source has $8,412 million (row “Net sales”, column “2031”).',
  ],
  [
    'Net sales were $7,905 million in 2031.',
    '$7,905 million is the figure of another period: $7,905 million (row “Net sales”, column “2030”). ' +
      'The words point at $8,412 million (row “Net sales”, column “2031”).',
  ],
  [
    'Takings were $8,412 million in 2031.',
    'Does the source give $8,412 million for what the claim says, here or elsewhere: $8,412 million (row “Net sales”, column “2031”)?',
  ],
])('“%s” is explained', async (claim, reason) => {
  const [figure] = checkFigures(claim, 'en', (await readOne('a.csv', STATEMENT)).excerpts)
  expect(explain(figure, 'en')).toBe(reason)
})

test('a figure that only the asker gave is open', () => {
  const evidence = [{ text: 'Did sales reach 5,400 units?', isHearsay: true }]
  expect(outcomeOf('Sales reached 5,400 units.', 'en', evidence)).toBe('open hearsay')
})

test.each([
  ['It filed Form 20-F.', []],
  ['ten Yard Works nominees', ['ten']],
  ['FY2031 days inventory', ['2031']],
])('“%s” has the figures %j', (text, figures) => {
  expect(figuresIn(text, 'en').map((figure) => figure.text)).toEqual(figures)
})

const QUARTERS = `Cannery results
(USD millions)
,Q3 2031,Q4 2031,FY2031,FY2030
Revenue,210.4,236.9,861.3,790.2
Research and development,9.1,9.8,37.9,33.6
Net income (loss),(4.2),12.6,20.5,(7.7)
Gross margin (%),28.4,29.9,29.1,27.6
Staff (people),870,905,905,840`

against('quarters.csv', QUARTERS, [
  ['en', 'Revenue was $236.9 million in Q4 2031.', 'matched'],
  ['en', 'Revenue was $861.3 million in Q4 2031.', 'refused period'],
  ['en', 'Revenue was not $861.3 million in 2031.', 'open words'],
  ['en', 'Revenue rose by $861.3 million in 2031.', 'open words'],
  ['en', 'Average revenue was $861.3 million in 2031.', 'open words'],
  ['en', 'Revenue rose 12.6% in Q3 2031.', 'open calculation'],
  ['en', 'There was a net loss of $12.6 million in Q4 2031.', 'refused sign'],
  ['en', 'R&D was $37.9 million in 2031, or 4.4% of revenue.', 'open words'],
  ['en', 'Gross margin widened by 150 basis points in 2031.', 'matched'],
  ['en', 'Revenue in 2031 ran $71.1 million ahead of 2030.', 'open calculation'],
  [
    'en',
    'Revenue was $861.3 million in 2031, down from $790.2 million in 2030.',
    'refused direction',
  ],
  ['en', 'Revenue was $861.3 million in 2031, up from $790.2 million in 2030.', 'matched'],
  ['en', 'Revenue doubled to $861.3 million in 2031.', 'open words'],
  ['en', 'Revenue will be $861.3 million in 2031.', 'open words'],
  ['en', 'Revenue per share was $861.3 million in 2031.', 'open words'],
  ['en', 'Revenue was $861.3 million in 2031, the most in two years.', 'open words'],
  ['en', 'Revenue was $861.3 million in 2031, the most in nine years.', 'refused value'],
  ['en', 'Staff stood at 840 in 2030.', 'matched'],
])

const FILING = `# Costs
(in millions)

| | 2031 | 2030 |
|-|-|-|
| Marketing | $640 | $575 |
| Shipping | 410 | 395 |

# Stock pay within costs
(in millions)

| | 2031 | 2030 |
|-|-|-|
| Marketing | $52 | $47 |
| Legal | 18 | 16 |

# Leases
(in millions)

| | 2031 | 2030 |
|-|-|-|
| Warehouses | $575 | $530 |
| Offices | 88 | 81 |`

against('filing.md', FILING, [
  ['en', 'Marketing was $640 million in 2031.', 'matched'],
  ['en', 'Marketing was $52 million in 2031.', 'open words'],
  ['en', 'Marketing stock pay was $52 million in 2031.', 'matched'],
  ['en', 'Marketing was $575 million in 2031.', 'refused period'],
  ['en', 'Shipping was $88 million in 2031.', 'refused value'],
  ['en', 'In 2031 marketing was $640 million and shipping $395 million.', 'refused period'],
  ['en', 'Marketing and shipping were $410 million and $640 million, respectively.', 'refused row'],
])

against('sagu.csv', 'Provinsi,Produksi 2030 (ton)\nRiau,3140\nKep. Riau,265\nPapua,1720', [
  ['id', 'Produksi Riau 265 ton pada 2030.', 'refused row'],
  ['id', 'Produksi Kepulauan Riau 265 ton pada 2030.', 'open words'],
  ['id', 'Sagu andalan warga Papua dipanen sebanyak 3.140 ton.', 'refused row'],
  ['id', 'Panen terbesar di luar Papua mencapai 3.140 ton.', 'open words'],
  ['id', 'Riau dan Papua bersama-sama memanen 4.860 ton.', 'open calculation'],
])

against('port.md', 'Cargo rose to 5,200 tonnes in 2031, from 4,900 tonnes in 2030.', [
  ['en', 'Cargo did not reach 5,200 tonnes in 2031.', 'open words'],
  ['en', 'Cargo rose by 5,200 tonnes in 2031.', 'open words'],
  ['en', 'Cargo rose by 300 tonnes in 2031.', 'open calculation'],
  ['en', 'Cargo rose by 400 tonnes in 2031.', 'refused value'],
])

against('stock.csv', 'Item,Crates\nSKU104,35\nSKU105,48', [
  ['en', 'SKU104 has 35 crates.', 'matched'],
  ['en', 'SKU104 has 48 crates.', 'refused row'],
])

against('fares.csv', 'Item,2031,2030\nPassenger revenue,640,575\nFuel,410,395', [
  ['en', 'Revenue per passenger was 640 in 2031.', 'open words'],
])

against('results.csv', `7B Ferries results\n(Dollars in millions)\n,2031\nNet sales,"$8,412"`, [
  ['en', '7B had net sales of $8,412 million in 2031.', 'matched'],
  ['en', 'Net sales were $8,412 million in 2031, on 9B tickets.', 'refused value'],
])

test('a name that looks like an amount is no figure where it owns something', () => {
  expect(figuresIn('7B’s sales and 7B tickets', 'en').map(({ text }) => text)).toEqual(['7B'])
})

const SEGMENTS = `# Consolidated results

(Dollars in millions)

| | 2031 | 2030 |
| --- | --- | --- |
| Revenues | $900 | $600 |
| Operating income | 65 | 41 |
| Operating margin | 7% | 7% |

# Harbour segment

(Dollars in millions)

| | 2031 | 2030 |
| --- | --- | --- |
| Revenues | $166 | $200 |
| Operating margin | 12% | 11% |

# Routes in 2030

(Dollars in millions)

| | 2030 |
| --- | --- |
| Revenues | $600 |`

against('segments.md', SEGMENTS, [
  ['en', 'Revenues grew 50% in 2031.', 'matched'],
  ['en', 'Harbour segment revenues fell 17% in 2031.', 'matched'],
  ['en', 'Revenues fell 17% in 2031.', 'open calculation'],
  ['en', 'Operating margin was 12% in 2031.', 'open words'],
  ['en', 'Consolidated operating margin was 7.2% in 2031.', 'open calculation'],
  ['en', 'Consolidated operating margin was 7.9% in 2031.', 'refused value'],
  ['en', 'Revenues were $600 million in 2031.', 'refused period'],
])

const PLANS = `# Piers

The port plans to repair 85 piers in 2031.

| Item | Q1 2031 | Q2 2031 |
| --- | --- | --- |
| Paint | $120,000 | $118,200 |
| Rope | $64,300 | $79,100 |

# Next year

| Item | Range |
| --- | --- |
| New berths | 25-30 |

# Aims

| Item | Target 2032 |
| --- | --- |
| Sailings | 4,450 |`

against('plans.md', PLANS, [
  ['en', 'The port plans to repair 85 piers in 2031.', 'matched'],
  ['en', 'The port did repair 85 piers in 2031.', 'open words'],
  ['en', 'The target for sailings is 4,450 in 2032.', 'matched'],
  ['en', 'Sailings were 4,450 in 2032.', 'open words'],
  ['en', 'Rope was $80,000 in Q2 2031.', 'matched'],
  ['en', 'Paint was $120,000 in Q2 2031.', 'open words'],
  ['en', 'The port closed 25 kiosks.', 'open words'],
])

test('of two rows with one value, the reason names the one that the claim does', async () => {
  const { excerpts } = await readOne('a.csv', 'Pulau,2030,2031\nAlor,0.31,0.36\nRote,0.33,0.36')
  const [figure] = checkFigures('Indeks ketimpangan Rote 0,36 pada 2031.', 'id', excerpts)
  expect(explain(figure, 'id')).toContain('baris “Rote”')
})

against(
  'routes.csv',
  `Coastal routes
,2031,2030
Sales (millions),"$2,450","$2,510"
Volume,1.4%,6.2%
Translation,(5.3),2.1
Total sales change,(2.4)%,8.3%`,
  [
    ['en', 'Sales fell in 2031, with translation taking 5.3 points.', 'open unit'],
    ['en', 'Sales fell in 2031, including a translation effect of -5.3%.', 'open unit'],
    ['en', 'Translation added 2.1% in 2030.', 'open unit'],
    ['en', 'Translation added 2.1% in 2031.', 'refused period'],
    ['en', 'Translation added 2.7% in 2030.', 'refused value'],
    ['en', 'Sales rose 2,450% in 2031.', 'refused unit'],
    ['en', 'Measure: Sales; 2031: $2,450 million', 'matched'],
    ['en', 'Measure: Sales; 2031: $2,510 million', 'refused period'],
    ['en', 'Budget: Sales; 2031: $2,450 million', 'open words'],
    ['en', 'Nevertheless, sales were $2,450 million in 2031.', 'matched'],
  ],
)

against(
  'idle.csv',
  `Pulau,Tingkat 2031 (%),Selisih (poin)
Alor,4.10,-2.35
Rote Barat,6.25,-1.82
Sabu,5.30,-1.47
Lembata Timur,7.15,-1.16`,
  [
    [
      'id',
      'Penurunan terbesar terjadi di Alor (2,35 poin), Rote Barat (1,82 poin), Sabu (1,47 poin), dan Lembata Timur (1,16 poin).',
      expect.not.stringContaining('refused'),
    ],
    ['id', 'Kenaikan terjadi di Alor (2,35 poin) dan Sabu (1,47 poin).', 'refused sign'],
    ['id', 'Dari 23 pulau, Alor paling rendah.', 'refused value'],
    ['id', 'Ada 10 pulau seperti Alor dan Rote Barat.', 'refused value'],
    ['id', 'Total tingkat Alor dan lainnya 22,8% pada 2031.', 'refused value'],
    ['id', 'Jumlah tingkat Alor dan Sabu 9,4% pada 2031.', 'matched'],
  ],
)
