import { isCopiedText } from '../../documents/copies.ts'
import { grouped, unique, uniqueBy } from '../../lib/text.ts'
import { numberSources } from '../../report/assemble.ts'
import { linesOfTable } from '../../report/cells.ts'
import { factOf } from '../../report/chart-points.ts'
import type { VerifyContext } from '../../report/checks.ts'
import { withCells } from '../../report/cited-figures.ts'
import { linesOf, linesOfSection, type Section, underHeadings } from '../../report/draft.ts'
import type { CheckedFigure } from '../../report/figures/check.ts'
import { isSupported } from '../../report/figures/match.ts'
import { isInTable } from '../../report/figures/outcome.ts'
import type { Finding } from '../../report/finding.ts'
import { isMessageLink, isWebAddress } from '../../report/links.ts'
import type { Citation, Datum, Line, Report } from '../../report/report.ts'
import { identityOf, type Source } from '../../report/source.ts'
import type { Evidence, ThreadContext } from '../run.ts'
import { kindOf, type Plot, plotsOf } from './charts.ts'
import { agree, conflict, type Measured, measuredIn, thingOf } from './measured.ts'
import { amountsBySource, isSamePlace, placeOf, type SourceFigure } from './source-figures.ts'

type Cite = (ids: string[]) => Citation[]
/** A line's amounts, once for each source that it cites. */
type AmountsIn = (line: Line) => CheckedFigure[]

type Tells = (line: Line, one: Measured) => boolean

/** All that was measured of the things in a table, or in the text under a heading. */
interface Shown {
  sections: Section<Line>[]
  measured: Measured[]
}

/** Such as `co.id` and `gov.uk`, under which a site's own name is the third part. */
const SHARED_ENDING = /\.(?:ac|co|com|edu|go|gov|net|or|org|web)\.[a-z]{2}$/

/** Adds what code makes of the findings that the editor has passed: disputes, support and charts. */
export function withData(
  run: ThreadContext & Evidence,
  written: Report,
  findings: Finding[],
  maxCharts?: number,
): Report {
  const report = structuredClone(written)
  const numbering = numberSources([...run.history.sources, ...report.sources])
  const cite: Cite = (ids) => run.passageStore.lookUp(ids).map(numbering.cite)
  const all = findings.flatMap((finding) => measuredIn(finding, run.verifyContext))
  const groups = grouped(all, (one) => `${thingOf(one)} ${one.period}`)
  const amountsIn = amountsReader(run.verifyContext)
  const tells = (line: Line, one: Measured): boolean =>
    amountsIn(line).some((figure) => isBoundTo(figure, one))

  for (const [n, group] of groups.filter(isDisputed).entries()) {
    const told = report.disagreements.filter((line) => group.some((one) => tells(line, one)))
    const sides = officialFirst(group).filter(
      (one, at, all) => !all.slice(0, at).some((earlier) => agree(one, earlier)),
    )
    // An official figure gets a sentence to itself, which can be put first and labelled.
    const isOwn = (line: Line, side: Measured): boolean =>
      tells(line, side) &&
      !(side.isOfficial && group.some((other) => conflict(side, other) && tells(line, other)))
    const lines = sides.map((side) => {
      const worded = side.isInText ? [findingLine(side.finding, cite)] : []
      const line =
        told.find((one) => isOwn(one, side)) ??
        worded.find((one) => !side.isOfficial || isOwn(one, side)) ??
        factOf({ ...side, citations: cite(idsOf(side.given)) }, run.verifyContext.language)
      return Object.assign(line, side.isOfficial && { isOfficial: true })
    })
    const added = uniqueBy(
      lines.filter((line) => !told.includes(line)),
      ({ text }) => text,
    )
    report.disagreements.push(...added)
    // A sentence that is a side of two disagreements holds them together.
    const dispute = told.find((line) => line.dispute !== undefined)?.dispute ?? n
    for (const line of [...told, ...added]) line.dispute ??= dispute
  }
  report.disagreements = officialFirst(report.disagreements)
  const facts = linesOf(report).filter(({ kind }) => kind === 'fact')
  for (const line of facts) Object.assign(line, supported(run, line, amountsIn(line), groups, cite))

  const datumOf = ({ subject, measure, period, value, unit, bound, given }: Measured): Datum => ({
    subject,
    measure,
    period,
    value,
    unit,
    bound,
    citations: withCells(
      cite(idsOf(given)),
      given.map(({ found }) => found),
    ),
  })
  const isTold = (one: Measured): boolean => facts.some((line) => tells(line, one))
  const shown = underHeadings(report.sections).flatMap((group) => shownIn(group, all, tells))
  const placed = plotsOf(
    all,
    isTold,
    maxCharts,
    shown.map(({ measured }) => measured),
  )
    .map((plot) => ({ plot, section: sectionFor(plot, shown, tells) }))
    .map((one) => ({ ...one, at: one.section ? report.sections.indexOf(one.section) : -1 }))
    .sort((a, b) => a.at - b.at)
  for (const [n, { section }] of placed.entries())
    if (section) section.charts = [...(section.charts ?? []), n]
  const charts = placed.map(({ plot }) => ({ ...plot, points: plot.points.map(datumOf) }))
  const data = all.map(datumOf)
  return { ...report, data, charts, sources: numbering.joinedWith(report.sources) }
}

