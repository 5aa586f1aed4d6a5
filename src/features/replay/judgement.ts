import { messages } from '../../i18n/messages.ts'
import { clip } from '../../lib/text.ts'
import { checkFigures } from '../../report/figures/check.ts'
import { explain } from '../../report/figures/explain.ts'
import { isUnsourced } from './claim.ts'
import type { SavedCitation, SavedClaim, SavedReport } from './saved.ts'
import { concluded, type Replayed, unclear, type Verdict } from './verdict.ts'

const MAX_QUOTED_CHARACTERS = 200

/** Release 0.1.0 did not save a basis, but a judgement cites all that its basis does and nothing else. */
export function basisOf({ basis, citations }: SavedClaim, { claims }: SavedReport): number[] {
  if (basis) return basis
  const isCited = ({ source, quote }: SavedCitation): boolean =>
    citations.some((one) => one.source === source && one.quote === quote)
  return claims.flatMap((claim, at) =>
    claim.kind !== 'judgement' &&
    !claim.shownIn &&
    claim.citations.length > 0 &&
    claim.citations.every(isCited)
      ? at
      : [],
  )
}

/** A judgement goes as the claims that it rests on go, and may repeat only their figures. */
export function replayJudgement(
  saved: SavedClaim,
  basis: Replayed[],
  { language, version }: SavedReport,
): Replayed {
  const words = messages[language].replay
  if (basis.length === 0) return concluded(saved, [unclear(words.noBasis)], language)
  const verdicts = basis.map((one): Verdict => {
    const text = clip(one.text, MAX_QUOTED_CHARACTERS)
    if (one.status === 'holds') return { type: 'holds' }
    if (one.status === 'changed')
      return { type: 'changed', changes: one.changes, reasons: [words.basisChanged(text)] }
    return {
      type: 'uncheckable',
      obstacle: one.obstacle,
      unjudged: one.unjudged,
      reason: words.basisUnchecked(text, one.reason),
    }
  })
  const refused = checkFigures(
    saved.text,
    language,
    basis.map(({ text }) => ({ text })),
  )
    .filter((figure) => figure.status === 'refused' && !isUnsourced(figure, saved))
    // Version 1 does not say which figures were the asker's own.
    .map(
      (figure): Verdict =>
        version === 1
          ? { type: 'holds', remark: words.unsourced(figure.text) }
          : unclear(explain(figure, language)),
    )
  return concluded(saved, [...verdicts, ...refused], language, words.basisStands)
}
