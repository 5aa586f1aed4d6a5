import { type getDocumentProxy, getResolvedPDFJS } from 'unpdf'
import { z } from 'zod'
import type { Block, File } from '../document.ts'
import { type Line, linesOf, wordCount } from './pdf-lines.ts'
import { withoutMargins } from './pdf-margins.ts'

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>

/** PDF.js decodes each picture that it finds, which a long scanned annex has no time for. */
const MAX_SEARCH_MS = 10_000
/** More than a frame or a rule takes: a drawing, or text turned into outlines. */
const MAX_PATHS_WHEN_BLANK = 50
/** As many as a scanner's stamp has. */
const MAX_WORDS_ON_A_SCAN = 12
/** A header or a footer may be typed onto a scan, within this share of the page's height. */
const MARGIN = 0.13
const MAX_WORDS_WITH_MARGINS = 100
const MAX_SHARE_OF_A_LOGO = 0.08
/** An illustration beside a few words is smaller. */
const MIN_SHARE_OF_A_SCAN = 0.5

const Matrix = z.array(z.number()).catch([])

// Node 20 lacks this method. Without it, PDF.js stops listing a page's drawing at its first font.
if (!('transferToFixedLength' in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
    configurable: true,
    writable: true,
    value(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
      const copy = new Uint8Array(length)
      copy.set(new Uint8Array(this).subarray(0, length))
      return copy.buffer
    },
  })
}

interface Drawing {
  paths: number
  /** For each picture, the share of the page that it covers. */
  shares: number[]
}

interface Pages {
  pages: Line[][]
  /** The pictures that are still unread. */
  scannedPages: number[]
  /** Says of a block that OCR read it, if it did. */
  marked(block: Block): Block
}

/** Finds the pages that are pictures, and gives them the text that OCR has read, if it has run. */
export async function withScans(typed: Line[][], pdf: Pdf, scans?: File['scans']): Promise<Pages> {
  const { pages: pictures = await scansAmong(typed, pdf), recognized = {} } = scans ?? {}
  const scannedPages = pictures.filter((page) => !recognized[page])
  const read = withoutMargins(typed.map((_, index) => linesOf(recognized[index + 1] ?? [])))
  // OCR reads a page's typed words too. If it finds no others, as on a photo, the typed ones are exact.
  const isOcr = typed.map((lines, index) => wordsIn(read[index] ?? []) > wordsIn(lines))
  const pages = typed.map((lines, index) => {
    if (isOcr[index]) return read[index] ?? []
    const isStamp = wordsIn(lines) <= MAX_WORDS_ON_A_SCAN && scannedPages.includes(index + 1)
    return isStamp ? [] : lines
  })
  const marked = (block: Block): Block =>
    isOcr[(block.page ?? 0) - 1] ? { ...block, isOcr: true } : block
  return { pages, scannedPages, marked }
}

/** The numbers of the pages that are pictures. One with no text counts if time runs out. */
async function scansAmong(pages: Line[][], pdf: Pdf): Promise<number[]> {
  if (pages.every((lines) => lines.length === 0)) return pages.map((_, index) => index + 1)
  const deadline = performance.now() + MAX_SEARCH_MS
  const scans: number[] = []
  for (const [index, lines] of pages.entries()) {
    const words = wordsIn(lines)
    if (words > MAX_WORDS_WITH_MARGINS) continue
    const { height } = (await pdf.getPage(index + 1)).getViewport({ scale: 1 })
    const body = lines.filter(({ y }) => y > MARGIN * height && y < (1 - MARGIN) * height)
    if (wordsIn(body) > MAX_WORDS_ON_A_SCAN) continue
    const isLate = performance.now() > deadline
    if (isLate ? body.length === 0 : isScan(await drawingOf(index + 1, pdf), words))
      scans.push(index + 1)
  }
  return scans
}

function wordsIn(lines: Line[]): number {
  return lines.reduce((sum, line) => sum + wordCount(line), 0)
}

function isScan({ paths, shares }: Drawing, words: number): boolean {
  const covered = shares.reduce((sum, share) => sum + share, 0)
  if (words === 0) return paths > MAX_PATHS_WHEN_BLANK || covered > MAX_SHARE_OF_A_LOGO
  return covered >= MIN_SHARE_OF_A_SCAN
}

async function drawingOf(number: number, pdf: Pdf): Promise<Drawing> {
  const { OPS } = await getResolvedPDFJS()
  const names = new Map(Object.entries(OPS).map(([name, code]) => [code, name]))
  const page = await pdf.getPage(number)
  const { fnArray, argsArray } = await page.getOperatorList()
  const { width, height } = page.getViewport({ scale: 1 })
  const operations = fnArray.map((code) => names.get(code) ?? '')
  const shares = pictureAreasOf(operations, argsArray).map((area) => area / (width * height))
  page.cleanup()
  return { paths: operations.filter((name) => name === 'constructPath').length, shares }
}

/** A picture is a unit square, stretched by the transforms in force. */
function pictureAreasOf(operations: string[], operands: ArrayLike<unknown>[]): number[] {
  const areas: number[] = []
  const saved: number[] = []
  let area = 1
  operations.forEach((name, position) => {
    if (name === 'save' || name === 'paintFormXObjectBegin') saved.push(area)
    if (name === 'restore' || name === 'paintFormXObjectEnd') area = saved.pop() ?? area
    if (name === 'transform') area *= stretchOf(operands[position])
    if (name === 'paintFormXObjectBegin') area *= stretchOf(operands[position]?.[0])
    if (/^paint(?:Inline)?Image/.test(name)) areas.push(area)
  })
  return areas
}

function stretchOf(matrix: unknown): number {
  const [a = 1, b = 0, c = 0, d = 1] = Matrix.parse(Object.values(matrix ?? []))
  return Math.abs(a * d - b * c)
}
