import { describe, expect, test } from 'vitest'
import { measurementsOf } from '../../src/report/finding.ts'
import { keyOf, measuredBehind, withMeasurements } from '../../src/research/data/measured.ts'
import { withData } from '../../src/research/data/with-data.ts'
import { readOne } from '../documents/reading.ts'
import { reportOf } from '../support/outcomes.ts'

/** A run whose passages p1, p2… are each from a site of its own. */
function runOn(language, ...given) {
  const all = given.map((one, n) => ({
    ...(typeof one === 'string' ? { text: one } : one),
    id: `p${n + 1}`,
    source: { location: `https://site${n + 1}.example/`, title: 'Report' },
  }))
  const passages = new Map(all.map((one) => [one.id, one]))
  const verifyContext = { language, passages, askerWords: [] }
  const lookUp = (ids) => ids.map((id) => passages.get(id))
  const run = { verifyContext, history: { sources: [] }, passageStore: { lookUp } }
  return {
    ...run,
    all,
    /** Each of `figures` is a figure, and what differs from the tea exports that it otherwise counts. */
    find: (text, id, ...figures) =>
      withMeasurements(
        {
          text,
          cites: [id],
          figures: figures.map((one) => ({
            subject: 'tea',
            measure: 'exports',
            ...(typeof one === 'string' ? { figure: one } : one),
          })),
        },
        verifyContext,
      ),
    publish(text, findings) {
      const line = { kind: 'fact', text, citations: [{ source: 1, passage: 'p1', quote: '' }] }
      return withData(run, reportOf({ answer: [line] }), findings)
    },
  }
}

const dataOf = (measurements) =>
  measurements.map(({ period, value, unit }) => `${period} ${value} ${unit}`.trim())
const tableOf = async (csv) => (await readOne('table.csv', csv)).excerpts[0]

const STATEMENT = await tableOf(`Ferry results
"(Dollars in millions)"
,2031,2030,2029
Net sales,"$8,412","$7,905","$7,100"
Fuel,"1,260","1,310","1,295"
Net gain (loss),(37),22,5`)

describe('a measurement', () => {
  test.each([
    [
      'Penjualan bersih mencapai US$8,4 miliar pada 2031.',
      'US$8,4 miliar',
      ['2031 8412000000 USD'],
    ],
    ['Penjualan bersih mencapai US$7.905 juta.', '7.905', ['2030 7905000000 USD']],
    ['Hasil bersihnya -US$37 juta pada 2031.', '37', ['2031 -37000000 USD']],
    ['Penjualan bersih mencapai US$8.412 pada 2031.', 'US$8.412', []],
    ['Penjualan bersih mencapai US$8.412 juta pada 2030.', '8.412', []],
    ['Penjualan bersih mencapai US$8.412 juta pada 2031.', '7.905', []],
    ['Penjualan bersih mencapai US$8.412 juta pada 2031.', '2031', []],
  ])('of “%s”, at %s, is its cell’s: %j', (text, figure, data) => {
    expect(dataOf(measurementsOf(runOn('id', STATEMENT).find(text, 'p1', figure)))).toEqual(data)
  })

  test.each([
    ['Exports were 17,051 cars in 2023.', '17,051', 'exports', ['2023 17051 cars']],
    ['Exports were 17,051 electric cars in 2023.', '17,051', 'exports', ['2023 17051']],
    ['Exports were Rp 5 trillion in Q4 2023.', '5', 'exports', ['2023-Q4 5000000000000 IDR']],
    ['Exports were 48.4 thousand tonnes in 2023.', '48.4', 'exports', ['2023 48400 tonnes']],
    ['Exports fell by 1.7% in 2023.', '1.7%', 'growth', ['2023 -1.7 %']],
    ['The share fell to 1.7% in 2023.', '1.7%', 'share', ['2023 1.7 %']],
    ['It made a loss of $3 million in 2023.', '3', 'profit', ['2023 -3000000 USD']],
    ['It made a loss of $3 million in 2023.', '3', 'net loss', ['2023 3000000 USD']],
    ['In 2023 inflation fell again, standing at 2.6%.', '2.6%', 'inflation', []],
    ['Exports were 17,051 cars.', '17,051', 'exports', []],
  ])('of “%s”, at %s as %s, is its clause’s: %j', (text, figure, measure, data) => {
    const finding = runOn('en', text).find(text, 'p1', { figure, measure })
    expect(dataOf(measurementsOf(finding))).toEqual(data)
  })

  test('is none where the source leaves out the unit, or its notation is ambiguous', async () => {
    const bare = runOn('id', await tableOf('Provinsi,2030\nBali,4.57\nAceh,14.64'))
    const unclear = runOn('en', await tableOf('Region,2030\nBali,1.250\nAceh,3.400'))
    expect(bare.find('Bali mencatat 4,57% pada 2030.', 'p1', '4,57%').measurement).toBeUndefined()
    expect(unclear.find('Bali had 1,250 in 2030.', 'p1', '1,250').measurement).toBeUndefined()
  })

  test('is none on the asker’s word alone', () => {
    const run = runOn('en', 'Tea is grown in Java.')
    run.verifyContext.askerWords.push('Exports were 500 t in 2023.')
    expect(run.find('Exports were 500 t in 2023.', 'p1', '500').measurement).toBeUndefined()
  })

  test('is published with its cell, and no table', () => {
    const run = runOn('en', STATEMENT)
    const text = 'Fuel was $1,310 million in 2030.'
    const [{ citations }] = run.publish(text, [run.find(text, 'p1', '1,310')]).data
    expect(citations).toMatchObject([{ cells: [{ row: 'Fuel', text: '1,310', period: '2030' }] }])
    expect(citations[0].table).toBeUndefined()
  })

  test('reaches the editor with its cell’s own words', () => {
    const run = runOn('id', STATEMENT)
    const names = { figure: '1.260', subject: 'feri', measure: 'bahan bakar' }
    const finding = run.find('Bahan bakar menelan US$1.260 juta pada 2031.', 'p1', names)
    const whole = { ...run, limits: {}, checkpoint: {}, findings: () => [finding] }
    const [{ text }] = measuredBehind(whole, [{ cites: ['p1'] }]).keys()
    expect(text).toContain('feri, bahan bakar, 2031 = 1260000000 USD (p1 › Fuel › 2031)')
  })
})

