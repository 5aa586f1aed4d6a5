import { Encodings, FontNames, Font as Metrics } from '@pdf-lib/standard-fonts'
import { clip, legalInXml, sum } from '../../../lib/text.ts'
import { type Span, textOf, withMinusKept } from '../../../report/document/document.ts'
import { type Box, type Font, indentOf, type Paragraph, sizeOf } from './slide.ts'

// How much room text takes, at most. Slides are set in Arial, whose widths are Helvetica's. For a
// character that it lacks PowerPoint picks another font, so that gets a bound.

type Room = Pick<Box, 'width' | 'height'>

interface Glyph {
  width: number
  height: number
}

const REGULAR = Metrics.load(FontNames.Helvetica)
const BOLD = Metrics.load(FontNames.HelveticaBold)
/** In ems. */
const WIDTH = { code: 0.6, square: 1.05, other: 1.5 }
const LINE_HEIGHT = { arial: 1.2, other: 1.5 }
/** The part of a line that is counted on, since programs round and kern in their own ways. */
const USABLE = 0.97

const HAN = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`
const SQUARE = new RegExp(
  `[${HAN}\\p{sc=Hangul}\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}\\p{P}\\p{Sm}]`,
  'u',
)
/** Some programs also break a line within an address or at a hyphen, which can take more lines. */
const WORDS = [
  new RegExp(`\\n|[${HAN}]\\p{P}* *|[^ \\n${HAN}]+ *| +`, 'gu'),
  new RegExp(`\\n|[${HAN}]\\p{P}* *|[^ \\n${HAN}/?\\-]+[/?\\-]* *|[/?\\-]+ *| +`, 'gu'),
]
/** More than a slide can hold, in any size. */
const MAX_CHARACTERS = 4000

const heights = new WeakMap<Span[], Map<string, number>>()

/** As it will be written: without what XML forbids, and with a mark cut to its source's number. */
export function shown(spans: Span[], keepsLines = false): Span[] {
  return spans.map((span, at) => {
    // A mark stays on the line of its sentence's last word.
    if (span.text === ' ' && spans[at + 1]?.role === 'mark') return { text: '\u00a0' }
    const text =
      span.role === 'mark' ? span.text.replace(/,.*\]$/s, ']') : legalInXml(withMinusKept(span))
    const space = (found: string): string => (keepsLines && found.includes('\n') ? '\n' : ' ')
    return { ...span, text: text.replace(/[^\S\u00a0]+/g, space) }
  })
}

export function widthOf(text: string, font: Font): number {
  return sum(glyphsOf([{ text }], font).map(({ width }) => width)) / USABLE
}

export function heightOf(paragraphs: Paragraph[], width: number): number {
  const each = paragraphs.map(
    (paragraph) =>
      (paragraph.gap ?? 0) + textHeight(paragraph.spans, paragraph, width - indentOf(paragraph)),
  )
  return sum(each)
}

export function textHeight(spans: Span[], font: Font, width: number): number {
  const known = heights.get(spans) ?? new Map<string, number>()
  const key = `${font.size} ${font.isBold} ${font.isCode} ${width}`
  const height = known.get(key) ?? wrappedHeight(spans, font, width * USABLE)
  heights.set(spans, known.set(key, height))
  return height
}

export function fits(spans: Span[], font: Font, { width, height }: Room): boolean {
  return textOf(spans).length <= MAX_CHARACTERS && textHeight(spans, font, width) <= height
}

/** The same array if it fits. Or else its beginning, an ellipsis, and its first marks. */
export function cutToFit(spans: Span[], font: Font, room: Room): Span[] {
  if (fits(spans, font, room)) return spans
  const words = spans.filter(({ role }) => role !== 'mark')
  const marks = spans.filter(({ role }) => role === 'mark').slice(0, 3)
  const cutAt = (length: number): Span[] => [...beginningOf(words, length), ...marks]
  let [least, most] = [1, Math.min(textOf(words).length, MAX_CHARACTERS)]
  while (least < most) {
    const length = Math.ceil((least + most) / 2)
    if (fits(cutAt(length), font, room)) least = length
    else most = length - 1
  }
  return cutAt(least)
}

/** In the first of `sizes` at which it fits, or else cut at the last. */
export function fitted(spans: Span[], sizes: number[], room: Room, isBold = false): Paragraph {
  const size = sizes.find((size) => fits(spans, { size, isBold }, room)) ?? Math.min(...sizes)
  return { spans: cutToFit(spans, { size, isBold }, room), size, isBold }
}

function beginningOf([first, ...rest]: Span[], length: number): Span[] {
  if (!first || length <= 0) return [{ text: '…' }]
  const left = length - [...first.text].length
  return left < 0
    ? [{ ...first, text: clip(first.text, length) }]
    : [first, ...beginningOf(rest, left)]
}

function wrappedHeight(spans: Span[], font: Font, width: number): number {
  const text = textOf(spans)
  const glyphs = glyphsOf(spans, font)
  const least = font.size * LINE_HEIGHT.arial
  const heightWith = (pattern: RegExp): number => {
    let [above, line, used, at] = [0, least, 0, 0]
    const breakLine = (): void => {
      above += line
      line = least
      used = 0
    }
    for (const word of text.match(pattern) ?? []) {
      const all = glyphs.slice(at, at + [...word].length)
      const letters = all.slice(0, [...word.replace(/[ \n]+$/, '')].length)
      at += all.length
      const isTooLong = used > 0 && used + sum(letters.map((one) => one.width)) > width
      if (word === '\n' || isTooLong) breakLine()
      for (const letter of letters) {
        if (used > 0 && used + letter.width > width) breakLine()
        used += letter.width
        line = Math.max(line, letter.height)
      }
      if (word !== '\n') used += sum(all.slice(letters.length).map((space) => space.width))
    }
    return above + line
  }
  return Math.max(...WORDS.map(heightWith))
}

function glyphsOf(spans: Span[], font: Font): Glyph[] {
  return spans.flatMap((span) => {
    const size = sizeOf(span, font.size)
    const metrics = font.isBold || span.isBold ? BOLD : REGULAR
    return [...span.text].map((character) => {
      // Arial has a minus sign, as wide as its plus.
      const code = (character === '\u2212' ? '+' : character).codePointAt(0) ?? 0
      if (!Encodings.WinAnsi.canEncodeUnicodeCodePoint(code)) {
        const ems = SQUARE.test(character) ? WIDTH.square : WIDTH.other
        return { width: ems * size, height: LINE_HEIGHT.other * size }
      }
      const { name } = Encodings.WinAnsi.encodeUnicodeCodePoint(code)
      const ems = font.isCode ? WIDTH.code : (metrics.getWidthOfGlyph(name) ?? 1000) / 1000
      return { width: ems * size, height: LINE_HEIGHT.arial * size }
    })
  })
}
