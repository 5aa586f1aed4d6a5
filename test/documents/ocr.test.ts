import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { PDFDocument } from 'pdf-lib'
import { afterAll, describe, expect, test, vi } from 'vitest'
import { type Recognized, textOf } from '../../src/documents/document.ts'
import { MAX_OCR_PAGES, readWithOcr } from '../../src/documents/ocr/read-scans.ts'
import { inLines } from '../../src/documents/ocr/runs.ts'
import { createParser } from '../../src/documents/parser.ts'
import { imageOn, pageCountOf } from '../../src/documents/readers/image-pages.ts'
import { readContent } from '../../src/documents/readers/read.ts'
import { cellsOf } from '../../src/report/tables/cell.ts'
import { runCli } from '../support/cli.ts'
import { newFolder } from '../support/folders.ts'
import { pngOf, screenshotOf, textAt } from '../support/pictures.ts'
import { tablesIn } from './reading.ts'

const parser = createParser()
afterAll(parser.close)

const FOOTER =
  'Dokumen ini telah ditandatangani secara elektronik dengan sertifikat yang diterbitkan oleh balai resmi milik negara'
const DOT = pngOf('', 1, 1, 'grey')

interface Page {
  picture?: Uint8Array
  /** In points, of a page of 400 by 400. */
  size?: number
  texts?: [text: string, y: number][]
}

async function pdfOf(pages: Page[]) {
  const pdf = await PDFDocument.create()
  for (const { picture, size = 400, texts = [] } of pages) {
    const page = pdf.addPage([400, 400])
    if (picture) page.drawImage(await pdf.embedPng(picture), { width: size, height: size })
    for (const [text, y] of texts) page.drawText(text, { x: 10, y, size: 6 })
  }
  return { bytes: await pdf.save(), name: 'a.pdf' }
}

function ruledTable(degrees: number) {
  const rows = [
    ['Provinsi', '2023', '2024'],
    ['Jawa Barat', '1.250,5', '1.310,2'],
    ['Sulawesi Utara', '980,4', '1.020,7'],
    ['Maluku', '415,9', '437,6'],
  ]
  const cells = rows.flatMap((row, r) =>
    row.map((text, c) => {
      const [x, y] = [100 + 200 * c, 300 + 44 * r]
      const box = `<rect x="${x}" y="${y}" width="200" height="44" stroke="black" stroke-width="2" fill="${r ? 'none' : '#9bd'}"/>`
      return box + textAt(text, x + 8, y + 31)
    }),
  )
  const title = textAt('Produksi jagung menurut provinsi (ribu ton)', 100, 270)
  return pngOf(
    `<g transform="rotate(${degrees} 400 400)">${title}${cells.join('')}</g>`,
    800,
    800,
    '#e8e4d8',
  )
}

describe('the engine', () => {
  test('reads a ruled table that was scanned sideways and askew, and marks only that page', async () => {
    const file = await pdfOf([{ texts: [['Laba naik.', 200]] }, { picture: ruledTable(92) }])
    const { blocks, scannedPages } = await parser.parseWithOcr(file)

    const cells = tablesIn(blocks).flatMap(cellsOf)
    expect(cells.map(({ value }) => value)).toEqual([1250.5, 1310.2, 980.4, 1020.7, 415.9, 437.6])
    expect(blocks.map(textOf).join('\n')).toContain('Sulawesi Utara; 2023: 980,4; 2024: 1.020,7')
    expect(new Set(blocks.map(({ page, isOcr }) => `${page} ${isOcr}`))).toEqual(
      new Set(['1 undefined', '2 true']),
    )
    expect(scannedPages).toBeUndefined()
  })

  test('finds no text in a picture of shapes, and calls a cut-off image damaged', async () => {
    const circles = Array.from({ length: 200 }, (_, n) => {
      return `<circle cx="${(n * n * 37) % 400}" cy="${(n * 91) % 300}" r="${3 + (n % 11)}"/>`
    })
    const bytes = pngOf(circles.join(''), 400, 300)
    const read = (some: Uint8Array) => parser.parseWithOcr({ bytes: some, name: 'a.png' })
    await expect(read(bytes)).rejects.toMatchObject({ reason: 'no-text' })
    await expect(read(bytes.subarray(0, 200))).rejects.toMatchObject({ reason: 'damaged' })
  })

  test('reads a dark screenshot for riset read, and leaves nothing in the working folder', async () => {
    const folder = newFolder({ 'a.png': screenshotOf('Inflation was 2.5% in March, lalu turun.') })
    const cwd = newFolder()
    const { stdout } = await runCli(['read', join(folder, 'a.png')], {}, cwd)
    expect(stdout).toContain('[read by OCR]\n\nInflation was 2.5% in March, lalu turun.')
    expect(readdirSync(cwd)).toEqual([])
  })

  test('gives up on a page that runs out of time', async () => {
    const hasty = createParser({ timeMs: 1 })
    const file = { bytes: DOT, name: 'a.png' }
    await expect(hasty.parseWithOcr(file)).rejects.toMatchObject({ reason: 'too-complex' })
    await hasty.close()
  })
})

