import { join } from 'node:path'
import { expect, test } from 'vitest'
import { callCli } from '../support/cli.ts'
import { newFolder } from '../support/folders.ts'

const FILES = { 'a.csv': 'City,Units\nMedan,5\nSolo,9', 'b.csv': 'City,Units\nSolo,9\nMedan,7' }

function compare(older, newer, ...options) {
  const folder = newFolder(FILES)
  return callCli(['compare', join(folder, older), join(folder, newer), ...options])
}

test('differences are counted and listed', async () => {
  const { code, stdout } = await compare('a.csv', 'b.csv')

  expect(code).toBe(0)
  expect(stdout).toMatch(
    /^Code found 1 difference .*\n1\. Cell changed \(Medan · Units\): “5” → “7”/,
  )
})

test('--json gives each one’s parts', async () => {
  const change = { type: 'changed', of: 'cell', row: 'Medan', column: 'Units', was: '5', now: '7' }

  expect(JSON.parse((await compare('a.csv', 'b.csv', '--json')).stdout)).toEqual({
    count: 1,
    differences: [{ ...change, old: {}, new: {} }],
  })
})

test('a file that is not there is named', async () => {
  expect(await compare('a.csv', 'c.csv')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('c.csv cannot be read'),
  })
})
