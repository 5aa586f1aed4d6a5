import { detectLanguage } from '../../i18n/detect.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import { checkFigures } from '../../report/figures/check.ts'
import { separatorStyles } from '../../report/figures/digits.ts'
import type { Evidence } from '../../report/figures/evidence.ts'
import { explain, explainMatch } from '../../report/figures/explain.ts'
import { isPeriod } from '../../report/figures/mention.ts'
import { type Status, worstOf } from '../../report/figures/outcome.ts'
import { tokenize } from '../../report/figures/tokens.ts'

export interface Verified {
  status: Status
  reason: string
}

/** The worst of a claim's figures. `given` says whose separators it uses, and words the reason. */
export function verifyClaim(
  claim: string,
  evidence: readonly Evidence[],
  given?: Language,
): Verified {
  const language = given ?? detectLanguage(claim)
  const [style = language, another] = separatorStyles(claim, tokenize(claim))
  const figures = checkFigures(claim, given || another ? language : style, evidence)
  const status = worstOf(figures)
  // That a file holds a year says nothing of what happened in it.
  const told = figures.filter((one) =>
    status === 'matched' ? !isPeriod(one.bound.mention) : one.status === status,
  )
  if (told.length === 0) return { status: 'open', reason: messages[language].figures.none }
  const reasons = told.map((one) => (status === 'matched' ? explainMatch : explain)(one, language))
  return { status, reason: unique(reasons).join(' ') }
}
