import { describe, expect, test } from 'vitest'
import { sheet, workbook } from '../../documents/office-files.ts'
import { readOne } from '../../documents/reading.ts'
import { becomes, passagesIn, replayOn, writing } from './replaying.ts'

const FERRY = `Ferry results
(Dollars in millions)
,2031,2030
Net sales,"8,412","7,905"
Fuel,"1,200","1,310"
Wages,640,610
Gain on disposals,(37),22`
const SALES = 'Net sales were $8,412 million in 2031.'
const ferry = (statement, from, to) =>
  becomes('ferry.csv', FERRY, statement, FERRY.replace(from, to))
const grid = (...rows) =>
  rows
    .map((row, at) => `| ${row} |${at === 0 ? `\n|${'-|'.repeat(row.split('|').length)}` : ''}`)
    .join('\n')

describe('a cell is found by its labels', () => {
  test.each([
    ['a row is inserted', 'Net sales', 'Grants,5,6\nNet sales'],
    ['another cell is revised', '7,905', '7,999'],
    ['its notation changes', '"8,412"', '8412.00'],
    ['it gains a currency sign', '"8,412"', '"$8,412"'],
    ['its label gains a footnote mark', 'Net sales', 'Net Sales (1)'],
    ['its heading gains a note', ',2031,', ',2031 (restated),'],
    ['its title is reworded', 'Ferry results', 'Results of the ferries'],
    ['its columns change places', /^(.*?),("[^"]+"|[^,\n]+),("[^"]+"|[^,\n]+)$/gm, '$1,$3,$2'],
    ['a year is added', /,2031.*/s, ',2032,2031\nNet sales,"9,001","8,412"\nFuel,990,"1,200"'],
    [
      'it is restated in thousands',
      /millions.*/s,
      'thousands)\n,2031\nNet sales,"8,412,000"\nFuel,"1,200,000"',
    ],
  ])('and holds when %s', async (_, from, to) => {
    expect(await ferry(SALES, from, to)).toMatchObject({ status: 'holds' })
  })

  test('in a sheet that was renamed and moved behind a twin', async () => {
    const rows = (a, b) =>
      sheet([
        ['Port', '2030', '2031'],
        ['Ambon', a, b],
        ['Bitung', a + 7, b + 9],
      ])
    const then = workbook({ Cargo: rows(410, 455), Fuel: rows(120, 131) })
    const claim = { text: 'Ambon handled 455 in 2031.', from: '455' }
    const moved = (value) =>
      workbook({ Fuel: rows(120, 131), Freight: rows(410, 455).replace('>455<', `>${value}<`) })

    expect(await becomes('ports.xlsx', then, claim, moved(455))).toMatchObject({ status: 'holds' })
    expect(await becomes('ports.xlsx', then, claim, moved(470))).toMatchObject({
      now: 'Ambon handled 470 in 2031.',
    })
    const deleted = workbook({ Fuel: rows(120, 131) })
    expect(await becomes('ports.xlsx', then, claim, deleted)).toMatchObject({
      status: 'uncheckable',
    })
  })

  test('in a table that has moved to the page of its namesake', async () => {
    const table = async (a, page) => {
      const { document } = await readOne(
        'a.md',
        `# Segment\n\n${grid('Item | 2030 | 2031', `Sales | ${a} | ${a + 5}`, `Costs | ${a - 9} | ${a - 7}`)}`,
      )
      return document.blocks.map((block) => ({ ...block, page }))
    }
    const source = { location: 'a.pdf', title: 'Accounts' }
    const [passage] = await passagesIn({
      'a.md': `# Segment\n\n${grid('Item | 2030 | 2031', 'Sales | 300 | 305', 'Costs | 291 | 293')}`,
    })
    const json = writing([{ ...passage, source, page: 2 }], ['Sales were 305 in 2031.'])
    const blocks = [...(await table(700, 2)), ...(await table(300, 3))]

    expect(
      await replayOn(json, { 'a.pdf': { type: 'read', document: { source, blocks } } }),
    ).toMatchObject([{ status: 'holds' }])
  })

  test('when rows are renumbered, or an uncited word of its row changes', async () => {
    const then = 'No,Port,Agent,Calls\n1,Ambon,Sari,455\n2,Bitung,Budi,310'
    const claim = 'Bitung had 310 calls.'

    expect(
      await becomes(
        'p.csv',
        then,
        claim,
        'No,Port,Agent,Calls\n1,Aru,Eka,12\n2,Ambon,Sari,455\n3,Bitung,Budi,310',
      ),
    ).toMatchObject({ status: 'holds' })
    expect(await becomes('p.csv', then, claim, then.replace('Budi', 'Wati'))).toMatchObject({
      status: 'holds',
    })
  })
})

