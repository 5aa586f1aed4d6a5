import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { callCli, startCli } from '../support/cli.ts'
import { newFolder } from '../support/folders.ts'

test('riset search answers each line of its input, and names unread files apart', async () => {
  const folder = newFolder({ 'a.md': '# Laporan\n\nLaba naik.', 'film.mp4': '' })
  const { child, ended } = startCli(['search', '--offline', '--json', '--library', folder])
  child.stdin.end('\ufefflaba\r\n\r\n  \r\nresep rendang\r\n???')
  const { code, stdout, stderr } = await ended
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { query: 'laba', hits: [{ location: 'a.md', title: 'Laporan', text: 'Laporan\nLaba naik.' }] },
    { query: 'resep rendang', hits: [] },
    { query: '???', hits: [] },
  ])
  expect([code, stderr]).toEqual([0, 'riset: film.mp4 was not read: unsupported\n'])
})

test('riset search shows a person the file and the page', async () => {
  const query = 'Which regulation promotes electric vehicles?'
  const { stdout } = await callCli([
    'search',
    '--offline',
    '--library',
    resolve('examples/library'),
    query,
  ])
  expect(stdout).toMatch(/^ 1\. .*ev-briefing-2024\.pdf, page 2/m)
})
