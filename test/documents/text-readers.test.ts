import { describe, expect, test } from 'vitest'
import { readOne } from './reading.ts'

describe.each(['a.md', 'a.txt'])('%s', (name) => {
  const body = 'Laba café naik menjadi Rp 1.250,5 miliar.'
  const clean = `---\ntitle: Laba\ndate: 17 Juni 2024\npublisher: Tim\n---\n\n${body}\n`

  test.each([
    ['nothing unusual', clean],
    ['a byte-order mark', `\ufeff${clean}`],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
    ['Windows line ends', clean.replaceAll('\n', '\r\n')],
    ['hard-wrapped lines', clean.replace('Rp ', 'Rp\n')],
    ['decomposed accents', clean.normalize('NFD')],
    ['terminal colours', clean.replace('naik', '\x1b[32mnaik\x1b[0m')],
    ['a stray zero byte', clean.replace('naik ', 'naik\0 ')],
  ])('reads the same with %s', async (_, content) => {
    expect(await readOne(name, content)).toMatchObject({
      source: { title: 'Laba', date: '2024-06-17', publisher: 'Tim' },
      texts: [body],
    })
  })
})

test('front matter with an unquoted colon still gives its fields', async () => {
  const { source } = await readOne('a.md', '---\ntitle: Laba: 2024\ndate: 2024-06\n---\nNaik.')
  expect(source).toMatchObject({ title: 'Laba: 2024', date: '2024-06' })
})

test('Markdown loses its markup but keeps list numbers, tildes and table headings', async () => {
  const markdown = [
    '**Laba** [naik](https://a.example) 10~20 atau 30~40 ~~salah~~ persen.',
    '3. Tiga\n4. Empat',
    '| Tahun | Unit |\n|-|-|\n| 2024 | 77078 |',
  ]
  expect((await readOne('a.md', markdown.join('\n\n'))).texts).toEqual([
    'Laba naik 10~20 atau 30~40 persen.\n3. Tiga\n4. Empat',
    'Tahun: 2024; Unit: 77078',
  ])
})

test('in plain text an article starts a passage, but a wrapped mention of one does not', async () => {
  const law = 'Pasal 1\nIzin wajib.\nPasal 2\nSanksi diatur dalam\nPasal 9\nayat kedua.'
  expect((await readOne('a.txt', law)).texts).toEqual([
    'Pasal 1\nIzin wajib.',
    'Pasal 2\nSanksi diatur dalam Pasal 9 ayat kedua.',
  ])
})

test('short lines of plain text are not lost as headings', async () => {
  const lines = [...'ABCDEFG'].map((letter) => `Cabang ${letter} ${'ramai '.repeat(10)}sekali`)
  const { texts } = await readOne('a.txt', `${lines.join('\n\n')}\n\nSelesai.\n\nTanpa titik`)
  for (const line of [...lines, 'Tanpa titik']) expect(texts.join()).toContain(line)
})

test('a table pasted with tabs keeps its columns, even past an empty cell', async () => {
  expect((await readOne('a.txt', '\t2023\t2024\nBEV\t10\t20\nHEV\t\t30')).texts).toEqual([
    'BEV; 2023: 10; 2024: 20\nHEV; 2024: 30',
  ])
})

test.each(['', '-----------------------\n'])(
  'columns made with spaces are a table',
  async (rule) => {
    const rows = 'Bogor   11.000   13.500\nDepok            14.000'
    expect((await readOne('a.txt', `Kota    2023     2024\n${rule}${rows}`)).texts).toEqual([
      'Kota: Bogor; 2023: 11.000; 2024: 13.500\nKota: Depok; 2024: 14.000',
    ])
  },
)

test('in plain text, lines that end in figures stay rows', async () => {
  const rows = Array.from({ length: 80 }, (_, n) => `KEP. PULAU ${n}: 4.${n + 10}`)
  const { texts } = await readOne('a.txt', rows.join('\n'))

  expect(texts.flatMap((text) => text.split('\n'))).toEqual(rows)
})

test('two spaces after a full stop do not make a table', async () => {
  expect((await readOne('a.txt', 'Laba naik.  Omzet\nikut naik.  Bagus.')).texts).toEqual([
    'Laba naik. Omzet ikut naik. Bagus.',
  ])
})