/** The things that a table compares are kept apart from the text's others, among which may be their total. */
function shownIn(group: Section<Line>[], all: Measured[], tells: Tells): Shown[] {
  const byThing = grouped(all, thingOf)
  const measuredOf = (lines: Line[]): Measured[] =>
    byThing
      .filter((thing) => thing.some((one) => lines.some((line) => uses(line, one, tells))))
      .flat()
  const tables = group.map((section) => {
    const kinds = grouped(measuredOf(section.table ? linesOfTable(section.table) : []), kindOf)
    const compared = kinds.filter((kind) => grouped(kind, thingOf).length > 1)
    return { sections: [section], measured: compared.flat() }
  })
  const rest = measuredOf(group.flatMap(linesOfSection)).filter(
    (one) => !tables.some(({ measured }) => measured.includes(one)),
  )
  return [...tables, { sections: group, measured: rest }]
}

/** Of those that show all of a plot's things, the one that uses most of its figures, and then cites most of their passages. */
function sectionFor({ points }: Plot, shown: Shown[], tells: Tells): Section<Line> | undefined {
  const [best] = shown
    .filter(({ measured }) => points.every((one) => measured.includes(one)))
    .flatMap(({ sections }) => sections)
    .map((section) => {
      const lines = linesOfSection(section)
      const used = points.filter((one) => lines.some((line) => uses(line, one, tells)))
      const cited = points.filter((one) => lines.some((line) => isCited(one, line.citations)))
      return { section, used: used.length, cited: cited.length }
    })
    .filter(({ used }) => used > 0)
    .sort((a, b) => b.used - a.used || b.cited - a.cited)
  return best?.section
}

/** Whether a line states a measurement, or works with it. */
function uses(line: Line, one: Measured, tells: Tells): boolean {
  return (
    (line.kind === 'fact' && tells(line, one)) ||
    (line.working?.inputs ?? []).some(
      ({ value, citations }) => value === one.value && isCited(one, citations),
    )
  )
}

function isCited({ given }: Measured, citations: Citation[]): boolean {
  return citations.some(({ passage }) => idsOf(given).includes(passage))
}

function amountsReader(verifyContext: VerifyContext): AmountsIn {
  const known = new Map<Line, CheckedFigure[]>()
  return (line) => {
    const cites = line.citations.map(({ passage }) => passage)
    const amounts = known.get(line) ?? amountsBySource({ text: line.text, cites }, verifyContext)
    known.set(line, amounts)
    return amounts
  }
}

/** Whether a sentence's figure is from a measurement's own cell or clause, and has no other period. */
function isBoundTo(figure: CheckedFigure, { given, period }: Measured): boolean {
  const place = placeOf(figure)
  const { period: own, role, sentence } = figure.bound
  // In "from 5 to 7 in 2024", the year is not the first figure's.
  const named = own ? [own] : role === 'from' ? [] : sentence.years
  const isOfPeriod = named.length === 0 || named.some((one) => period.startsWith(one))
  return isOfPeriod && given.some(({ found }) => place && isSamePlace(found, place))
}

