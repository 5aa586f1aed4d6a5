import { expect, onTestFinished, test } from 'vitest'
import { createParser } from '../../src/documents/parser.ts'
import { tablesOf } from '../../src/documents/tables/named.ts'
import { rowsIn } from '../../src/documents/tables/packed.ts'
import { outsideWith, started } from '../connectors/web-support.ts'
import { officeFile, R, relations } from '../documents/office-files.ts'
import { callCli } from '../support/cli.ts'
import { startFakeSite } from '../support/fake-site.ts'
import { newFolder } from '../support/storage.ts'

test('a million rows at a person’s link are read to the last, though a search would refuse them', async () => {
  const rows = Array.from(
    { length: 1_000_000 },
    (_, n) => `Order ${n} of the northern depot;paid on delivery;1.250`,
  )
  const body = ['Order;Terms;Load', ...rows, 'Caf\u00e9;paid;0.5'].join('\n')
  const site = await started(startFakeSite())
  const url = site.serve('/orders.csv', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/csv' }).end(Buffer.from(body, 'latin1')),
  )
  const { read, readGiven } = outsideWith()
  await expect(read(url)).rejects.toMatchObject({ reason: 'too-large' })

  const document = await readGiven(url)
  const [{ rowCount, columns, blocks }] = tablesOf(document)
  expect([rowCount, columns[2].decimalMark]).toEqual([1_000_001, '.'])
  expect(rowsIn(blocks.at(-1))).toEqual([{ cells: ['Café', 'paid', '0.5'] }])
  expect(document.omissions).toEqual([
    { cause: 'long-table', rows: { searched: 2000, total: 1_000_001 } },
  ])
}, 120_000)

test('a workbook with too many cells is refused before they are parsed', async () => {
  const parser = createParser()
  onTestFinished(parser.close)
  const bytes = officeFile({
    'xl/workbook.xml': `<workbook ${R}><sheets><sheet name="A" sheetId="1" r:id="r0"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations(['worksheet', 'a.xml']),
    'xl/a.xml': `<worksheet><sheetData>${`<row>${'<c ></c>'.repeat(10)}</row>`.repeat(500_001)}</sheetData></worksheet>`,
  })
  await expect(parser.parse({ name: 'a.xlsx', bytes })).rejects.toMatchObject({
    reason: 'workbook-too-large',
  })
}, 60_000)

test('read and search say which rows they leave out, and a query covers them with no such note', async () => {
  const rows = Array.from({ length: 200_001 }, () => 'Depot,5')
  const cwd = newFolder({ 'long.csv': ['Name,Crates', ...rows, 'Harbour,7'].join('\n') })
  const call = (...args) => callCli(args, { RISET_DATA_DIR: newFolder() }, { cwd })
  expect((await call('read', 'long.csv')).stderr).toContain('198,002 later rows are left out')
  const search = await call('search', '--offline', '--library', cwd, 'harbour')
  expect(search.stderr).toContain('only the first 2,000 of 200,002 rows are searched')
  const query = await call('query', 'long.csv', '--sql', 'select sum(crates) from long')
  expect(query.stdout).toMatch(/1,?000,?012/)
  expect(query.stdout + query.stderr).not.toContain('searched')
}, 60_000)
