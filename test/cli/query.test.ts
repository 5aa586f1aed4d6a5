import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { callCli } from '../support/cli.ts'
import { newFolder } from '../support/folders.ts'

function query(...options) {
  const file = join(newFolder(), 'kopi.csv')
  writeFileSync(file, 'Negara;Ekspor (ton)\nMesir;1.250\nJepang;43.188\nItalia;900\nJumlah;45.338')
  return callCli(['query', file, ...options])
}

test('a file’s tables are listed', async () => {
  expect(JSON.parse((await query('--json')).stdout).tables).toMatchObject([
    {
      name: 'kopi',
      rows: 3,
      columns: [
        { name: 'negara', type: 'VARCHAR', unit: null },
        { name: 'ekspor_ton', type: 'BIGINT', unit: 'ton' },
      ],
    },
  ])
})

test('a person may use constants, numbers are numbers, and a cut result says so', async () => {
  const text = 'select negara, sum(ekspor_ton) over () * 1.11 as x, null as y from kopi'
  const { stdout, stderr } = await query('--sql', text, '--json', '--max-rows', '1')
  expect(JSON.parse(stdout)).toMatchObject({
    columns: ['negara', 'x', 'y'],
    rows: [['Mesir', 50325.18, null]],
    rowCount: 3,
    isCut: true,
  })
  expect(stderr).toMatch(/“Jumlah”[\s\S]*first 1 of 3 rows/)
})

test('nothing that a terminal obeys is printed', async () => {
  const { stdout } = await query('--sql', 'select \'a\u001b[2Jb\' as "c\u0007"')
  expect(stdout).toBe('c\na [2Jb\n')
})

test('a query that is refused exits with 2', async () => {
  expect(await query('--sql', 'drop table kopi', '--json')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('one SELECT'),
  })
})
