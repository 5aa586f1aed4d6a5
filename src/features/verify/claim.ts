import { detectLanguage } from '../../i18n/detect.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import { type CheckedFigure, checkFigures } from '../../report/figures/check.ts'
import { cuedOperations } from '../../report/figures/derived/cues.ts'
import { separatorStyles } from '../../report/figures/digits.ts'
import type { Evidence } from '../../report/figures/evidence.ts'
import { explain, explainMatch } from '../../report/figures/explain.ts'
import { isPeriod } from '../../report/figures/mention.ts'
import { type Status, worstOf } from '../../report/figures/outcome.ts'
import { tokenize } from '../../report/figures/tokens.ts'
import type { Chosen, Unchecked } from './rows.ts'

export interface Verified {
  status: Status
  reason: string
}

/** Checks a claim against what was chosen for it from each of its documents. */
export function verifyChosen(claim: string, chosen: Chosen[], language?: Language): Verified {
  const [only, another] = chosen
  const passages = only && !another ? only.passages : chosen.flatMap((one) => one.passages)
  const unchecked = chosen.flatMap((one) => one.unchecked ?? [])
  return verifyClaim(claim, passages, language, unchecked)
}

/** The worst of a claim's figures. `given` says whose separators it uses, and words the reason. */
export function verifyClaim(
  claim: string,
  evidence: readonly Evidence[],
  given?: Language,
  unchecked: Unchecked[] = [],
): Verified {
  const language = given ?? detectLanguage(claim)
  const [style = language, another] = separatorStyles(claim, tokenize(claim))
  const figures = checkFigures(claim, given || another ? language : style, evidence)
  const status = worstOf(figures)
  const refused = figures.filter((one) => one.status === 'refused')
  const isInDoubt = (one: CheckedFigure): boolean => mayRestOn(unchecked, one)
  if (refused.length > 0 && refused.every(isInDoubt)) {
    const texts = unique(refused.map(({ text }) => text))
    return { status: 'open', reason: messages[language].figures.uncheckedRows(texts.join(', ')) }
  }
  // That a file holds a year says nothing of what happened in it.
  const told = figures.filter((one) =>
    status === 'matched'
      ? !isPeriod(one.bound.mention)
      : one.status === status && !(status === 'refused' && isInDoubt(one)),
  )
  if (told.length === 0) return { status: 'open', reason: messages[language].figures.none }
  const reasons = told.map((one) => (status === 'matched' ? explainMatch : explain)(one, language))
  return { status, reason: unique(reasons).join(' ') }
}

/** Rows far from a claim's words count only towards a whole. */
function mayRestOn(unchecked: Unchecked[], { bound }: CheckedFigure): boolean {
  if (unchecked.includes('any')) return true
  const isOfWhole = cuedOperations(bound).some((one) => ['sum', 'mean', 'share'].includes(one))
  return unchecked.includes('far') && isOfWhole && !isPeriod(bound.mention)
}
