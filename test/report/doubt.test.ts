import { expect, test } from 'vitest'
import { verifyChosen, verifyClaim } from '../../src/features/verify/claim.ts'
import { passageChooser } from '../../src/features/verify/rows.ts'
import { readOne } from '../documents/reading.ts'

const ACCOUNTS =
  'Item,2024 ($),2023 ($)\nRevenue,500,400\nGross margin (%),41.5,40.2\nTax rate,21%,20%\nNet margin,12.5,11.1'
const REGIONS = 'Region,Revenue,Stores\nJava,1200,45\nBali,300,12'
const BY_REGION = `Revenue by region (Rp miliar)\n${REGIONS}`
const OVERVIEW = `Overview (Rp miliar)\n${REGIONS}`

test.each(
  [
    [ACCOUNTS, 'Gross margin was 41.5% in 2024.', 'matched'],
    [ACCOUNTS, 'Gross margin was $41.5 in 2024.', 'refused'],
    [ACCOUNTS, 'Net margin was 12.5% in 2024.', 'open'],
    [BY_REGION, 'Revenue in Java was Rp 1,200 billion.', 'matched'],
    [BY_REGION, 'Stores in Java were 45.', 'open'],
    [BY_REGION, 'Stores in Java were Rp 45 billion.', 'open'],
    [OVERVIEW, 'Java had 45 stores.', 'open'],
    [OVERVIEW, 'Java had 45 billion stores.', 'open'],
    [OVERVIEW, 'Stores in Java were 45.', 'open'],
    [OVERVIEW, 'Stores in Java were Rp 45 billion.', 'open'],
    [OVERVIEW, 'Stores in Java and Bali together were 57.', 'open'],
    [OVERVIEW, 'Stores in Java and Bali together were Rp 57 billion.', 'open'],
    [OVERVIEW, 'Stores in Java were 46.', 'refused'],
    [OVERVIEW.replace('Stores', 'Margin'), 'The margin in Java was 45%.', 'open'],
    [OVERVIEW.replace('Stores', 'Area'), 'The area in Java was 45 ha.', 'open'],
    [OVERVIEW.replace('Rp miliar', 'thousands'), 'Stores in Java were 45 thousand.', 'open'],
    [OVERVIEW.replace('Rp miliar', 'thousands'), 'Stores in Java were 45.', 'open'],
    [OVERVIEW.replace('Revenue,Stores', '2023,2024'), 'Java had Rp 45 billion in 2024.', 'matched'],
    [OVERVIEW, 'Revenue in Java was Rp 1,200.', 'refused'],
    ['Port,Share\nAmbon,45%\nBitung,35%\nAru,0.2', 'Aru’s share was 0.2%.', 'open'],
  ].map(([table, claim, status]) => ({ table, claim, status })),
)('under a unit that may not be its own, “$claim” is $status', async ({ table, claim, status }) => {
  expect(verifyClaim(claim, (await readOne('a.csv', table)).excerpts).status).toBe(status)
})

test('a title’s unit reaches the column that it names, and columns that are its parts', async () => {
  const currencies = async (table: string): Promise<unknown[]> =>
    (await readOne('a.csv', table)).cells.slice(0, 2).map(({ currency }) => currency)

  expect(await currencies(BY_REGION)).toEqual(['IDR', undefined])
  expect(await currencies(BY_REGION.replace('Revenue,Stores', 'Retail,Online'))).toEqual([
    'IDR',
    'IDR',
  ])
})

test.each([
  ['Fares and rooms together came to 2,365 in 2024.', 'open'],
  ['Fares and rooms together came to 2,465 in 2024.', 'refused'],
  ['Fares and food together came to 2,365 in 2024.', 'refused'],
])('over two tables, “%s” is %s', async (claim, status) => {
  const tableOf = (title: string, rows: string): string =>
    `# ${title}\n\n| Item | 2024 |\n|-|-|\n${rows}\n\n`
  const file =
    tableOf('Ferries', '| Fares | 1,520 |\n| Freight | 310 |') +
    tableOf('Hotels', '| Rooms | 845 |\n| Food | 122 |')

  expect(verifyClaim(claim, (await readOne('a.md', file)).excerpts).status).toBe(status)
})

test('in a table too long to add up, only a claim on a few named rows is refused', async () => {
  const rows = Array.from({ length: 402 }, (_, n) => `${n === 7 ? 'Aru' : 'Java'},${1001 + n}`)
  const { document } = await readOne('a.csv', ['Region,Amount', ...rows].join('\n'))
  const choose = passageChooser(document)
  const claims = [
    'The total amount was 483,003.',
    'Java sold 481,995.',
    'There were 402 orders.',
    'Aru sold 12,359.',
  ]

  expect(claims.map((claim) => verifyChosen(claim, [choose(claim)]).status)).toEqual([
    'open',
    'open',
    'open',
    'refused',
  ])
})
