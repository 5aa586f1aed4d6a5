import { describe, expect, test } from 'vitest'
import { compare, digestOf } from '../../../src/features/schedules/changes/compare.ts'
import { observePassages } from '../../../src/features/schedules/changes/observe.ts'

const excerpt = (text, location = 'a.md') => ({ source: { location, title: location }, text })
const told = ({ added, changed, missing }) => [
  ...added.map(({ text }) => `new: ${text}`),
  ...changed.map(({ after, was }) => `${was} → ${after.text}`),
  ...missing.map(({ text }) => `missing: ${text}`),
]

/** What each check after the first tells. */
function overTime(first, ...later) {
  let baseline = first
  return later.map((now) => {
    const { changes, next } = compare(baseline, now)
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
      [],
    ],
    [
      'another language',
      'Sales in 2023 were 17,051 cars.',
      'Pada 2023 terjual sebanyak 17.051 mobil.',
      [],
    ],
    [
      'two sentences made one',
      'Sales were 10 cars in 2022. Sales were 17 cars in 2023.',
      'Sales rose from 10 cars in 2022 to 17 in 2023.',
      [],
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
      ['new: Alva scooter price: $30', 'missing: Volta scooter price: $20'],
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
    expect(overTime(read('It costs $5.'), none, none, read('The price is $5.'))).toEqual([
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
    const { changes } = compare(
      found([finding('The government will extend the scooter subsidy.')]),
      found([finding(text)]),
    )
    expect(changes.added).toHaveLength(Number(isNew))
  })
})

describe('a baseline that other readers wrote', () => {
  const OLD = 'ASSETS: Cash; 2021: $; 2021: 374\nASSETS: Loans; 2021: $; 2021: 52'
  const rows = (cash, loans) => ({
    ...excerpt(`(in millions)\nCash; 2021: $${cash}\nLoans; 2021: $${loans}`),
    table: {},
  })
  const released = (baseline) => ({
    ...baseline,
    observations: baseline.observations.map(({ readersVersion: _none, ...rest }) => rest),
  })
  const quoted = (...passages) => observePassages(passages)

  test('has no news in rows that are only written anew, then or later', () => {
    const now = quoted(rows(374, 52))

    expect(overTime(released(quoted(excerpt(OLD))), now, now, quoted(rows(380, 52)))).toEqual([
      [],
      [],
      ['$374 → Cash; 2021: $380'],
    ])
  })

  test('has a figure that changed at that moment, even to another row’s', () => {
    expect(overTime(released(quoted(excerpt(OLD))), quoted(rows(52, 52)))).toEqual([
      ['374 → Cash; 2021: $52'],
    ])
  })

  test('with a model, takes no finding from an unchanged row for news', () => {
    const written = (passage, texts, readersVersion) => ({
      mode: 'written',
      observations: texts.map((text) => ({ text, excerpts: [passage], readersVersion })),
      seen: [digestOf(passage)],
      questions: [],
    })
    const before = written(excerpt(OLD), ['Cash was $374 in 2021.'])
    const now = (cash) =>
      written(rows(cash, 52), [`Cash was $${cash} in 2021.`, 'Loans were $52 in 2021.'], 3)

    expect(overTime(before, now(374))).toEqual([[]])
    expect(overTime(before, now(380))).toEqual([['$374 → Cash was $380 in 2021.']])
  })
})
