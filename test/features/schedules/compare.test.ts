import { describe, expect, test } from 'vitest'
import { READERS_VERSION } from '../../../src/documents/parser.ts'
import { compare, digestOf } from '../../../src/features/schedules/changes/compare.ts'
import { workOutMovement } from '../../../src/features/schedules/changes/movement.ts'
import { observePassages } from '../../../src/features/schedules/changes/observe.ts'
import { messages } from '../../../src/i18n/messages.ts'
import { readOne } from '../../documents/reading.ts'

const excerpt = (text, location = 'a.md') => ({ source: { location, title: location }, text })
const told = ({ added, changed, gone, missing }) => [
  ...added.map(({ text }) => `new: ${text}`),
  ...changed.map(({ after, was }) => `${was} → ${after.text}`),
  ...gone.map(({ text }) => `gone: ${text}`),
  ...missing.map(({ text }) => `missing: ${text}`),
]

/** What each check after the first tells. */
function overTime(first, ...later) {
  let baseline = first
  return later.map((now) => {
    const { doubts } = compare(baseline, now)
    // The editor finds each rewording the same.
    const upheld = now.mode === 'written' ? doubts.map(({ observation }) => observation) : []
    const { changes, next } = compare(baseline, now, undefined, upheld)
    baseline = next
    return told(changes)
  })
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
  ])('%s', (_change, before, after, expected) => {
    expect(overTime(read(before), read(after))).toEqual([expected])
  })

  test('a new source is news though it has no figure, and a renamed file is none', () => {
    const both = observePassages([excerpt('It costs $5.'), excerpt('A ban was announced.', 'b.md')])
    expect(overTime(read('It costs $5.'), both, both)).toEqual([['new: A ban was announced.'], []])
    expect(overTime(read('It costs $5.'), read('It costs $5.', 'renamed.md'))).toEqual([[]])
  })

  test('a value that goes back is a change again, and what is missed is told once and is not new on its return', () => {
    expect(overTime(read('It costs $5.'), read('It costs $6.'), read('It costs $5.'))).toEqual([
      ['$5 → It costs $6.'],
      ['$6 → It costs $5.'],
    ])
    const none = observePassages([])
    expect(overTime(read('It costs $5.'), none, none, read('It costs $5.'))).toEqual([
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
  ])('%s', (_change, now, expected) => {
    expect(overTime(found([OLD]), found([now]))).toEqual([expected])
  })

  test('a source that revises its figure has changed, though another still gives the old one', () => {
    const copy = finding(OLD.text, { subject: 'BEV', location: 'b.md', passage: 'Sales: 17,000' })
    const both = { ...OLD, excerpts: [...OLD.excerpts, ...copy.excerpts] }
    const revised = finding('BEV sales were 17,400 in 2023.', { subject: 'BEV' })
    expect(overTime(found([both]), found([copy, revised, revised]))).toEqual([
      [`17,000 → ${revised.text}`],
    ])
  })

  test('a second source’s value is new and no change, while the first still stands', () => {
    const rival = finding('BEV sales were 18,300 in 2023.', { subject: 'BEV', location: 'b.md' })
    expect(overTime(found([OLD]), found([rival], [OLD.text]), found([OLD], [rival.text]))).toEqual([
      [`new: ${rival.text}`],
      [],
    ])
  })

  test.each([
    ['Next year the government will extend the scooter subsidy.', false],
    ['The government will not extend the scooter subsidy.', true],
    ['Jakarta has banned petrol scooters.', true],
  ])('with no figure, “%s” is new: %s', (text, isNew) => {
    const known = finding('The government will extend the scooter subsidy.')
    const { changes } = compare(found([known]), found([known, finding(text, { location: 'b.md' })]))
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

    expect(overTime(released(quoted(excerpt(OLD))), now, now, quoted(await rows(380, 52)))).toEqual(
      [[], [], ['$374 → Cash; 2021: $380']],
    )
  })

  test('has a figure that changed at that moment, even to another row’s', async () => {
    expect(overTime(released(quoted(excerpt(OLD))), quoted(await rows(52, 52)))).toEqual([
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

    expect(overTime(before, await now(374))).toEqual([[]])
    expect(overTime(before, await now(380))).toEqual([['374 → Cash was $380 in 2021.']])
  })

  test('has a scale that changed at that moment, and a sentence that gained a “not”', async () => {
    const before = released(quoted(excerpt(`(in thousands)\n${OLD}`)))
    expect(overTime(before, quoted(await rows(374, 52)))[0]).not.toEqual([])
    const [was, is] = ['The plan was approved.', 'The plan was not approved.']
    expect(overTime(released(quoted(excerpt(was))), quoted(excerpt(is)))).toEqual([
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
    const compared = compare(baseline([known], old), now, reading, upholds ? [known] : [])
    return { ...compared, again: compare(compared.next, now, reading) }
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

  test('that goes back to a value is a change, though another fact still has the first passage', () => {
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
    expect(overTime(found(5, 'Volta costs $5.', 'The fee is $2.'), found(6), found(5))).toEqual([
      ['$5 → Volta costs $6.'],
      ['$6 → Volta costs $5.'],
    ])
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
      '17,4 − 17 = 0,4; 0,4 ÷ 17 ≈ 2,4%',
    ],
    [
      'en',
      'Inflation was 3.1% in April 2031.',
      'Inflation was 2.8% in June 2031.',
      '“Inflation was 2.8% in June 2031.”: this fell by 0.3 percentage points, from 3.1% to 2.8%.',
      '2.8 − 3.1 = −0.3',
    ],
    [
      'en',
      SALES,
      SALES.replace('310', '248'),
      '“Volta, 2031”: this fell by 62 thousand (20%), from 310 thousand to 248 thousand.',
      '248 − 310 = −62; 62 ÷ 310 ≈ 20%',
    ],
    ['en', 'It costs $5.', 'It costs €6.', undefined, undefined],
    ['en', 'It costs about $50.', 'It costs about $90.', undefined, undefined],
  ])(
    'gives the change as a calculation where both figures are exact and alike: %s, %s',
    async (language, was, is, text, sum) => {
      const [movement] = (await quoted(was, is)).movements
      const worked = movement && workOutMovement(movement, messages[language])
      expect([worked?.text, worked?.sum]).toEqual([text, sum])
    },
  )
})
