import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { sentencesOf } from '../../i18n/sentences.ts'
import { oneLine, unique } from '../../lib/text.ts'
import { type Edit, edited } from '../../report/edits.ts'
import { type CheckedFigure, checkFigures } from '../../report/figures/check.ts'
import { explain } from '../../report/figures/explain.ts'
import { cellsAgainst } from '../../report/figures/meant.ts'
import { isPeriod } from '../../report/figures/mention.ts'
import { isInTable } from '../../report/figures/outcome.ts'
import { readClaim } from '../../report/published-claim.ts'
import { recompute } from '../fact-check/arithmetic/recompute.ts'
import { quoted, slipResult } from '../fact-check/layout.ts'
import { isUncheckable, type Quote } from './current-source.ts'
import { verdictOnEstimate } from './estimates.ts'
import { type Checked, placesOf, refusal, verdictOnFigure } from './figures.ts'
import { isHistory, lineOf, quoteOf } from './places.ts'
import type { QuotesOf } from './quotes.ts'
import { verdictsOnRanks } from './ranks.ts'
import { reversalOf } from './restate.ts'
import type { SavedCitation, SavedClaim, SavedReport } from './saved.ts'
import { verdictsOnHeading, verdictsOnPoint } from './shown.ts'
import { verdictsOnQuote, verdictsOnWording } from './supporting-lines.ts'
import {
  concluded,
  isEdited,
  type Replayed,
  type Uncheckable,
  unclear,
  type Verdict,
} from './verdict.ts'

// A claim is first checked against its own quotes, as the gate checked it. That binds each figure to its place,
// and trusts nothing that was saved of it. Then each place is looked for in today's source.

/** For a fact or an estimate. */
export async function replayClaim(
  saved: SavedClaim,
  quotesOf: QuotesOf,
  { mode, language }: SavedReport,
): Promise<Replayed> {
  const words = messages[language].replay
  const quotesIn = async (citations: SavedCitation[]): Promise<Quote[]> =>
    unique((await Promise.all(citations.map(quotesOf))).flat())
  const [quotes, ...ofInputs] = await Promise.all([
    quotesIn(saved.citations),
    ...(saved.working?.inputs ?? []).map((input) => quotesIn(input.citations)),
  ])
  if (isStillWrong(saved, language)) return concluded(saved, [], language, words.slipStands)
  if (quotes.length === 0) return concluded(saved, [unrepeatable(words.noSource)], language)
  const current = quotes.filter((quote) => !isHistory(quote))
  const todays = (current.length > 0 ? current : quotes).map(({ today }) => today)
  if (todays.every(isUncheckable)) return concluded(saved, todays, language)
  if (saved.shownIn === 'chart')
    return concluded(saved, verdictsOnPoint(saved, quotes, language), language)
  if (mode !== 'written' && isVerbatim(saved))
    return concluded(saved, verdictsOnQuote(quotes), language)

  const checked = { claim: readClaim(saved, language, quotes), quotes, language }
  const verdicts = saved.shownIn ? verdictsOnHeading(checked) : verdictsOn(saved, checked, ofInputs)
  if (current.length < quotes.length) verdicts.push({ type: 'holds', remark: words.earlier })
  const replayed = concluded(saved, verdicts, language)
  if (replayed.status !== 'changed') return replayed
  const now = nowOf(saved, checked, verdicts)
  return now ? { ...replayed, now } : replayed
}

/** On its calculation, on each of its other figures, and on what else it says. */
function verdictsOn(saved: SavedClaim, checked: Checked, ofInputs: Quote[][]): Verdict[] {
  const { claim, quotes, language } = checked
  const { kind, working } = saved
  const estimate =
    kind === 'estimate' && working ? verdictOnEstimate(working, ofInputs, checked) : undefined
  const figures = estimate?.others ?? claim.figures
  const isAmount = ({ bound, found }: CheckedFigure): boolean =>
    !isPeriod(bound.mention) || isInTable(found)
  const refused = figures.filter((figure) => figure.status === 'refused')
  const unsourced: CheckedFigure[] = refused.filter((figure) => isUnsourced(figure, saved))
  // The gate may have found a sentence's scale elsewhere in its document.
  const placed = figures
    .filter(isAmount)
    .filter((one) => one.status !== 'refused' || (unsourced.includes(one) && one.fault === 'scale'))
  const places = [
    ...placed.flatMap((figure) => placesOf(figure, checked)),
    ...(estimate?.places ?? []),
  ]
  const stated = places.flatMap((place) => {
    const quote = quoteOf(place, quotes)
    return (quote && lineOf(place, quote)) ?? []
  })
  // A value in a report's table says nothing of the other rows.
  const ranks = saved.cell ? [] : verdictsOnRanks(saved.text, places.filter(isInTable), quotes)
  const verdicts = [
    ...ranks,
    ...placed.flatMap((figure) => verdictOnFigure(figure, checked) ?? []),
    ...(estimate?.verdicts ?? []),
    ...refused.flatMap((one) =>
      unsourced.includes(one) ? [] : verdictOnRefused(one, saved, checked),
    ),
    ...verdictsOnWording(saved.text, quotes, stated, places.length > 0),
  ]
  const unchecked = unsourced.filter((one) => isAmount(one) && !placed.includes(one))
  if (unchecked.length === 0) return verdicts
  const remark = messages[language].replay.unsourced(
    unique(unchecked.map(({ text }) => text)).join('; '),
  )
  return [
    ...verdicts,
    places.length > 0 ? { type: 'holds', remark, isUnchecked: true } : unrepeatable(remark),
  ]
}

