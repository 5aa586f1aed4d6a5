import { type Bound, subjectOf } from './clauses.ts'
import { earlierThan } from './dating.ts'
import type { InTable } from './evidence.ts'
import { isNegativeWord } from './qualifiers.ts'
import { tokenize } from './tokens.ts'
import { isReporting, isWithin, wordsIn } from './words.ts'

// Whether a claim's sign and direction are those of a cell, or of a change.

/** The last two say what is wrong. */
export type Signing = 'same' | 'unsure' | 'sign' | 'direction'

const CHANGE = /change|growth|perubahan|pertumbuhan|yoy/i
const COST = /^(?:expense|cost|beban|biaya)/
const BRACKETS = /\([^()]*\)/g
/** The "(loss)" of "Net income (loss)". In a label that is not all capitals, "(PP&E)" only abbreviates. */
const ALTERNATIVE = /\((?=[^()]*\p{Ll})\D{3,}\)|(?<!\p{Ll}.*)\(\D{3,}\)/u

export function signingOf(figure: Bound, found: InTable): Signing {
  return found.cell.value >= 0 ? againstPositive(figure, found) : againstNegative(figure, found)
}

function againstPositive(figure: Bound, found: InTable): Signing {
  const { cell } = found
  if (figure.mention.sign === 'negative') {
    const isOutgoing = plainWords(cell.label).some(
      (word) => isNegativeWord(word) || COST.test(word),
    )
    return isOutgoing ? 'unsure' : 'sign'
  }
  if (cell.value === 0) return 'same'
  if (takesNegativeAlternative(figure, found)) return figure.role ? 'unsure' : 'sign'
  const countsFalls = tokenize(cell.heading).some(({ key }) => isNegativeWord(key))
  return movementOf(figure, found) === 'down' && !countsFalls ? 'direction' : 'same'
}

/** "A net loss of 5", of the row "Net income (loss)". */
function takesNegativeAlternative({ clause }: Bound, { cell, label }: InTable): boolean {
  if (isWithin(label, clause) || [...label].some(isNegativeWord)) return false
  const alternatives = [...wordsIn(ALTERNATIVE.exec(cell.label)?.[0] ?? '')]
  return alternatives.some((word) => isNegativeWord(word) && !isReporting(word) && clause.has(word))
}

function againstNegative(figure: Bound, found: InTable): Signing {
  const { mention, role, sentence } = figure
  const { cell, inRow } = found
  if (mention.sign === 'negative') return 'same'
  if (movementOf(figure, found) === 'up') return 'direction'
  // To repeat a label that allows both signs is to say neither.
  const hasAlternative = ALTERNATIVE.test(cell.label)
  const repeated = hasAlternative ? plainWords(cell.label) : []
  const said = plainWords(sentence.text).filter((word) => !repeated.includes(word))
  if (mention.sign === 'either' && said.some(isNegativeWord)) return role ? 'unsure' : 'same'
  // The word may stand far off, as in "reduced the group's operating margin for the year by a net 2 points".
  const isOwn = (word: string): boolean => figure.clause.has(word) || subjectOf(figure).has(word)
  const isSaidFarOff = [...wordsIn(said.filter(isNegativeWord).join(' '))].some(isOwn)
  if (isSaidFarOff && figure.direction !== 'up') return 'unsure'
  if (figure.direction === 'down' && !role) return 'unsure'
  // Accounts show what is paid out as negative, and people say that it was so much.
  const isOutgoing = !hasAlternative && inRow.every((one) => one.cell.value <= 0)
  return isOutgoing || namesBracketed(figure, found) ? 'unsure' : 'sign'
}

/** In "Tax expense (benefit)", a figure in brackets is a benefit. */
function namesBracketed({ clause, sentence }: Bound, { cell, label }: InTable): boolean {
  const said = plainWords(sentence.text).join(' ')
  return [...wordsIn(ALTERNATIVE.exec(cell.label)?.[0] ?? '')].some(
    (word) => !label.has(word) && clause.has(word) && wordsIn(said).has(word),
  )
}

/** The direction that a claim gives to a cell that is itself a change. */
function movementOf({ direction, role }: Bound, { cell }: InTable): Bound['direction'] {
  return !role && CHANGE.test(`${cell.heading} ${cell.label}`) ? direction : undefined
}

function plainWords(text: string): string[] {
  return tokenize(text.replace(BRACKETS, ' ')).map(({ key }) => key)
}

/** For "fell to 7": the figure of the period before, if every earlier one was lower. */
export function contraryBase(
  { role, direction, sentence }: Bound,
  found: InTable,
): InTable | undefined {
  const namesBase = sentence.years.length > 1 || sentence.figures.some((one) => one.role === 'from')
  if (role !== 'to' || !direction || namesBase) return undefined
  const { value } = found.cell
  const agrees = ({ cell }: InTable): boolean =>
    cell.value < 0 || value < 0 || (value > cell.value ? 'up' : 'down') === direction
  const earlier = earlierThan(found)
  return earlier.some(agrees) ? undefined : earlier[0]
}

/** A loss that goes from -5 to -7 may be said to rise or to fall. */
export function signingOfChange(
  { mention, direction }: Bound,
  change: number,
  inputs: number[],
): Exclude<Signing, 'sign'> {
  const said = mention.sign === 'negative' ? 'down' : direction
  const hasNegative = inputs.some((one) => one < 0)
  if (!said) return change >= 0 && !hasNegative ? 'same' : 'unsure'
  if ((change > 0 ? 'up' : 'down') === said) return 'same'
  return hasNegative ? 'unsure' : 'direction'
}
