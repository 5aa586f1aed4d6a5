import type { Conversation } from '../../agents/contract.ts'
import type { WrittenDraft } from '../../evidence/draft.ts'
import type { Conclusion } from '../../evidence/report.ts'
import { messages, type Setback } from '../../i18n/messages.ts'
import { conclude, nothingFound, unfinishedSlices } from '../conclude.ts'
import { DEPTH_LIMITS } from '../depths.ts'
import { hasClaims, passGate } from '../gate.ts'
import type { Kind } from '../kind.ts'
import { quotesOnly } from '../quotes-only.ts'
import { research } from '../research.ts'
import type { Run } from '../run.ts'
import { finishWriting, hasNewFindings, startWriting } from '../writing.ts'

export const report: Kind = {
  budget: ({ depth }) => DEPTH_LIMITS[depth].calls,
  perform,
  withoutModel: quotesOnly,
}

async function perform(run: Run, conversation: Conversation): Promise<Conclusion> {
  run.enter('planning')
  const setbacks = await research(run, conversation)
  const { question } = run.notebook
  if (question) return conclude(run, { type: 'question', question })

  // Findings are written up even when the supervisor never got round to it.
  if (hasNewFindings(run) && !setbacks.writing) {
    const answer = await finishWriting(run, conversation, await startWriting(run))
    if ('setback' in answer) setbacks.writing = answer.setback
  }
  const setback = setbacks.writing ?? setbacks.research
  if (run.notebook.draft) return publish(run, conversation, run.notebook.draft.written, setback)

  const isEmptyHanded = run.slices.length > 0 && run.findings().length === 0
  const wasModelSound =
    run.slices.every(({ state }) => state === 'done') || setback === 'search-down'
  if (isEmptyHanded && wasModelSound) return nothingFound(run)
  return quotesOnly(run, setback ?? 'no-research')
}

async function publish(
  run: Run,
  conversation: Conversation,
  draft: WrittenDraft,
  setback: Setback | undefined,
): Promise<Conclusion> {
  const words = messages[run.grounds.language]
  const report = await passGate(run, conversation, draft)
  if (!hasClaims(report)) return quotesOnly(run, 'nothing-held', report.removed)
  const gaps = [...report.gaps, ...unfinishedSlices(run)]
  const caveats = [
    ...(setback ? [words.caveat.cutShort(words.setback[setback])] : []),
    ...(report.isUnreviewed ? [words.caveat.notReviewed] : []),
  ]
  return conclude(run, { type: 'report', report: { ...report, gaps } }, caveats)
}
