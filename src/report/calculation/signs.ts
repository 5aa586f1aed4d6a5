import type { Language } from '../../i18n/language.ts'
import { isInTable } from '../figures/outcome.ts'
import { namesGain, namesLoss, signInProse } from '../figures/stated-sign.ts'
import { type Operand, withAmount } from './operand.ts'
import type { Slot } from './result.ts'

// A writer may give a negative figure by its size, as "spending of 950" or "a loss of 37".

/** Whether its source or its writer makes it negative, or its source's words leave that open. */
export function mayBeNegative(operand: Operand): boolean {
  return sourceSignOf(operand) !== 1
}

/**
 * Gives inputs their sources' signs. Outflows, and losses in a sentence about losses, stay sizes where
 * no sign can cancel another: if all inputs are such, or if one is only divided by the other.
 */
export function withSourceSigns(
  operands: Operand[],
  { isOfLoss }: Slot,
  isQuotient: boolean,
  language: Language,
): Operand[] {
  const negative = operands.filter((one) => sourceSignOf(one) === -1)
  const areSizes = negative.every((one) => one.amount > 0 && (isOfLoss || isOutflow(one)))
  if (areSizes && (isQuotient || negative.length === operands.length)) return operands
  return operands.map((one) =>
    negative.includes(one) && one.amount > 0 ? withAmount(one, -one.amount, language) : one,
  )
}

function sourceSignOf({ found, amount, label }: Operand): 1 | -1 | undefined {
  if (amount < 0) return -1
  if (!found) return 1
  if (isInTable(found)) return found.cell.value < 0 ? -1 : 1
  return signInProse(found) ?? (namesLoss(label) ? -1 : undefined)
}

/** As opposed to a result, such as a profit, which can have either sign. */
function isOutflow({ found }: Operand): boolean {
  if (!found) return false
  const name = isInTable(found) ? found.cell.label : found.sentence.text
  const isOfOneSign = !isInTable(found) || found.inRow.every(({ cell }) => cell.value <= 0)
  return isOfOneSign && !namesLoss(name) && !namesGain(name)
}
