import { describe, expect, test } from 'vitest'
import { READERS_VERSION } from '../../../src/documents/parser.ts'
import { compare, digestOf } from '../../../src/features/schedules/changes/compare.ts'
import { workOutMovement } from '../../../src/features/schedules/changes/movement.ts'
import { observePassages } from '../../../src/features/schedules/changes/observe.ts'
import { workingFrom } from '../../../src/report/assemble.ts'
import { readOne } from '../../documents/reading.ts'

const excerpt = (text, location = 'a.md') => ({ source: { location, title: location }, text })
const told = ({ added, changed, gone, missing }) => [
  ...added.map(({ text }) => `new: ${text}`),
  ...changed.map(({ after, was }) => `${was} → ${after.text}`),
  ...gone.map(({ text }) => `gone: ${text}`),
  ...missing.map(({ text }) => `missing: ${text}`),
]

/** What each check after the first tells. */
async function overTime(first, ...later) {
  let baseline = first
  const all = []
  for (const now of later) {
    const { doubts } = await compare(baseline, now)
    // The editor finds each rewording the same.
    const upheld = now.mode === 'written' ? doubts.map(({ observation }) => observation) : []
    const { changes, next } = await compare(baseline, now, undefined, upheld)
    baseline = next
    all.push(told(changes))
  }
  return all
}

