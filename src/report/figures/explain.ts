import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { clip } from '../../lib/text.ts'
import type { CheckedFigure } from './check.ts'
import type { Bound } from './clauses.ts'
import { IN_PERCENT } from './operations.ts'
import { type Calculation, type Found, isInTable } from './outcome.ts'
import { around } from './stated-sign.ts'

const MAX_NAME_CHARACTERS = 120
const MAX_SENTENCE_CHARACTERS = 240
/** Of a sentence that is quoted in two parts: its opening, and what leads up to the figure. */
const OPENING_CHARACTERS = 80
const LEAD_CHARACTERS = 100

/** Exactly what is wrong with a figure, or what code could not tell of it. Empty if it is matched. */
export function explain(figure: CheckedFigure, language: Language): string {
  const { figures: words } = messages[language]
  const { text } = figure
  if (figure.status === 'matched') return ''
  const source = sourceOf(figure, language)
  if (figure.status === 'open') {
    if (figure.isThreshold) return words.threshold(text)
    const others = (figure.others ?? []).map((found) => describe(found, language))
    const places = [source ?? '', ...others].join(words.or)
    return words.doubt[figure.doubt](text, places).trim()
  }
  const unfound = figure.fault === 'direction' ? words.backwards : words.absent
  const fault = source ? words.fault[figure.fault](text, source) : unfound(text)
  return figure.meant ? `${fault} ${words.meant(describe(figure.meant, language))}` : fault
}

/** What a matched figure was matched with. */
export function explainMatch(figure: CheckedFigure, language: Language): string {
  return messages[language].figures.matched(figure.text, sourceOf(figure, language) ?? '')
}

function sourceOf({ found, calculation }: CheckedFigure, language: Language): string | undefined {
  return calculation
    ? describeCalculation(calculation, language)
    : found && describe(found, language)
}

/** A cell with its row, its column and its scale, or a figure with its sentence. */
export function describe(found: Found, language: Language): string {
  const { figures: words } = messages[language]
  if (!isInTable(found)) return `“${quoteOf(found)}”`
  const { section, label, heading, period = '' } = found.cell
  const row = [section, label].filter(Boolean).join(' › ')
  const column = heading.includes(period.slice(0, 4)) ? heading : `${heading} ${period}`.trim()
  const [shortRow = '', shortColumn = ''] = [row, column].map((name) =>
    clip(name, MAX_NAME_CHARACTERS),
  )
  const amount = found.cell.mayBeFraction ? found.cell.text : amountOf(found.cell, language)
  return words.cell(amount, shortRow, shortColumn)
}

/** A long sentence keeps its opening, which has its subject, and the words on both sides of the figure. */
function quoteOf(found: Bound): string {
  const { text, figures } = found.sentence
  const start = figures.some((one) => one.start === found.start)
    ? text.length - around(found).after.length - found.text.length
    : text.indexOf(found.text)
  const from = text.indexOf(' ', start - LEAD_CHARACTERS) + 1
  if (text.length <= MAX_SENTENCE_CHARACTERS || from <= OPENING_CHARACTERS)
    return clip(text, MAX_SENTENCE_CHARACTERS)
  const rest = text.slice(Math.min(from, start))
  return `${clip(text, OPENING_CHARACTERS)} ${clip(rest, MAX_SENTENCE_CHARACTERS - OPENING_CHARACTERS)}`
}

/** Such as "(9,497 − 4,713) ÷ 4,713 = 101.5%", and the cells that those are. */
function describeCalculation(
  { operation, inputs, value }: Calculation,
  language: Language,
): string {
  const { figures: words, locale } = messages[language]
  const [first] = inputs
  const number = value.toLocaleString(locale, { maximumFractionDigits: 2 })
  const isPlain = operation === 'ratio' || !first
  const result = IN_PERCENT.includes(operation)
    ? `${number}%`
    : isPlain
      ? number
      : amountOf({ ...first.cell, text: number }, language)
  const shown = inputs.length > 3 ? [...inputs.slice(0, 1), ...inputs.slice(-1)] : inputs
  const cells = shown.map((input) => describe(input, language))
  return words.working(
    words.operation[operation],
    cells.join(shown === inputs ? ', ' : ' … '),
    result,
  )
}

/** A cell as written, with the scale and the unit that its table gives it. */
export function amountOf(
  { text, scale = 1, unit = '' }: { text: string; scale?: number; unit?: string },
  language: Language,
): string {
  const word = /\p{L}$/u.test(text)
    ? ''
    : messages[language].figures.scales[Math.round(Math.log10(scale) / 3)]
  const sign = unit === '%' && !text.includes('%') ? '%' : ''
  return [text + sign, word, unit === '%' || text.includes(unit) ? '' : unit]
    .filter(Boolean)
    .join(' ')
}