describe('a revised cell', () => {
  test('is a change from what to what, and the claim is written again', async () => {
    expect(await ferry(SALES, '8,412', '8,530')).toEqual({
      text: SALES,
      status: 'changed',
      reason: 'Net sales, 2031: 8,412 million is now 8,530 million.',
      changes: [
        {
          label: 'Net sales, 2031',
          from: '8,412 million',
          to: '8,530 million',
          source: expect.objectContaining({ location: 'ferry.csv' }),
        },
      ],
      now: 'Net sales were $8,530 million in 2031.',
    })
  })

  test.each([
    ['Net sales were $8.4 billion in 2031.', '8,412', '8,430', undefined],
    [
      'Net sales were $8.4 billion in 2031.',
      '8,412',
      '8,470',
      'Net sales were $8.5 billion in 2031.',
    ],
    ['Net sales were about $8,400 million in 2031.', '8,412', '8,430', undefined],
    [
      'Net sales were about $8,400 million in 2031.',
      '8,412',
      '9,130',
      'Net sales were about $9,100 million in 2031.',
    ],
    [
      'Net sales were more than $8 billion in 2031.',
      '8,412',
      '7,950',
      'Net sales were more than $7.9 billion in 2031.',
    ],
    ['Fuel was $1,200 million in 2031.', '1,200', '1,210', 'Fuel was $1,210 million in 2031.'],
    [
      'Turnover came to $8,412 million in 2031.',
      '8,412',
      '8,530',
      'Turnover came to $8,530 million in 2031.',
    ],
    [
      'Gain on disposals was -$37 million in 2031.',
      '(37)',
      '12',
      'Gain on disposals was $12 million in 2031.',
    ],
    [SALES, 'millions', 'thousands', 'Net sales were $8.412 million in 2031.'],
  ])('counts at the precision of “%s”: %s to %s', async (claim, from, to, now) => {
    const replayed = await ferry(claim, from, to)

    expect([replayed.status, replayed.now]).toEqual([now ? 'changed' : 'holds', now])
  })

  test('is told in the report’s language and notation, also for a translation', async () => {
    const claim = 'Penjualan bersih mencapai US$8.412 juta pada 2031.'
    const replayed = await becomes('f.csv', FERRY, claim, FERRY.replace('8,412', '8,530'), {
      language: 'id',
    })

    expect(replayed.now).toBe('Penjualan bersih mencapai US$8.530 juta pada 2031.')
    expect(replayed.reason).toContain('kini menjadi')
  })

  test.each([
    ['its currency', 'Dollars', 'Euros', { from: 'USD 8,412 million', to: 'EUR 8,412 million' }],
    ['its figure with a word', '"8,412"', 'n/a', { to: 'n/a' }],
    ['nothing of its row', /Net sales.*\n/, '', { from: '8,412 million' }],
    ['nothing of its year', /^(.*?),("[^"]+"|[^,\n]+),/gm, '$1,', { from: '8,412 million' }],
  ])('has changed with %s', async (_, from, to, change) => {
    const replayed = await ferry(SALES, from, to)

    expect(replayed).toMatchObject({ status: 'changed', changes: [change] })
    expect([replayed.changes[0].to, replayed.now]).toEqual([change.to, undefined])
  })

  test('under another label is left to people', async () => {
    expect(await ferry(SALES, 'Net sales', 'Turnover')).toMatchObject({
      status: 'uncheckable',
      obstacle: 'unclear',
    })
  })

  test('is a change in a value of the report’s own table', async () => {
    const files = { 'p.csv': 'Port,Share 2031 (%)\nAmbon,13.5\nBitung,20.1' }
    const rows = [
      { cells: ['Ambon', '13.5'], cites: ['p1'] },
      { cells: ['Bitung', '20.1'], cites: ['p1'] },
    ]
    const sections = ['Share 2031 (%)', 'Share 2031'].map((name) => ({
      table: { columns: ['Port', name], rows },
    }))
    const json = writing(await passagesIn(files), ['Ambon has a share.'], { sections })
    const replayed = await replayOn(json, { 'p.csv': files['p.csv'].replace('20.1', '21.4') })

    expect(replayed.slice(1).map(({ status, now }) => now ?? status)).toEqual([
      'holds',
      'Port: Bitung; Share 2031 (%): 21.4',
      'holds',
      'Port: Bitung; Share 2031: 21.4',
    ])
  })
})

describe('rows with one label', () => {
  const OTHERS = 'Item,2031\nTea,410\nOther,57\nRice,930\nOther,83\nSalt,12'
  const others = (now) => becomes('o.csv', OTHERS, 'Other was 57 in 2031.', now)

  test.each([
    ['its twin is revised', OTHERS.replace('83', '90'), 'holds'],
    ['its twin is deleted', OTHERS.replace('Other,83\n', ''), 'holds'],
    ['it is revised', OTHERS.replace('57', '61'), '61'],
    ['it is deleted', OTHERS.replace('Other,57\n', ''), 'changed'],
    [
      'it is revised, and its twin takes its value',
      OTHERS.replace('57', '61').replace('83', '57'),
      'uncheckable',
    ],
    ['a twin is put before it', OTHERS.replace('Other,57', 'Other,9\nOther,57'), 'uncheckable'],
    [
      'the rows are sorted',
      'Item,2031\nRice,930\nTea,410\nOther,83\nOther,57\nSalt,12',
      'uncheckable',
    ],
  ])('are not mistaken when %s', async (_, now, expected) => {
    const { status, changes } = await others(now)

    expect(changes?.[0].to ?? status).toBe(expected)
  })

  test('are told apart by their sections', async () => {
    const then =
      'Item,2031,2030\nAssets:,,\nCash,410,400\nOther,57,50\nDebts:,,\nLoans,930,900\nOther,83,80'
    const claim = 'Other assets were 57 in 2031.'

    expect(await becomes('b.csv', then, claim, then.replace('57', '59'))).toMatchObject({
      changes: [{ to: '59' }],
    })
    expect(
      (await becomes('b.csv', then, claim, then.replace('Other,57,50\n', ''))).changes[0].to,
    ).toBeUndefined()
  })

  test('in a summary do not save the cited table’s revised cell', async () => {
    const table = grid('Item | 2030 | 2031', 'Sales | 300 | 305', 'Costs | 291 | 293')
    const file = (own) => `# Summary\n\n${table}\n\n# Accounts\n\n${own}`
    const claim = { text: 'Sales were 305 in 2031.', from: 'Accounts' }

    expect(
      await becomes('a.md', file(table), claim, file(table.replace('305', '311'))),
    ).toMatchObject({ changes: [{ to: '311' }] })
  })
})

test('a row that is hidden now cannot be checked, and is not gone', async () => {
  const rows = sheet([
    ['Port', '2031'],
    ['Ambon', 455],
    ['Bitung', 310],
    ['Aru', 12],
  ])
  const hidden = rows.replace('<row r="2"', '<row hidden="1" r="2"')

  expect(
    await becomes(
      'p.xlsx',
      workbook({ Ports: rows }),
      'Ambon had 455 in 2031.',
      workbook({ Ports: hidden }),
    ),
  ).toMatchObject({
    status: 'uncheckable',
    obstacle: 'unreachable',
    reason: expect.stringContaining('hidden rows'),
  })
})

describe('a calculation is done again', () => {
  const inputs = [
    { name: 'a', figure: '$7,905 million', label: 'Net sales 2030' },
    { name: 'b', figure: '$8,412 million', label: 'Net sales 2031' },
  ]
  const estimate = (text, more = {}) => ({
    kind: 'estimate',
    text,
    operation: 'growth',
    inputs,
    ...more,
  })
  const growth = estimate('Net sales {direction} {result} in 2031.')
  const projection = estimate('Net sales could reach {result} in 2032.', {
    operation: undefined,
    formula: 'b * (1 + g)',
    inputs: [inputs[1], { name: 'g', figure: '5%', label: 'growth', cites: [] }],
  })

  test.each([
    [growth, '8,530', 'Net sales rose 7.9% in 2031.'],
    [growth, '7,500', 'Net sales fell 5.1% in 2031.'],
    [growth, '8,413', 'holds'],
    [growth, '7,905', 'changed'],
    [{ ...growth, decimals: 2 }, '8,413', 'Net sales rose 6.43% in 2031.'],
    [
      estimate('Growth in net sales was {result} in 2031.'),
      '7,500',
      'Growth in net sales was -5.1% in 2031.',
    ],
    [
      estimate('Net sales saw an increase of {result} in 2031.', { operation: 'change' }),
      '7,500',
      'Net sales saw a decrease of $405 million in 2031.',
    ],
    [
      estimate('Net sales were $8,412 million in 2031, up {result}.'),
      '7,500',
      'Net sales were $7,500 million in 2031, down 5.1%.',
    ],
    [projection, '9,412', 'Net sales could reach $9.9 billion in 2032.'],
    ['Net sales rose 6.4% in 2031.', '8,530', 'Net sales rose 7.9% in 2031.'],
    ['Net sales rose 6.4% in 2031.', '7,500', 'changed'],
    [
      'The change in net sales was $507 million in 2031.',
      '7,500',
      'The change in net sales was -$405 million in 2031.',
    ],
    ['Net sales rose 6% in 2031.', '8,400', 'holds'],
    ['Net sales rose from $7,905 million in 2030 to $8,412 million in 2031.', '7,500', 'changed'],
  ])('%# from today’s inputs', async (statement, to, expected) => {
    const { status, now } = await ferry(statement, '8,412', to)

    expect(now ?? status).toBe(expected)
  })

  test('and its result is among the changes, with its sign', async () => {
    for (const statement of [growth, 'Net sales rose 6.4% in 2031.']) {
      const { changes } = await ferry(statement, '8,412', '7,500')

      expect(changes.map(({ from, to }) => [from, to])).toEqual([
        ['8,412 million', '7,500 million'],
        ['6.4%', '-5.1%'],
      ])
    }
  })

  test('in Indonesian', async () => {
    const then = 'Provinsi;2030;2031\nJambi;1.250,5;1.400,0\nRiau;980,5;990,1'
    const statement = estimate('Produksi Jambi {direction} {result} pada 2031.', {
      inputs: [
        { figure: '1.250,5', label: 'Jambi 2030' },
        { figure: '1.400,0', label: 'Jambi 2031' },
      ],
    })
    const { now } = await becomes('p.csv', then, statement, then.replace('1.400,0', '1.100,0'), {
      language: 'id',
    })

    expect(now).toBe('Produksi Jambi turun 12,0% pada 2031.')
  })
})

test.each([
  ['is restated in thousands', 'Passengers (thousands)', 'Strait route,4,5', { status: 'holds' }],
  ['gains a scale', 'Passengers (thousands)', 'Strait route,4000,5000', { status: 'changed' }],
  [
    'has a longer label and another figure',
    'Passengers',
    'Strait route (Merak),4000,4400',
    { changes: [{ to: '4400' }] },
  ],
  [
    'has another label and another figure',
    'Passengers',
    'Sunda crossing,4000,4400',
    { obstacle: 'unclear' },
  ],
])('a row that %s', async (_, corner, row, expected) => {
  const file = (first, own) => `${first},2030,2031\n${own}\nIsland route,880,910`
  const claim = 'The Strait route had 5000 passengers in 2031.'

  expect(
    await becomes('f.csv', file('Passengers', 'Strait route,4000,5000'), claim, file(corner, row)),
  ).toMatchObject(expected)
})

test.each([
  ['8,412', '7,100'],
  ['7,905', '9,905'],
])(
  'a fact whose direction turns has changed, and is not written anew: %s to %s',
  async (from, to) => {
    const { status, now } = await ferry('Net sales rose to $8,412 million in 2031.', from, to)

    expect([status, now]).toEqual(['changed', undefined])
  },
)
