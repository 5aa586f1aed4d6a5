import { LANGUAGES, type Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { decimalsOf } from '../../report/calculation/operand.ts'
import type { Bound } from '../../report/figures/clauses.ts'
import { writtenValue } from '../../report/figures/mention.ts'
import { honestValues } from '../../report/figures/rounding.ts'
import { directionIndexOf } from '../../report/figures/spans.ts'
import { tokenize } from '../../report/figures/tokens.ts'
import type { Revision } from './fate.ts'

// A claim's figure with today's value in its place, written as the claim writes it.

/** A stretch of a claim, and what takes its place. */
export interface Edit {
  start: number
  end: number
  text: string
}

export interface Restated {
  isSame: boolean
  /** Undefined where code cannot write it, as for a number in words or a profit that is now a loss. */
  edits?: Edit[]
}

/** As in the figure check, no rounding moves a value by more than this share of it. */
const MOST_ROUNDING = 0.1
const EPSILON = 1e-9

const opposites = new Map(
  LANGUAGES.flatMap((language) => messages[language].replay.opposites.split(','))
    .flatMap((pair): [string, string][] => {
      const [up = '', down = ''] = pair.trim().split(' ')
      return [
        [up, down],
        [down, up],
      ]
    })
    .toReversed(),
)

/** Whether a claim's figure is still a true report of a revised value, and how it would be written if not. */
export function restate(
  text: string,
  figure: Bound,
  { before, after }: Revision,
  language: Language,
): Restated {
  const { mention } = figure
  const [amount = { value: 0, step: 1 }] = mention.amounts
  const written = writtenValue(mention)
  const [low, high] = honestValues(amount, mention)
  const factor = factorOf(written, Math.abs(before.value), [low, high]) ?? 1 / (mention.scale ?? 1)
  const size = Math.abs(after.value) * factor
  // The zeros of a figure that was copied digit for digit are no rounding.
  const isCopy =
    !mention.bound && Math.abs(Math.abs(before.value) * factor - written) <= written * EPSILON
  const room = Math.min(amount.step / 2, written * MOST_ROUNDING)
  const fits = isCopy
    ? Math.abs(size - written) < room - written * EPSILON
    : size >= low && size <= high
  const isTurned = before.value * after.value < 0
  if (fits && !isTurned) return { isSame: true }

  const isRound =
    !isCopy && amount.step === 1 && Math.abs(Math.abs(before.value) * factor - written) > 0.5
  const zeros = isRound ? (/0*$/.exec(String(written))?.[0].length ?? 0) : 0
  let step = isCopy
    ? Math.min(amount.step, 10 ** -decimalsOf(after.step * factor))
    : amount.step * 10 ** zeros
  const round = { above: Math.floor, below: Math.ceil, nearly: Math.ceil, about: Math.round }[
    mention.bound ?? 'about'
  ]
  const rounded = (): number => round(Number((size / step).toPrecision(12))) * step
  while (Math.abs(rounded() - size) > size * MOST_ROUNDING) step /= 10
  const digits = digitsIn(text, figure)
  const turn = isTurned || before.value === 0 ? turnOf(text, figure, after.value < 0, isTurned) : []
  if (!digits || !turn || (after.value === 0 && figure.direction && !figure.role))
    return { isSame: false }
  const number = rounded().toLocaleString(messages[language].locale, {
    minimumFractionDigits: Math.min(decimalsOf(amount.step), decimalsOf(step)),
    maximumFractionDigits: decimalsOf(step),
    useGrouping: !/\d{4}/.test(digits.text),
  })
  return { isSame: false, edits: [{ ...digits, text: number }, ...turn] }
}

/** What turns a source's value into the number that the claim writes: as a rule a power of ten. */
function factorOf(
  written: number,
  size: number,
  [low, high]: readonly number[],
): number | undefined {
  if (size === 0 || written === 0) return undefined
  const power = 10 ** Math.round(Math.log10(written / size))
  const isNear =
    size * power >= (low ?? 0) * (1 - EPSILON) && size * power <= (high ?? 0) * (1 + EPSILON)
  return isNear ? power : written / size
}

/** Where a figure's one number stands. */
export function digitsIn(text: string, { mention }: Bound): Edit | undefined {
  const [only, another] = tokenize(text)
    .slice(mention.first, mention.next)
    .filter(({ kind }) => kind === 'digits')
  return only && !another ? { start: only.start, end: only.end, text: only.text } : undefined
}

/** The minus before a figure, or the place for one. */
export function minusOf(text: string, figure: Bound): Edit {
  const { start } = figure
  const own = /[-−–]/.exec(text.slice(start, digitsIn(text, figure)?.start))
  const at = own
    ? start + own.index
    : figure.mention.sign === 'negative' && /[-−–]/.test(text[start - 1] ?? '')
      ? start - 1
      : undefined
  return at === undefined
    ? { start, end: start, text: '' }
    : { start: at, end: at + 1, text: text.charAt(at) }
}

/** For a value that has changed its sign: the opposite verb for a movement, or else a minus more or less. */
function turnOf(
  text: string,
  figure: Bound,
  isNegative: boolean,
  isTurned: boolean,
): Edit[] | undefined {
  if (!isTurned && !isNegative) return []
  if (figure.direction && !figure.role) return reversalOf(text, figure)
  const minus = minusOf(text, figure)
  return minus.text && !isNegative ? [{ ...minus, text: '' }] : undefined
}

/** Puts "fell" for the "rose" that goes with a figure. */
export function reversalOf(text: string, { mention }: Bound): Edit[] | undefined {
  const tokens = tokenize(text)
  const at = directionIndexOf(tokens, { first: 0, next: tokens.length }, mention) ?? -1
  const [article, word] = [tokens[at - 1], tokens[at]]
  const opposite = word && opposites.get(word.key)
  if (!word || !opposite) return undefined
  const cased = /^\p{Lu}/u.test(word.text)
    ? opposite.replace(/^./, (first) => first.toUpperCase())
    : opposite
  const edit = { start: word.start, end: word.end, text: cased }
  if (!article || !/^an?$/.test(article.key)) return [edit]
  const ending = /^[aeiou]/.test(opposite) ? 'n' : ''
  return [{ start: article.start + 1, end: article.end, text: ending }, edit]
}

/** Two figures may share a verb, so an edit can be there twice. */
export function edited(text: string, edits: Edit[]): string {
  const distinct = new Map(edits.map((edit) => [`${edit.start} ${edit.end}`, edit]))
  return [...distinct.values()]
    .sort((one, other) => other.start - one.start || other.end - one.end)
    .reduce((all, { start, end, text: put }) => all.slice(0, start) + put + all.slice(end), text)
}
