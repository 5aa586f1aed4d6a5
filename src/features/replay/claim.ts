import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { sentencesOf } from '../../i18n/sentences.ts'
import { oneLine, unique, uniqueBy } from '../../lib/text.ts'
import { type CheckedFigure, checkFigures } from '../../report/figures/check.ts'
import { explain } from '../../report/figures/explain.ts'
import { cellsAgainst } from '../../report/figures/meant.ts'
import { isPeriod } from '../../report/figures/mention.ts'
import { isInTable } from '../../report/figures/outcome.ts'
import { readClaim } from '../../report/published-claim.ts'
import { digestOfClaim } from '../../report/text/outcome-json.ts'
import { recompute } from '../fact-check/arithmetic/recompute.ts'
import { verdictOnEstimate } from './estimates.ts'
import { isUnknown, type Quote, unclear } from './fate.ts'
import { type Checked, placesOf, refusal, verdictOnFigure } from './figures.ts'
import { isHistory, lineOf, quoteOf } from './places.ts'
import type { QuotesOf } from './quotes.ts'
import { type Edit, edited, reversalOf } from './restate.ts'
import type { SavedCitation, SavedClaim, SavedReport } from './saved.ts'
import type { Replayed } from './types.ts'
import type { Verdict } from './verdict.ts'
import { verdictsOnQuote, verdictsOnWording } from './wording.ts'

// A claim is first checked against its own quotes, as the gate checked it. That binds each figure to its place,
// and trusts nothing that was saved of it. Then each place is looked for in today's source.

const MAX_REASONS = 5

/** For a fact or an estimate. */
export async function replayClaim(
  saved: SavedClaim,
  quotesOf: QuotesOf,
  { mode, language }: SavedReport,
): Promise<Replayed> {
  const quotesIn = async (citations: SavedCitation[]): Promise<Quote[]> =>
    unique((await Promise.all(citations.map(quotesOf))).flat())
  const { citations, working } = saved
  const [quotes, ...ofInputs] = await Promise.all([
    quotesIn(citations),
    ...(working?.inputs ?? []).map((input) => quotesIn(input.citations)),
  ])
  const { replay: words } = messages[language]
  if (isSlip(saved)) return concluded(saved, [], language, words.slipStands)
  if (quotes.length === 0)
    return concluded(saved, [{ ...unclear(words.noSource), obstacle: 'unrepeatable' }], language)
  const current = quotes.filter((quote) => !isHistory(quote))
  if (current.every(({ today }) => isUnknown(today)))
    return concluded(
      saved,
      (current.length > 0 ? current : quotes).map(({ today }) => today).filter(isUnknown),
      language,
    )
  if (mode !== 'written' && isVerbatim(saved))
    return concluded(saved, verdictsOnQuote(quotes), language)

  const checked = { claim: readClaim(saved, language, quotes), quotes, language }
  const estimate =
    saved.kind === 'estimate' && working ? verdictOnEstimate(working, ofInputs, checked) : undefined
  const assumed =
    estimate?.operands.flatMap(({ cites, figure }) =>
      cites.length === 0 ? { text: figure } : [],
    ) ?? []
  const figures = checked.claim.figures.filter(
    (figure) =>
      figure !== estimate?.result &&
      // A projection is about a year that no passage has reached.
      !(
        estimate &&
        figure.status === 'refused' &&
        (figure.isYear || !estimate.result || isAmong(figure, assumed, language))
      ),
  )
  const amounts = figures.filter(({ bound, found }) => !isPeriod(bound.mention) || isInTable(found))
  const unsourced = figures.filter((figure) => isUnsourced(figure, saved))
  const placed = amounts.filter(
    (figure) =>
      figure.status !== 'refused' || (unsourced.includes(figure) && figure.fault === 'scale'),
  )
  const places = [
    ...placed.flatMap((figure) => placesOf(figure, checked.claim)),
    ...(estimate?.operands.flatMap(({ found }) => found ?? []) ?? []),
  ]
  const stated = places.flatMap((place) => {
    const quote = quoteOf(place, quotes)
    return (quote && lineOf(place, quote)) ?? []
  })
  const unchecked = unique(
    unsourced
      .filter((one) => amounts.includes(one) && !placed.includes(one))
      .map(({ text }) => text),
  )
  const isOfNoSource = unchecked.length > 0 && placed.length === 0 && !estimate
  const remarks = [
    unchecked.length > 0 && words.unsourced(unchecked.join('; ')),
    current.length < quotes.length && words.earlier,
  ]
  const verdicts: Verdict[] = [
    ...placed.flatMap((figure) => verdictOnFigure(figure, checked) ?? []),
    ...(estimate ? [estimate.verdict] : []),
    ...figures.flatMap((figure) =>
      unsourced.includes(figure) ? [] : (verdictOnRefused(figure, saved, checked) ?? []),
    ),
    ...verdictsOnWording(saved.text, quotes, stated, places.length > 0),
    ...remarks.flatMap((remark): Verdict | [] =>
      remark
        ? isOfNoSource
          ? { type: 'unknown', obstacle: 'unrepeatable', reason: remark }
          : { type: 'holds', remark }
        : [],
    ),
  ]
  const replayed = concluded(saved, verdicts, language)
  // Neither a draft's quoted words nor a figure that code cannot work out again may be half rewritten.
  const isWritable = unchecked.length === 0 && !saved.text.includes('“') && !isEdited(saved)
  const now =
    replayed.status === 'changed' && isWritable ? nowOf(saved, checked, verdicts) : undefined
  return now ? { ...replayed, ...{ now } } : replayed
}

