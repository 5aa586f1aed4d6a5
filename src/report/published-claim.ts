import { LANGUAGES, type Language } from '../i18n/language.ts'
import type { CellValue } from './cells.ts'
import { readOut } from './draft-table.ts'
import { type CheckedFigure, checkFigures } from './figures/check.ts'
import type { Evidence } from './figures/evidence.ts'

// A claim of a finished report, read as the gate read its statement.

interface Claim {
  text: string
  cell?: CellValue
}

export interface ReadClaim {
  /** What was checked. Its figures' places count from its start. */
  text: string
  /** Whose separators it uses. */
  language: Language
  figures: CheckedFigure[]
  /** Where a place of that text is in the claim's own. A table's value is checked under other words. */
  placeInClaim(at: number): number | undefined
}

const LAST_NUMBER = /[-−]?[\d.,]+$/

export function readClaim(
  { text, cell }: Claim,
  language: Language,
  evidence: readonly Evidence[],
): ReadClaim {
  // A bare number is shown with its source's unit, which its statement lacks.
  const written = cell && (text.endsWith(cell.text) ? cell.text : LAST_NUMBER.exec(text)?.[0])
  const [lead, value] =
    cell && written ? readOut(text, { ...cell, text: written }, language) : ['', text]
  const ownLead = written ? text.slice(0, -written.length) : ''
  const readAs = (style: Language): ReadClaim => ({
    text: lead + value,
    language: style,
    figures: checkFigures(lead + value, style, evidence),
    placeInClaim: (at) =>
      lead === ownLead || at >= lead.length ? at - lead.length + ownLead.length : undefined,
  })
  const refusalsIn = ({ figures }: ReadClaim): number =>
    figures.filter(({ status }) => status === 'refused').length
  // The check of a draft quotes it, and the draft may be in the other language.
  const others = text.startsWith('“') ? LANGUAGES.filter((one) => one !== language) : []
  return others
    .map(readAs)
    .reduce((best, one) => (refusalsIn(one) < refusalsIn(best) ? one : best), readAs(language))
}
