import type { Conversation } from '../../agents/contract.ts'
import type { WrittenDraft } from '../../evidence/draft.ts'
import type { Conclusion } from '../../evidence/report.ts'
import { messages } from '../../i18n/messages.ts'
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
  if (run.notebook.draft) return publish(run, conversation, run.notebook.draft.written)

  const wasResearched = run.slices.length > 0 && run.slices.every(({ state }) => state === 'done')
  if (wasResearched && run.findings().length === 0) return nothingFound(run)
  return quotesOnly(run, setbacks.writing ?? setbacks.research ?? 'no-research')
}

async function publish(
  run: Run,
  conversation: Conversation,
  draft: WrittenDraft,
): Promise<Conclusion> {
  const { report, isEdited } = await passGate(run, conversation, draft)
  if (!hasClaims(report)) return quotesOnly(run, 'nothing-held', report.removed)
  const gaps = [...report.gaps, ...unfinishedSlices(run)]
  const caveats = isEdited ? [] : [messages[run.grounds.language].caveat.notReviewed]
  return conclude(run, { type: 'report', report: { ...report, gaps } }, caveats)
}
