import type { Language } from '../../i18n/language.ts'
import { type Bound, bind } from './clauses.ts'
import { asCalculated, fromOwnFigures, isEarlier } from './derived.ts'
import { type Evidence, type Figures, figuresOf } from './evidence.ts'
import { againstClause, isSameKind } from './in-prose.ts'
import { againstCell } from './in-table.ts'
import { sizeOf } from './match.ts'
import { isMoney, isPeriod, isYear, PERCENT, POINTS, writtenValue } from './mention.ts'
import { bestOf, type Outcome } from './outcome.ts'
import { mayBeTally, tallyTest } from './tally.ts'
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

const ABSENT: Outcome = { status: 'refused', fault: 'value' }

export function figuresIn(text: string, language: Language): Figure[] {
  return claimedIn(text, language).filter(isFirstOfText).map(toFigure)
}

/**
 * Each figure of a claim is matched with the cell or the clause that it is from, or left open where code
 * cannot tell whether the words mean that one, or refused. The same array of evidence is read only once.
 */
export function checkFigures(
  claim: string,
  language: Language,
  evidence: readonly Evidence[],
): CheckedFigure[] {
  const claimed = claimedIn(claim, language)
  if (claimed.length === 0) return []
  const figures = figuresOf(evidence)
  const stated = new Map(claimed.map((figure) => [figure, asStated(figure, figures)]))
  const tokens = tokenize(claim)
  const checked = claimed.map((figure): CheckedFigure => {
    const sound = figure.sentence.figures.filter(
      (one) => one !== figure && stated.get(one)?.status !== 'refused',
    )
    const outcome = orWorkedOut(figure, stated.get(figure) ?? ABSENT, sound, figures)
    const isTally =
      outcome.status === 'refused' &&
      mayBeTally(tokens, figure.mention) &&
      tallyTest(
        evidence.map(({ text }) => text),
        language,
      )(tokens, figure.mention)
    const settled = isTally
      ? ({ status: 'open', doubt: 'words' } as const)
      : (contradiction(figure, outcome, sound) ?? outcome)
    return { ...toFigure(figure), ...settled, bound: figure }
  })
  // The day and the year of 2024-06-17 are checked apart, but reported once.
  return checked.filter((one, index) => {
    const twins = checked.filter(({ bound }) => bound.start === one.bound.start)
    return (
      checked.indexOf(twins.find(({ status }) => status === 'refused') ?? twins[0] ?? one) === index
    )
  })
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

function claimedIn(text: string, language: Language): Bound[] {
  return bind(text, [language]).filter(({ mention }) => !mention.isIncidental)
}

function isFirstOfText({ start }: Bound, index: number, all: Bound[]): boolean {
  return all[index - 1]?.start !== start
}

function asStated(figure: Bound, { prose, tables }: Figures): Outcome {
  const inProse = prose.flatMap((found) => againstClause(figure, found, prose) ?? [])
  // Four digits may be a year or a count.
  const isDate = isPeriod(figure.mention) && (inProse.length > 0 || !isYear(figure.mention))
  const bare = isYear(figure.mention)
    ? { ...figure, mention: { ...figure.mention, units: [] } }
    : figure
  const inTables = isDate
    ? []
    : tables.flatMap((table) => table.flatMap((found) => againstCell(bare, found) ?? []))
  return bestOf([...inTables, ...inProse]) ?? ABSENT
}

function orWorkedOut(figure: Bound, stated: Outcome, sound: Bound[], { tables }: Figures): Outcome {
  if (stated.status === 'matched' || isPeriod(figure.mention)) return stated
  const own = fromOwnFigures(figure, sound)
  return bestOf([stated, ...asCalculated(figure, tables), ...(own ? [own] : [])]) ?? stated
}

/** "Fell from 5 to 7" is wrong whatever the sources say. */
function contradiction(figure: Bound, outcome: Outcome, others: Bound[]): Outcome | undefined {
  const { mention, direction, role } = figure
  if (outcome.status === 'refused' || !direction || role !== 'to') return undefined
  const bases = others.filter((one) => one.role === 'from' && isSameKind(one.mention, mention))
  const [base, another] = bases
  const isOnly = others.every(
    (one) => one === base || !isSameKind(one.mention, mention) || !one.role,
  )
  if (!base || another || !isOnly || base.direction !== direction || !isEarlier(base, figure))
    return undefined
  const [before, after] = [sizeOf(base.mention), sizeOf(mention)]
  const isWrong =
    before > 0 && after > 0 && before !== after && after > before !== (direction === 'up')
  return isWrong ? { status: 'refused', fault: 'direction', found: outcome.found } : undefined
}

function toFigure({ mention, text }: Bound): Figure {
  const { units, scale = 1, sign } = mention
  const [unit] = units
  const isShare = unit?.dimension === PERCENT.dimension || unit?.dimension === POINTS.dimension
  const size = writtenValue(mention) * scale * (isShare ? unit.factor / 100 : 1)
  return {
    text,
    isYear: isYear(mention),
    currency: units.find(isMoney)?.dimension,
    value: Number((sign === 'negative' ? -size : size).toPrecision(15)),
  }
}
