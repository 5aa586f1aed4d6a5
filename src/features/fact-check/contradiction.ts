import type { Language } from '../../i18n/language.ts'
import { unique } from '../../lib/text.ts'
import type { CheckedFigure } from '../../report/figures/check.ts'
import { explain } from '../../report/figures/explain.ts'
import { cellsAgainst } from '../../report/figures/meant.ts'
import type { Span } from './arithmetic/terms.ts'
import type { ClaimVerdict } from './types.ts'

/**
 * A figure that the passages merely lack may be true elsewhere. It is contradicted only where the claim's
 * words name a cell, and that cell says otherwise.
 */
export function contradiction(
  claim: Span,
  figures: CheckedFigure[],
  language: Language,
): Extract<ClaimVerdict, { verdict: 'contradicted' }> | undefined {
  const wrong = figures.filter((figure) => cellsAgainst(figure).length > 0)
  const cites = unique(wrong.flatMap(cellsAgainst).flatMap(({ evidence }) => evidence.id ?? []))
  if (cites.length === 0) return undefined
  const says = wrong.map((figure) => explain(figure, language)).join(' ')
  return { claim, verdict: 'contradicted', cites, says, isByCode: true }
}
