import { describe, expect, test } from 'vitest'
import { assembleReport } from '../../src/report/assemble.ts'
import { checkAll, problemIfUnjudged, questionOn } from '../../src/report/checks.ts'
import { linesOf, outlineOf, writtenDraft } from '../../src/report/draft.ts'
import { readOne } from '../documents/reading.ts'

const FILES = {
  'ferries.csv': `Ferry results
(Dollars in millions)
,2031,2030,2028
Net sales,"$8,412","$7,905","$6,100"
Fuel,"1,260","1,310","1,150"
Net gain (loss) on disposals,(37),22,5
Purchases of vessels,(950),(880),(700)`,
  'poverty.csv':
    'Province,Poverty rate 2030 (%),Poverty rate 2031 (%)\nMaluku,16.42,15.97\nJambi,7.58,7.62',
  'cloves.md': 'Clove exports rose from 9,400 tonnes in 2030 to 12,150 tonnes in 2031.',
  'bare.csv': 'Province,2030\nMaluku,15.97\nJambi,7.62',
  'survey.md': 'The survey cost Rp 150 million. It had 800 respondents.',
}
const passages = new Map()
for (const [name, content] of Object.entries(FILES)) {
  const id = `p${passages.size + 1}`
  passages.set(id, { id, ...(await readOne(name, content)).excerpts.at(-1) })
}

function review(written, language = 'en') {
  const verifyContext = { language, passages, askerWords: [] }
  const draft = outlineOf(written)
  const checks = checkAll(linesOf(draft), verifyContext)
  const report = assembleReport(draft, checks, new Map(), verifyContext, [])
  return { ...[...checks.values()].at(-1), line: linesOf(report).at(-1) }
}
const checked = (statement, language) =>
  review(writtenDraft.parse({ answer: [statement] }), language)
const input = (figure, label, id = 'p1', name = undefined) => ({ name, figure, label, cites: [id] })
const estimate = (text, operation, inputs, rest = {}) => ({
  kind: 'estimate',
  text,
  operation,
  inputs,
  ...rest,
})

// The later year comes first throughout.
const sales = [
  input('$8,412 million', 'net sales in 2031', 'p1', 'now'),
  input('$7,905 million', 'net sales in 2030', 'p1', 'old'),
]
const fuel = [input('$1,260 million', 'fuel in 2031'), input('$1,310 million', 'fuel in 2030')]
const vessels = [
  input('$950 million', 'purchases of vessels in 2031'),
  input('$880 million', 'purchases of vessels in 2030'),
]
const disposals = [
  input('$37 million', 'loss on disposals in 2031'),
  input('$22 million', 'gain on disposals in 2030'),
]
const poverty = [input('15.97%', 'Maluku, 2031', 'p2'), input('16.42%', 'Maluku, 2030', 'p2')]
const cloves = [input('12,150 tonnes', 'exports', 'p3'), input('9,400 tonnes', 'exports', 'p3')]
const survey = [input('Rp 150 million', 'cost', 'p5'), input('800', 'respondents', 'p5')]
const rounded = [input('$8.4 billion', 'net sales in 2031'), sales[1]]
const span = [sales[0], input('$6,100 million', 'net sales in 2028')]

