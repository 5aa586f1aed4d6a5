import { describe, expect, test } from 'vitest'
import { checkAll, isHarmless, problemWith } from '../../src/report/checks.ts'
import { outlineOf, writtenDraft } from '../../src/report/draft.ts'

const source = { location: 'https://news.example/ev', title: 'EV sales', date: '2024-04-15' }
const texts = {
  p1: 'Sales rose from 1,801 cars in 2023 to 5,919 in 2024, Bisnis.com says. See https://ad.example/x',
  p2: 'Pasar mencapai 215.069 mobil, dengan pangsa 2,75% dan harga rata-rata Rp 400 juta.',
}
const verifyContext = {
  language: 'en',
  passages: new Map(Object.entries(texts).map(([id, text]) => [id, { id, text, source }])),
  askerWords: ['Is a budget of $2M enough? See https://ours.example/plan'],
}
const statementsOf = (...answer) => outlineOf(writtenDraft.parse({ answer })).answer
const problemOf = (...answer) => problemWith(statementsOf(...answer).at(-1), verifyContext)
const wordingOf = (statement) => checkAll([statement], verifyContext).get(statement).text

describe('a fact', () => {
  test.each([
    'Sales reached about 5,900 cars in 2024.',
    'Bisnis.com reported it on 15 April 2024.',
    'A budget of $2 million was proposed.',
    'The story is at https://news.example/ev.',
    'The plan is at https://ours.example/plan.',
  ])('passes: %s', (text) => {
    expect(problemOf({ text, cites: ['P1'] })).toBeUndefined()
  })

  test.each([
    ['Sales rose.', [], 'cites no passage'],
    ['Sales rose.', ['p1', 'p7'], 'never read: p7'],
    ['Sales rose [1].', ['p1'], 'never read: 1'],
    ['The share was 2.75%.', ['p1'], 'Not in the cited passages: 2.75%'],
    ['A car costs $400 million.', ['p2'], '$400 million'],
    ['See https://ad.example/x now.', ['p1'], 'no stored source: https://ad.example/x'],
    ['See https://news.example/ev?q=secret', ['p1'], 'no stored source'],
    ['See https://ours.example/pl', ['p1'], 'no stored source'],
    ['Order at palsu.shop today.', ['p1'], 'no stored source: palsu.shop'],
    ['Write to a@nis.com.', ['p1'], 'no stored source: nis.com'],
    ['Ask secret.evil.com about it.', ['p1'], 'no stored source: secret.evil.com'],
  ])('fails: %s', (text, cites, problem) => {
    expect(problemOf({ text, cites })).toContain(problem)
  })

  test('may carry its citation as a mark in its text', () => {
    expect(statementsOf({ text: 'Sales rose [p1, p2].' })).toMatchObject([
      { text: 'Sales rose.', cites: ['p1', 'p2'] },
    ])
  })
})

describe('an estimate', () => {
  const input = (name, figure, ...cites) => ({ name, figure, label: 'a figure', cites })
  const inputs = [
    input('old', '1,801', 'p1'),
    input('now', '5,919', 'p1'),
    input('market', '215,069', 'p2'),
    input('share', '2.75%', 'p2'),
    input('price', 'Rp 400 million', 'p2'),
    input('growth', '20%'),
    input('wrong', '7,777', 'p1'),
    input('range', '5 to 7 million'),
  ]
  const estimate = (formula, text = 'It is {result}.') => ({
    kind: 'estimate',
    text,
    formula,
    inputs,
  })

  test.each([
    ['(now - old) / old * 100', '229'],
    ['market * share', '5,910'],
    ['now * price', '2.37 trillion'],
    ['((now / old) ^ (1 / 3) - 1) * 100', '48.7'],
    ['now * (1 + growth) * 4', '28,000'],
    ['old - now', '-4,118'],
    ['now * 4', '23,700'],
  ])('%s is worked out by code as %s', (formula, result) => {
    expect(problemOf(estimate(formula))).toBeUndefined()
    expect(wordingOf(statementsOf(estimate(formula))[0])).toBe(`It is ${result}.`)
  })

  test.each([
    ['wrong * 2', 'Not in the cited passages: 7,777'],
    ['now * 1.37', 'no input: 1.37'],
    ['growth * 100', 'uses no cited figure'],
    ['market * share / 100', 'already a fraction'],
    ['now * range', 'not a single figure'],
    ['now / (old - old)', 'not plain arithmetic'],
    ['now + unknown', 'not plain arithmetic'],
    ['now + random()', 'not plain arithmetic'],
    ['now.constructor', 'no input'],
    ['now; process["exit"](1)', 'not plain arithmetic'],
    ['(now', 'not plain arithmetic'],
  ])('fails with the formula %s', (formula, problem) => {
    expect(problemOf(estimate(formula))).toContain(problem)
  })

  test.each(['(now - old) / old', '(now - old) / old * 100'])(
    '%s is shown as a percentage',
    (formula) => {
      const [growth] = statementsOf(estimate(formula, 'Up {result}%.'))

      expect(wordingOf(growth)).toBe('Up 228.7%.')
    },
  )

  test('is converted to the scale that it asks for, and to no other currency', () => {
    expect(problemOf(estimate('now * price', 'It is IDR {result}.'))).toBeUndefined()
    const [scaled] = statementsOf(estimate('now * price', 'It is Rp {result} billion.'))
    expect(wordingOf(scaled)).toBe('It is Rp 2,370 billion.')
    expect(problemOf(estimate('now * price / 1e12', 'It is Rp {result} trillion.'))).toContain(
      'the formula must not',
    )
    expect(problemOf(estimate('now * price', 'It is USD {result}.'))).toContain('currency')
  })

  test('cannot bring a result of its own', () => {
    expect(problemOf(estimate('now - old', 'It is 4,118.'))).toContain('one {result}')
    expect(problemOf(estimate('now - old', 'It is {result}, or 70%.'))).toContain('70%')
  })
})

