import fc from 'fast-check'
import { expect, test } from 'vitest'
import { coverageOf } from '../../src/documents/coverage.ts'
import { documentOf } from '../../src/documents/document.ts'
import { asRanges, charactersOf, inOrder, inParts } from '../../src/documents/parts.ts'

const source = { location: 'book.pdf', title: 'Book' }
const onPage = (page, text) => ({ kind: 'paragraph', page, text: text.padEnd(300, '.') })

test('parts hold every passage once and in order, and are neither too long nor needlessly many', () => {
  const sizes = fc.array(
    fc.array(fc.integer({ min: 1, max: 600 }), { minLength: 1, maxLength: 40 }),
  )
  const property = fc.property(sizes, (chapters) => {
    const placed = chapters.flatMap((lengths, at) =>
      lengths.map((length) => ({
        chapter: `c${at}`,
        excerpt: { source: { location: 'a.md' }, text: 'x'.repeat(length) },
      })),
    )
    const parts = inParts(placed, 3000)
    const needed = chapters.map((lengths) => Math.ceil(lengths.reduce((a, b) => a + b) / 3000))

    expect(parts.flat()).toEqual(placed)
    expect(Math.max(0, ...parts.map(charactersOf))).toBeLessThanOrEqual(3000 + 600)
    expect(parts.length).toBeLessThanOrEqual(needed.reduce((a, b) => a + b, 0))
  })
  fc.assert(property, { seed: 1, numRuns: 60 })
})

test('a page counts as read only when all of it was seen, and a scan that was not read never does', async () => {
  const blocks = [onPage(1, 'One'), onPage(1, 'Two'), onPage(2, 'Three')]
  const document = { source, blocks, pageCount: 4, scannedPages: [4] }
  const all = (await inOrder(document)).map(({ excerpt }) => excerpt)

  expect(await coverageOf(document, all.slice(1))).toMatchObject({ read: 1, partly: 1, total: 4 })
  expect(await coverageOf(document, all)).toMatchObject({ read: 3, partly: 0, total: 4 })
})

test('pages are named in ranges', () => {
  expect(asRanges([9, 3, 4, 5, 11, 12])).toBe('3–5, 9, 11–12')
})

test('a cover that OCR has misread does not name a document whose other pages have text', () => {
  const cover = { kind: 'heading', page: 1, text: 'ANNUAL REP0RF', isOcr: true }
  const pages = [{ kind: 'heading', page: 2, text: 'Annual Report' }, onPage(2, 'Sales rose')]

  expect(documentOf({ blocks: [cover, ...pages] }, 'a.pdf', 'a').source.title).toBe('Annual Report')
  expect(documentOf({ blocks: [cover] }, 'a.pdf', 'a').source.title).toBe('ANNUAL REP0RF')
})
