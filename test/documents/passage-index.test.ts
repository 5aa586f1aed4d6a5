import { expect, test } from 'vitest'
import { addDocument, indexDocuments, removeDocument } from '../../src/documents/passage-index.ts'
import { rank } from '../../src/documents/ranking.ts'
import { readOne } from './reading.ts'

const documentOf = (location: string, text: string) => ({
  source: { location, title: '' },
  blocks: [{ kind: 'paragraph', text }],
})
const many = (length: number) =>
  Array.from({ length }, (_, n) =>
    documentOf(`${n}.md`, `Harga nikel ${'naik '.repeat(n % 7)}${n}`),
  )

test('several indexes are scored as one', async () => {
  const documents = many(600)
  const parts = [documents.slice(0, 5), documents.slice(5)].map(indexDocuments)
  const whole = rank('nikel naik 3', [await indexDocuments(documents)], 10)
  expect(whole[0].source.location).toBe('3.md')
  expect(rank('nikel naik 3', await Promise.all(parts), 10)).toEqual(whole)
})

test('after removals, an index answers as a fresh one does, and has shrunk', async () => {
  const index = await indexDocuments([])
  const documents = many(2000)
  const added = []
  for (const document of documents) added.push(await addDocument(index, document))
  for (const [n, document] of added.entries()) if (n % 10) await removeDocument(index, document)
  const fresh = await indexDocuments(documents.filter((_, n) => n % 10 === 0))
  expect(rank('nikel naik', [index], 300)).toEqual(rank('nikel naik', [fresh], 300))
  expect(index.segments.size).toBeLessThan(4)
})

test('the filter applies before the shortlist', async () => {
  const index = await indexDocuments(many(600))
  expect(rank('nikel naik', [index], 5, ({ location }) => location === '1.md')).toHaveLength(1)
})

test('a word that the stemmers miss still counts by its letters', async () => {
  const texts = ['Pabrik di Karawang dibuka.', 'Pabrik di Morowali dibuka.']
  const index = await indexDocuments(texts.map((text, n) => documentOf(`${n}.md`, text)))
  expect(rank('pabrik Morowalli dibuka', [index], 1)[0].text).toBe(texts[1])
})

test('one huge block loses no text, and shows only when it is whole', async () => {
  const text = Array.from({ length: 30_000 }, (_, n) => `Gerai ${n} sudah tutup.`).join(' ')
  const index = await indexDocuments([])
  const adding = addDocument(index, documentOf('a.txt', text))
  await new Promise(setImmediate)
  expect(rank('gerai 5', [index], 1)).toEqual([])
  expect((await adding).passages.map(({ excerpt }) => excerpt.text).join(' ')).toBe(text)
  expect(rank('gerai 29999', [index], 1)[0].text).toContain('Gerai 29999')
})

test('every passage of a very long table keeps its heading and caption', async () => {
  const rows = Array.from({ length: 9000 }, (_, n) => `| ${n} | 5 |`)
  const text = ['# Ritel', '', 'Tabel 3. Gerai', '', '| Gerai | Unit |', '|-|-|', ...rows].join(
    '\n',
  )
  const { document } = await readOne('a.md', text)
  const { passages } = await addDocument(await indexDocuments([]), document)
  const leads = passages.map(({ excerpt }) => excerpt.text.split('\nGerai:')[0])
  expect(new Set(leads)).toEqual(new Set(['Ritel\nTabel 3. Gerai']))
})
