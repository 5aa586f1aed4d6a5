import { describe, expect, test } from 'vitest'
import { checkAll, problemIfUnjudged, questionOn } from '../../src/report/checks.ts'
import { outlineOf, writtenDraft } from '../../src/report/draft.ts'
import { worstOf } from '../../src/report/figures/outcome.ts'
import { sheet, workbook } from '../documents/office-files.ts'
import { readOne } from '../documents/reading.ts'

const source = { location: 'report.pdf', title: 'Ferry report 2031' }
const tableOf = async (...lines) => ({
  ...(await readOne('a.csv', lines.join('\n'))).excerpts.at(-1),
  source,
})

/** It cites all of `cited`. `uncited` were read too. */
function checked(statement, cited, { uncited = [], askerWords = [], language = 'en' } = {}) {
  const all = [...cited, ...uncited].map((one, at) => ({
    id: `p${at + 1}`,
    ...(typeof one === 'string' ? { text: one, source } : one),
  }))
  const cites = all.slice(0, cited.length).map(({ id }) => id)
  const [one] =
    typeof statement === 'string'
      ? [{ kind: 'fact', text: statement, cites, restsOn: [] }]
      : statement.kind === 'estimate'
        ? outlineOf(writtenDraft.parse({ answer: [statement] })).answer
        : [{ ...statement, cites, restsOn: [] }]
  const passages = new Map(all.map((passage) => [passage.id, passage]))
  const result = checkAll([one], { language, passages, askerWords }).get(one)
  return { ...result, status: worstOf(result.figures), asked: questionOn(result, language) }
}

const provisions = await tableOf(
  '(Dollars in millions)',
  ',Crew,Docks,Total',
  'New charges,4,3,7',
  'Unused sums released,(3),(1),(4)',
  'Closing balance,18,4,22',
)
const results = await tableOf(
  '(Dollars in millions)',
  ',2031,2030',
  'Vessels and equipment,"4,310","3,980"',
  'Tax charge/(credit),14,(52)',
)

describe('a figure that several places could give', () => {
  const yards = [
    'The firm bought a yard in Batam. The firm paid $39.6 million.',
    'A dock in Sorong followed. Its price was $40 million.',
  ]

  test('is put with its very value before one that rounds to it, and both are named', () => {
    const { figures, asked } = checked('The firm bought a dock in Sorong for $40 million.', yards)
    expect(figures[0].found.text).toBe('$40 million')
    expect(asked).toBe(
      'Does the source give $40 million for what the claim says, here or elsewhere: ' +
        '“Its price was $40 million.”; or “The firm paid $39.6 million.”?',
    )
  })

  test.each([
    [
      'The balance fell after a $4 million release of unused sums.',
      'Unused sums released',
      'Total',
    ],
    ['The balance for docks ended at $4 million.', 'Closing balance', 'Docks'],
  ])('is put with the cell that its own words are nearest to: %s', (claim, label, heading) => {
    expect(checked(claim, [provisions]).figures[0].found.cell).toMatchObject({ label, heading })
  })

  test('is put with a source before the asker', () => {
    const askerWords = ['Were takings $22 million?']
    const { figures } = checked('Takings were $22 million.', [provisions], { askerWords })
    expect(figures[0].found.cell.label).toBe('Closing balance')
  })
})

describe('the editor', () => {
  const inquiry = 'An inquiry into Voyage 418 and the 920 hull began within twelve months.'

  test.each([
    ['Relatives sued over Voyage 418.', inquiry],
    ['Faults in the 920 hull worried buyers.', inquiry],
    ['Officials acted within twelve months.', inquiry],
    ['Net vessels and equipment stood at $4,310 million at December 31, 2031.', results],
    ['The audited refit cost was $75 million.', 'The refit cost $75 million on December 31.'],
  ])('is asked nothing about “%s”, whose figure stays open', (claim, passage) => {
    const cited = [passage, 'The year ends on December 31.']
    expect(checked(claim, cited)).toMatchObject({ status: 'open', asked: '' })
  })

  test.each([
    ['The port closed 920 kiosks.', inquiry],
    ['The fleet was worth $4,310 million in 2031.', results],
    ['Net vessels and equipment stood at $4.3 billion in 2031.', results],
    ['Audited fuel cost $9 million.', 'Fuel cost $6 million, and paint cost $9 million.'],
    ['The audited refit cost was $75 million.', 'The refit will cost $75 million.'],
  ])('is asked about “%s”', (claim, passage) => {
    expect(checked(claim, [passage]).asked).toContain('Does the source give')
  })
})

