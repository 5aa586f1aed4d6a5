import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { uniqueBy } from '../../lib/text.ts'
import { type CheckedFigure, checkFigures } from '../../report/figures/check.ts'
import type { Bound } from '../../report/figures/clauses.ts'
import { yearOf } from '../../report/figures/dating.ts'
import { pairGiving } from '../../report/figures/derived/from-prose.ts'
import type { Evidence } from '../../report/figures/evidence.ts'
import { describe, explain } from '../../report/figures/explain.ts'
import { writtenValue } from '../../report/figures/mention.ts'
import { isExact } from '../../report/figures/nearest.ts'
import { calculate, IN_PERCENT, type Operation } from '../../report/figures/operations.ts'
import { type Found, isInTable } from '../../report/figures/outcome.ts'
import { shared, telling, type Words, wordsIn } from '../../report/figures/words.ts'
import type { ReadClaim } from '../../report/published-claim.ts'
import type { Quote } from './current-source.ts'
import { quoteOf, verdictOnPlace } from './places.ts'
import { type Level, restate, resultChange } from './restate.ts'
import { levelOf, type Use } from './sentences.ts'
import {
  changed,
  type PlaceVerdict,
  perhaps,
  slight,
  type Verdict,
  withoutResult,
} from './verdict.ts'

// Whether one figure of a claim is still what its cell, its clause or its arithmetic gives.

/** A claim, checked against its own quotes. */
export interface Checked {
  claim: ReadClaim
  quotes: Quote[]
  /** The report's. */
  language: Language
}

/** The places that a figure is from, and what is done with them. */
interface Derivation {
  places: Found[]
  operation?: Operation
  years?: number
}

/** Those that today's table can show, where a quote of a few rows could not. */
const FAULTS_OF_NAMING = ['row', 'period', 'direction']

/** Undefined for a figure that has no place, as a count of the claim's own items has none. */
export function verdictOnFigure(figure: CheckedFigure, checked: Checked): Verdict | undefined {
  const own = derivationOf(figure, checked.claim)
  if (!own || isRowCount(figure, own, checked)) return verdictOnCount(figure, checked)
  const first = verdictOn(figure, own, checked)

  const rivals = rivalsOf(figure, checked).map((place) =>
    verdictOn(figure, { places: [place] }, checked),
  )
  const disputed = [first, ...rivals].find((one) => one.type === 'changed')
  if (disputed && [first, ...rivals].some(({ type }) => type === 'holds'))
    return perhaps(disputed, checked.language)

  const seconds = secondSourcesOf(figure, own, checked).map((one) =>
    verdictOn(figure, one, checked),
  )
  const all = [first, ...seconds]
  const revised = all
    .filter((one) => one.type === 'changed')
    .filter(({ changes }) => changes.some(({ to }) => to))
  const standing = all.find(({ type }) => type === 'holds')
  if (!revised[0]) return standing ?? all.find(({ type }) => type === 'changed') ?? first
  // While another of its sources still gives the figure, code cannot choose between them.
  const changes = revised.flatMap((one) => one.changes)
  return {
    ...revised[0],
    changes,
    reasons: revised.flatMap(({ reasons }) => reasons),
    edits: standing ? undefined : revised[0].edits,
  }
}

export function placesOf(figure: CheckedFigure, checked: Checked): Found[] {
  const own = derivationOf(figure, checked.claim)
  return own && !isRowCount(figure, own, checked) ? own.places : []
}

/** Some cells of a result may happen to give the number of its rows, which has not changed. */
function isRowCount(figure: CheckedFigure, { operation }: Derivation, checked: Checked): boolean {
  return operation !== undefined && verdictOnCount(figure, checked)?.type === 'holds'
}

/** What a claim takes from the place of one of its figures. */
export function useOf(
  { bound }: CheckedFigure,
  { text, language }: Pick<ReadClaim, 'text' | 'language'>,
): Use {
  return {
    words: telling(wordsIn(text)),
    isMatchedIn: (line) =>
      checkFigures(text, language, [line.excerpt]).some(
        ({ bound: { start }, status, found }) =>
          start === bound.start &&
          status === 'matched' &&
          (isInTable(found)
            ? found.row === line.row
            : found && line.text.includes(found.sentence.text)),
      ),
  }
}

