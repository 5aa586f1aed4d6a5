import { messages, type RunError } from '../i18n/messages.ts'
import { termsOf } from '../i18n/terms.ts'
import { unique } from '../lib/text.ts'
import { quotePassages } from '../report/assemble.ts'
import { asksForGist, searchWordsOf } from '../report/given.ts'
import { withoutLimits } from '../report/phrases.ts'
import { type Conclusion, gapLine, type Removed } from '../report/report.ts'
import { askerWords } from '../report/request.ts'
import type { Passage } from '../report/source.ts'
import { conclude, isTransient, nothingFound, unfinishedSlices } from './conclude.ts'
import { withCoverage } from './coverage.ts'
import { isGathered } from './evidence-groups.ts'
import type { Evidence, Run, RunState, SourceAccess } from './run.ts'

const MAX_WORDS_NOT_FOUND = 8

/**
 * The answer that needs no model: the passages behind the run's findings, or, with none, the best
 * passages for the request. `removed` lists the claims of a draft that came to nothing.
 */
export async function quotesOnly(
  run: Run,
  runError: RunError,
  removed: Removed[] = [],
): Promise<Conclusion> {
  const words = messages[run.verifyContext.language]
  const cited = run.passageStore.lookUp(run.findings().flatMap(({ cites }) => cites))
  const passages =
    cited.length > 0 ? cited.slice(0, run.limits.maxCitedQuotes) : await bestPassages(run)
  if (passages.length === 0) return withCoverage(run, nothingFound(run, runError))

  const gaps = cited.length > 0 ? unfinishedSlices(run) : wordsNotFound(run, passages).map(gapLine)
  const report = {
    ...quotePassages(passages, run.history.sources),
    gaps,
    removed,
    claimsChecked: removed.length,
  }
  const caveats = [words.caveat.quotesOnly(words.runError[runError])]
  const remarks = { caveats, canRetry: isTransient(runError) }
  return withCoverage(run, conclude(run, { type: 'report', report }, remarks))
}

/** Searches for the request's own words, as is done when no model words a query. */
export async function searchAsAsked(run: RunState & SourceAccess & Evidence): Promise<Passage[]> {
  const isUnread = run.slices.every(isGathered) || run.runInbox.heard().length > 0
  if (isUnread) await run.sourcePolicy.closeWebInDoubt()
  const words = askerWords(run.request).map(withoutLimits)
  return (await run.passageStore.search(words.join(' '))).passages
}

async function bestPassages(run: RunState & SourceAccess & Evidence): Promise<Passage[]> {
  run.enter('researching')
  const found = await searchAsAsked(run)
  // "Is this right?" shares no word with what it was asked of.
  const given = run.shownMessages.withRequest.filter(({ source }) =>
    run.sourcePolicy.allows(source),
  )
  const isMissed = !given.some((one) => found.includes(one))
  return [...(isMissed ? given.slice(0, 1) : []), ...found].slice(0, run.limits.quotes)
}

/** Passages that share words with a question may still not answer it. This warns the reader. */
function wordsNotFound(run: RunState & SourceAccess & Evidence, passages: Passage[]): string[] {
  if (asksForGist(run.request.topic) && run.attached.read.length > 0) return []
  const found = new Set(passages.flatMap(({ text, source }) => termsOf(`${source.title} ${text}`)))
  const asked = unique(searchWordsOf(run.request.topic).match(/[\p{L}\p{N}]+/gu) ?? [])
  const absent = asked.filter((word) => termsOf(word).some((term) => !found.has(term)))
  const listed = absent.slice(0, MAX_WORDS_NOT_FOUND).join(', ')
  return listed ? [messages[run.verifyContext.language].report.wordsNotFound(listed)] : []
}
