import type { Messages } from '../../i18n/en.ts'
import { messages, type RunError } from '../../i18n/messages.ts'
import { clip, oneLine } from '../../lib/text.ts'
import { numberSources } from '../../report/assemble.ts'
import { type CheckedFigure, checkFigures } from '../../report/figures/check.ts'
import { isPeriod } from '../../report/figures/mention.ts'
import { STATUSES } from '../../report/figures/outcome.ts'
import { searchWordsOf } from '../../report/given.ts'
import { type Conclusion, gapLine, type Line, type Report } from '../../report/report.ts'
import type { Passage } from '../../report/source.ts'
import { conclude, isTransient } from '../../research/conclude.ts'
import type { Evidence, Run, RunState } from '../../research/run.ts'
import type { Span } from './arithmetic/terms.ts'
import { type CheckedText, MAX_CLAIMS, withoutLinks } from './checked-text.ts'
import { contradiction } from './contradiction.ts'
import { cutNotice, frameOf, listed, plainLine, quoted, slipLine, slipsIn } from './layout.ts'

const MAX_QUERY_CHARACTERS = 300
const MAX_HEADING_CHARACTERS = 300

interface CheckedSentence {
  sentence: Span
  figures: CheckedFigure[]
  passages: Passage[]
}

/** A check with no model: the arithmetic, the figure check, and the best passages for each sentence with a figure. */
export async function passagesOnly(
  run: Run,
  checkedText: CheckedText,
  runError: RunError,
): Promise<Conclusion> {
  const { language } = run.verifyContext
  const words = messages[language]
  const { check } = words
  const sentences = checkedText.withFigures.slice(0, MAX_CLAIMS)
  run.enter('researching')
  const checked: CheckedSentence[] = []
  for (const sentence of sentences) checked.push(await checkSentence(run, sentence, checkedText))

  const { sources, cite } = numberSources(run.history.sources)
  const wrong = checked.flatMap(
    ({ sentence, figures }) => contradiction(sentence, figures, language) ?? [],
  )
  const contradicted = wrong.map(
    ({ claim, says, cites }): Line => ({
      kind: 'fact',
      text: `${quoted(claim.text)} ${says}`,
      citations: run.passageStore.lookUp(cites).map(cite),
    }),
  )
  const lineOf = (passage: Passage): Line => ({
    kind: 'fact',
    text: `“${oneLine(passage.text)}”`,
    citations: [cite(passage)],
  })
  const hasFailed = run.passageStore.hasOutage() || run.passageStore.places().length === 0
  const none = [gapLine(hasFailed ? check.searchFailed : check.noPassage)]
  const shown = checked
    .filter(({ sentence }) => !wrong.some(({ claim }) => claim === sentence))
    .flatMap(({ sentence, passages, figures }) => {
      const heading = check.passagesFor(quoted(clip(sentence.text, MAX_HEADING_CHARACTERS)))
      const lines = [...passages.map(lineOf), ...outcomeLines(figures, words)]
      return listed(heading, passages.length > 0 ? lines : none, words)
    })
  const slips = slipsIn(checkedText).map((slip) => slipLine(slip, [], words))
  const beyond = checkedText.withFigures
    .slice(MAX_CLAIMS)
    .map(({ text }) => gapLine(`${quoted(text)} (${check.beyond(MAX_CLAIMS)})`))
  const tally = [
    `${check.counts.slip(slips.length)}.`,
    ...(wrong.length > 0 ? [`${check.counts.contradicted(wrong.length)}.`] : []),
    check.noVerdicts(words.runError[runError], wrong.length > 0),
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
      ...listed(check.headings.contradicted, contradicted, words),
      ...shown,
      ...listed(check.headings['not-checked'], beyond, words),
    ],
    disagreements: [],
    gaps: [],
    sources,
    isUnreviewed: false,
    wrongClaims: slips.length + wrong.length,
    claimsChecked: 0,
    removed: [],
  }
  const canRetry = isTransient(runError) || run.passageStore.hasOutage()
  return conclude(run, { type: 'report', report }, { canRetry })
}

async function checkSentence(
  run: RunState & Evidence,
  sentence: Span,
  { language }: CheckedText,
): Promise<CheckedSentence> {
  const query = clip(searchWordsOf(sentence.text), MAX_QUERY_CHARACTERS)
  // With no model to put a claim in general terms, any query would be a private draft's own words.
  const { passages } = await run.passageStore.search(query, { only: ['library'] })
  const figures = checkFigures(withoutLinks(sentence.text), language, passages)
  const held = (passage: Passage): number =>
    figures.filter(({ found, calculation }) =>
      [found, ...(calculation?.inputs ?? [])].some((one) => one?.evidence === passage),
    ).length
  const best = passages.toSorted((one, other) => held(other) - held(one))
  return { sentence, figures, passages: best.slice(0, run.limits.quotes) }
}

/** Such as "Matched by code: 624." Its dates are left out. */
function outcomeLines(figures: CheckedFigure[], { check }: Messages): Line[] {
  const amounts = figures.filter(({ bound }) => !isPeriod(bound.mention))
  return STATUSES.flatMap((status) => {
    const texts = amounts.filter((one) => one.status === status).map(({ text }) => text)
    return texts.length > 0 ? plainLine('talk', check.outcomes[status](texts.join('; '))) : []
  })
}
