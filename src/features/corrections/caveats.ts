import type { Db } from '../../db/schema.ts'
import { findLastCorrection } from '../../db/tables/corrections.ts'
import { messages } from '../../i18n/messages.ts'
import { isoDay } from '../../lib/text.ts'
import type { Outcome } from '../../report/report.ts'
import { formatDate } from '../../report/text/wording.ts'
import { standingOf } from './news.ts'
import { claimsIn } from './reports.ts'

/** An outcome for showing again, as in a file, with each claim that has been corrected. */
export async function withCorrections(db: Db, outcome: Outcome): Promise<Outcome> {
  const last = await findLastCorrection(db, outcome.runId)
  if (outcome.type !== 'report' || !last?.claims.length) return outcome
  const { corrections: words, locale } = messages[outcome.language]
  const lines = claimsIn(outcome)
  const corrected = last.claims.map((claim) => {
    const { kind, text = '' } = lines[claim.index] ?? {}
    if (standingOf(claim) === 'unclear') return words.caveat.unclear(text)
    return kind === 'judgement' ? words.caveat.lostBasis(text) : words.caveat.claim(text, claim.now)
  })
  const lead = words.caveat.lead(formatDate(isoDay(last.madeAt), locale), corrected.length)
  return { ...outcome, corrections: { lead, claims: corrected } }
}
