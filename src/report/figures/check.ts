import type { Language } from '../../i18n/language.ts'
import { grouped } from '../../lib/text.ts'
import { repeatsQuery, repeatsThreshold } from './asked.ts'
import { type Bound, bind, withoutRepeats } from './clauses.ts'
import { betweenTables } from './derived/between-tables.ts'
import { asCalculated, asPerhapsCalculated } from './derived/from-cells.ts'
import { fromOwnFigures, fromSourcesSentence } from './derived/from-prose.ts'
import { asRelativeYear, underDocumentsScale } from './elsewhere.ts'
import { type Evidence, type Figures, figuresOf, type InProse } from './evidence.ts'
import { againstClause } from './in-prose.ts'
import { againstCell, hasSameDigits } from './in-table.ts'
import { asLengthOfPeriod, tablesFor } from './lengths.ts'
import { cellsAgainst, weigh } from './meant.ts'
import { isMoney, isPeriod, isShare, isYear, writtenValue } from './mention.ts'
import { isExact } from './nearest.ts'
import { ABSENT, bestOf, type Fault, isInTable, type Outcome } from './outcome.ts'
import { goesOtherWay } from './own-direction.ts'
import { countsPeriods, mayBeTally, tallyTest } from './tally.ts'
import { tokenize } from './tokens.ts'

export interface Figure {
  /** As written, with its unit and scale. */
  text: string
  isYear: boolean
  /** Signed and scaled, in the unit as written. A percentage is a fraction: 8% is 0.08. */
  value: number
  /** Set for an amount of money. Equal for the same currency, however it is written. */
  currency: string | undefined
}

export type CheckedFigure = Figure & Outcome & { bound: Bound }

const TALLY: Outcome = { status: 'open', doubt: 'words' }
/** The faults of a figure that the evidence does not have at all. */
const UNFOUND: readonly Fault[] = ['value', 'unit', 'arithmetic']

export function figuresIn(text: string, language: Language): Figure[] {
  return claimedIn(text, language).filter(isFirstOfText).map(toFigure)
}

/**
 * Each figure of a claim is matched with the cell or the clause that it is from, or left open where code
 * cannot tell whether the words mean that one, or refused. The same array of evidence is read only once.
 * `read` may hold more of the same sources, from which only names and the scale of amounts are taken.
 */
export function checkFigures(
  claim: string,
  language: Language,
  evidence: readonly Evidence[],
  read = evidence,
): CheckedFigure[] {
  const written = withoutRepeats(claimedIn(claim, language))
  if (written.length === 0) return []
  const figures = figuresOf(evidence)
  // A judgement rests on other statements, so it has no source of its own.
  const named = evidence.some(({ source }) => source) ? evidence : read
  const claimed = written.filter((figure) => !isName(figure, figures, named))
  const stated = new Map(claimed.map((figure) => [figure, asStated(figure, figures)]))
  const isSound = (figure: Bound): boolean =>
    stated.get(figure)?.some(({ status }) => status !== 'refused') === true
  const tokens = tokenize(claim)
  const isTally = ({ mention }: Bound): boolean =>
    countsPeriods(tokens, mention, figures.tables) ||
    (mayBeTally(tokens, mention) &&
      tallyTest(
        evidence.flatMap(({ text, isHearsay }) => (isHearsay ? [] : text)),
        language,
      )(tokens, mention))
  const isOwnCount = (figure: Bound): boolean =>
    isTally(figure) || repeatsQuery(tokens, figure.mention, evidence)
  const placesFor = ({ sentence }: Bound): InProse[] =>
    sentence.figures.length === 0
      ? figures.prose
      : sentence.figures
          .flatMap((one) => stated.get(one) ?? [])
          .flatMap(({ status, found }) =>
            status === 'refused' || !found || isInTable(found) ? [] : found,
          )
  const excuseFor = (figure: Bound, outcome: Outcome): Outcome | undefined => {
    if (isUnfounded(figure, outcome) && isOwnCount(figure)) return TALLY
    if (outcome.status === 'open' && repeatsThreshold(figure, outcome, figures.prose))
      return { ...outcome, isThreshold: true }
    if (outcome.status !== 'refused') return undefined
    return (
      underDocumentsScale(figure, outcome, read) ??
      asRelativeYear(figure, placesFor(figure)) ??
      asLengthOfPeriod(figure, figures.prose)
    )
  }

  const checked = claimed.map((figure): CheckedFigure => {
    const others = figure.sentence.figures.filter((one) => one !== figure && isSound(one))
    const outcome = outcomeOf(figure, stated.get(figure) ?? [], others, figures)
    return { ...toFigure(figure), ...(excuseFor(figure, outcome) ?? outcome), bound: figure }
  })
  // The day and the year of 2024-06-17 are checked apart, but reported once.
  return grouped(checked, ({ bound }) => `${bound.start}`).flatMap(
    (parts) => parts.find(({ status }) => status === 'refused') ?? parts.slice(0, 1),
  )
}