function derivationOf(
  figure: CheckedFigure,
  { figures }: Pick<ReadClaim, 'figures'>,
): Derivation | undefined {
  const { calculation, found, bound } = figure
  if (calculation) {
    const { operation, inputs } = calculation
    const [first, last] = [inputs[0], inputs.at(-1)]
    return { operation, places: inputs, years: first && last && yearOf(last) - yearOf(first) }
  }
  const isWorkedOut = figure.status === 'open' && figure.doubt === 'calculation'
  if (found && (isInTable(found) || !isWorkedOut)) return { places: [found] }
  // The check may work out of its neighbours a figure that their sentence gives as well.
  const stated = figures
    .flatMap((one) => (one.found && !isInTable(one.found) && !one.found.isName ? one.found : []))
    .flatMap(({ sentence, evidence }) => sentence.figures.map((one) => ({ ...one, evidence })))
    .find((one) => !found && one.text === bound.text)
  if (stated) return { places: [stated] }
  const placeOf = (one: Bound): Found | undefined =>
    found
      ? { ...one, evidence: found.evidence }
      : figures.find((other) => other.bound === one)?.found
  const others = (found ?? bound).sentence.figures.filter((one) => one !== bound && placeOf(one))
  const { operation, pair = [] } = pairGiving(bound, others) ?? {}
  return operation && { operation, places: pair.flatMap((one) => placeOf(one) ?? []) }
}

function verdictOn(figure: CheckedFigure, derivation: Derivation, checked: Checked): Verdict {
  const { claim, quotes, language } = checked
  const { places, operation, years } = derivation
  const use = useOf(figure, claim)
  const verdicts = places.map((place) => verdictOnPlace(place, quotes, use))
  const moved = verdicts.filter((verdict) => verdict.type === 'changed')
  const changes = moved.map(({ change }) => change)
  const uncheckable = verdicts.find((verdict) => verdict.type === 'uncheckable')
  const around = verdicts.flatMap((verdict) =>
    verdict.type === 'uncheckable' ? [] : (verdict.around ?? []),
  )
  if (moved.some(({ value }) => !value)) return changed(changes, language)
  if (uncheckable) return uncheckable
  const [verdict] = verdicts
  const misnamed =
    !operation && verdict?.type === 'holds' ? faultToday(figure, verdict, checked) : undefined
  if (moved.length === 0) return misnamed ?? { type: 'holds', around }

  const levels = places.map((place, at) => {
    const one = verdicts[at]
    const level = levelOfPlace(place)
    return (one?.type === 'changed' && one.value) || { before: level, after: level }
  })
  const [before, after] = (['before', 'after'] as const).map((side) =>
    resultOf(
      operation,
      levels.map((one) => one[side]),
      years,
    ),
  )
  if (!before || !after) return withoutResult(changes, figure.text, language)
  const { isSame, digits, edits } = restate(
    claim.text,
    figure.bound,
    { before, after },
    claim.language,
    operation !== undefined,
  )
  if (isSame) return { ...slight(changes, language), around }
  if (!operation) return { ...changed(changes, language, edits), around }
  const { locale, replay: words } = messages[language]
  const turn = before.value * after.value < 0 ? Math.sign(after.value) : 0
  const result = digits
    ? resultChange(claim.text, figure.bound, digits, turn, language)
    : { label: words.result, from: figure.text, to: after.value.toLocaleString(locale) }
  return { ...changed([...changes, result], language, edits), around }
}

export function levelOfPlace(place: Found): Level {
  if (!isInTable(place)) return levelOf(place)
  const { value, step, scale = 1 } = place.cell
  return { value: value * scale, step: step * scale }
}

function resultOf(
  operation: Operation | undefined,
  levels: Level[],
  years?: number,
): Level | undefined {
  if (!operation) return levels[0]
  const value = calculate(
    operation,
    levels.map((one) => one.value),
    years,
  )
  const ofInputs = Math.min(...levels.map(({ step }) => step))
  const step = IN_PERCENT.includes(operation)
    ? 0.1
    : operation === 'ratio'
      ? 0.01
      : operation === 'mean'
        ? ofInputs / 10
        : ofInputs
  return value === undefined ? undefined : { value, step }
}

