import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findSections, outlineOf } from '../../src/documents/outline.ts'
import { callCli } from '../support/cli.ts'
import { newFolder } from '../support/folders.ts'

const REPORT = `# Kopi
## Ekspor
Ekspor naik.
### Tujuan
| Negara | 2024 |
|-|-|
| Mesir | 48 |
## Harga
Harga turun.`

function read(...options) {
  const file = join(newFolder(), 'kopi.md')
  writeFileSync(file, REPORT)
  return callCli(['read', file, ...options])
}

test('a section is read with those under it, and no further', async () => {
  expect(JSON.parse((await read('--section', 'ekspor', '--json')).stdout)).toEqual({
    title: 'Kopi',
    pages: null,
    outline: [
      { title: 'Kopi', level: 1, page: null },
      { title: 'Ekspor', level: 2, page: null },
      { title: 'Tujuan', level: 3, page: null },
      { title: 'Harga', level: 2, page: null },
    ],
    text: '# Ekspor\n\nEkspor naik.\n\n# Tujuan\n\nNegara: Mesir; 2024: 48',
  })
})

test.each([
  [['--section', 'impor'], 'No section is called “impor”'],
  [['--page', '2'], 'has no pages'],
])('%j is refused with the cause', async (options, cause) => {
  expect(await read(...options)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) })
})

test('bookmarks make the outline, and each starts at its title', () => {
  const blocks = [
    ['Cover', 1],
    ['The end of the preface.', 2],
    ['1. Prices', 2],
    ['They rose.', 3],
    ['Nothing names this part.', 4],
  ].map(([text, page]) => ({ kind: 'paragraph', text, page }))
  const bookmarks = [
    ['Preface', 1],
    ['1 Prices', 2],
    ['Annex', 4],
  ].map(([title, page]) => ({ title, page, level: 1 }))
  const outline = outlineOf({ blocks, bookmarks })
  expect(findSections(outline, 'prices')).toMatchObject([{ start: 2, end: 4 }])
  expect(findSections(outline, 'annex')).toMatchObject([{ start: 4, end: 5 }])
})

test('a column that can be read two ways is told on stderr', async () => {
  const folder = newFolder({ 'a.csv': 'Item,Qty\nGaharu,1.250\nRotan,2.500\n' })

  expect((await callCli(['read', join(folder, 'a.csv')])).stderr).toContain('1.250 (Qty)')
})
