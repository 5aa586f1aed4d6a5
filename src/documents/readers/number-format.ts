import { format, getFormatDateInfo, getFormatInfo, isDateFormat } from 'numfmt'
import { readFigure } from '../../report/tables/figure.ts'
import { tidy } from '../document.ts'

/** 1.250 is a thousand and more to an Indonesian reader. 0.250 and 1.2500 are not. */
const AMBIGUOUS = /(?<![\d.])[1-9]\d{0,2}\.\d{3}(?![\d.])/
const LOCALE = /\[\$([^\]-]*)(?:-[^\]]*)?\]/g
const GROUPING = /(?<=[#0?]),(?=[#0?])/g
/** Each comma after the last digit divides by a thousand. Quoted text is matched to be passed. */
const SCALING = /("[^"]*"|\\.)|(?<=[#0?]),+(?=\.[#0?]|(?:[^\p{L}#0?,;][^\p{L};]*)?(?:;|$))/gu
const THREE_DECIMALS = /\.[#0?]{3}(?![#0?])/g
const CONDITION = /\[[<>=]/
const FRACTION = /\? *\/ *[?\d]/
/** What a section of a format may multiply by. */
const FACTORS = [1, 100, 1e-3, 1e-6, 1e-9, 1e-12]

/**
 * A number as a spreadsheet's format shows it, except where that depends on who reads it:
 * thousands are not grouped, a loss has a minus sign, and a date has its year first.
 */
export function displayed(value: number, pattern = 'General'): string {
  if (pattern === 'General' && Number.isInteger(value) && Math.abs(value) < 1e9)
    return String(value)
  const neutral = pattern.replace(LOCALE, (_, symbol) => (symbol ? `"${symbol}"` : ''))
  if (isDateFormat(neutral)) return formatted(value, datePatternOf(neutral))
  const text = unambiguous(value, neutral.replace(GROUPING, ''))
  // A format that shows other numbers may leave a zero blank.
  if (!text && Math.abs(value) < 1 && /\d/.test(formatted(1, neutral))) return '0'
  // Some formats mark a loss only by brackets, or only by colour.
  const lacksSign = value < 0 && /[1-9]/.test(text) && !/[-−]/.test(text)
  return lacksSign ? `-${text.replace(/[()]/g, '').trim()}` : text
}

/** The whole number, where its format divides it and does not say by how much. Otherwise empty. */
export function inFullIfScaled(value: number, pattern: string): string {
  const unscaled = pattern.replace(SCALING, '$1')
  if (unscaled !== pattern) return displayed(value, unscaled)
  if (!/[#0?],+[^#0?]/.test(pattern)) return ''
  // "M" is a million to some, and a thousand or a billion to others.
  const text = displayed(value, pattern)
  const factor = factorOf(value, pattern, text) ?? 1
  const isMisread =
    factor < 1 && Math.round(factor * (readFigure(text, '.')?.scale ?? 1) * 10) !== 10
  return isMisread ? displayed(value) : ''
}

/**
 * The number behind a `text` that is rounded, a fraction or a dash, as a percentage or in thousands if
 * it is shown so. Otherwise empty.
 */
export function exactIfRounded(value: number, pattern: string, text: string): string {
  if (Number(text) === value || isDateFormat(pattern)) return ''
  if (!/\d/.test(text)) return value === 0 ? '0' : ''
  if (FRACTION.test(pattern)) return String(Number(value.toPrecision(15)))
  const factor = factorOf(value, pattern, text)
  const exact = Number((value * (factor ?? 1)).toPrecision(15))
  return factor && Math.abs(exact) !== shownIn(text).size ? String(exact) : ''
}

/** What the number was multiplied by to be shown. Each section has its own, and a code has none. */
function factorOf(value: number, pattern: string, text: string): number | undefined {
  const { size, step } = shownIn(text)
  const stated = CONDITION.test(pattern) ? [] : [getFormatInfo(pattern).scale]
  return [...stated, ...FACTORS].find((factor) => Math.abs(size - Math.abs(value * factor)) < step)
}

function shownIn(text: string): { size: number; step: number } {
  const [digits, decimals = ''] = /\d*\.(\d+)|\d+/.exec(text) ?? []
  return { size: Number(digits), step: 10 ** -decimals.length }
}

function unambiguous(value: number, pattern: string): string {
  const text = formatted(value, pattern)
  if (/\dE[+-]\d/.test(text)) return inFull(value).replace(AMBIGUOUS, '$&0')
  if (!AMBIGUOUS.test(text)) return text
  return formatted(value, pattern.replace(THREE_DECIMALS, '.0000')).replace(AMBIGUOUS, '$&0')
}

function inFull(value: number): string {
  return value.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 15 })
}

function formatted(value: number, pattern: string): string {
  try {
    return tidy(format(pattern, value))
  } catch {
    return inFull(value)
  }
}

function datePatternOf(pattern: string): string {
  const { year, month, day, hours, seconds } = getFormatDateInfo(pattern)
  if (!year && !month && !day) return pattern
  const time = hours ? ` hh:mm${seconds ? ':ss' : ''}` : ''
  return day ? `yyyy-mm-dd${time}` : month ? 'yyyy-mm' : 'yyyy'
}