describe('a count of what the passages name', () => {
  const purchases =
    'Note 6 - Purchases\nThe firm bought Alor Lines, Rote Cargo and Sabu Tugs, and it will pay over three years.'

  test.each([
    ['The firm made three purchases.', purchases, 'en', []],
    ['All three FY2031 purchases were of ship owners.', purchases, 'en', []],
    ['The three purchases were small.', purchases, 'en', ['Which three purchases were made?']],
    ['Ada dua dermaga.', 'The piers are known as Dermaga Timur and Dermaga Barat.', 'id', []],
  ])('is left to the editor: %s', (claim, passage, language, askerWords) => {
    const result = checked(claim, [passage], { language, askerWords })
    expect(result).toMatchObject({ status: 'open', asked: '' })
    expect(problemIfUnjudged(result, language)).toBeUndefined()
  })

  test('is no rounding of a rate', async () => {
    const rates = await tableOf('Port,Delay rate', 'The port of Alor,2.8', 'The port of Rote,6.1')
    const prose = 'These are the rates at which the ferries were late.'
    expect(checked('It covers three ports.', [rates, prose]).figures[0].found).toBeUndefined()
  })
})

describe('a sign', async () => {
  const routes = await tableOf('Route,% change', 'Alor,(31)', 'Rote,(24)', 'Sabu,(13)', 'Wetar,8')
  const lead = 'Bookings fell 31% on the long Alor route, 24% on the short Rote route and'

  test.each([
    [`${lead} 13% for Sabu.`, 'open'],
    [`${lead} 8% for Wetar.`, 'refused'],
    [`${lead} rose 13% for Sabu.`, 'refused'],
    [`${lead} rose 8% for Wetar.`, 'open'],
  ])('holds for a whole list: “%s” is %s', (claim, status) => {
    expect(checked(claim, [routes]).status).toBe(status)
  })

  test.each([
    ['There was a tax credit of $52 million in 2030.', 'open'],
    ['There was a tax charge of $52 million in 2030.', 'refused'],
  ])('may be given by the word that a label has in brackets: “%s” is %s', (claim, status) => {
    expect(checked(claim, [results]).status).toBe(status)
  })
})

describe('a scale that the document states elsewhere', () => {
  const fine = 'We paid a fine of $85 and a dividend of $2 per share.'
  const uncited = [results]

  test('is put to the editor, and needs its verdict', () => {
    const result = checked('The fine was $85 million.', [fine], { uncited })
    expect(result.figures[0]).toMatchObject({ status: 'open', doubt: 'scale' })
    expect(problemIfUnjudged(result, 'en')).toContain('states the scale of $85 million')
  })

  test.each([
    ['The fine was $85 billion.', uncited],
    ['The dividend was $2 million.', uncited],
    ['The fine was $85 million.', []],
    ['The fine was $85 million.', [{ ...results, source: { location: 'b.pdf', title: 'B' } }]],
  ])('excuses no other scale, no rate and no other document: %s', (claim, others) => {
    expect(checked(claim, [fine], { uncited: others }).problem).toContain('wrong scale')
  })
})

describe('a period', () => {
  const fares = [
    'Fares were $61 million, against $55 million in the prior year. Fuel cost $9 million.',
  ]

  test.each([
    ['Fares were $55 million in 2030.', 'open'],
    ['Fares were $55 million in 2029.', 'refused'],
    ['Fuel cost $9 million in 2030.', 'refused'],
  ])('may be “the prior year” of its document: %j is %s', (statement, status) => {
    expect(checked(statement, fares).status).toBe(status)
  })

  test('of a column’s heading may be that year too', () => {
    const problemOf = (text) => checked({ kind: 'heading', text }, fares).problem
    expect(problemOf('Item; 2030; 2031')).toBeUndefined()
    expect(problemOf('Item; 2029; 2031')).toContain('2029')
  })

  test('of a relative clause is not that of the amount before', () => {
    const passage = 'The price of $48 million included $6 million that was paid in March 2032.'
    const { figures } = checked('It cost $48 million, with $6 million deferred.', [passage])
    expect(figures.map(({ found }) => found.period)).toEqual([undefined, '2032-03'])
  })

  const share = (period) => ({
    kind: 'estimate',
    text: `Paint was {result} of upkeep in ${period}.`,
    operation: 'share',
    inputs: [
      { figure: '$3 million', label: 'paint in fiscal 2030', cites: ['p1'] },
      { figure: '$12 million', label: 'upkeep in fiscal 2030', cites: ['p1'] },
    ],
  })
  const upkeep = ['In fiscal 2030, paint cost $3 million. In fiscal 2030, upkeep cost $12 million.']

  test('may have both names of a fiscal year, which the editor is asked about', () => {
    const { problem, asked } = checked(share('fiscal 2030, which ended in March 2031'), upkeep)
    expect(problem).toBeUndefined()
    expect(asked).toContain('another name for the same fiscal year')
  })

  test.each(['fiscal 2031', 'fiscal 2030 and 2031', 'fiscal 2029, which ended in March 2031'])(
    'of an estimate may not be %s',
    (period) => {
      expect(checked(share(period), upkeep).problem).toContain('another period')
    },
  )
})

