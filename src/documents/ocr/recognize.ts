import type { StructuredTextItem } from 'unpdf'
import { levellingAngle } from './angle.ts'
import { type Bitmap, median, transformed } from './bitmap.ts'
import { clearBands, eraseRules, lettersAmong, shapesIn, sizeOf, whitened } from './ink.ts'
import { itemsOf, legibilityOf, sureCharactersIn } from './items.ts'
import type { Bounds, Engine, TextLine } from './tesseract.ts'

/** A4 at 350 dots an inch. A larger picture is scaled down. */
export const MAX_PAGE_PIXELS = 12_000_000
/** The engine loses commas and points among smaller letters, and gains nothing from larger ones. */
const LETTER_PIXELS = { min: 22, max: 40 }
const MAX_ENLARGEMENT = 4
const MIN_LEGIBILITY = 0.4
const MIN_SURE_CHARACTERS = 6
/** A page with so many words, mostly illegible, has writing that was not read. A photo has fewer. */
const MIN_WORDS_OF_WRITING = 30
/** In letter sizes: three or four lines. */
const SAMPLE_HEIGHT = 7

/**
 * A page's text, placed as a PDF's is, with `points` to each pixel. It is empty for a picture with
 * no writing, and undefined for writing that cannot be made out.
 */
export function recognize(
  engine: Engine,
  picture: Bitmap,
  points?: number,
): StructuredTextItem[] | undefined {
  const { page, scale, letterSize } = prepared(picture)
  if (letterSize === 0) return []
  const upright = isUpsideDown(engine, page, letterSize) ? transformed(page, 180) : page
  const lines = engine.read(upright, hasColumns(engine.layOut(upright)) ? 'columns' : 'rows')
  if (legibilityOf(lines) < MIN_LEGIBILITY || sureCharactersIn(lines) < MIN_SURE_CHARACTERS) {
    const words = lines.flatMap((line) => line.words).filter(({ text }) => text.length > 3)
    return words.length >= MIN_WORDS_OF_WRITING ? undefined : []
  }
  return itemsOf(lines, upright.height, points && points / scale)
}

/** Dark letters of a good size, in level lines, on white, with no rules. */
function prepared(picture: Bitmap): { page: Bitmap; scale: number; letterSize: number } {
  const room = ({ pixels }: Bitmap): number => Math.sqrt(MAX_PAGE_PIXELS / pixels.length)
  const shrinking = Math.min(1, room(picture))
  const white = whitened(transformed(picture, 0, shrinking))
  const letters = lettersAmong(shapesIn(white))
  const found = median(letters.map(sizeOf))
  if (found === 0) return { page: white, scale: shrinking, letterSize: 0 }
  const wanted = Math.min(Math.max(found, LETTER_PIXELS.min), LETTER_PIXELS.max)
  const scale = Math.min(wanted / found, MAX_ENLARGEMENT, room(white))
  const page = transformed(white, levellingAngle(white, letters, found), scale)
  const letterSize = found * scale
  clearBands(page, letterSize)
  eraseRules(page, letterSize)
  return { page, scale: scale * shrinking, letterSize }
}

/** Tries the strip that has most letters, since reading a whole page the wrong way up is slow. */
function isUpsideDown(engine: Engine, page: Bitmap, letterSize: number): boolean {
  const { width, pixels } = page
  const height = Math.min(Math.round(SAMPLE_HEIGHT * letterSize), page.height)
  const tops = lettersAmong(shapesIn(page)).map(({ top }) => top)
  let best = { top: 0, count: 0 }
  let end = 0
  tops.forEach((top, start) => {
    while ((tops[end] ?? Infinity) < top + height - 2 * letterSize) end += 1
    if (end - start > best.count) best = { top, count: end - start }
  })
  const top = Math.max(0, Math.min(Math.round(best.top - letterSize / 2), page.height - height))
  const strip = { width, height, pixels: pixels.subarray(top * width, (top + height) * width) }
  const asItIs = engine.read(strip, 'rows')
  if (legibilityOf(asItIs) > 0.7) return false
  return sureCharactersIn(engine.read(transformed(strip, 180), 'rows')) > sureCharactersIn(asItIs)
}

/** Whether two blocks of running text stand side by side. A table's columns are narrow or have gaps. */
function hasColumns(blocks: TextLine[][]): boolean {
  const prose = blocks.filter((lines) => lines.filter(isRunningText).length >= 4)
  const sides = prose.map((lines) => lines.filter(isRunningText).map(({ bbox }) => bbox))
  const isBeside = (one: Bounds, other: Bounds): boolean =>
    one.x1 < other.x0 && one.y0 < other.y1 && other.y0 < one.y1
  return sides.some((left) =>
    sides.some((right) => left.filter((one) => right.some((other) => isBeside(one, other))).length >= 3),
  )
}

function isRunningText({ bbox, words }: TextLine): boolean {
  const height = bbox.y1 - bbox.y0
  const gaps = words.slice(1).map((word, index) => word.bbox.x0 - (words[index]?.bbox.x1 ?? 0))
  return bbox.x1 - bbox.x0 > 12 * height && gaps.every((gap) => gap < 1.5 * height)
}
