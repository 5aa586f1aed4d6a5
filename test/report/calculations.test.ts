import { describe, expect, test } from 'vitest'
import { messages } from '../../src/i18n/messages.ts'
import { assembleReport } from '../../src/report/assemble.ts'
import { checkAll, problemIfUnjudged, questionOn } from '../../src/report/checks.ts'
import { linesOf, outlineOf, writtenDraft } from '../../src/report/draft.ts'
import { labelOf } from '../../src/report/text/wording.ts'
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
  'mill.csv': `Mill results
(Dollars in millions)
,2031,2030
Net sales,"7,500","7,000"
Net income (loss),(370),(220)
Capital spending,"(1,749)","(1,603)"
Grants,500,400
Hedges,(120),30`,
  'trade.md': 'Trade showed a $3 billion deficit in 2030 and a $5 billion surplus in 2031.',
  'visits.csv': 'Museum,2030,Q1 2031\nVisits,8200,2300',
  'catch.md': 'The boat landed 2 tonnes of tuna. It also landed 500 kg of squid.',
  'planted.csv': `Item,2031,2030\nRents https://evil.example/x,812,790\nWages,64,61`,
  'docks.csv': `Dock results
,2031,2030
Berth fees (millions),$450,$500
Percent change,(10.0)%,4.2%`,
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
    ['growth', sales, 'Its growth fell to {result}.', 'Its growth fell to 6.4%.'],
    ['growth', sales, 'It rose {result} since 2030.', 'It rose 6.4% since 2030.'],
    ['growth', sales, 'From 2030 to 2031 it rose {result}.', 'From 2030 to 2031 it rose 6.4%.'],
    [
      'growth',
      sales,
      'It rose {result} between 2030 and 2031.',
      'It rose 6.4% between 2030 and 2031.',
    ],
    ['growth', sales, 'It rose {result} to $8,412 million.', 'It rose 6.4% to $8,412 million.'],
    [
      'change',
      sales,
      'It rose {result} to $8,412 million.',
      'It rose $507 million to $8,412 million.',
    ],
    ['growth', fuel, 'It fell {result}%.', 'It fell 3.8%.'],
    ['growth', fuel, 'Its growth was {result}.', 'Its growth was -3.8%.'],
    ['change', sales, 'It {direction} by {result}.', 'It rose by $507 million.'],
    ['change', rounded, 'It {direction} by {result}.', 'It rose by $507 million.'],
    ['change', sales, 'It rose by USD {result} billion.', 'It rose by USD 0.507 billion.'],
    ['change', vessels, 'Spending rose {result}.', 'Spending rose $70 million.'],
    ['change', disposals, 'It fell {result}.', 'It fell $59 million.'],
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
    ['growth', sales, 'It rose {result} in 2030.', 'its inputs: 2030, 2031'],
    ['growth', sales, 'It rose {result} from 2029 to 2031.', 'its inputs: 2030, 2031'],
    ['sum', sales, 'It was {result} in 2029 and 2031.', 'its inputs: 2030, 2031'],
    ['change', sales, 'It {direction} to {result}.', 'is a level'],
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

describe('a negative input', () => {
  const mill = (figure, label, name) => input(`${figure} million`, label, 'p6', name)
  const losses = (sign) => [
    mill(`${sign}$370`, 'net loss in 2031', 'now'),
    mill(`${sign}$220`, 'net loss in 2030', 'old'),
  ]
  const spending = (sign) => [
    mill(`${sign}$1,749`, 'capital spending in 2031'),
    mill(`${sign}$1,603`, 'capital spending in 2030'),
  ]
  const whole = mill('$7,500', 'net sales in 2031')
  const mixed = [mill('$500', 'grants in 2031'), mill('$120', 'loss on hedges in 2031')]
  const trade = [
    input('$3 billion', 'deficit in 2030', 'p7'),
    input('$5 billion', 'surplus in 2031', 'p7'),
  ]

  test.each([
    ['share', [losses('-')[0], whole], 'The net margin fell to {result}.', '-4.9%'],
    ['share', [losses('')[0], whole], 'The net margin was {result}.', '-4.9%'],
    ['share', [losses('')[0], whole], 'The net loss was {result} of sales.', '4.9%'],
    ['share', [spending('')[0], whole], 'Capital spending was {result} of sales.', '23.3%'],
    ['change', spending(''), 'Capital spending rose by {result}.', '$146 million'],
    ['change', spending('-'), 'Capital spending rose by {result}.', '$146 million'],
    ['change', losses(''), 'Net income fell by {result}.', '$150 million'],
    ['change', losses(''), 'The change in net income was {result}.', '-$150 million'],
    ['change', losses('-'), 'The net loss rose by {result}.', '$150 million'],
    ['sum', mixed, 'Together, {result}.', '$380 million'],
    ['change', trade, 'The balance rose by {result}.', '$8 billion'],
  ])('in a %s, case %#, is worked out and needs a verdict', (operation, inputs, text, result) => {
    const done = checked(estimate(text, operation, inputs))
    expect(done.problem ?? done.text).toBe(text.replace('{result}', result))
    expect(problemIfUnjudged(done, 'en')).toContain(`the sign in “${done.text}”`)
  })

  test.each([[losses('')], [losses('-')], [spending('')], [disposals], [trade]])(
    'leaves the verb to the writer, case %#',
    (inputs) => {
      const { problem } = checked(estimate('It {direction} by {result}.', 'change', inputs))
      expect(problem).toContain('Write your own verb')
    },
  )

  test('is put to the editor with its signed cells', () => {
    const done = checked(estimate('Net income rose by {result}.', 'change', losses('')))
    expect(questionOn(done, 'en')).toMatch(/\(220\).*“2030”.*\(370\).*“Net income rose by/)
  })

  test('keeps its sign in a formula for a change', () => {
    const inputs = disposals.map((one, n) => ({ ...one, name: ['now', 'old'][n] }))
    const written = estimate('It fell {result}.', undefined, inputs, { formula: 'now - old' })
    expect(checked(written).text).toBe('It fell $59 million.')
  })
})