describe('with no model', () => {
  const read = (text, location) => observePassages([excerpt(text, location)])

  test.each([
    [
      'other words',
      'Sales in 2023 were 17,051 cars.',
      'In 2023, dealers sold 17,051 vehicles.',
      ['Sales in 2023 were 17,051 cars. → In 2023, dealers sold 17,051 vehicles.'],
    ],
    [
      'another language',
      'Sales in 2023 were 17,051 cars.',
      'Pada 2023 terjual sebanyak 17.051 mobil.',
      ['Sales in 2023 were 17,051 cars. → Pada 2023 terjual sebanyak 17.051 mobil.'],
    ],
    ['a date moved', 'Sales were 17,051 cars in 2023.', 'In 2023, sales were 17,051 cars.', []],
    [
      'two sentences made one',
      'Sales were 10 cars in 2022. Sales were 17 cars in 2023.',
      'Sales rose from 10 cars in 2022 to 17 in 2023.',
      ['Sales were 10 cars in 2022. → Sales rose from 10 cars in 2022 to 17 in 2023.'],
    ],
    ['a rounding that says so', 'Sales were 17,051 cars.', 'Sales were about 17,000 cars.', []],
    [
      'rows that differ only in numbers',
      'Phone 128 GB $699\nPhone 256 GB $799\nPhone 512 GB $999',
      'Phone 128 GB $599\nPhone 256 GB $699\nPhone 512 GB $999',
      ['$699 → Phone 128 GB $599', '$799 → Phone 256 GB $699'],
    ],
    [
      'a row more among those',
      'Phone 128 GB $699',
      'Phone 64 GB $599\nPhone 128 GB $649',
      ['new: Phone 64 GB $599', '$699 → Phone 128 GB $649'],
    ],
    [
      'a value that its row has elsewhere',
      'Courier A | 12% | 18%',
      'Courier A | 12% | 12%',
      ['18% → Courier A | 12% | 12%'],
    ],
    [
      'a fall for a rise',
      'Prices rose 0.4% in 2026.',
      'Prices fell 0.4% in 2026.',
      ['Prices rose 0.4% in 2026. → Prices fell 0.4% in 2026.'],
    ],
    [
      'a year for a month',
      'Pro costs $20 per month.',
      'Pro costs $20 per year.',
      ['Pro costs $20 per month. → Pro costs $20 per year.'],
    ],
    ['a date stamp', 'It costs $5.\nUpdated 3 May 2026.', 'It costs $5.\nUpdated 10 May 2026.', []],
    [
      'a small rise',
      'It costs Rp 20 juta.',
      'It costs Rp 20,4 juta.',
      ['Rp 20 juta → It costs Rp 20,4 juta.'],
    ],
    [
      'a revision that says so',
      'Car sales were 17,000 in 2023.',
      'Revised car sales were 17,400 in 2023.',
      ['17,000 → Revised car sales were 17,400 in 2023.'],
    ],
    [
      'one figure of two',
      'Sales were 500 cars, up 8%.',
      'Sales were 500 cars, up 9%.',
      ['8% → Sales were 500 cars, up 9%.'],
    ],
    [
      'a price that becomes another row’s',
      'Volta costs $20.\nGesits costs $25.',
      'Volta costs $25.\nGesits costs $25.',
      ['$20 → Volta costs $25.'],
    ],
    [
      'a new row at an old price',
      'Volta scooter price: $20',
      'Volta scooter price: $20\nAlva scooter price: $20',
      ['new: Alva scooter price: $20'],
    ],
    [
      'one row in place of another',
      'Volta scooter price: $20',
      'Alva scooter price: $30',
      ['new: Alva scooter price: $30', 'gone: Volta scooter price: $20'],
    ],
    [
      'a new year at the same value',
      'The share was 5% in 2024.',
      'The share was 5% in 2024. The share was 5% in 2025.',
      ['new: The share was 5% in 2025.'],
    ],
    [
      'a new month',
      'Sales were 40 cars in April 2025.',
      'Sales were 50 cars in June 2025.',
      ['new: Sales were 50 cars in June 2025.'],
    ],
    [
      'a new quarter',
      'Sales were 40 cars in Q1 2025.',
      'Sales were 50 cars in Q2 2025.',
      ['new: Sales were 50 cars in Q2 2025.'],
    ],
  ])('%s', async (_change, before, after, expected) => {
    expect(await overTime(read(before), read(after))).toEqual([expected])
  })

  test('other work has a turn for each line that is compared', async () => {
    const prices = (more) =>
      read([1, 2, 3, 4].map((n) => `Item ${n} costs $${n + more}.`).join('\n'))
    let [turns, isDone] = [0, false]
    const count = () => {
      turns += 1
      if (!isDone) setImmediate(count)
    }
    count()
    await compare(prices(10), prices(20))
    isDone = true
    expect(turns).toBeGreaterThan(4)
  })

  test('a new source is news though it has no figure, and a renamed file is none', async () => {
    const both = observePassages([excerpt('It costs $5.'), excerpt('A ban was announced.', 'b.md')])
    expect(await overTime(read('It costs $5.'), both, both)).toEqual([
      ['new: A ban was announced.'],
      [],
    ])
    expect(await overTime(read('It costs $5.'), read('It costs $5.', 'renamed.md'))).toEqual([[]])
  })

  test('a value that goes back is a change again, and what is missed is told once and is not new on its return', async () => {
    expect(
      await overTime(read('It costs $5.'), read('It costs $6.'), read('It costs $5.')),
    ).toEqual([['$5 → It costs $6.'], ['$6 → It costs $5.']])
    const none = observePassages([])
    expect(await overTime(read('It costs $5.'), none, none, read('It costs $5.'))).toEqual([
      ['missing: It costs $5.'],
      [],
      [],
    ])
  })
})

