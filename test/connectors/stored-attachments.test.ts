import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { packDocument, unpackDocument } from '../../src/connectors/attachments/stored.ts'
import { passagesOf } from '../../src/documents/passages.ts'

const source = { location: 'a.xlsx', title: 'a' }

test('every row that release 0.1.0 stored is in a passage, under its heading and its name', async () => {
  const cells = Array.from({ length: 80 }, (_, n) => ({ heading: `Bulan ${n}`, text: `${n}00` }))
  const long = [{ heading: 'Kota', text: 'Palu' }, ...cells]
  const rows = Array.from({ length: 1200 }, (_, n) => ({
    kind: 'row',
    text: `Kota: K${n}; Ton: 1`,
  }))
  const blocks = [
    { kind: 'heading', text: 'Panen' },
    ...rows,
    { kind: 'row', text: '', cells: long },
  ]
  const document = await unpackDocument(gzipSync(JSON.stringify({ source, blocks })))
  const texts = [...passagesOf(document)].map(({ excerpt }) => excerpt.text)
  const lines = texts.flatMap((text) => text.split('\n'))

  expect(texts.filter((text) => !text.startsWith('Panen\n'))).toEqual([])
  expect(lines.filter((line) => line.endsWith('Ton: 1'))).toEqual(rows.map(({ text }) => text))
  expect(lines.at(-1)).toMatch(/^Kota: Palu; .*Bulan 79: 7900$/)
  expect(await unpackDocument(await packDocument(document))).toEqual(document)
})
