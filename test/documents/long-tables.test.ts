import { expect, test } from 'vitest'
import { packDocument, unpackDocument } from '../../src/connectors/attachments/stored.ts'
import { documentOf } from '../../src/documents/document.ts'
import { isSameText } from '../../src/documents/likeness.ts'
import { passagesOf } from '../../src/documents/passages.ts'
import { readContent } from '../../src/documents/readers/read.ts'
import { byteLimitOf } from '../../src/documents/readers/registry.ts'
import { checkTableSize } from '../../src/documents/readers/size.ts'
import { passagesOf as watchedIn } from '../../src/documents/snapshots/page.ts'
import { withLongTablesPacked } from '../../src/documents/tables/long.ts'
import { tablesOf } from '../../src/documents/tables/named.ts'
import { verifyClaim } from '../../src/features/verify/claim.ts'
import { passageChooser } from '../../src/features/verify/rows.ts'
import { messages } from '../../src/i18n/messages.ts'
import { notRead, omissionsBehind } from '../../src/report/omissions.ts'
import { tablesIn } from './reading.ts'

const ROWS = Array.from({ length: 2500 }, (_, n) => `Depot ${n}x;1.25${1 + (n % 9)}`)
const read = (...last) =>
  readContent({ name: 'a.csv', bytes: Buffer.from(['Depot;Load', ...ROWS, ...last].join('\n')) })
const within = (lines, content) =>
  documentOf(withLongTablesPacked(content, { lines, characters: 1e7 }), 'a.csv', 'a')

test('packed rows are stored and come back as they were read', async () => {
  const content = await read('Ragged;1;250', 'Total;3.137')
  const document = await unpackDocument(await packDocument(within(2100, content)))
  expect(document.blocks.at(-1)).toMatchObject({ table: { rows: [] }, packed: { rowCount: 502 } })
  expect(tablesIn(document.blocks)).toEqual(tablesIn(content.blocks))
  expect(tablesOf(document).map(({ rowCount }) => rowCount)).toEqual([2502])
})

test('only as many tables are packed as must be, the longest first', async () => {
  const [short, long] = [await read(), await read(...ROWS)]
  const on = (sheet, { blocks }) => blocks.map((block) => ({ ...block, sheet }))
  const content = { blocks: [...on('Short', short), ...on('Long', long)] }
  expect(within(7502, content).omissions).toBeUndefined()
  expect(within(5000, content).omissions).toEqual([
    { cause: 'long-table', sheet: 'Long', rows: { searched: 2000, total: 5000 } },
  ])
})

test('the last row can settle a column’s decimal mark, or what it holds', async () => {
  const columnsOf = async (...last) => tablesOf(within(2100, await read(...last)))[0].columns
  expect((await columnsOf())[1]).toMatchObject({ isAmbiguous: true })
  expect((await columnsOf('Last;0.5'))[1]).toMatchObject({ decimalMark: '.' })
  expect((await columnsOf('Last;1.250,5'))[1]).toMatchObject({ decimalMark: ',' })
  const bytes = Buffer.from(['Depot;Load;Note', ...ROWS, 'Last;1;closed'].join('\n'))
  const [{ columns }] = tablesIn((await readContent({ name: 'a.csv', bytes })).blocks)
  expect(columns[2]).toEqual({ heading: 'Note', holds: 'labels' })
})

test('a passage of a long table says how many rows are searched, in both languages', async () => {
  const [{ excerpt }] = passagesOf(within(2100, await read()))
  const [en, id] = [messages.en, messages.id].map((words) =>
    notRead(omissionsBehind([excerpt]), words),
  )
  expect(en[0]).toContain(
    'a.csv (only the first 2,000 of 2,500 rows are searched; a query covers all)',
  )
  expect(id[0]).toContain('hanya 2.000 baris pertama dari 2.500')
})

test('packed rows keep two files apart, a watch from starting, and a claim from being refused', async () => {
  const [one, other] = [
    within(2100, await read('Last;7700')),
    within(2100, await read('Last;7800')),
  ]
  expect([one, other].map(({ blocks }) => isSameText(one.blocks, blocks))).toEqual([true, false])
  expect(() => watchedIn(one.blocks)).toThrow('too-large')
  const claim = 'Last had a load of 7700.'
  const { passages, unchecked } = passageChooser(one)(claim)
  expect(verifyClaim(claim, passages, 'en').status).toBe('refused')
  expect(verifyClaim(claim, passages, 'en', [unchecked]).status).toBe('open')
})

test('only tables have the higher limits', () => {
  const megabytes = ['a.CSV', 'a.tsv', 'a.xlsx', 'a.pdf', 'a.log'].map(
    (name) => byteLimitOf(name).maxBytes / 2 ** 20,
  )
  expect(megabytes).toEqual([200, 200, 200, 50, 50])
  expect(() => checkTableSize(2_000_000, 20_000_000)).not.toThrow()
  expect(() => checkTableSize(2_000_001, 1)).toThrow('table-too-large')
  expect(() => checkTableSize(1, 20_000_001)).toThrow('table-too-large')
})