describe('a formula’s result', () => {
  const passage =
    'Fares were $61 million. Fuel was $70 million. Tax is 10%. Duty is 4%. It took 9 tonnes and then 5 tonnes.'
  const figures = {
    fares: '$61 million',
    fuel: '$70 million',
    tax: '10%',
    duty: '4%',
    a: '9 tonnes',
    b: '5 tonnes',
  }
  const inputs = Object.entries(figures).map(([name, figure]) => ({
    name,
    figure,
    label: name,
    cites: ['p1'],
  }))

  test.each([
    ['fares - fuel', '{result}', '-$9 million'],
    ['fares + fuel', 'USD {result} million', 'USD 131 million'],
    ['a + b', '{result}', '14 tonnes'],
    ['a + b', '{result} tonnes', '14 tonnes'],
    ['tax + duty', '{result}', '14%'],
    ['tax - duty', '{result}', '6 percentage points'],
    ['fuel * (1 + tax)', '{result}', '$77 million'],
    ['fuel / fares', '{result} times', '1.15 times'],
  ])('of %s keeps its unit, once: %s', (formula, slot, result) => {
    const { text } = checked({ kind: 'estimate', text: `It was ${slot}.`, formula, inputs }, [
      passage,
    ])
    expect(text).toBe(`It was ${result}.`)
  })
})

test.each([
  ['Bab 3: Hasil tangkapan', undefined],
  ['Tangkapan menurut Tabel 3.7', undefined],
  ['Ringkasan Bab 1 dan 2', undefined],
  ['Bab 3: 45 kapal baru', 'Tidak ada dalam kutipan yang dirujuk: 45.'],
  ['Bagian 30% untuk nelayan', 'Tidak ada dalam kutipan yang dirujuk: 30%.'],
])('a heading may number a part of its document: %s', (text, problem) => {
  const passages = ['Tangkapan ikan terus naik.']
  expect(checked({ kind: 'heading', text }, passages, { language: 'id' }).problem).toBe(problem)
})

test('“persennya” is a percentage', () => {
  const passages = ['Sebanyak 62,5 persen tangkapan diekspor.']
  const { problem } = checked('Dari tangkapan itu, 62,5 persennya diekspor.', passages, {
    language: 'id',
  })
  expect(problem).toBeUndefined()
})

test('an abbreviation in a label’s brackets does not keep an outflow from being stated plainly', async () => {
  const flows = await tableOf(
    '(Dollars in millions)',
    ',2031,2030',
    'Purchases of vessels (P&V),(312),(288)',
    'Sales of vessels,41,37',
  )

  expect(checked('Purchases of vessels were $312 million in 2031.', [flows]).status).toBe('open')
})

describe('a length of time', () => {
  const fares = (length) =>
    tableOf(
      '(Dollars in millions)',
      `,${length} Ended June 2031,${length} Ended June 2030`,
      'Fares,640,600',
      'Freight,85,90',
    )

  test.each(['twelve months', '52 weeks'])('is no change between cells: %s', async (length) => {
    const claim = `Fares rose from $600 million in the ${length} ended June 2030 to $640 million in the ${length} ended June 2031.`
    expect(checked(claim, [await fares(length)]).problem).toBeUndefined()
  })

  test('that names a period is left to the editor where the passages give only dates', () => {
    const passages = ['Note 6 - Docks\nDock fees were $8 million from January to June 2031.']
    const claim = 'Dock fees were $8 million in the six months to June 2031.'
    expect(checked(claim, passages)).toMatchObject({
      problem: undefined,
      asked: expect.stringContaining('The passages do not say “six months”.'),
    })
  })

  test('is refused where the passages give another, or it names no period', async () => {
    const claim = 'Fares were $640 million in the nine months ended June 2031.'
    expect(checked(claim, [await fares('Three Months')]).problem).toContain('nine months')
    const lease = ['The lease was extended to June 2031.']
    expect(checked('The lease was extended by six months to June 2031.', lease).status).toBe(
      'refused',
    )
  })

  test('may count a table’s years in digits', () => {
    const statusOf = (years) =>
      checked(`Vessels and equipment averaged $4,145 million across the ${years} years.`, [results])
        .status
    expect([2, 5].map(statusOf)).toEqual(['open', 'refused'])
  })

  test('is still held against a cell that is one', async () => {
    const waits = await tableOf(
      'Waits in the last 12 months',
      ',2031,2030',
      'Refit (months),7,9',
      'Survey (months),2,3',
    )
    expect(checked('Refit was 12 months in 2031.', [waits]).status).toBe('refused')
  })
})

