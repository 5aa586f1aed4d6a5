import type { StructuredTextItem } from 'unpdf'
import { median } from './bitmap.ts'
import type { TextLine, Word } from './tesseract.ts'

// What the engine read, less the noise, in the form of a PDF's own text.

const CONFIDENCE = { sure: 75, line: 45, word: 25 }
/** An image has no size on paper, so its usual text is given this one. */
const USUAL_POINTS = 10
/** Measured sizes vary from line to line. Within this ratio they are the usual size. */
const SAME_SIZE = 1.3
/** In font sizes. Words further apart are separate items, as a table's cells are. */
const MAX_SPACE = 0.8
/** What is left of a rule, a row of dots or a speck. */
const STRAY = /^[|_~¦'"‘’“”`.,:;!\\[\]{}]+$/

export function sureCharactersIn(lines: TextLine[]): number {
  const isSure = ({ text, confidence }: Word): boolean =>
    confidence >= CONFIDENCE.sure && /[\p{L}\d].*[\p{L}\d]/u.test(text)
  return lengthOf(lines.flatMap(({ words }) => words).filter(isSure))
}

/** The share of the characters that are in words which the engine is sure of. */
export function legibilityOf(lines: TextLine[]): number {
  const words = lines.flatMap((line) => line.words).filter(({ text }) => /[\p{L}\d]/u.test(text))
  return sureCharactersIn(lines) / Math.max(1, lengthOf(words))
}

export function itemsOf(all: TextLine[], pageHeight: number, points?: number): StructuredTextItem[] {
  const lines = all.map((line) => ({ ...line, words: line.words.filter(isWord) })).filter(isLegible)
  const usual = median(lines.flatMap((line) => line.words.map(() => line.rowAttributes.rowHeight)))
  const inPoints = (pixels: number): number =>
    Math.round(pixels * (points ?? USUAL_POINTS / usual) * 10) / 10
  return lines.flatMap(({ words, baseline, rowAttributes: { rowHeight } }) => {
    const size = rowHeight < usual * SAME_SIZE && rowHeight > usual / SAME_SIZE ? usual : rowHeight
    return joined(words, size * MAX_SPACE).map(({ text, bbox }, index, { length }) => ({
      str: text,
      x: inPoints(bbox.x0),
      y: inPoints(pageHeight - (baseline.y0 + baseline.y1) / 2),
      width: inPoints(bbox.x1 - bbox.x0),
      height: inPoints(size),
      fontSize: inPoints(size),
      fontFamily: '',
      dir: 'ltr',
      hasEOL: index === length - 1,
    }))
  })
}

/** A doubtful figure stays: without it, its sentence or its row would say something else. */
function isWord({ text, confidence }: Word): boolean {
  if (STRAY.test(text)) return text === ':' && confidence >= CONFIDENCE.sure
  return confidence >= CONFIDENCE.word || /\d|\p{L}{3}/u.test(text)
}

function isLegible(line: TextLine): boolean {
  const { words } = line
  const sum = words.reduce((total, { text, confidence }) => total + text.length * confidence, 0)
  const least = sureCharactersIn([line]) > 0 ? CONFIDENCE.line : CONFIDENCE.sure
  return words.length > 0 && sum / lengthOf(words) >= least
}

function joined(words: Word[], maxSpace: number): Word[] {
  const runs: Word[] = []
  for (const word of words) {
    const last = runs.at(-1)
    if (last && word.bbox.x0 - last.bbox.x1 < maxSpace) {
      last.text += ` ${word.text}`
      last.bbox.x1 = word.bbox.x1
    } else runs.push({ ...word, bbox: { ...word.bbox } })
  }
  return runs
}

function lengthOf(words: Word[]): number {
  return words.reduce((sum, { text }) => sum + text.length, 0)
}