describe('a chart', () => {
  const SHIPS = 'The port served 1,100 ships in 2022, 1,700 ships in 2023 and 2,300 ships in 2024.'
  const pointsIn = ({ charts }) => charts.map(({ points }) => dataOf(points))

  test('has a whole row that was cited once', () => {
    const run = runOn('id', STATEMENT)
    const text = 'Penjualan bersih mencapai US$8.412 juta pada 2031.'
    const finding = run.find(text, 'p1', { figure: '8.412', wholeSeries: true })
    const told = 'Penjualan naik dari US$7.905 juta pada 2030 menjadi US$8.412 juta pada 2031.'
    expect(finding.measurement.period).toBe('2031')
    expect(pointsIn(run.publish(told, [finding]))).toEqual([
      ['2029 7100000000 USD', '2030 7905000000 USD', '2031 8412000000 USD'],
    ])
  })

  test('rises though an earlier release stored its periods swapped', () => {
    const [measurement, ...others] = [
      ['2024', 1100],
      ['2023', 1700],
      ['2022', 2300],
      ['2021', 999],
    ].map(([period, value]) => ({
      subject: 'port',
      measure: 'calls',
      period,
      value,
      unit: 'ships',
    }))
    const report = runOn('en', SHIPS).publish(SHIPS, [
      { text: SHIPS, cites: ['p1'], measurement, others },
    ])
    expect(pointsIn(report)).toEqual([['2022 1100 ships', '2023 1700 ships', '2024 2300 ships']])
  })

  test('takes no figure that a finding gives another’s period', () => {
    const swapped = 'The port served 2,300 ships in 2022 and 1,100 ships in 2024.'
    expect(measurementsOf(runOn('en', SHIPS).find(swapped, 'p1', '2,300', '1,100'))).toEqual([])
  })
})