function isDisputed(group: Measured[]): boolean {
  const sourcesOf = ({ given }: Measured): string =>
    unique(given.flatMap(({ found }) => found.evidence.source ?? []).map(identityOf))
      .sort()
      .join()
  return group.some((one) =>
    group.some((other) => conflict(one, other) && sourcesOf(one) !== sourcesOf(other)),
  )
}

function officialFirst<Side extends { isOfficial?: boolean }>(sides: Side[]): Side[] {
  return [...sides.filter((one) => one.isOfficial), ...sides.filter((one) => !one.isOfficial)]
}

function findingLine({ text, cites }: Finding, cite: Cite): Line {
  return { kind: 'fact', text, citations: cite(cites) }
}

/**
 * A figure is confirmed by measurements of one thing and period, since a number alone can be anything's.
 * Code must have matched it with one of them, or the sentence may be about something else.
 * The sources that confirm a line are added to its citations.
 */
function supported(
  { passageStore }: Evidence,
  line: Line,
  amounts: CheckedFigure[],
  groups: Measured[][],
  cite: Cite,
): Partial<Line> {
  const own = line.citations.map(({ passage }) => passage)
  const isOfEvent = passageStore.lookUp(own).every(({ source }) => source.via === 'watch')
  if (amounts.length === 0 || isOfEvent) return {}
  const backing = grouped(amounts, ({ bound }) => String(bound.start)).map((readings) => {
    const figures = readings.filter(
      ({ status, found }) => status === 'matched' && !found?.evidence.isOcr,
    )
    return groups
      .filter((group) => group.some((one) => figures.some((figure) => isBoundTo(figure, one))))
      .map((group) =>
        group
          .flatMap(({ given }) => given)
          .filter((one) => figures.some((figure) => states(one, figure))),
      )
  })
  const isConfirmed = backing.every((things) => things.length > 0 && things.every(hasTwoSources))
  if (!isConfirmed) return { support: 'single' }
  return { support: 'confirmed', citations: cite(unique([...own, ...idsOf(backing.flat(2))])) }
}

/** 17,051 states "about 17,000", but neither "about 17,000" nor "more than 10,000" states 17,051. */
function states({ found, mention, bound }: SourceFigure, figure: CheckedFigure): boolean {
  const claimed = figure.bound.mention
  const isAsSure = !bound || (mention.bound !== undefined && mention.bound === claimed.bound)
  // A sentence may leave out a currency that its table has.
  const units = claimed.units.length > 0 ? claimed.units : mention.units
  return !found.evidence.isOcr && isAsSure && isSupported({ ...claimed, units }, mention)
}

function hasTwoSources(given: SourceFigure[]): boolean {
  return given.some((one, n) =>
    given.slice(0, n).some((other) => {
      const [first, second] = [one.found.evidence, other.found.evidence]
      const isCopy = wordingOf(one) === wordingOf(other) || isCopiedText(first.text, second.text)
      return !isCopy && areSeveralVoices([first, second].flatMap(({ source }) => source ?? []))
    }),
  )
}

/** The letters and digits of its sentence or its row, which a copy keeps whatever its format. */
function wordingOf({ found }: SourceFigure): string {
  const text = isInTable(found)
    ? [found.cell.label, ...found.inRow.flatMap(({ cell }) => [cell.heading, cell.text])].join()
    : found.sentence.text
  return text.toLowerCase().replace(/[^\p{L}\d]/gu, '')
}

function idsOf(given: SourceFigure[]): string[] {
  return unique(given.flatMap(({ found }) => found.evidence.id ?? []))
}

/** Whether some sources are of two publishers. Pages of one site are not, nor files that name none. */
export function areSeveralVoices(sources: Source[]): boolean {
  // A colleague may well be repeating the other source.
  const published = sources.filter(({ location }) => !isMessageLink(location))
  return new Set(published.map(voiceOf)).size >= 2
}

function voiceOf({ location, publisher = '' }: Source): string {
  if (!isWebAddress(location)) return publisher.toLowerCase()
  const { hostname } = new URL(location)
  return hostname
    .split('.')
    .slice(SHARED_ENDING.test(hostname) ? -3 : -2)
    .join('.')
}