describe('a named operation', () => {
  test.each([
    ['growth', sales, 'It {direction} {result}.', 'It rose 6.4%.'],
    ['growth', sales, 'It grew {result} percent.', 'It grew 6.4 percent.'],
    ['growth', fuel, 'It fell {result}%.', 'It fell 3.8%.'],
    ['growth', fuel, 'Its growth was {result}.', 'Its growth was -3.8%.'],
    ['change', sales, 'It {direction} by {result}.', 'It rose by $507 million.'],
    ['change', rounded, 'It {direction} by {result}.', 'It rose by $507 million.'],
    ['change', sales, 'It rose by USD {result} billion.', 'It rose by USD 0.507 billion.'],
    ['change', vessels, 'Spending {direction} {result}.', 'Spending rose $70 million.'],
    ['change', disposals, 'It {direction} {result}.', 'It fell $59 million.'],
    ['change', poverty, 'It {direction} {result}.', 'It fell 0.45 percentage points.'],
    ['change', poverty, 'It fell {result} points.', 'It fell 0.45 points.'],
    ['change', cloves, 'They {direction} {result}.', 'They rose 2,750 tonnes.'],
    ['change', cloves, 'They rose {result} kg.', 'They rose 2,750,000 kg.'],
    ['compound-growth', span, 'It {direction} {result} a year.', 'It rose 11.3% a year.'],
    ['share', [fuel[0], sales[0]], 'Fuel took {result}.', 'Fuel took 15.0%.'],
    ['ratio', [sales[0], fuel[0]], 'It is {result} times fuel.', 'It is 6.68 times fuel.'],
    ['ratio', survey, 'Each cost {result}.', 'Each cost Rp 187,500.'],
    ['sum', sales, 'Together, {result}.', 'Together, $16,317 million.'],
    ['mean', sales, 'The mean is {result}.', 'The mean is $8,158.5 million.'],
  ])('%s, case %#, completes its sentence', (operation, inputs, text, expected) => {
    const { problem, line } = checked(estimate(text, operation, inputs))
    expect(problem ?? line.text).toBe(expected)
  })

  test.each([
    [0, '6%'],
    [2, '6.41%'],
    [9, '6.4137%'],
  ])('gives %i decimals as far as its inputs allow', (decimals, text) => {
    expect(checked(estimate('{result}', 'growth', sales, { decimals })).text).toBe(text)
  })

  test('writes its words and numbers in the report’s language', () => {
    const inputs = [input('15,97%', 'Maluku 2031', 'p2'), input('16,42%', 'Maluku 2030', 'p2')]
    const { text } = checked(estimate('Angkanya {direction} {result}.', 'change', inputs), 'id')
    expect(text).toBe('Angkanya turun 0,45 poin persentase.')
  })

  test.each([
    ['growth', fuel, 'It rose {result}.', 'the other way. It fell'],
    ['change', poverty, 'It fell {result}%.', 'percentage points'],
    ['change', sales, 'It rose {result}%.', 'not the one that “change” gives'],
    ['change', sales, 'It rose €{result}.', 'currency'],
    ['growth', sales, 'It rose {result} in 2028.', 'its inputs: 2030, 2031'],
    ['growth', [sales[0], fuel[0]], '{result}', 'two known periods'],
    ['growth', [...sales, fuel[0]], '{result}', 'exactly two'],
    ['sum', [sales[0], cloves[0]], '{result}', 'differ in unit'],
    ['sum', sales, 'It {direction} {result}.', 'Only a change'],
    ['median', sales, '{result}', 'needs a formula, or an operation'],
    ['sum', [sales[0], input('$1,310 million', 'net sales in 2030')], '{result}', 'another row'],
    ['sum', [sales[0], input('$6,100 million', 'net sales in 2030')], '{result}', 'another period'],
    ['sum', [sales[0], input('$7,905', 'net sales in 2030')], '{result}', 'wrong scale'],
  ])('%s, case %#, is refused', (operation, inputs, text, problem) => {
    expect(checked(estimate(text, operation, inputs)).problem).toContain(problem)
  })

  test('is stored with its cells, the base first', () => {
    const cell = { label: 'Net sales', row: 0 }
    expect(checked(estimate('{result}', 'change', sales)).line.working).toMatchObject({
      sum: '$8,412 million − $7,905 million = $507 million',
      inputs: [
        { value: 7905e6, period: '2030', cell: { ...cell, heading: '2030', column: 2 } },
        { value: 8412e6, period: '2031', cell: { ...cell, heading: '2031', column: 1 } },
      ],
      calculations: [{ operation: 'change', inputs: [0, 1], value: 507e6 }],
    })
  })
})

describe('a formula', () => {
  test.each([
    ['(now - old) / now * 100', 'It grew {result}%.', 'the base is $7,905 million'],
    ['1 - old / now', 'It grew {result}%.', 'the base is $7,905 million'],
    ['(now - old) / old', 'It fell {result}%.', 'the other way'],
    ['old - now', 'It fell USD {result}.', 'the other way'],
  ])('%s is refused in “%s”', (formula, text, problem) => {
    expect(checked(estimate(text, undefined, sales, { formula })).problem).toContain(problem)
  })

  test('in a draft that was stored before there were operations is still worked out', () => {
    const text = 'Net sales grew {result}%.'
    const formula = '(now - old) / old * 100'
    const answer = [{ kind: 'estimate', text, cites: [], basis: [], formula, inputs: sales }]
    expect(review({ answer, sections: [], disagreements: [], gaps: [] }).text).toBe(
      'Net sales grew 6.4%.',
    )
  })
})

test('a fact whose figures code worked out shows that working', () => {
  const text = 'Net sales rose by $507 million, or 6.41%, from 2030 to 2031.'
  expect(checked({ text, cites: ['p1'] }).line.working).toMatchObject({
    sum:
      'US$8,412 million − US$7,905 million = US$507 million; ' +
      '(US$8,412 million − US$7,905 million) ÷ US$7,905 million × 100 ≈ 6.41%',
    inputs: [{ label: 'Net sales, 2030' }, { label: 'Net sales, 2031' }],
  })
})

test.each([
  [['Item', '2031'], ['Fuel', '$1,260 million'], /^$/],
  [['Year', 'Fuel (USD million)'], ['2031', '1,260'], /^$/],
  [['Year', 'Fuel (USD billion)'], ['2031', '1,260'], /wrong scale/],
  [['Year', 'Fuel'], ['2031', '$1,310 million'], /another period/],
  [['Item', '2031', '2030'], ['Fuel', '$1,310 million', '$1,260 million'], /another period/],
  [['Item', '2031'], ['Fuel', '$8,412 million'], /another row/],
])('under %j, the row %j is checked against its cells', (columns, cells, problem) => {
  const table = { columns, rows: [{ cells, cites: ['p1'] }] }
  const draft = writtenDraft.parse({
    answer: [{ kind: 'talk', text: 'Here.' }],
    sections: [{ table }],
  })
  expect(review(draft).problem ?? '').toMatch(problem)
})

test('an open figure has a question, and needs a verdict only if its size is in doubt', () => {
  const reworded = checked({ text: 'Takings were $8,412 million in 2031.', cites: ['p1'] })
  const unitless = checked({ text: 'Maluku had 15.97% in 2030.', cites: ['p4'] })

  expect(questionOn(reworded, 'en')).toContain('row “Net sales”, column “2031”')
  expect(problemIfUnjudged(reworded, 'en')).toBeUndefined()
  expect(problemIfUnjudged(unitless, 'en')).toContain('unit and scale of 15.97%')
})
