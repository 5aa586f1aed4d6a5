import type { TextItem } from '../document.ts'
import { levellingAngle } from './angle.ts'
import { type Bitmap, cropped, median, transformed } from './bitmap.ts'
import { clearBands, eraseRules, lettersAmong, shapesIn, sizeOf, whitened } from './ink.ts'
import { itemsOf, legibilityOf } from './items.ts'
import { type Run, runsOf } from './runs.ts'
import type { Engine, Word } from './tesseract.ts'

/** A4 at 350 dots an inch. A larger picture is scaled down. */
export const MAX_PAGE_PIXELS = 12_000_000
/** The engine loses commas and points among smaller letters, and gains nothing from larger ones. */
const LETTER_PIXELS = { min: 22, max: 40 }
const MAX_ENLARGEMENT = 4
/** The longest runs tell which way up a page is, and whether it can be read at all. */
const SAMPLE_RUNS = { quick: 2, thorough: 10 }
const LEGIBILITY = { clear: 0.7, least: 0.25 }
/** Writing has so many long, flat runs. A photo has none. */
const WRITING = { runs: 5, letters: 20 }

interface Page extends Bitmap {
  letterSize: number
  runs: Run[]
}

/**
 * A page's text, placed as a PDF's is, with `points` to each pixel. It is empty for a picture with
 * no writing, and undefined for writing that cannot be made out.
 */
export function recognize(
  engine: Engine,
  picture: Bitmap,
  points?: number,
): TextItem[] | undefined {
  const { level, scale } = prepared(picture)
  const page = upright(engine, level)
  if (!page) return hasWriting(level) ? undefined : []
  const runs = page.runs.map((run) => ({ ...run, words: wordsIn(engine, page, run) }))
  return itemsOf(runs, page.height, points && points / scale)
}

/** Dark letters of a good size, in level lines, on white, with no rules. */
function prepared(picture: Bitmap): { level: Page; scale: number } {
  const room = ({ pixels }: Bitmap): number => Math.sqrt(MAX_PAGE_PIXELS / pixels.length)
  const shrinking = Math.min(1, room(picture))
  const white = whitened(transformed(picture, 0, shrinking))
  const letters = lettersAmong(shapesIn(white))
  const found = median(letters.map(sizeOf))
  if (found === 0) return { level: { ...white, letterSize: 0, runs: [] }, scale: shrinking }
  const wanted = Math.min(Math.max(found, LETTER_PIXELS.min), LETTER_PIXELS.max)
  const scale = Math.min(wanted / found, MAX_ENLARGEMENT, room(white))
  const bitmap = transformed(white, levellingAngle(white, letters, found), scale)
  const letterSize = found * scale
  clearBands(bitmap, letterSize)
  eraseRules(bitmap, letterSize)
  return { level: pageOf(bitmap, letterSize), scale: scale * shrinking }
}

function pageOf(bitmap: Bitmap, letterSize: number): Page {
  return { ...bitmap, letterSize, runs: runsOf(shapesIn(bitmap), letterSize) }
}

/** Undefined if it is illegible either way up. */
function upright(engine: Engine, page: Page): Page | undefined {
  const legibility = (one: Page, count: number): number => {
    const longest = one.runs.filter(isFlat).sort((a, b) => b.letters - a.letters)
    return legibilityOf(longest.slice(0, count).flatMap((run) => wordsIn(engine, one, run)))
  }
  if (legibility(page, SAMPLE_RUNS.quick) >= LEGIBILITY.clear) return page
  const turned = pageOf({ ...page, pixels: page.pixels.toReversed() }, page.letterSize)
  if (legibility(turned, SAMPLE_RUNS.quick) >= LEGIBILITY.clear) return turned
  const asItIs = legibility(page, SAMPLE_RUNS.thorough)
  const asTurned = legibility(turned, SAMPLE_RUNS.thorough)
  if (Math.max(asItIs, asTurned) < LEGIBILITY.least) return undefined
  return asTurned > asItIs ? turned : page
}

function isFlat({ top, bottom, size }: Run): boolean {
  return bottom - top < 2 * size
}

function hasWriting({ runs }: Page): boolean {
  return runs.filter((run) => isFlat(run) && run.letters >= WRITING.letters).length >= WRITING.runs
}

function wordsIn(engine: Engine, page: Page, run: Run): Word[] {
  // Points, commas and signs are too small to count as letters, and lie just outside.
  const aside = Math.round(1.1 * page.letterSize)
  const above = Math.round(0.25 * run.size)
  const left = run.left - aside
  const box = { left, right: run.right + aside, top: run.top - above, bottom: run.bottom + above }
  const margin = Math.round(run.size / 2)
  return engine.read(cropped(page, box, margin)).map((word) => ({
    ...word,
    left: word.left + left - margin,
    right: word.right + left - margin,
  }))
}
