import { directionsIn } from '../../i18n/terms.ts'
import { clip, unique, uniqueBy } from '../../lib/text.ts'
import { problemWith, type VerifyContext } from '../../report/checks.ts'
import type { CheckedFigure } from '../../report/figures/check.ts'
import { bind } from '../../report/figures/clauses.ts'
import { isSupported } from '../../report/figures/match.ts'
import { type Mention, writtenValue } from '../../report/figures/mention.ts'
import { isInTable } from '../../report/figures/outcome.ts'
import { unitsIn } from '../../report/figures/units.ts'
import { wordsIn } from '../../report/figures/words.ts'
import {
  type Finding,
  type Measurement,
  measurementsOf,
  type OfferedFinding,
} from '../../report/finding.ts'
import type { Datum } from '../../report/report.ts'
import { isOfficial } from '../../report/source.ts'
import type { Statement } from '../../report/statement.ts'
import { allFindings } from '../findings.ts'
import type { Evidence, RunState, ThreadContext } from '../run.ts'
import { hasOutline } from '../run-state.ts'
import {
  amountsBySource,
  amountsOfFact,
  magnitudeOf,
  restOfSeries,
  type SourceFigure,
  sourceFigureOf,
} from './source-figures.ts'

/** A measurement that code has matched with a cell or a clause. */
export interface Measured extends Omit<Datum, 'citations'> {
  finding: Finding
  mention: Mention
  /** Where the finding's sources give it. */
  given: SourceFigure[]
  /** Whether the finding's text has it. The rest of a series is only in the table. */
  isInText: boolean
  /** Whether official statistics give it. */
  isOfficial: boolean
}

const MAX_FINDINGS = 40
const MAX_FINDINGS_IF_LONG = 120
const MAX_NAME_CHARACTERS = 80
const MAX_PERIODS = 12
const MAX_MEASUREMENTS = 36
/** `wordsIn` leaves out a negation and the letter of "Series A", which tell two names apart. */
const MARKS = /(?<![\p{L}\d])(?:\p{Lu}|not?|tidak|belum)(?![\p{L}\d])/gu

/** Takes the measurement of each figure that a researcher named from its cell or its clause. */
export function withMeasurements(
  { text, cites, figures = [] }: OfferedFinding,
  verifyContext: VerifyContext,
): Finding {
  const unnamed = new Set(figures.length > 0 ? amountsOfFact({ text, cites }, verifyContext) : [])
  const taken = figures.flatMap(({ figure: written, subject, measure, wholeSeries }) => {
    const figure = figureWritten(written, [...unnamed], verifyContext)
    if (figure) unnamed.delete(figure)
    const own = figure && sourceFigureOf(figure, measure)
    // One that only the finding dates still names a thing for recurring reports. `measuredIn` skips it.
    const period = own?.period ?? figure?.bound.period
    if (!own || !period) return []
    const rest = wholeSeries ? restOfSeries(own, measure).slice(0, MAX_PERIODS - 1) : []
    const named = ({ value, unit, period: its = period }: SourceFigure): Measurement => ({
      subject,
      measure,
      period: its,
      value,
      unit,
    })
    return { own: named(own), rest: rest.map(named) }
  })
  const stated = taken.map(({ own }) => own).sort((a, b) => b.period.localeCompare(a.period))
  const all = uniqueBy([...stated, ...taken.flatMap(({ rest }) => rest)], (one) =>
    JSON.stringify(one),
  )
  const [measurement, ...others] = all.slice(0, MAX_MEASUREMENTS)
  return { text, cites, ...(measurement && { measurement }), ...(others.length > 0 && { others }) }
}

/** A researcher may leave out the figure's scale or its unit. */
function figureWritten(
  written: string,
  figures: CheckedFigure[],
  { language }: VerifyContext,
): CheckedFigure | undefined {
  const digits = bind(written, [language]).map(({ mention }) => writtenValue(mention))
  const alike = figures.filter(({ bound }) => digits.includes(writtenValue(bound.mention)))
  return alike.find(({ text }) => text === written) ?? alike[0]
}

/**
 * The measured findings behind a draft, and those on the same things, each as a statement for the
 * editor. Code has taken each value and period from a source, but cannot tell if the names fit them.
 */
export function measuredBehind(
  run: RunState & ThreadContext & Evidence,
  draft: Statement[],
): Map<Statement, Finding> {
  const cited = new Set(draft.flatMap(({ cites }) => cites))
  const measured = allFindings(run).filter((finding) => measurementsOf(finding).length > 0)
  const used = measured.filter(({ cites }) => cites.some((id) => cited.has(id)))
  const things = new Set(used.flatMap(measurementsOf).map(thingOf))
  const related = measured.filter((one) =>
    measurementsOf(one).some((its) => things.has(thingOf(its))),
  )
  const statements = unique([...used, ...related]).flatMap((finding) => {
    const data = measuredIn(finding, run.verifyContext)
    const isFit = data.length > 0 && hasSoundNames(run, finding)
    return isFit ? [[statementOf(finding, data), finding] as const] : []
  })
  return new Map(statements.slice(0, hasOutline(run) ? MAX_FINDINGS_IF_LONG : MAX_FINDINGS))
}