describe('with a researcher’s findings', () => {
  const finding = (text, { passage = text, location, ...name } = {}) => ({
    text,
    excerpts: [excerpt(passage, location)],
    measurement: name.subject && { measure: 'sales', period: '2023', unit: 'cars', ...name },
  })
  const found = (observations, alsoRead = []) => ({
    mode: 'written',
    observations,
    seen: [
      ...observations.flatMap(({ excerpts }) => excerpts),
      ...alsoRead.map((text) => excerpt(text)),
    ].map(digestOf),
    questions: [],
  })
  const OLD = finding('BEV sales were 17,000 in 2023.', { subject: 'BEV' })

  test.each([
    [
      'the same name in other words, with another value',
      finding('Dealers delivered 17,400 electric cars in 2023.', { subject: 'bev' }),
      ['17,000 → Dealers delivered 17,400 electric cars in 2023.'],
    ],
    [
      'another name and other words, with the same value',
      finding('Dealers delivered 17,000 electric cars in 2023.', { subject: 'electric cars' }),
      [],
    ],
    [
      'the same fact from a new source',
      finding('17,000 BEVs were sold in 2023.', { subject: 'BEV', location: 'b.md' }),
      [],
    ],
    [
      'a new period',
      finding('BEV sales were 43,000 in 2024.', { subject: 'BEV', period: '2024' }),
      ['new: BEV sales were 43,000 in 2024.'],
    ],
    [
      'another figure of an unchanged passage',
      finding('BEV sales were 900 in 2023.', { subject: 'BEV', passage: OLD.text }),
      [],
    ],
  ])('%s', async (_change, now, expected) => {
    expect(await overTime(found([OLD]), found([now]))).toEqual([expected])
  })

  test('a source that revises its figure has changed, though another still gives the old one', async () => {
    const copy = finding(OLD.text, { subject: 'BEV', location: 'b.md', passage: 'Sales: 17,000' })
    const both = { ...OLD, excerpts: [...OLD.excerpts, ...copy.excerpts] }
    const revised = finding('BEV sales were 17,400 in 2023.', { subject: 'BEV' })
    expect(await overTime(found([both]), found([copy, revised, revised]))).toEqual([
      [`17,000 → ${revised.text}`],
    ])
  })

  test('a second source’s value is new and no change, while the first still stands', async () => {
    const rival = finding('BEV sales were 18,300 in 2023.', { subject: 'BEV', location: 'b.md' })
    expect(
      await overTime(found([OLD]), found([rival], [OLD.text]), found([OLD], [rival.text])),
    ).toEqual([[`new: ${rival.text}`], []])
  })

  test.each([
    ['Next year the government will extend the scooter subsidy.', false],
    ['The government will not extend the scooter subsidy.', true],
    ['Jakarta has banned petrol scooters.', true],
  ])('with no figure, “%s” is new: %s', async (text, isNew) => {
    const known = finding('The government will extend the scooter subsidy.')
    const { changes } = await compare(
      found([known]),
      found([known, finding(text, { location: 'b.md' })]),
    )
    expect(changes.added).toHaveLength(Number(isNew))
  })
})

describe('a baseline that other readers wrote', () => {
  const OLD = 'ASSETS: Cash; 2021: $; 2021: 374\nASSETS: Loans; 2021: $; 2021: 52'
  const rows = async (cash, loans, scale = 'millions') => {
    const { excerpts } = await readOne(
      'a.csv',
      `(in ${scale})\n,2021\nCash,$${cash}\nLoans,$${loans}`,
    )
    return { ...excerpts[0], source: excerpt('').source }
  }
  const released = (baseline) => ({
    ...baseline,
    observations: baseline.observations.map(({ readersVersion: _none, ...rest }) => rest),
  })
  const quoted = (...passages) => observePassages(passages)

  test('has no news in rows that are only written anew, then or later', async () => {
    const now = quoted(await rows(374, 52))

    expect(
      await overTime(released(quoted(excerpt(OLD))), now, now, quoted(await rows(380, 52))),
    ).toEqual([[], [], ['$374 → Cash; 2021: $380']])
  })

  test('has a figure that changed at that moment, even to another row’s', async () => {
    expect(await overTime(released(quoted(excerpt(OLD))), quoted(await rows(52, 52)))).toEqual([
      ['374 → Cash; 2021: $52'],
    ])
  })

  test('with a model, takes no finding from an unchanged row for news', async () => {
    const written = (passage, texts, readersVersion) => ({
      mode: 'written',
      observations: texts.map((text) => ({ text, excerpts: [passage], readersVersion })),
      seen: [digestOf(passage)],
      questions: [],
    })
    const before = written(excerpt(OLD), ['Cash was $374 in 2021.'])
    const now = async (cash) =>
      written(
        await rows(cash, 52),
        [`Cash was $${cash} in 2021.`, 'Loans were $52 in 2021.'],
        READERS_VERSION,
      )

    expect(await overTime(before, await now(374))).toEqual([[]])
    expect(await overTime(before, await now(380))).toEqual([['374 → Cash was $380 in 2021.']])
  })

  test('has a scale that changed at that moment, and a sentence that gained a “not”', async () => {
    const before = released(quoted(excerpt(`(in thousands)\n${OLD}`)))
    expect((await overTime(before, quoted(await rows(374, 52))))[0]).not.toEqual([])
    const [was, is] = ['The plan was approved.', 'The plan was not approved.']
    expect(await overTime(released(quoted(excerpt(was))), quoted(excerpt(is)))).toEqual([
      [`${was} → ${is}`],
    ])
  })
})