describe('a tick', () => {
  const ROSE = 'Tea exports rose from 41,200 t in 2023 to 48,350 t in 2024.'
  const ALSO = 'Shipments of tea grew from 41,200 t in 2023 to 48,350 t in 2024, customs said.'
  const EXACT = 'There were 14,870 stations in 2024.'
  const STORY =
    'The ministry published its yearly count of public chargers on Monday, after a long delay that operators had complained about for months, and promised that the next one would come sooner and cover the eastern islands as well.'

  /** Each source is recorded word for word, with all of its amounts. */
  function supportOf(sentence, ...sources) {
    const run = runOn('en', ...sources)
    const findings = run.all.map(({ id, text }) => run.find(text, id, ...text.match(/\d+,\d+/g)))
    return run.publish(sentence, findings).answer[0].support
  }

  test.each([
    [ROSE, 'confirmed'],
    ['Tea exports rose from 41,200 t to 48,350 t in 2024.', 'single'],
    ['In 2024, 48,350 t of tea went abroad.', 'single'],
    ['Tea exports were 48,350 t in 2024.', 'confirmed'],
    ['Tea imports were 48,350 t in 2024.', 'single'],
    ['Tea exports fell from 48,350 t in 2023 to 41,200 t in 2024.', 'single'],
    ['Tea exports fell to 48,350 t in 2024.', 'single'],
    ['Tea imports were 48,350 t in 2023.', 'single'],
    ['Tea exports were 48,350 t in 2025.', 'single'],
    ['Tea exports were 48,350 t in 2024, from 12 ports.', 'single'],
  ])('on “%s”, of two sources that say that they rose: %s', (sentence, support) => {
    expect(supportOf(sentence, ROSE, ALSO)).toBe(support)
  })

  test.each([
    ['the same value', 'Operators ran 14,870 stations in 2024.', 'confirmed'],
    ['a lower bound', 'Operators ran more than 10,000 stations in 2024.', 'single'],
    ['a rounding', 'Operators ran about 15,000 stations in 2024.', 'single'],
    ['an estimate', 'Operators ran about 14,870 stations in 2024.', 'single'],
    ['another year', 'Operators ran 14,870 stations in 2023.', 'single'],
    ['the same sentence', `Chargers are spreading. ${EXACT}`, 'single'],
    ['OCR', { text: 'Operators ran 14,870 stations in 2024.', isOcr: true }, 'single'],
  ])('on 14,870, where the second source has %s', (_what, second, support) => {
    expect(supportOf(EXACT, EXACT, second)).toBe(support)
  })

  test('is given to a rounding of what both sources state', () => {
    const rough = 'Operators ran about 15,000 stations in 2024.'
    expect(supportOf('There were about 15,000 stations in 2024.', EXACT, rough)).toBe('confirmed')
  })

  test('is not given for one story that two sites reword a little', () => {
    const reworded = `${STORY} It found 14,870 stations in 2024.`
    expect(supportOf(EXACT, `${STORY} ${EXACT}`, reworded)).toBe('single')
  })

  test('is never given to a figure from OCR, whoever else states it', () => {
    const others = ['Operators ran 14,870 stations in 2024.', 'In 2024 it had 14,870 stations.']
    expect(supportOf(EXACT, { text: EXACT, isOcr: true }, ...others)).toBe('single')
  })

  test('needs a match, which a translation is not', () => {
    const run = runOn('id', STATEMENT, 'The ferry line sold $8,412 million of tickets in 2031.')
    const text = 'Penjualan bersih mencapai US$8.412 juta pada 2031.'
    const findings = ['p1', 'p2'].map((id) => run.find(text, id, '8.412'))
    expect(run.publish(text, findings).answer[0].support).toBe('single')
  })

  test('is given to a sentence that matches a table, where an article has other words', () => {
    const run = runOn('en', STATEMENT, 'The ferry line sold $8,412 million of tickets in 2031.')
    const text = 'Net sales were $8,412 million in 2031.'
    const findings = ['p1', 'p2'].map((id) => run.find(text, id, '8,412'))
    const [{ support, citations }] = run.publish(text, findings).answer
    expect([support, citations.map(({ passage }) => passage)]).toEqual(['confirmed', ['p1', 'p2']])
  })
})

describe('a disagreement', () => {
  test.each([
    ['biaya', 0],
    ['Pembiayaan', 2],
  ])('between pembiayaan and %s has %d sides', (measure, sides) => {
    const texts = ['Pembiayaan Rp 12 triliun pada 2024.', `${measure} Rp 900 miliar pada 2024.`]
    const run = runOn('id', ...texts)
    const findings = [
      run.find(texts[0], 'p1', { figure: '12', measure: 'pembiayaan' }),
      run.find(texts[1], 'p2', { figure: '900', measure }),
    ]
    expect(run.publish(texts[0], findings).disagreements).toHaveLength(sides)
  })

  test.each([
    ['net loss', 37e6],
    ['decline', 37e6],
    ['net gain (loss)', -37e6],
  ])('is none between a cell in brackets and a loss in words, as %s', (measure, value) => {
    const text = 'It had a net loss of $37 million in 2031.'
    const run = runOn('en', STATEMENT, text)
    const findings = ['p1', 'p2'].map((id) => run.find(text, id, { figure: '37', measure }))
    const { data, disagreements } = run.publish(text, findings)
    expect([data.map((one) => one.value), disagreements]).toEqual([[value, value], []])
  })

  test('gives a side that stands only in a cited series', () => {
    const [own, other] = [
      'Net sales were $8,412 million in 2031.',
      'Sales were $6 billion in 2029.',
    ]
    const run = runOn('en', STATEMENT, other)
    const findings = [
      run.find(own, 'p1', { figure: '8,412', wholeSeries: true }),
      run.find(other, 'p2', '6'),
    ]
    expect(run.publish(own, findings).disagreements.map(({ text }) => text)).toEqual([
      'tea, exports, 2029: 7,100,000,000 USD.',
      other,
    ])
  })

  test.each([
    ['car sales', 'Sales of cars', true],
    ['Series A', 'Series B', false],
    ['rumah tangga miskin', 'rumah tangga tidak miskin', false],
    ['exports to China', 'exports from China', false],
  ])('“%s” and “%s” are one name: %s', (one, other, isOne) => {
    expect(keyOf(one) === keyOf(other)).toBe(isOne)
  })
})
