import { messages, type RunError } from '../../i18n/messages.ts'
import { clip, oneLine } from '../../lib/text.ts'
import { numberSources } from '../../report/assemble.ts'
import { unsupportedFigures } from '../../report/figures/check.ts'
import { searchWordsOf } from '../../report/given.ts'
import { type Conclusion, gapLine, type Line, type Report } from '../../report/report.ts'
import type { Passage } from '../../report/source.ts'
import { conclude, isTransient } from '../../research/conclude.ts'
import type { Evidence, Run, RunState } from '../../research/run.ts'
import type { Span } from './arithmetic/terms.ts'
import { type CheckedText, MAX_CLAIMS } from './checked-text.ts'
import { cutNotice, frameOf, listed, plainLine, quoted, slipLine, slipsIn } from './layout.ts'

const MAX_QUERY_CHARACTERS = 300
const MAX_HEADING_CHARACTERS = 300

/** A check with no model: the arithmetic, and the best passages for each sentence with a figure. */
export async function passagesOnly(
  run: Run,
  checkedText: CheckedText,
  runError: RunError,
): Promise<Conclusion> {
  const words = messages[run.verifyContext.language]
  const { check } = words
  const sentences = checkedText.withFigures.slice(0, MAX_CLAIMS)
  run.enter('researching')
  const found: Passage[][] = []
  for (const sentence of sentences) found.push(await passagesFor(run, sentence, checkedText))

  const { sources, cite } = numberSources(run.history.sources)
  const lineOf = (passage: Passage): Line => ({
    kind: 'fact',
    text: `“${oneLine(passage.text)}”`,
    citations: [cite(passage)],
  })
  const hasFailed = run.passageStore.hasOutage() || run.passageStore.places().length === 0
  const none = [gapLine(hasFailed ? check.searchFailed : check.noPassage)]
  const shown = sentences.flatMap(({ text }, n) => {
    const heading = check.passagesFor(quoted(clip(text, MAX_HEADING_CHARACTERS)))
    return listed(heading, found[n]?.length ? found[n].map(lineOf) : none, words)
  })
  const slips = slipsIn(checkedText).map((slip) => slipLine(slip, [], words))
  const beyond = checkedText.withFigures
    .slice(MAX_CLAIMS)
    .map(({ text }) => gapLine(`${quoted(text)} (${check.beyond(MAX_CLAIMS)})`))
  const tally = [
    `${check.counts.slip(slips.length)}.`,
    check.noVerdicts(words.runError[runError]),
    ...cutNotice(checkedText, words),
  ].join(' ')
  const report: Report = {
    ...frameOf(checkedText, words),
    mode: 'quotes-only',
    tally,
    // With these present, a card shows the tally in place of a count of quotes.
    changes: [],
    answer: [],
    sections: [
      { heading: undefined, body: [plainLine('talk', tally)], table: undefined },
      ...listed(check.headings.slip, slips, words),
      ...shown,
      ...listed(check.headings['not-checked'], beyond, words),
    ],
    disagreements: [],
    gaps: [],
    sources,
    isUnreviewed: false,
    claimsChecked: 0,
    removed: [],
  }
  const canRetry = isTransient(runError) || run.passageStore.hasOutage()
  return conclude(run, { type: 'report', report }, { canRetry })
}

async function passagesFor(
  run: RunState & Evidence,
  { text }: Span,
  { language }: CheckedText,
): Promise<Passage[]> {
  const sentence = clip(searchWordsOf(text), MAX_QUERY_CHARACTERS)
  // With no model to put a claim in general terms, any query would be a private draft's own words.
  const { passages } = await run.passageStore.search(sentence, { only: ['library'] })
  const lacks = (passage: Passage): number =>
    unsupportedFigures(sentence, language, [passage.text]).length
  return passages.toSorted((one, other) => lacks(one) - lacks(other)).slice(0, run.limits.quotes)
}
