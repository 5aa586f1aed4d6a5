import { describe, expect, test } from 'vitest'
import { SettingError } from '../../src/lib/errors.ts'
import { newFolder } from '../support/folders.ts'
import { locationsOf, searchWith } from './support.ts'

describe('the sample library', async () => {
  const search = await searchWith({ RISET_LIBRARY: 'examples/library' })

  test.each(['adopsi kendaraan listrik di Indonesia', 'electric vehicle adoption in Indonesia'])(
    'answers "%s" from several dated documents, without their notices',
    async (topic) => {
      const result = await search(topic)
      expect(new Set(locationsOf(result)).size).toBeGreaterThan(1)
      expect(result).toMatchObject({ places: [{ name: 'library' }], skipped: [] })
      for (const { text, source } of result.excerpts) {
        expect(text).not.toMatch(/hanya contoh|only a sample/)
        expect(source.date).toMatch(/^202/)
      }
    },
  )

  test.each(['resep rendang di Indonesia', 'harga beras di Indonesia tahun 2023', 'apa itu?'])(
    'has nothing on "%s"',
    async (topic) => expect((await search(topic)).excerpts).toEqual([]),
  )

  test.each([
    [
      'Untuk rapat direksi minggu depan, tolong cari jumlah transaksi pengisian daya di SPKLU',
      '119.600',
    ],
    ['Berapa unit Wuling yang terjual?', 'Merek: Wuling; Unit: 626'],
    ['prospek investasi mobil listrik', 'mobil listrik'],
  ])('puts the answer to "%s" first', async (question, answer) => {
    expect((await search(question)).excerpts[0]?.text).toContain(answer)
  })

  test('gives the page of a PDF, and no more passages than were asked for', async () => {
    const { excerpts } = await search('Which regulation promotes electric vehicles?', { limit: 1 })
    expect(excerpts).toMatchObject([{ page: 2, source: { location: 'ev-briefing-2024.pdf' } }])
  })
})

test('of two like passages, the one whose title matches comes first', async () => {
  const titled = (title: string) => `---\ntitle: ${title}\n---\nHarga ekspor naik.`
  const folder = newFolder({ 'a.md': titled('Kopi'), 'b.md': titled('Nikel') })
  const search = await searchWith({ RISET_LIBRARY: folder })
  expect(locationsOf(await search('harga ekspor nikel'))[0]).toBe('b.md')
})

test('a search that may not use the library reveals nothing of it', async () => {
  const folder = newFolder({ 'a.md': 'Laba naik.', 'rahasia.xlsx': '' })
  const search = await searchWith({ RISET_LIBRARY: folder })
  expect(await search('laba')).toMatchObject({ excerpts: [{}], skipped: [{}] })
  expect(await search('laba', { mayUse: ({ id }) => id !== 'library' })).toEqual({
    excerpts: [],
    places: [],
    skipped: [],
    documents: [],
    restsOn: [],
  })
})

test.each([
  [
    { RISET_LIBRARY: 'no/such/folder' },
    /RISET_LIBRARY names no\/such\/folder, which does not exist/,
  ],
  [{ RISET_SEARCH: 'bing' }, /bing.*tavily, brave, searxng, openai, anthropic, wikipedia/],
  [{ RISET_SEARCH: 'tavily' }, /TAVILY_API_KEY is missing/],
])('the setting %o is refused at the start', async (environment, message) => {
  const opening = searchWith(environment)
  await expect(opening).rejects.toThrow(SettingError)
  await expect(opening).rejects.toThrow(message)
})