describe('a page', () => {
  test('is a scan despite a typed footer, but not with only a logo or under a text layer', async () => {
    const file = await pdfOf([
      { picture: DOT, texts: [[FOOTER, 15]] },
      { picture: DOT, size: 60 },
      { picture: DOT, texts: [[FOOTER, 200]] },
    ])
    expect((await readContent(file)).scannedPages).toEqual([1])
  })

  test('keeps its typed words, unmarked, if OCR finds no others', async () => {
    const file = await pdfOf([{ picture: DOT, texts: [['Panen raya di Bali.', 200]] }])
    const content = await readWithOcr(file, { parse: readContent, readPage: async () => [] })
    expect(content.blocks).toEqual([{ kind: 'paragraph', text: 'Panen raya di Bali.', page: 1 }])
    expect(content.scannedPages).toBeUndefined()
  })

  test('in two columns is read one column after the other', () => {
    const runs = [0, 30, 60].flatMap((top) =>
      [0, 500].map((left) => {
        const box = { left, top, right: left + 400, bottom: top + 20 }
        return { ...box, baseline: top + 20, size: 20, letters: 30 }
      }),
    )
    expect(inLines(runs).map(([run]) => run?.left)).toEqual([0, 0, 0, 500, 500, 500])
  })
})

describe('a long scan', () => {
  const itemsOn = (page: number) => [
    { str: `Panen naik ${page * 7} ton.`, x: 10, y: 100 + page, width: 90, fontSize: 10 },
  ]
  const blank = (count: number) => pdfOf(Array.from({ length: count }, () => ({})))

  test('is read up to the cap, and the pages past it or illegible are named', async () => {
    const readPage = async ({ page }) =>
      page === 2 ? { cause: 'no-text' as const } : itemsOn(page)
    const onProgress = vi.fn()
    const file = await blank(MAX_OCR_PAGES + 2)
    const content = await readWithOcr(file, { parse: readContent, readPage }, { onProgress })
    expect(content.scannedPages).toEqual([2, MAX_OCR_PAGES + 1, MAX_OCR_PAGES + 2])
    expect(onProgress.mock.lastCall?.[0]).toMatchObject({ done: 100, total: 100 })
  })

  test('is taken up where it was left, or read for one page alone', async () => {
    const readPage = vi.fn(async ({ page }) => itemsOn(page))
    const recognized: Recognized = { 1: itemsOn(1) }
    await readWithOcr(await blank(3), { parse: readContent, readPage }, { recognized })
    await readWithOcr(await blank(9), { parse: readContent, readPage }, { page: 7 })
    expect(readPage.mock.calls.map(([{ page }]) => page)).toEqual([2, 3, 7])
  })

  test('is given up after three pages have run out of time', async () => {
    const readPage = vi.fn(async () => ({ cause: 'too-complex' as const }))
    const reading = readWithOcr(await blank(9), { parse: readContent, readPage })
    await expect(reading).rejects.toMatchObject({ reason: 'too-complex' })
    expect(readPage).toHaveBeenCalledTimes(3)
  })

  test('can be stopped', async () => {
    const stop = new AbortController()
    const onProgress = () => stop.abort(new Error('stopped'))
    const reading = parser.parseWithOcr(await blank(9), { signal: stop.signal, onProgress })
    await expect(reading).rejects.toThrow('stopped')
  })
})

describe('an image', () => {
  test('with too many pixels is refused before it is decoded', async () => {
    const bytes = Buffer.from(DOT)
    bytes.writeUInt32BE(20_000, 16)
    bytes.writeUInt32BE(20_000, 20)
    await expect(readContent({ bytes, name: 'a.png' })).rejects.toMatchObject({
      reason: 'too-large',
    })
  })

  test('gives its EXIF orientation', () => {
    const exif = '45786966 0000 49492a00 08000000 0100 1201 0300 01000000 06000000 00000000'
    const jpeg = `ffd8 ffe1 0022 ${exif} ffc0 000b 08 0010 0020 01 011100 ffd9`
    expect(imageOn(Buffer.from(jpeg.replaceAll(' ', ''), 'hex'), 1).orientation).toBe(6)
  })

  test('has a page for each of a TIFF’s directories, even if they lead in a circle', () => {
    const tiff = '49492a00 08000000 0000 0e000000 0000 08000000'
    expect(pageCountOf(Buffer.from(tiff.replaceAll(' ', ''), 'hex'))).toBe(2)
  })
})
