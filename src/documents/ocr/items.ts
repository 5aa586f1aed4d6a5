import type { TextItem } from '../document.ts'
import { median } from './bitmap.ts'
import { inLines, type Run } from './runs.ts'
import type { Word } from './tesseract.ts'

// What the engine read, less the noise, in the form of a PDF's own text.

interface ReadRun extends Run {
  words: Word[]
}

const CONFIDENCE = { sure: 75, text: 40, figure: 15 }
/** An image has no size on paper, so its usual text is given this one. */
const USUAL_POINTS = 10
const CAPITALS_TO_FONT_SIZE = 1.45
/** Measured sizes vary from line to line. Within this ratio they are the usual size. */
const SAME_SIZE = 1.3
/** Too few to measure: they may all be small letters, or brackets. */
const FEW_LETTERS = 4
/** In font sizes. Words further apart are separate items, as a table's cells are. */
const MAX_SPACE = 0.8
/** What is left of a rule, a row of dots or a speck. */
const STRAY = /^[|_~¦'"‘’“”`.,;!\\[\]{}]+$/
const FIGURE = /^\P{L}*\d\P{L}*$/u

/** The share of the characters that are in words and figures which the engine is sure of. */
export function legibilityOf(words: Word[]): number {
  const sure = words.filter(
    ({ text, confidence }) => confidence >= CONFIDENCE.sure && /\p{L}{3}|\d\d/u.test(text),
  )
  return lengthOf(sure) / Math.max(1, lengthOf(words))
}

export function itemsOf(all: ReadRun[], pageHeight: number, points?: number): TextItem[] {
  const runs = all
    .map((run) => ({ ...run, words: run.words.filter(({ text }) => !STRAY.test(text)) }))
    .filter(({ words }) => isLegible(words))
  const usual = median(runs.flatMap(({ words, size }) => words.map(() => size)))
  const inPoints = (pixels: number): number =>
    Math.round(pixels * (points ?? USUAL_POINTS / CAPITALS_TO_FONT_SIZE / usual) * 10) / 10
  const fontSizeOf = ({ size, letters }: Run): number => {
    const differs = letters > FEW_LETTERS && (size > usual * SAME_SIZE || size < usual / SAME_SIZE)
    return (differs ? size : usual) * CAPITALS_TO_FONT_SIZE
  }
  return inLines(runs).flatMap((line) => {
    const fontSize = median(line.map(fontSizeOf))
    const y = inPoints(pageHeight - median(line.map(({ baseline }) => baseline)))
    const words = line.flatMap((run) => run.words)
    return joined(words, fontSize * MAX_SPACE).map(({ text, left, right }) => ({
      str: text,
      x: inPoints(left),
      y,
      width: inPoints(right - left),
      fontSize: inPoints(fontSize),
      hasEOL: true,
    }))
  })
}

/** A doubtful word among legible ones stays: without it, its sentence would say something else. */
function isLegible(words: Word[]): boolean {
  if (words.length === 0) return false
  const sum = words.reduce((total, { text, confidence }) => total + text.length * confidence, 0)
  const confidence = sum / lengthOf(words)
  if (words.some(({ text }) => FIGURE.test(text))) return confidence >= CONFIDENCE.figure
  const hasWord = words.some(({ text }) => /[\p{L}\d]{3}/u.test(text))
  return confidence >= (hasWord ? CONFIDENCE.text : CONFIDENCE.sure)
}

function joined(words: Word[], maxSpace: number): Word[] {
  const phrases: Word[] = []
  for (const word of words) {
    const last = phrases.at(-1)
    if (last && word.left - last.right < maxSpace) {
      last.text += ` ${word.text}`
      last.right = word.right
    } else phrases.push({ ...word })
  }
  return phrases
}

function lengthOf(words: Word[]): number {
  return words.reduce((sum, { text }) => sum + text.length, 0)
}
