import { LANGUAGES, type Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { decimalsOf } from '../../report/calculation/operand.ts'
import type { Change } from '../../report/correction.ts'
import { amountIn, digitsIn, type Edit, minusOf } from '../../report/edits.ts'
import type { Bound } from '../../report/figures/clauses.ts'
import type { Amount, Mention } from '../../report/figures/mention.ts'
import { honestValues } from '../../report/figures/rounding.ts'
import { directionIndexOf } from '../../report/figures/spans.ts'
import { tokenize } from '../../report/figures/tokens.ts'

// A claim's figure with today's value in its place, written as the claim writes it.

export interface Levels {
  before: Level
  after: Level
}

/** Signed and scaled. `step` is the worth of its last digit. */
export interface Level {
  value: number
  step: number
}

/** `digits` and `edits` are left out where code cannot write it, as for a number in words or a profit that is now a loss. */
export interface Restated {
  isSame: boolean
  digits?: string
  edits?: Edit[]
}

/** As in the figure check, no rounding moves a value by more than this share of it. */
const MOST_ROUNDING = 0.1
const MOST_DECIMALS = 12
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
  { before, after }: Levels,
  language: Language,
  isResult = false,
): Restated {
  const { mention } = figure
  const amount = amountIn(figure)
  const [low, high] = honestValues(amount, mention)
  const factor = factorOf(figure, Math.abs(before.value))
  const [size, error] = [
    Math.abs(after.value) * factor,
    Math.abs(Math.abs(before.value) * factor - amount.value),
  ]
  // The zeros of a figure that was copied digit for digit are no rounding.
  const isCopy = !mention.bound && error <= amount.value * EPSILON
  const isTurned = before.value * after.value < 0
  if (!isTurned && (isCopy ? roundsTo(size, amount) : size >= low && size <= high))
    return { isSame: true }

  const zeros =
    amount.step === 1 && error > 0.5 ? (/0*$/.exec(`${amount.value}`)?.[0].length ?? 0) : 0
  const step = isCopy
    ? Math.min(amount.step, 10 ** -decimalsOf(after.step * factor))
    : amount.step * 10 ** zeros
  const place = digitsIn(text, figure)
  if (!place) return { isSame: false }
  const digits = rounded(size, step, mention).toLocaleString(messages[language].locale, {
    minimumFractionDigits: decimalsOf(amount.step),
    maximumFractionDigits: MOST_DECIMALS,
    useGrouping: !/\d{4}/.test(place.text),
  })
  const isStill = after.value === 0 && figure.direction && !figure.role
  const turn =
    isTurned || (before.value === 0 && after.value < 0)
      ? turnOf(text, figure, isResult && after.value < 0)
      : []
  return {
    isSame: false,
    digits,
    edits: turn && !isStill ? [{ ...place, text: digits }, ...turn] : undefined,
  }
}

/** Whether a size is an amount, to the amount's last digit. */
export function roundsTo(size: number, { value, step }: Amount): boolean {
  return Math.abs(size - value) < Math.min(step / 2, value * MOST_ROUNDING) * (1 - EPSILON)
}

/** A result that has gone the other way is told with its sign: `turn` is that of today's, or else 0. */
export function resultChange(
  text: string,
  figure: Bound,
  digits: string,
  turn: number,
  language: Language,
): Change {
  const bare = figure.text.replace(/^[-−–]/, '')
  const hasMinus = minusOf(text, figure).text !== ''
  const [was, is] = turn === 0 ? [hasMinus, hasMinus] : [turn > 0, turn < 0]
  return {
    label: messages[language].replay.result,
    from: `${was ? '-' : ''}${bare}`,
    to: `${is ? '-' : ''}${bare.replace(digitsIn(text, figure)?.text ?? '', digits)}`,
  }
}

/** What turns a source's value into the number that the claim writes: as a rule a power of ten. */
function factorOf(figure: Bound, size: number): number {
  const amount = amountIn(figure)
  if (size === 0 || amount.value === 0) return 1 / (figure.mention.scale ?? 1)
  const [low, high] = honestValues(amount, figure.mention)
  const power = 10 ** Math.round(Math.log10(amount.value / size))
  const isNear = size * power >= low * (1 - EPSILON) && size * power <= high * (1 + EPSILON)
  return isNear ? power : amount.value / size
}

/** "More than" is rounded down. A finer step is taken where this one would mislead. */
function rounded(size: number, step: number, mention: Mention): number {
  const { bound } = mention
  const round =
    bound === 'above'
      ? Math.floor
      : bound === 'below' || bound === 'nearly'
        ? Math.ceil
        : Math.round
  const value = Number((round(Number((size / step).toPrecision(12))) * step).toPrecision(14))
  const isHonest = Math.abs(value - size) <= size * MOST_ROUNDING
  return isHonest || step < 10 ** -MOST_DECIMALS ? value : rounded(size, step / 10, mention)
}

/** For a value that has changed its sign: the opposite verb for a movement, or else a minus more or less. */
function turnOf(text: string, figure: Bound, takesMinus: boolean): Edit[] | undefined {
  if (figure.direction && !figure.role) return reversalOf(text, figure)
  const minus = minusOf(text, figure)
  return minus.text || takesMinus ? [{ ...minus, text: minus.text ? '' : '-' }] : undefined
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