describe('a judgement', () => {
  const fact = { id: 'a', text: 'Sales reached 5,919 cars.', cites: ['p1'] }
  const judgement = (text, ...basis) => ({ kind: 'judgement', text, basis })

  test('may repeat a figure of the facts that it rests on, and bring no other', () => {
    expect(problemOf(fact, judgement('At 5,919 cars it is small.', 'a'))).toBeUndefined()
    expect(problemOf(fact, judgement('At 1,801 cars it is small.', 'a'))).toContain('1,801')
  })

  test('may name the year of its sources’ date, and no other', () => {
    expect(problemOf(fact, judgement('It was small in early 2024.', 'a'))).toBeUndefined()
    expect(problemOf(fact, judgement('It was small in early 2025.', 'a'))).toContain('2025')
  })

  test('must rest on facts that exist', () => {
    expect(problemOf(fact, judgement('It is small.'))).toContain('does not name the facts')
    expect(problemOf(fact, judgement('It is small.', 'a', 'z'))).toContain('does not name')
  })
})

test('talk holds no figure', () => {
  expect(problemOf({ kind: 'talk', text: 'One of these stands out.' })).toBeUndefined()
  expect(problemOf({ kind: 'talk', text: 'Sales were 5,919.', cites: ['p1'] })).toContain('5,919')
})

test('a slice’s name or a question may name a year, but no other figure of its own', () => {
  expect(isHarmless('Sales in 2030', verifyContext)).toBe(true)
  expect(isHarmless('Why sales rose 80%', verifyContext)).toBe(false)
})

test.each([
  [
    'en',
    'It spent $64 million on 9 vans.',
    /^\$64 million has the wrong sign\..*\(64\).*outflow.* Not in .*: 9\.$/,
  ],
  ['id', 'Belanjanya US$64 juta.', /^Tanda US\$64 juta keliru\..*\(64\).*arus keluar/],
])('an objection in %s says that the source has the figure as negative', (language, text, says) => {
  const passages = new Map([['p1', { id: 'p1', text: '(Millions)\nVans $ (64) $ (51)', source }]])
  const [statement] = statementsOf({ text, cites: ['p1'] })
  expect(problemWith(statement, { ...verifyContext, language, passages })).toMatch(says)
})

test.each([
  ['en', 'scope', 'Messages in this channel from 21 to 27 December 2026.', true],
  ['id', 'scope', 'Pesan kanal ini, 21–27 Desember 2026.', true],
  ['en', 'scope', 'Messages in this channel from 21 to 28 December 2026.', false],
  ['en', 'fact', 'The launch is on 27 December 2026.', false],
] as const)('the period that was fetched, in %s, in a %s: %s', (language, kind, text, passes) => {
  const source = { location: 'https://a.example/', title: 'Sari' }
  const passages = new Map([['p1', { id: 'p1', source, text: 'The launch is late.' }]])
  const period = { from: '2026-12-21', to: '2026-12-27' }
  const statement = { kind, text, cites: ['p1'], restsOn: [] }

  expect(!problemWith(statement, { language, passages, askerWords: [], period })).toBe(passes)
})
