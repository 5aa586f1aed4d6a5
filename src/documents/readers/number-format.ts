import { format, getFormatDateInfo, getFormatInfo, isDateFormat } from 'numfmt'
import { tidy } from '../document.ts'

/** 1.250 is a thousand and more to an Indonesian reader. 0.250 and 1.2500 are not. */
const AMBIGUOUS = /(?<![\d.])[1-9]\d{0,2}\.\d{3}(?![\d.])/
const LOCALE = /\[\$([^\]-]*)(?:-[^\]]*)?\]/g
const GROUPING = /(?<=[#0?]),(?=[#0?])/g
/** Each comma after the last digit divides by a thousand. Quoted text is matched to be passed. */
const SCALING = /("[^"]*"|\\.)|(?<=[#0?]),+(?=\.[#0?]|(?:[^\p{L}#0?,;][^\p{L};]*)?(?:;|$))/gu
const THREE_DECIMALS = /\.[#0?]{3}(?![#0?])/g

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
  // Some formats mark a loss only by brackets, or only by colour.
  const lacksSign = value < 0 && /[1-9]/.test(text) && !/[-−]/.test(text)
  return lacksSign ? `-${text.replace(/[()]/g, '').trim()}` : text
}

/** The whole number, where its format divides it and does not say so. Otherwise empty. */
export function inFullIfScaled(value: number, pattern: string): string {
  const unscaled = pattern.replace(SCALING, '$1')
  return unscaled === pattern ? '' : displayed(value, unscaled)
}

/** The number that `text` was rounded from, as a percentage or in thousands if it is shown so. Otherwise empty. */
export function exactIfRounded(value: number, pattern: string, text: string): string {
  const { isDate, scale } = getFormatInfo(pattern)
  const exact = Number((value * scale).toPrecision(15))
  const [digits = '', decimals = ''] = /\d*\.(\d+)|\d+/.exec(text) ?? []
  const error = Math.abs(Number(digits) - Math.abs(exact))
  // A format may also show a fraction or a code, or scale a loss differently.
  return digits && !isDate && error > 0 && error < 10 ** -decimals.length ? String(exact) : ''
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
