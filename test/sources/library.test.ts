import { symlink, truncate } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readLibrary } from '../../src/sources/library.ts'
import { folderWith, readOne } from './support.ts'

async function locationsIn(...folders: string[]): Promise<string[]> {
  return (await readLibrary(folders)).documents.map(({ source }) => source.location)
}

test('files are found in subfolders, and hidden and lock files are passed over', async () => {
  const folder = await folderWith({
    'a/b/C.MD': 'Satu.',
    '.git/x.md': 'Dua.',
    '~$laporan.docx': '',
    'Thumbs.db': '',
  })
  expect(await readLibrary([folder])).toMatchObject({
    documents: [{ source: { location: 'a/b/C.MD' } }],
    skipped: [],
  })
})

test('files of the same name in several folders stay apart', async () => {
  const root = await folderWith({ 'a/docs/x.md': '1', 'b/docs/x.md': '2', 'notes/x.md': '3' })
  const folders = ['a/docs', 'b/docs', 'notes'].map((folder) => join(root, folder))
  expect(await locationsIn(...folders)).toEqual(['a/docs/x.md', 'b/docs/x.md', 'notes/x.md'])
})

test('a file is read once, despite a circular link or a folder named twice', async () => {
  const folder = await folderWith({ 'x.md': 'Satu.' })
  await symlink(folder, join(folder, 'loop'))
  expect(await locationsIn(folder, `${folder}/`)).toEqual(['x.md'])
})

test('each unreadable file is reported with its cause, and the rest are read', async () => {
  const folder = await folderWith({
    'big.txt': '',
    'cut.pdf': '%PDF-1.7\n1 0 obj',
    'empty.md': '',
    'good.md': 'Satu.',
    'latin.txt': Buffer.from('Café', 'latin1'),
    'sheet.xlsx': 'PK',
    'unmarked.txt': Buffer.from('Laba naik.', 'utf16le'),
  })
  await truncate(join(folder, 'big.txt'), 51 * 1024 * 1024)
  await symlink(join(folder, 'nowhere'), join(folder, 'link.md'))
  const { documents, skipped } = await readLibrary([folder])
  expect(documents).toHaveLength(1)
  expect(Object.fromEntries(skipped.map(({ location, cause }) => [location, cause]))).toEqual({
    'big.txt': 'too-large',
    'cut.pdf': 'damaged',
    'empty.md': 'no-text',
    'latin.txt': 'encoding',
    'link.md': 'damaged',
    'sheet.xlsx': 'unsupported',
    'unmarked.txt': 'encoding',
  })
})

test('a title comes from the first heading, else the name, and no date is made up', async () => {
  expect((await readOne('a.md', '# Laba\n\nNaik.')).source).toEqual({
    location: 'a.md',
    title: 'Laba',
  })
  expect((await readOne('rapat.txt', 'Naik.')).source).toEqual({
    location: 'rapat.txt',
    title: 'rapat',
  })
})