/**
 * Finds each stored measurement in its sources again, and believes only them. One that a model typed,
 * as in earlier releases, is known by the figure that the finding's text has for it.
 */
export function measuredIn(finding: Finding, verifyContext: VerifyContext): Measured[] {
  const figures = amountsBySource(finding, verifyContext)
  return measurementsOf(finding).flatMap((stored) => {
    const inText = (some: CheckedFigure[]): SourceFigure[] =>
      some.flatMap((figure) => sourceFigureOf(figure, stored.measure) ?? [])
    const stated = inText(figures)
    const all = [...stated, ...stated.flatMap((one) => restOfSeries(one, stored.measure))]
    const typed = figures.filter(
      ({ bound }) => magnitudeOf(bound.mention) === Math.abs(stored.value),
    )
    const own = all.find((one) => isSame(one, stored)) ?? inText(typed)[0]
    if (!own?.period) return []
    const { value, period, bound, mention } = own
    // A count's noun is a name like any other.
    const unit = own.unit || (unitOf(stored) ? '' : stored.unit)
    const given = all.filter((one) => isSame(one, own) && one.bound === bound)
    const isInText = stated.includes(own)
    const passages = given.flatMap(
      ({ found }) => verifyContext.passages.get(found.evidence.id ?? '') ?? [],
    )
    const known = { finding, mention, given, isInText, isOfficial: passages.some(isOfficial) }
    return { ...stored, period, value, unit, bound, ...known }
  })
}

type Reading = Pick<SourceFigure, 'value' | 'period' | 'unit'>

function isSame(one: Reading, other: Reading): boolean {
  return one.value === other.value && one.period === other.period && unitOf(one) === unitOf(other)
}

/** Rounding is not disagreement, whichever of the two is rounded. */
export function agree(one: Measured, other: Measured): boolean {
  const [a, b] = [one.mention, other.mention]
  return one.value === other.value || isSupported(a, b) || isSupported(b, a)
}

/** "More than 1,000" and 1,640 can both be true. */
export function conflict(one: Measured, other: Measured): boolean {
  const allows = ({ bound, value }: Measured, given: number): boolean =>
    bound === (given > value ? 'above' : 'below')
  return !agree(one, other) && !allows(one, other.value) && !allows(other, one.value)
}

/** Equal for all spellings of one unit or currency, and empty for a count of anything. */
export function unitOf({ unit }: Pick<Measurement, 'unit'>): string {
  const [known] = unitsIn(unit)
  return known ? `${known.factor} ${known.dimension}` : ''
}

/** Equal for names that differ only in their order, case or plurals. */
export function keyOf(name: string): string {
  const marks = name.match(MARKS) ?? []
  const words = unique([...wordsIn(name), ...directionsIn(name), ...marks])
  return words.sort().join() || name.toLowerCase()
}

export function thingOf(one: Measurement): string {
  return `${keyOf(`${one.subject} ${one.measure}`)} in ${unitOf(one)}`
}

/** The names are shown, so they get the checks of any text. */
function hasSoundNames({ verifyContext }: Evidence, finding: Finding): boolean {
  const names = measurementsOf(finding).flatMap(({ subject, measure, unit }) => [
    subject,
    measure,
    unit,
  ])
  const statement: Statement = {
    kind: 'fact',
    text: unique(names).join('; '),
    cites: finding.cites,
    restsOn: [],
  }
  return (
    names.every(({ length }) => length <= MAX_NAME_CHARACTERS) &&
    !problemWith(statement, verifyContext)
  )
}

function statementOf(finding: Finding, measured: Measured[]): Statement {
  const data = measured.map(({ subject, measure, period, value, unit, given }) => {
    const places = unique(given.map(whereIs)).join('; ')
    return `${`${subject}, ${measure}, ${period} = ${value} ${unit}`.trim()} (${places})`
  })
  const text = `${finding.text} As data: ${data.join('; ')}`
  return { kind: 'fact', text, cites: finding.cites, restsOn: [] }
}

/** A cell's own words, against which the editor holds the researcher's names. */
function whereIs({ found }: SourceFigure): string {
  const cell = isInTable(found) ? [found.cell.section, found.cell.label, found.cell.heading] : []
  const names = cell.filter(Boolean).map((name) => clip(name, MAX_NAME_CHARACTERS))
  return [found.evidence.id, ...names].join(' › ')
}