/** The check of the claim's words again, against the cell's table as it is now. */
function faultToday(
  figure: CheckedFigure,
  { around, now }: PlaceVerdict & { type: 'holds' },
  checked: Checked,
): Verdict | undefined {
  const { claim } = checked
  if (!around || !isInTable(now) || figure.status === 'refused') return undefined
  const again = checkFigures(claim.text, claim.language, around).find(
    ({ bound }) => bound.start === figure.bound.start,
  )
  if (again?.status !== 'refused' || again.found !== now || !FAULTS_OF_NAMING.includes(again.fault))
    return undefined
  const isReversed = again.fault === 'direction'
  if (!isReversed && figure.status === 'matched') return undefined
  return { ...refusal(again, checked), ...(isReversed && { edits: [], around }) }
}

/** For a figure that the check refuses. */
export function refusal(
  figure: CheckedFigure & { status: 'refused' },
  { quotes, language }: Checked,
): Verdict & { type: 'changed' } {
  const { text, meant, found } = figure
  const place = meant ?? found
  const source = place && (quoteOf(place, quotes)?.source ?? place.evidence.source)
  const change = {
    label: source?.title ?? text,
    from: text,
    ...(place && { to: describe(place, language) }),
    source,
  }
  return { type: 'changed', changes: [change], reasons: [explain(figure, language)] }
}

/** Other places of its quotes that have its very value, where the claim's words do not tell which is meant. */
function rivalsOf(figure: CheckedFigure, { claim }: Checked): Found[] {
  const { found, bound } = figure
  if (figure.status !== 'open' || !found || figure.calculation) return []
  const said = telling(wordsIn(claim.text))
  const wordsOf = (place: Found): Words =>
    isInTable(place) ? new Set([...place.label, ...place.section, ...place.heading]) : place.clause
  const periodOf = (place: Found): string | undefined =>
    isInTable(place) ? place.cell.period : place.period
  const isDated = (place: Found): boolean =>
    bound.sentence.years.some((year) => periodOf(place)?.startsWith(year))
  const isAsOwn = (place: Found): boolean =>
    periodOf(place) === periodOf(found) || (!bound.period && isDated(place) === isDated(found))
  return (figure.others ?? []).filter(
    (place) =>
      place.evidence.source === found.evidence.source &&
      isExact(bound, place) === isExact(bound, found) &&
      isAsOwn(place) &&
      shared(said, wordsOf(place)) >= shared(said, wordsOf(found)),
  )
}

/** The check names one place for a figure, and another of the claim's sources may give it too. */
function secondSourcesOf(
  figure: CheckedFigure,
  { places }: Derivation,
  { claim, quotes }: Checked,
): Derivation[] {
  const used = places.map(({ evidence }) => evidence.source)
  const others = uniqueBy(quotes, ({ source }) => `${source.n}`).filter(
    ({ source }) => !used.includes(source),
  )
  return others.flatMap(({ source }) => {
    const evidence: Evidence[] = quotes.filter((quote) => quote.source === source)
    const figures = checkFigures(claim.text, claim.language, evidence)
    const again = figures.find(({ bound }) => bound.start === figure.bound.start)
    const isAsGood =
      again?.status === 'matched' ||
      (again?.status === figure.status && again.found && isExact(again.bound, again.found))
    return (again && isAsGood && derivationOf(again, { figures })) || []
  })
}

/** "Across 1,200 orders" repeats how many rows a query covered. */
function verdictOnCount(
  figure: CheckedFigure,
  { claim, quotes, language }: Checked,
): Verdict | undefined {
  const value = writtenValue(figure.bound.mention)
  const counts = quotes.flatMap(({ rerun, source }) =>
    (rerun?.recounts ?? [])
      .filter(({ before }) => before === value)
      .map((one) => ({ ...one, source, doubt: rerun?.doubt })),
  )
  const [first] = counts
  if (!first) return undefined
  const { name, before, after, source, doubt } = first
  if (counts.every((one) => one.before === one.after)) return { type: 'holds' }
  const { locale, replay: words } = messages[language]
  const change = {
    label: words.rows(name),
    from: before.toLocaleString(locale),
    to: after.toLocaleString(locale),
    source,
  }
  if (counts.some((one) => one.after !== after))
    return perhaps(changed([change], language), language)
  const levels = { before: { value: before, step: 1 }, after: { value: after, step: 1 } }
  return (
    doubt ??
    changed([change], language, restate(claim.text, figure.bound, levels, claim.language).edits)
  )
}