describe('rates', () => {
  test('a fall may be said far ahead of its figure', async () => {
    const effects = await tableOf(',2031,2030', 'Fuel,(2.6)%,1.1%', 'Fares,0.9%,0.4%')
    const claim = (verb) =>
      `Fuel ${verb} the ferry line's 2031 operating margin on all of its routes by a net 2.6 points.`
    expect(checked(claim('reduced'), [effects]).status).toBe('open')
    expect(checked(claim('raised'), [effects]).status).toBe('refused')
  })

  test.each([
    ['Storms lowered the operating margin by 0.4 percent.', 'open'],
    ['Storms lowered the operating margin to 0.4 percent.', 'refused'],
    ['The operating margin rose by 0.4 percent after storms.', 'refused'],
    ['Storms lowered sales by 0.4 percent.', 'refused'],
  ])('points against “%s” are %s', (passage, status) => {
    const claim = 'The operating margin fell by 0.4 points after storms.'
    expect(checked(claim, [passage]).status).toBe(status)
  })

  test('the % of a first row holds for its column, beside amounts in dollars', async () => {
    const taxes = await tableOf(
      '(Dollars in millions)',
      ',2031 Amount,2031 Rate',
      'Statutory tax,$220,22.0%',
      'Port credits,(35),(3.5)',
    )
    const statusOf = (figure) => checked(`Port credits were ${figure} in 2031.`, [taxes]).status
    expect(statusOf('-3.5%')).not.toBe('refused')
    expect(['-$3.5 million', '-35%'].map(statusOf)).toEqual(['refused', 'refused'])
  })

  test.each(['Load', 'Load (%)'])(
    'a workbook’s bare number among percentages is not one: %s',
    async (heading) => {
      const percent = (value) => `<c s="1"><v>${value}</v></c>`
      const rows = [
        ['Route', heading],
        ['Alor', percent(0.45)],
        ['Rote', 0.6],
        ['Sabu', percent(0.7)],
      ]
      const { excerpts } = await readOne('a.xlsx', workbook({ Routes: sheet(rows) }))
      for (const figure of ['0.6%', '60%'])
        expect(checked(`The load of Rote was ${figure}.`, excerpts)).toMatchObject({
          status: 'open',
          asked: expect.stringContaining('It has 0.6 (row'),
        })
      expect(checked('The load of Rote was 6%.', excerpts).status).toBe('refused')
      expect(checked('The load of Sabu was 70%.', excerpts).status).toBe('matched')
    },
  )
})

describe('a name that could be an amount', () => {
  const text = 'The fleet is old.'
  const heading = { kind: 'heading', text: 'Why 7K needs new ships' }

  test.each([
    { location: 'a.pdf', title: 'Annual report - 7K Lines' },
    { location: 'filings/7K_2031.pdf', title: 'Annual report' },
  ])('is a name if its source is called that: $location', (called) => {
    const passage = { text, source: called }
    expect(checked('The fleet of 7K is old.', [passage]).figures).toEqual([])
    expect(checked(heading, [], { uncited: [passage] }).figures).toEqual([])
    expect(checked('The fleet has 7K seats.', [text], { uncited: [passage] }).status).toBe(
      'refused',
    )
  })
})

describe('what the editor is shown', () => {
  test.each(['S&M', 'Selling'])(
    'a cell that has the figure, and no ratio that rounds to it: %s',
    async (name) => {
      const costs = await tableOf(
        ',2031,2030',
        'Sales and marketing (S&M),30.1%,19.9%',
        'Crew and related costs,6.0,6.2',
        'Fuel,41.0,40.0',
      )
      const claim = `${name} rose to 30.1% of revenue in 2031 from 19.9% in 2030, on costs related to a launch.`
      expect(checked(claim, [costs]).asked).toContain(
        '19.9% (row “Sales and marketing (S&M)”, column “2030”)',
      )
    },
  )

  test('a threshold of the request is asked about as one', async () => {
    const routes = await tableOf(',2031', 'Alor,130', 'Rote,370', 'Total,500')
    const { asked, status } = checked(
      'Alor made up more than 20% of the total in 2031 fares.',
      [routes],
      {
        askerWords: ['Which routes bring in over 20% of fares?'],
      },
    )
    expect(status).toBe('open')
    expect(asked).toMatch(/^20% is a threshold from the request\./)
  })

  test('a long sentence is quoted with its opening and its figure', () => {
    const long = `The firm bought the Batam yard, ${'which builds and mends ships of many kinds, '.repeat(7)}for $64 million in cash.`
    const { asked } = checked('A takeover cost $64 million.', [long])
    expect(asked).toMatch(/“The firm bought the Batam yard, .*… .* for \$64 million in cash\.”/)
  })
})
