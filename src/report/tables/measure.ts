import { COUNTED } from '../figures/calendar.ts'
import { CURRENCY_NAMES, CURRENCY_SIGNS } from '../figures/currencies.ts'
import { isYearLike } from '../figures/dates.ts'
import { isMoney, PERCENT, type Unit } from '../figures/mention.ts'
import { phrases } from '../figures/phrases.ts'
import { SCALE_WORDS, scaleLetter } from '../figures/scales.ts'
import { type Found, keyAt, type Tokens, tokenize } from '../figures/tokens.ts'
import { UNITS } from '../figures/units.ts'
import type { Measure, TableMeasure } from './table.ts'

// How tables state their units: "(Rp miliar)", "In millions of CHF", "$'000", "Luas (ribu ha)".

const PLURAL_SCALES = phrases([
  ["thousands, ribuan, '000, '000s, 000, 000s, 000's", 1e3],
  ['millions, jutaan', 1e6],
  ['billions, miliaran', 1e9],
  ['trillions, triliunan', 1e12],
])
const NAMES_OF_MONEY = phrases(CURRENCY_NAMES.filter(([names]) => !names.startsWith('cent')))
const BRACKETS = /[([]([^()[\]]*)[)\]]/g
const EXCEPT = /\b(?:except|kecuali|unless)\b(.*)/i
const SHARES_IN = /(?<!and )\b(?:number of )?(?:shares|share (?:data|amounts)) in (\w+)/i
const OF_PERCENT = /%|\b(?:per ?cent(?:age)?|persen(?:tase)?)\b(?! ?p(?:oin|t))/i
/** "Share of sales above 10%" counts no percent by that alone. */
const AN_AMOUNT_IN_PERCENT = /\d ?(?:%|per ?cent|persen)/gi

/** What a heading or a caption states. A unit of its own counts only in brackets, or after a scale. */
export function measureIn(text: string): TableMeasure {
  const [, exceptions] = EXCEPT.exec(text) ?? []
  const stated = text.replace(EXCEPT, ')')
  const [, shares] = SHARES_IN.exec(stated) ?? []
  const rest = stated.replace(SHARES_IN, '')
  const notes = [...rest.matchAll(BRACKETS)].map(([, note = '']) => noteIn(tokenize(note), true))
  const outside = noteIn(tokenize(rest.replace(BRACKETS, ' ')), false)
  const measure: Measure = Object.assign({}, outside, ...notes.toReversed())
  const isPercent = OF_PERCENT.test(rest.replace(AN_AMOUNT_IN_PERCENT, ''))
  const shareScale = shares && scaleAt(tokenize(shares), 0)?.value
  return {
    ...(isPercent && !measure.scale && !measure.currency ? { unit: '%' } : measure),
    ...(exceptions && {
      exceptions: exceptions
        .replace(/[)\]].*/, '')
        .trim()
        .toLowerCase(),
    }),
    ...(shareScale && { shareScale }),
  }
}

/** A row's label or a sentence may name a currency or a scale for other reasons, so only its brackets count. */
export function bracketsIn(text: string): string {
  return (text.match(BRACKETS) ?? []).join(' ')
}

export function statesMeasure(text: string): boolean {
  const { unit, currency, scale, shareScale } = measureIn(text)
  return Boolean(unit ?? currency ?? scale ?? shareScale)
}

export function codeOf([unit]: readonly Unit[]): string | undefined {
  return unit?.dimension.slice(-3)
}

function noteIn(tokens: Tokens, isBracketed: boolean): Measure {
  const measure: Measure = {}
  let money: readonly Unit[] = []
  let scaleEnd = -1
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index]
    // Without a currency, "bln" is Indonesian shorthand for months.
    if (
      isOfAmount(tokens, index) ||
      (token?.key === 'bln' && !tokens.some((_, at) => CURRENCY_SIGNS.from(tokens, at)))
    )
      continue
    const currency = CURRENCY_SIGNS.from(tokens, index) ?? NAMES_OF_MONEY.from(tokens, index)
    const letter = token && money.length > 0 ? scaleLetter(token, money) : undefined
    // As in "(000 ha)". By itself, "(000)" may be a code.
    const zeros = isBracketed && token?.key === '000' && tokens.length > 1 ? 1e3 : undefined
    const short = letter ?? zeros
    const scale = short ? { value: short, next: index + 1 } : scaleAt(tokens, index)
    if (scale && keyAt(tokens, index - 1) !== 'per') {
      measure.scale ??= scale.value
      scaleEnd = keyAt(tokens, scale.next) === 'of' ? scale.next + 1 : scale.next
    } else if (currency && !isAmountAt(tokens, currency.next)) {
      money = currency.value
      measure.currency ??= codeOf(money)
    } else if (index === scaleEnd || (isBracketed && index === 0)) {
      const unit = unitAt(tokens, index, index === scaleEnd && isBracketed)
      if (unit) measure.unit = unit
    }
    index = ((scale ?? currency)?.next ?? index + 1) - 1
  }
  return measure
}

function scaleAt(tokens: Tokens, index: number): Found<number> | undefined {
  return PLURAL_SCALES.from(tokens, index) ?? SCALE_WORDS.from(tokens, index)
}

/** The "million" of "over 5 million" is that amount's own. */
function isOfAmount(tokens: Tokens, index: number): boolean {
  return isAmountAt(tokens, index - 1) && !isYearLike(keyAt(tokens, index - 1))
}

function isAmountAt(tokens: Tokens, index: number): boolean {
  const key = keyAt(tokens, index)
  return tokens[index]?.kind === 'digits' && key !== '000' && !isYearLike(key)
}

/** After a scale in brackets any word is what is counted, as in "(ribu jiwa)". */
function unitAt(tokens: Tokens, index: number, takesAnyWord: boolean): string | undefined {
  const known = UNITS.from(tokens, index)
  const rest = tokens.slice(index)
  const isWhole = known && /^(?:|\/|per|,)$/.test(keyAt(tokens, known.next))
  if (known?.value.some((unit) => unit === PERCENT || isMoney(unit))) return undefined
  const isCount = rest.length === 1 && (COUNTED.has(keyAt(tokens, index)) || rest[0]?.key === 'x')
  if (!isWhole && !isCount && !(takesAnyWord && rest[0]?.kind === 'word' && rest.length <= 2))
    return undefined
  return rest.map(({ text, isJoined }, at) => (at > 0 && !isJoined ? ` ${text}` : text)).join('')
}