/** The figures of a claim that some texts refuse. With no text, that is all of them. */
export function unsupportedFigures(
  claim: string,
  language: Language,
  texts: readonly string[],
): Figure[] {
  return checkFigures(
    claim,
    language,
    texts.map((text) => ({ text })),
  )
    .filter(({ status }) => status === 'refused')
    .map(({ bound }) => toFigure(bound))
}

/** Whether no source has its very value. A count of five is no rounding of a rate of 4.7. */
function isUnfounded(figure: Bound, { status, found }: Outcome): boolean {
  if (status !== 'open' || !found) return status === 'refused'
  return (
    found.evidence.isHearsay === true ||
    (figure.mention.units.length === 0 && !isExact(figure, found))
  )
}

function claimedIn(text: string, language: Language): Bound[] {
  return bind(text, [language]).filter(({ mention }) => !mention.isIncidental)
}

/** "3M" or "4K" may be an amount, unless a source or a table is called that. */
function isName({ text }: Bound, { prose }: Figures, named: readonly Evidence[]): boolean {
  if (!/^\d\d?\p{Lu}$/u.test(text)) return false
  const isCalled = ({ source }: Evidence): boolean =>
    [source?.title, source?.publisher, source?.location.split('/').at(-1)]
      .join(' ')
      .split(/[\s_-]+|['’]s\b/)
      .includes(text)
  return prose.some((one) => one.isName && one.text === text) || named.some(isCalled)
}

function isFirstOfText({ start }: Bound, index: number, all: Bound[]): boolean {
  return all[index - 1]?.start !== start
}

/** What each cell and each clause that has its digits makes of it. */
function asStated(figure: Bound, { prose, tables }: Figures): Outcome[] {
  const { mention } = figure
  const inProse = prose.flatMap((found) => againstClause(figure, found, prose) ?? [])
  // Four digits may be a year or a count.
  const mayBeCount = isYear(mention) && inProse.length === 0
  if (isPeriod(mention) && !mayBeCount) return inProse
  const amount = mayBeCount ? { ...figure, mention: { ...mention, units: [] } } : figure
  const inTables = tables.flatMap((table) =>
    table.flatMap((found) => againstCell(amount, found) ?? []),
  )
  return [...inTables, ...inProse]
}

/** `others` are the figures of its sentence that the evidence has. */
function outcomeOf(
  figure: Bound,
  stated: Outcome[],
  others: Bound[],
  { prose, tables: all }: Figures,
): Outcome {
  if (isPeriod(figure.mention)) return bestOf(stated) ?? ABSENT
  const tables = tablesFor(figure, stated, all)
  const isMatched = stated.some(({ status }) => status === 'matched')
  const workedOut = isMatched
    ? []
    : [...asCalculated(figure, tables), ...fromOwnFigures(figure, others)]
  const outcome = weigh(figure, [...stated, ...workedOut], tables)
  if (outcome.status !== 'refused')
    return goesOtherWay(figure, others)
      ? { status: 'refused', fault: 'direction', found: outcome.found }
      : outcome
  // A row may hold changes itself, and then its own figure is no result of its cells.
  const own =
    outcome.fault === 'arithmetic' &&
    outcome.calculation?.inputs.find((cell) => hasSameDigits(figure, cell))
  if (own) return againstCell(figure, own) ?? { status: 'refused', fault: 'unit', found: own }
  const isRefuted = cellsAgainst({ ...outcome, bound: figure }).length > 0
  if (isRefuted || !UNFOUND.includes(outcome.fault)) return outcome
  return (
    asPerhapsCalculated(figure, tables) ??
    betweenTables(figure, tables) ??
    fromSourcesSentence(figure, prose) ??
    outcome
  )
}

function toFigure({ mention, text }: Bound): Figure {
  const { units, scale = 1, sign } = mention
  const [unit] = units
  const size = writtenValue(mention) * scale * (unit && isShare(unit) ? unit.factor / 100 : 1)
  return {
    text,
    isYear: isYear(mention),
    currency: units.find(isMoney)?.dimension,
    value: Number((sign === 'negative' ? -size : size).toPrecision(15)),
  }
}
