// This file shares no code with the figure check, so that a number the check overlooks is still
// mutated, and counts against it.
import { createHash } from 'node:crypto'
import type { Language } from '../src/i18n/language.ts'

const NUMBER = /\d+(?:[.,]\d+)*/g
/** Digits that do not continue a name such as TiO2 or COVID-19, nor begin one such as 5G. */
const FIGURE =
  /(?:(?<=Rp)|(?<![\p{L}\d]|\d[.,]|\p{Lu}\p{L}{0,20}-))\d+(?:[.,]\d+)*(?![.,]?\d|\p{Lu})/gu
const YEAR = /^(?:1\d|20)\d\d$/
const ATTEMPTS = 20

/**
 * The claim with one figure moved by 20% or more, or one year by 1 to 10, to digits that the
 * evidence does not hold. Undefined when it has no such figure. The same seed gives the same result.
 */
export function mutate(
  claim: string,
  language: Language,
  evidence: readonly string[],
  seed: string,
): string | undefined {
  const figures = [...claim.matchAll(FIGURE)]
  if (figures.length === 0) return undefined
  const taken = new Set(evidence.flatMap((text) => text.match(NUMBER) ?? []).map(digitsOf))
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const random = (purpose: string): number => draw(`${seed} ${attempt} ${purpose} ${claim}`)
    const figure = figures[Math.floor(random('figure') * figures.length)]
    const moved = figure && move(figure[0], language, random('size'), random('direction') < 0.5)
    if (!moved || taken.has(digitsOf(moved))) continue
    return claim.slice(0, figure.index) + moved + claim.slice(figure.index + figure[0].length)
  }
  return undefined
}

function move(
  written: string,
  language: Language,
  size: number,
  isUp: boolean,
): string | undefined {
  if (YEAR.test(written))
    return String(Number(written) + (isUp ? 1 : -1) * (1 + Math.floor(size * 10)))
  const digits = Number(digitsOf(written))
  const factor = 1.25 + size * 0.75
  const moved = isUp ? Math.ceil(digits * factor) : Math.floor(digits / factor)
  if (moved === 0 || !Number.isSafeInteger(moved)) return undefined
  return inShapeOf(written, String(moved), language)
}

/** Writes digits with the same decimal places and grouping as the original. */
function inShapeOf(written: string, digits: string, language: Language): string {
  const groupMark = language === 'id' ? '.' : ','
  const [, mark = '', tail = ''] = /([.,])(\d+)$/.exec(written) ?? []
  const decimals = mark === groupMark && tail.length === 3 ? 0 : tail.length
  const padded = digits.padStart(decimals + 1, '0')
  const integer = padded.slice(0, padded.length - decimals)
  const usedMark = /[.,]/.exec(decimals > 0 ? written.slice(0, -decimals - 1) : written)?.[0] ?? ''
  const grouped = integer.replace(/\B(?=(?:\d{3})+$)/g, usedMark)
  return decimals > 0 ? grouped + mark + padded.slice(-decimals) : grouped
}

function digitsOf(written: string): string {
  return written.replace(/\D/g, '').replace(/^0+(?=\d)/, '')
}

function draw(seed: string): number {
  return createHash('sha256').update(seed).digest().readUInt32BE() / 2 ** 32
}
