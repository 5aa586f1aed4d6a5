import { type getDocumentProxy, getResolvedPDFJS } from 'unpdf'
import { z } from 'zod'
import type { Block, File } from '../document.ts'
import { type Extent, type Line, linesOf, wordCount } from './pdf-lines.ts'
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
/** 8 by 3 centimetres, in points. A smaller picture holds no table or chart. */
const LEAST_PICTURE = { width: 226, height: 85 }
/** Where the text of a page's left and right column must be, as shares of its width. */
const COLUMNS = [
  { left: 0.2, right: 0.4 },
  { left: 0.6, right: 0.8 },
]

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

interface Box extends Extent {
  bottom: number
  top: number
}

interface Drawing {
  paths: number
  pictures: Box[]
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

/** The numbers of the pages that have a large picture among their typed text. */
export async function illustratedAmong(
  typed: Line[][],
  pdf: Pdf,
  bytes: Uint8Array,
): Promise<number[]> {
  // A picture's dictionary is never compressed or encrypted, so most files need no search.
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  if (!file.includes('/Height')) return []
  const deadline = performance.now() + MAX_SEARCH_MS
  const found: number[] = []
  for (const [index, lines] of typed.entries()) {
    if (performance.now() > deadline) break
    const [left = 0, bottom = 0, right = 0, top = 0] = (await pdf.getPage(index + 1)).view
    const margin = MARGIN * (top - bottom)
    const body = { left, right, bottom: bottom + margin, top: top - margin }
    if (lines.length === 0 || !hasRoomForPicture(lines, body)) continue
    const { pictures } = await drawingOf(index + 1, pdf)
    if (pictures.some((picture) => isIllustration(picture, lines, body))) found.push(index + 1)
  }
  return found
}

/** Listing a page's drawing takes longer than reading its text, so a page full of text is spared. */
function hasRoomForPicture(lines: Line[], body: Box): boolean {
  const at = (share: number): number => body.left + share * (body.right - body.left)
  return COLUMNS.some(({ left, right }) => {
    const column = { ...body, left: at(left), right: at(right) }
    const heights = linesOn(column, lines).map(({ y }) => y)
    const edges = [body.bottom, ...heights.sort((one, other) => one - other), body.top]
    return edges.some((y, index) => y - (edges[index - 1] ?? y) >= LEAST_PICTURE.height)
  })
}

/** A letterhead stands in a margin, and a background has the page's text on it. */
function isIllustration(picture: Box, lines: Line[], body: Box): boolean {
  const { left, right, bottom, top } = picture
  const middle = (bottom + top) / 2
  return (
    right - left >= LEAST_PICTURE.width &&
    top - bottom >= LEAST_PICTURE.height &&
    middle > body.bottom &&
    middle < body.top &&
    wordsIn(linesOn(picture, lines)) <= Math.min(MAX_WORDS_ON_A_SCAN, wordsIn(lines) / 2)
  )
}

function linesOn({ left, right, bottom, top }: Box, lines: Line[]): Line[] {
  return lines.filter(
    (one) => one.y > bottom && one.y < top && one.right > left && one.left < right,
  )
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
  const placings = placingsOf(operations, argsArray)
  page.cleanup()
  return {
    paths: operations.filter((name) => name === 'constructPath').length,
    pictures: placings.map(boxOf),
    shares: placings.map(
      ([a = 1, b = 0, c = 0, d = 1]) => Math.abs(a * d - b * c) / (width * height),
    ),
  }
}

/** A picture is a unit square, placed by the transforms in force. These are their matrices. */
function placingsOf(operations: string[], operands: ArrayLike<unknown>[]): number[][] {
  const placings: number[][] = []
  const saved: number[][] = []
  let matrix: number[] = []
  operations.forEach((name, position) => {
    if (name === 'save' || name === 'paintFormXObjectBegin') saved.push(matrix)
    if (name === 'restore' || name === 'paintFormXObjectEnd') matrix = saved.pop() ?? matrix
    if (name === 'transform') matrix = product(matrix, operands[position])
    if (name === 'paintFormXObjectBegin') matrix = product(matrix, operands[position]?.[0])
    if (/^paint(?:Inline)?Image/.test(name)) placings.push(matrix)
  })
  return placings
}

function product([a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: number[], inner: unknown): number[] {
  const [g = 1, h = 0, i = 0, j = 1, x = 0, y = 0] = Matrix.parse(Object.values(inner ?? []))
  return [
    a * g + c * h,
    b * g + d * h,
    a * i + c * j,
    b * i + d * j,
    a * x + c * y + e,
    b * x + d * y + f,
  ]
}

function boxOf([a = 1, b = 0, c = 0, d = 1, x = 0, y = 0]: number[]): Box {
  const across = [x, x + a, x + c, x + a + c]
  const up = [y, y + b, y + d, y + b + d]
  return {
    left: Math.min(...across),
    right: Math.max(...across),
    bottom: Math.min(...up),
    top: Math.max(...up),
  }
}