describe('the text behind a known fact', () => {
  const read = async (text) =>
    (await readOne(text.includes(',2031') ? 'a.csv' : 'a.md', text)).excerpts
  const table = (caption, ...rows) => [caption, 'Brand,2031,2030', ...rows].join('\n')
  const SALES = table('Sales (in thousands)', 'Volta,310,280', 'Gesits,205,190')
  const VOLTA = 'Volta sold 310 thousand in 2031.'

  /** The researcher records nothing the second time. */
  async function unmentioned(fact, was, is, { upholds = false } = {}) {
    const [old, excerpts] = [await read(was), await read(is)]
    const baseline = (observations, passages) => ({
      mode: 'written',
      observations,
      seen: passages.map(digestOf),
      questions: [],
    })
    const known = { text: fact, excerpts: old.slice(0, 1), readersVersion: READERS_VERSION }
    const [now, reading] = [baseline([], excerpts), { excerpts, wasSought: () => true }]
    const compared = await compare(baseline([known], old), now, reading, upholds ? [known] : [])
    return { ...compared, again: await compare(compared.next, now, reading) }
  }
  const quoted = async (was, is) =>
    compare(observePassages(await read(was)), observePassages(await read(is)))

  // The last column says whether code knows, so that no editor can wave the change through.
  test.each([
    [
      'a deficit for a surplus',
      'The surplus was $3 billion in 2031.',
      'Trade showed a surplus of $3 billion in 2031.',
      'Trade showed a deficit of $3 billion in 2031.',
      'Trade showed a surplus of $3 billion in 2031. → Trade showed a deficit of $3 billion in 2031.',
      false,
    ],
    [
      'rejected for approved',
      'Regulators approved the merger.',
      'The fee is $5. The merger was approved.',
      'The fee is $5. The merger was rejected.',
      'The merger was approved. → The merger was rejected.',
      false,
    ],
    [
      'a status in a row',
      'Volta’s permit is approved.',
      'Brand,Permit,2031\nVolta,approved,310\nGesits,pending,205',
      'Brand,Permit,2031\nVolta,rejected,310\nGesits,pending,205',
      'Brand: Volta; Permit: approved; 2031: 310 → Brand: Volta; Permit: rejected; 2031: 310',
      false,
    ],
    [
      'a deadline',
      'Bids close on 3 May 2026.',
      'Bids close on 3 May 2026.',
      'Bids close on 10 May 2026.',
      'Bids close on 3 May 2026. → Bids close on 10 May 2026.',
      false,
    ],
    [
      'shares swapped in a sentence',
      'Volta has 31%.',
      'Volta has 31% and Gesits has 20%.',
      'Gesits has 31% and Volta has 20%.',
      '→ Gesits has 31% and Volta has 20%.',
      true,
    ],
    [
      'rows swapped',
      VOLTA,
      SALES,
      table('Sales (in thousands)', 'Volta,205,280', 'Gesits,310,190'),
      '310 → Brand: Volta; 2031: 205; 2030: 280',
      true,
    ],
    [
      'millions for thousands',
      'Sales were 310 thousand.',
      'Sales were 310 thousand.',
      'Sales were 310 million.',
      '310 thousand → Sales were 310 million.',
      true,
    ],
    [
      'millions in a caption',
      VOLTA,
      SALES,
      SALES.replace('thousands', 'millions'),
      '→ Sales (in millions) — Brand: Volta; 2031: 310; 2030: 280',
      true,
    ],
    [
      'a sign',
      'Profit was 310 in 2031.',
      table('Results', 'Profit,310,280', 'Tax,20,10'),
      table('Results', 'Profit,(310),280', 'Tax,20,10'),
      '310 → Brand: Profit; 2031: (310); 2030: 280',
      true,
    ],
    [
      'a row that is gone',
      VOLTA,
      `${SALES}\nAlva,90,70`,
      table('Sales (in thousands)', 'Gesits,205,190', 'Alva,90,70'),
      'gone: ',
      true,
    ],
    [
      'a sentence that is gone',
      'The merger was approved.',
      'The fee is $5. The merger was approved.',
      'The fee is $5.',
      'gone: The merger was approved.',
      true,
    ],
  ])('is news once, with a model or none: %s', async (_change, fact, was, is, line, isSure) => {
    const { changes, doubts, again } = await unmentioned(fact, was, is, { upholds: isSure })
    expect(told(changes)).toEqual([expect.stringContaining(line)])
    expect(doubts).toHaveLength(isSure ? 0 : 1)
    expect([told(again.changes), again.doubts]).toEqual([[], []])
    expect(told((await quoted(was, is)).changes)).toContainEqual(expect.stringContaining(line))
  })

  const paragraphs = (text) => text.replaceAll(' / ', '\n\n')
  const swapped = (text, one, other) =>
    text
      .split(one)
      .map((part) => part.replaceAll(other, one))
      .join(other)
  const PRICES = paragraphs('Volta / Price: $10 / Ampere / Price: $20')
  const PERMITS = 'Brand,Approved,Rejected,2031\nVolta,x,,310\nGesits,,x,205'

  // In each text, the last two change places.
  test.each([
    ['Volta costs $10.', PRICES, '$10', '$20'],
    [
      'Volta goes 50 km.',
      'Volta / Price: $10 / Range: 50 km / Ampere / Price: $20 / Range: 80 km',
      '50',
      '80',
    ],
    [
      'The 100 GB plan costs $15.',
      'Plans / Plan 100 GB / Price: $15 / Plan 200 GB / Price: $25',
      '$15',
      '$25',
    ],
    [
      'Volta is approved.',
      'Permits / Volta / Status: approved / Ampere / Status: rejected',
      'approved',
      'rejected',
    ],
    ['Volta is approved.', 'Permits / Approved: / Volta / Rejected: / Ampere', 'Volta', 'Ampere'],
    [
      'Volta is approved.',
      'Permits / Volta / Approved / Ampere / Rejected',
      'Approved',
      'Rejected',
    ],
    ['Volta is approved.', PERMITS, 'Volta,x,,', 'Volta,,x,'],
    ['Volta is rated AA+.', 'Volta is rated AA+.', 'AA+', 'AA-'],
    ['Volta is rated Aaa.', 'Volta is rated Aaa.', 'Aaa', 'AAA'],
    ['Latency is under 5 ms.', 'Latency is < 5 ms.', '<', '>'],
    ['It has more than 10,000 users.', 'It has more than 10,000 users.', '10,000', '14,000'],
    ['It has about 10,000 users.', 'It has about 10,000 users.', '10,000', '14,000'],
    ['It has 14,000 users.', 'It has 14,000 users.', '14,000', 'about 10,000'],
    ['It has 500 users.', 'It has 500+ users.', '500+', '500'],
    ['Bids open on 3 May.', 'Open 3 May, close 10 June.', '3', '10'],
    ['Volta opened in 2019.', 'Volta opened in 2019 and closed in 2021.', '2019', '2021'],
    [
      'The $5 million merger was approved.',
      'The merger is worth $5 million. It was approved by 7 judges.',
      'approved',
      'rejected',
    ],
    [
      'The $5 million merger got the nod.',
      'The merger is worth $5 million. It was approved by 7 judges.',
      'approved',
      'rejected',
    ],
    ['Flights go to Bali.', 'Flights go from Jakarta to Bali.', 'from', 'to'],
    ['A bought B.', 'Firm A bought firm B.', 'A', 'B'],
    ['Volta passed.', 'Volta passed ✓', '✓', '✗'],
    ['It draws 5 mW.', 'It draws 5 mW.', 'mW', 'MW'],
    ['It costs $5.', 'It costs $5.', '$', 'S$'],
    ['Growth was 5%.', 'Growth was 5%.', ' 5', ' -5'],
    ['Apply online.', 'Apply at https://a.example/old today.', 'old', 'new'],
    ['It opens at 9:00.', 'It opens at 9:00 and closes at 17:00.', '9:', '17:'],
    ['It needs version 2.1.', 'It needs version 2.1 or later.', '2.1', '2.10'],
  ])('is never taken for the same: %s, in %j', async (fact, text, one, other) => {
    const was = paragraphs(text)
    const is = swapped(was, one, other)
    const { changes, again } = await unmentioned(fact, was, is)
    expect(told(changes)).not.toEqual([])
    expect(told(again.changes)).toEqual([])
    expect(told((await quoted(was, is)).changes)).not.toEqual([])
    expect(told((await quoted(was, was)).changes)).toEqual([])
  })

  test('is quoted with the line above it, where that alone names it', async () => {
    expect(told((await quoted(PRICES, swapped(PRICES, '$10', '$20'))).changes)).toEqual([
      '$10 → Volta — Price: $20',
      '$20 → Ampere — Price: $10',
    ])
    const permits = paragraphs('Volta / Status: open / Ampere / Status: shut')
    expect(told((await quoted(permits, swapped(permits, 'open', 'shut'))).changes)).toEqual([
      'Volta — Status: open → Volta — Status: shut',
      'Ampere — Status: shut → Ampere — Status: open',
    ])
  })

  test('is told line by line, if a fact rests on two', async () => {
    const was = 'Volta costs $10. Ampere costs $20.'
    const [fact, is] = ['Volta costs $10 and Ampere $20.', 'Volta costs $11. Ampere costs $22.']
    const { changes, movements } = await unmentioned(fact, was, is)
    expect(told(changes)).toEqual(['$10 → Volta costs $11.', '$20 → Ampere costs $22.'])
    expect(movements).toHaveLength(2)

    const found = (text, passage) => ({
      mode: 'written',
      observations: [{ text, excerpts: [excerpt(passage)], readersVersion: READERS_VERSION }],
      seen: [],
      questions: [],
    })
    const after = 'Volta costs $11 and Ampere $22.'
    expect(await overTime(found(fact, was), found(after, is))).toEqual([[`$10; $20 → ${after}`]])
  })

  test.each([
    ['Sales were $400 million in 2030.', 'Sales were $110 million in Q1 2031.'],
    ['Sales were 40 cars in April.', 'Sales were 120 cars in Q3.'],
    ['Costs rose by $3 million.', 'Costs rose by $1 million.'],
    ['Costs rose to $9 million from $3 million.', 'Costs rose to $9 million from $1 million.'],
    ...['Net loss,(220),(90)', 'Increase in cash,220,90'].map((row) =>
      [row, row.replace('220', '370')].map((one) => table('Results', one, 'Tax,20,10')),
    ),
  ])('is news, but no rise or fall: %j', async (was, is) => {
    const { changes, movements } = await quoted(was, is)
    expect(told(changes)).not.toEqual([])
    expect(movements).toEqual([])
  })

  test('has a movement that can be worked out again, between any two days', async () => {
    const [was, is] = ['It cost $50 on 3 May 2031.', 'It cost $60 on 3 June 2031.']
    const [movement] = (await quoted(was, is)).movements
    const { workings } = workOutMovement(movement, ['p1', 'p2'], 'en')
    expect(workingFrom(workings, (ids) => ids)).toMatchObject({
      inputs: [
        { value: 50, sentence: was, citations: ['p1'] },
        { value: 60, sentence: is, citations: ['p2'] },
      ],
      calculations: [
        { operation: 'change', inputs: [0, 1], value: 10 },
        { operation: 'growth', inputs: [0, 1], value: expect.closeTo(20) },
      ],
    })
  })

  test('is no news if the editor finds that it means the same, and is not asked about again', async () => {
    const [was, is] = ['Sales in 2023 were 17,051 cars.', 'In 2023, dealers sold 17,051 vehicles.']
    const { changes, doubts, again } = await unmentioned(was, was, is, { upholds: true })
    expect(doubts.map(({ excerpts }) => excerpts[0].text)).toEqual([is])
    expect([told(changes), told(again.changes), again.doubts]).toEqual([[], [], []])
  })

  test.each([
    [
      'a stamp below',
      'It costs $5.\n\nUpdated 3 May 2026, 10:15 WIB',
      'It costs $5.\n\nUpdated 10 May 2026, 08:00 WIB',
    ],
    ['a stamp within', 'It costs $5 (updated 3 May 2026).', 'It costs $5 (updated 10 May 2026).'],
    ['an age', 'It costs $5.\n\nUpdated 3 hours ago', 'It costs $5.\n\nUpdated 5 hours ago'],
    [
      'a stamp in a caption',
      table('Updated 3 May 2026', 'Volta,$5,$4', 'Alva,$7,$6'),
      table('Updated 9 May 2026', 'Volta,$5,$4', 'Alva,$7,$6'),
    ],
    ['a sentence on something else', 'It costs $5.', 'It costs $5.\n\nOur office has moved.'],
  ])('needs no editor and is no news: %s', async (_change, was, is) => {
    const { changes, doubts } = await unmentioned('It costs $5.', was, is)
    expect([told(changes), doubts, told((await quoted(was, is)).changes)]).toEqual([[], [], []])
  })

  test('that goes back to a value is a change, though another fact still has the first passage', async () => {
    const passage = (price) => excerpt(`Volta costs $${price}. The fee is $2.`)
    const found = (price, text = `Volta costs $${price}.`, ...others) => ({
      mode: 'written',
      observations: [text, ...others].map((one) => ({
        text: one,
        excerpts: [passage(price)],
        readersVersion: READERS_VERSION,
      })),
      seen: [digestOf(passage(price))],
      questions: [],
    })
    expect(
      await overTime(found(5, 'Volta costs $5.', 'The fee is $2.'), found(6), found(5)),
    ).toEqual([['$5 → Volta costs $6.'], ['$6 → Volta costs $5.']])
  })

  test('is not changed by another row, or another cell of its own', async () => {
    const { changes, doubts } = await unmentioned(
      VOLTA,
      SALES,
      SALES.replace('205', '207').replace('280', '281'),
    )
    expect([told(changes), doubts]).toEqual([[], []])
  })

  test.each([
    [
      'id',
      'Harganya Rp 17 juta.',
      'Harganya Rp 17,4 juta.',
      '“Harganya Rp 17,4 juta.”: naik Rp 0,4 juta (2,4%), dari Rp 17 juta menjadi Rp 17,4 juta.',
      'Rp 17,4 juta − Rp 17 juta = Rp 0,4 juta; (Rp 17,4 juta − Rp 17 juta) ÷ Rp 17 juta × 100 ≈ 2,4%',
    ],
    [
      'en',
      'Inflation was 3.1% in April 2031.',
      'Inflation was 2.8% in June 2031.',
      '“Inflation was 2.8% in June 2031.”: this fell by 0.3 percentage points, from 3.1% to 2.8%.',
      '2.8% − 3.1% = -0.3 percentage points',
    ],
    [
      'en',
      SALES,
      SALES.replace('310', '248'),
      '“Volta, 2031”: this fell by 62 thousand (20%), from 310 thousand to 248 thousand.',
      '248 thousand − 310 thousand = -62 thousand; (248 thousand − 310 thousand) ÷ 310 thousand × 100 = -20%',
    ],
    ['en', 'It costs $5.', 'It costs €6.', undefined, undefined],
    ['en', 'It costs about $50.', 'It costs about $90.', undefined, undefined],
  ])(
    'gives the change as a calculation where both figures are exact and alike: %s, %s',
    async (language, was, is, text, sum) => {
      const [movement] = (await quoted(was, is)).movements
      const worked = movement && workOutMovement(movement, ['p1', 'p2'], language)
      expect([worked?.text, worked?.workings.map((one) => one.sum).join('; ')]).toEqual([text, sum])
    },
  )
})