/** The worst of the verdicts on its parts. */
export function concluded(
  saved: SavedClaim,
  verdicts: Verdict[],
  language: Language,
  stands = messages[language].replay.stands,
): Replayed {
  const { text } = saved
  const words = messages[language]
  const told = (reasons: string[]): string => {
    const all = unique(reasons.filter(Boolean))
    const more =
      all.length > MAX_REASONS ? [`(${words.caveat.andMore(all.length - MAX_REASONS)})`] : []
    return [...all.slice(0, MAX_REASONS), ...more].join(' ')
  }
  const changed = verdicts.filter((verdict) => verdict.type === 'changed')
  if (changed.length > 0) {
    const changes = uniqueBy(
      changed.flatMap((one) => one.changes),
      (one) => JSON.stringify(one),
    )
    const reason = told([
      isEdited(saved) ? words.replay.edited : '',
      ...changed.flatMap((one) => one.reasons),
    ])
    return { text, status: 'changed', reason, changes }
  }
  if (isEdited(saved))
    return { text, status: 'uncheckable', reason: words.replay.edited, obstacle: 'edited' }
  const unknown = verdicts.filter((verdict) => verdict.type === 'unknown')
  const first = unknown.find(({ obstacle }) => obstacle === 'unreachable') ?? unknown[0]
  if (first)
    return {
      text,
      status: 'uncheckable',
      reason: told(unknown.map(({ reason }) => reason)),
      obstacle: first.obstacle,
    }
  const remarks = verdicts.flatMap((verdict) =>
    verdict.type === 'holds' ? (verdict.remark ?? []) : [],
  )
  return { text, status: 'holds', reason: told([stands, ...remarks]) }
}

/** Whether it is its passage, word for word. */
function isVerbatim({ text, citations: [only, another] }: SavedClaim): boolean {
  return only !== undefined && !another && [only.quote, `“${oneLine(only.quote)}”`].includes(text)
}

export function isEdited(saved: SavedClaim): boolean {
  return saved.digest !== undefined && saved.digest !== digestOfClaim(saved)
}

/** What a cell refutes is excused only in a draft's own words. */
export function isUnsourced(figure: CheckedFigure, { unsourced = [], text }: SavedClaim): boolean {
  if (figure.status !== 'refused' || !unsourced.includes(figure.text)) return false
  return cellsAgainst(figure).length === 0 || text.includes('“')
}

/** In a report of an earlier release, a figure that stands nowhere may be the asker's own. */
function verdictOnRefused(
  figure: CheckedFigure,
  saved: SavedClaim,
  checked: Checked,
): Verdict | undefined {
  if (figure.status !== 'refused') return undefined
  const unread = checked.quotes.flatMap(({ today, ...quote }) =>
    isUnknown(today) && !quote.source.readOn ? today : [],
  )
  const isRefuted = isEdited(saved) || cellsAgainst(figure).length > 0
  return isRefuted
    ? refusal(figure, checked)
    : (unread[0] ?? unclear(explain(figure, checked.language)))
}

function isAmong(
  { text }: CheckedFigure,
  assumed: { text: string }[],
  language: Language,
): boolean {
  return checkFigures(text, language, assumed).every(({ status }) => status !== 'refused')
}

/** The check of a draft tells of a wrong sum by quoting it, and that rests on nothing but the quote. */
function isSlip({ text, citations }: SavedClaim): boolean {
  const [, quote] = /^“(.+)” /.exec(text) ?? []
  if (!quote || citations.length > 0) return false
  const sentences = sentencesOf(quote).map((one) => ({ text: one, start: quote.indexOf(one) }))
  return recompute(quote, sentences).some(({ holds }) => !holds)
}

/** The claim with today's figures. The figure check then says whether its verbs still go the right way. */
function nowOf(saved: SavedClaim, { claim }: Checked, verdicts: Verdict[]): string | undefined {
  const isWritten = verdicts.every(
    (one) => one.type === 'holds' || (one.type === 'changed' && one.edits),
  )
  const edits = verdicts.flatMap((one) => (one.type === 'changed' ? (one.edits ?? []) : []))
  const placed = edits.flatMap((edit): Edit | [] => {
    const start = claim.placeInClaim(edit.start)
    return start === undefined ? [] : { ...edit, start, end: start + edit.end - edit.start }
  })
  if (!isWritten || placed.length < edits.length) return undefined
  const today = unique(
    verdicts.flatMap((one) => (one.type === 'unknown' ? [] : (one.around ?? []))),
  )
  const backwardsIn = (text: string): CheckedFigure[] =>
    checkFigures(text, claim.language, today).filter(
      (one) => one.status === 'refused' && one.fault === 'direction',
    )
  const restated = edited(saved.text, placed)
  const now = edited(
    restated,
    backwardsIn(restated).flatMap(({ bound }) => reversalOf(restated, bound) ?? []),
  )
  return now === saved.text || backwardsIn(now).length > 0 ? undefined : now
}