test('unlike periods are refused in an operation, and put to the editor in a formula', () => {
  const inputs = [
    input('8,200', 'visits in 2030', 'p8', 'old'),
    input('2,300', 'visits in Q1 2031', 'p8', 'now'),
  ]
  const formula = estimate('{result}', undefined, inputs, { formula: 'now - old' })
  expect(checked(estimate('{result}', 'growth', inputs)).problem).toContain('unlike periods')
  expect(problemIfUnjudged(checked(formula), 'en')).toContain('2030, 2031-Q1')
})

test('an address in a row’s label reaches no working and no reason', () => {
  const claim = (text) => checked({ text, cites: ['p10'] })
  const { inputs } = claim('Rents rose by 22 from 2030 to 2031.').line.working
  expect(inputs.map(({ label }) => label)).toEqual(['Rents …, 2030', 'Rents …, 2031'])
  expect(claim('Wages were 812 in 2031.').problem).toContain('row “Rents …')
  expect(claim('Wages were 812 in 2031.').problem).not.toContain('evil')
})

test.each([
  ['Calculation:', 'change', sales],
  ['Estimate:', 'sum', [sales[0], { figure: '$90 million', label: 'new routes', cites: [] }]],
  ['Calculation:', undefined, sales],
  ['Estimate:', undefined, sales, 'now * now / old'],
])('“%s” labels the operation %s', (label, operation, inputs, formula = 'now + old') => {
  const { line } = checked(estimate('{result}', operation, inputs, { formula }))
  expect([line.kind, labelOf(line, messages.en)]).toEqual(['estimate', label])
})

describe('a formula', () => {
  test.each([
    [input('500 kg', 'squid', 'p9', 'other'), 'converts no units'],
    [{ ...sales[0], name: 'other' }, 'differ in unit or currency'],
  ])('adds no other unit to tonnes, case %#', (other, problem) => {
    const inputs = [input('2 tonnes', 'tuna', 'p9', 'tuna'), other]
    const written = estimate('{result}', undefined, inputs, { formula: 'tuna + other' })
    expect(checked(written).problem).toContain(problem)
  })

  test.each([
    ['(now - old) / now * 100', 'It grew {result}%.', 'the base is $7,905 million'],
    ['1 - old / now', 'It grew {result}%.', 'the base is $7,905 million'],
    ['(now - old) / old', 'It fell {result}%.', 'the other way'],
    ['old - now', 'It fell USD {result}.', 'the other way'],
  ])('%s is refused in “%s”', (formula, text, problem) => {
    expect(checked(estimate(text, undefined, sales, { formula })).problem).toContain(problem)
  })

  const named = (inputs) => inputs.map((one, n) => ({ ...one, name: 'abc'[n] }))
  const assumed = (figure) => ({ figure, label: 'assumed', cites: [] })
  const unitless = [input('15.97', 'Maluku, 2030', 'p4'), input('7.62', 'Jambi, 2030', 'p4')]

  test.each([
    ['a - b', sales],
    ['(a - b) * 100', sales],
    ['a - b', cloves],
    ['a - b', unitless],
    ['a / b', [sales[0], cloves[0]]],
    ['a * b', [sales[0], assumed('5%')]],
  ])('%s, case %#, gives an amount and so no percentage', (formula, inputs) => {
    const written = estimate('It is {result}%.', undefined, named(inputs), { formula })
    expect(checked(written).problem).toContain('not a percentage')
  })

  test.each([
    ['(a - b) / b', sales, '6.4'],
    ['b / a', unitless, '47.7'],
    ['(a / b) ^ (1 / c) - 1', [...span, assumed('3')], '11'],
    ['a * b', [poverty[0], assumed('2')], '32'],
    ['a * b', [poverty[0], assumed('2 years')], '32'],
  ])('%s, case %#, has no dimension and may be a percentage', (formula, inputs, result) => {
    const done = checked(estimate('It is {result}%.', undefined, named(inputs), { formula }))
    expect(done.problem ?? done.text).toBe(`It is ${result}%.`)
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
  ['code is not sure of its inputs', 'Sales of tickets rose 6.41% in 2031.', 'p1', 'open'],
  ['the source states the result', 'Berth fees fell 10.0% in 2031.', 'p11', 'matched'],
])('a fact shows no working where %s', (_, text, id, status) => {
  const { figures, line } = checked({ text, cites: [id] })
  expect([figures[0].status, line.working]).toEqual([status, undefined])
})

test('the editor is shown the cell that states a change, and no calculation of it', () => {
  const done = checked({ text: 'Fees from mooring fell 10.0% in 2031.', cites: ['p11'] })
  expect(questionOn(done, 'en')).toContain('(10.0)% (row “Percent change”')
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