function unrepeatable(reason: string): Uncheckable {
  return { type: 'uncheckable', obstacle: 'unrepeatable', reason }
}

/** Whether it is its passage, word for word. */
function isVerbatim({ text, citations: [only, another] }: SavedClaim): boolean {
  return only !== undefined && !another && [only.quote, `“${oneLine(only.quote)}”`].includes(text)
}

/** What a cell refutes is excused only in a draft's own words. */
export function isUnsourced(figure: CheckedFigure, { unsourced = [], text }: SavedClaim): boolean {
  if (figure.status !== 'refused' || !unsourced.includes(figure.text)) return false
  const drafts = text.match(/“[^”]*”/g) ?? []
  return cellsAgainst(figure).length === 0 || drafts.some((one) => one.includes(figure.text))
}

/** In a report of an earlier release, a figure that stands nowhere may be the asker's own. */
function verdictOnRefused(
  figure: CheckedFigure & { status: 'refused' },
  saved: SavedClaim,
  checked: Checked,
): Verdict {
  if (isEdited(saved) || cellsAgainst(figure).length > 0) return refusal(figure, checked)
  const todays = checked.quotes.flatMap((quote) => (isHistory(quote) ? [] : quote.today))
  return todays.find(isUncheckable) ?? unclear(explain(figure, checked.language))
}

/** The check of a draft tells of a wrong sum by quoting it, and that rests on nothing but the quote. */
function isStillWrong({ text, citations, wrongSum }: SavedClaim, language: Language): boolean {
  if (!wrongSum || citations.length > 0 || !text.startsWith(quoted(wrongSum.quote))) return false
  const { quote, stated } = wrongSum
  const sentences = sentencesOf(quote).map((one) => ({ text: one, start: quote.indexOf(one) }))
  return recompute(quote, sentences).some(
    (sum) =>
      !sum.holds &&
      sum.stated.text === stated &&
      text.includes(slipResult(sum, messages[language])),
  )
}

/** The claim with today's figures. The figure check then says whether its verbs still go the right way. */
function nowOf(saved: SavedClaim, { claim }: Checked, verdicts: Verdict[]): string | undefined {
  // A figure that code cannot check may follow from the others, and a draft's words stay as they were.
  const isWritten =
    verdicts.every((one) =>
      one.type === 'holds' ? !one.isUnchecked : one.type === 'changed' && one.edits,
    ) &&
    !saved.text.includes('“') &&
    !isEdited(saved)
  const edits = verdicts.flatMap((one) => (one.type === 'changed' ? (one.edits ?? []) : []))
  const placed = edits.flatMap((edit): Edit | [] => {
    const start = claim.placeInClaim(edit.start)
    return start === undefined ? [] : { ...edit, start, end: start + edit.end - edit.start }
  })
  if (!isWritten || placed.length < edits.length) return undefined
  const today = unique(
    verdicts.flatMap((one) => (one.type === 'uncheckable' ? [] : (one.around ?? []))),
  )
  const backwardsIn = (text: string): CheckedFigure[] =>
    checkFigures(text, claim.language, today).filter(
      (one) => one.status === 'refused' && one.fault === 'direction',
    )
  const restated = edited(saved.text, placed)
  // A fact's other words may hang on its direction, as in "only Papua rose".
  const isTurned =
    placed.some(({ text }) => /\p{L}/u.test(text)) || backwardsIn(restated).length > 0
  if (saved.kind === 'fact' && isTurned) return undefined
  const now = edited(
    restated,
    backwardsIn(restated).flatMap(({ bound }) => reversalOf(restated, bound) ?? []),
  )
  return now === saved.text || backwardsIn(now).length > 0 ? undefined : now
}
