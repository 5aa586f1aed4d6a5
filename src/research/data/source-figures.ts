import { STOP_WORDS } from '../../i18n/stop-words.ts'
import { grouped } from '../../lib/text.ts'
import { figuresOfFact, type VerifyContext } from '../../report/checks.ts'
import type { CheckedFigure } from '../../report/figures/check.ts'
import type { Bound } from '../../report/figures/clauses.ts'
import { seriesOf } from '../../report/figures/dating.ts'
import type { InProse, InTable } from '../../report/figures/evidence.ts'
import { isSupported } from '../../report/figures/match.ts'
import {
  isMoney,
  isPeriod,
  type Mention,
  PERCENT,
  type Unit,
  writtenValue,
} from '../../report/figures/mention.ts'
import { isInTable } from '../../report/figures/outcome.ts'
import { isNegativeWord } from '../../report/figures/qualifiers.ts'
import { around, namesGain, namesSize, signInProse } from '../../report/figures/stated-sign.ts'
import { tokenize } from '../../report/figures/tokens.ts'
import { unitsIn } from '../../report/figures/units.ts'
import { isReporting } from '../../report/figures/words.ts'
import type { Finding } from '../../report/finding.ts'
import type { Datum } from '../../report/report.ts'
import { identityOf } from '../../report/source.ts'
import { codeOf } from '../../report/tables/measure.ts'

/** A figure as its cell or its clause gives it. No model has typed any of this. */
export interface SourceFigure {
  found: InProse | InTable
  /** Signed and scaled. */
  value: number
  /** For a count, its noun or nothing. */
  unit: string
  period: string | undefined
  bound: Datum['bound']
  /** For comparing. Its sign is settled. */
  mention: Mention
}

const DASH = /^\s*[-–]\s*$/
const BETWEEN = /\b(?:between|antara|berkisar|kisaran) $/i
const AND = /^ (?:and|to|dan|hingga|sampai) $/i

/** The amounts of a text, checked against each source that it cites in turn. */
export function amountsBySource(
  { text, cites }: Pick<Finding, 'text' | 'cites'>,
  verifyContext: VerifyContext,
): CheckedFigure[] {
  const passages = cites.flatMap((id) => verifyContext.passages.get(id) ?? [])
  return grouped(passages, ({ source }) => identityOf(source)).flatMap((ofSource) =>
    amountsOfFact({ text, cites: ofSource.map(({ id }) => id) }, verifyContext),
  )
}

export function amountsOfFact(
  fact: Pick<Finding, 'text' | 'cites'>,
  verifyContext: VerifyContext,
): CheckedFigure[] {
  return figuresOfFact(fact, { ...verifyContext, askerWords: [] }).filter(
    ({ bound }) => !isPeriod(bound.mention),
  )
}

/**
 * The cell or the clause that surely has a figure's value, scale and sign. The words may be in doubt,
 * as a translation's always are, and so may the period, since the source's own is taken.
 */
export function placeOf(figure: CheckedFigure): InProse | InTable | undefined {
  const { found, calculation, bound } = figure
  if (!found || calculation || figure.status === 'refused') return undefined
  const doubt = figure.status === 'open' ? figure.doubt : undefined
  const isSure = doubt === undefined || doubt === 'words' || doubt === 'period'
  if (isInTable(found)) return isSure ? found : undefined
  const { mention, isName } = found
  const isOneReading = mention.amounts.length === 1 && mention.units.length <= 1
  const isAmount = !isName && !isPeriod(mention) && isSupported(bound.mention, mention)
  return (isSure || doubt === 'unit') && isOneReading && isAmount ? found : undefined
}

/** `measure` is what it is said to count: a loss of 3 is 3 of "net loss", and -3 of "profit". */
export function sourceFigureOf(figure: CheckedFigure, measure: string): SourceFigure | undefined {
  const found = placeOf(figure)
  return (
    found && (isInTable(found) ? ofCell(found, measure) : ofClause(found, figure.bound, measure))
  )
}

/** The same thing in a table's other periods, the latest first. */
export function restOfSeries({ found }: SourceFigure, measure: string): SourceFigure[] {
  if (!isInTable(found) || !found.cell.period) return []
  const kindOf = ({ cell }: InTable): string => [cell.unit, cell.currency, !cell.scale].join()
  return seriesOf(found)
    .filter(
      (one) => !one.cell.isAmbiguous && !one.cell.mayBeFraction && kindOf(one) === kindOf(found),
    )
    .map((one) => ofCell(one, measure))
    .sort((a, b) => (b.period ?? '').localeCompare(a.period ?? ''))
}

export function isSamePlace(one: InProse | InTable, other: InProse | InTable): boolean {
  const keyOf = (found: InProse | InTable): string =>
    isInTable(found) ? `${found.row} ${found.column}` : `${found.start} ${found.sentence.text}`
  return one.evidence.id === other.evidence.id && keyOf(one) === keyOf(other)
}

/** As written and scaled, without its sign. */
export function magnitudeOf(mention: Mention): number {
  return Number((writtenValue(mention) * (mention.scale ?? 1)).toPrecision(15))
}

function ofCell(found: InTable, measure: string): SourceFigure {
  const { step, scale, period, currency, unit = currency ?? '' } = found.cell
  // Where a table shows losses as negative, (370) is 370 of "net loss", and a year's profit is below zero.
  const isReversed =
    namesSize(measure) && [found, ...seriesOf(found)].some(({ cell }) => cell.value < 0)
  const value = isReversed ? -found.cell.value : found.cell.value
  const mention: Mention = {
    first: 0,
    next: 0,
    amounts: [{ value: Math.abs(value), step }],
    units: unitsIn(unit),
    scale,
    sign: value < 0 ? 'negative' : undefined,
  }
  return { found, value: signedValueOf(mention), unit, period, bound: undefined, mention }
}

/** Undefined where its words leave its sign open. */
export function ofClause(
  found: InProse,
  claimed: Bound,
  measure: string,
): SourceFigure | undefined {
  const sign = signOf(found, measure)
  if (!sign) return undefined
  const mention: Mention = { ...found.mention, sign: sign < 0 ? 'negative' : undefined }
  const given = endOfRange(found) ?? mention.bound
  // "Fell more than 7%" is below -7.
  const isMirrored = sign < 0 !== (found.mention.sign === 'negative')
  const side = (given === 'above') === isMirrored ? 'below' : 'above'
  return {
    found,
    value: signedValueOf(mention),
    unit: unitOf(found, claimed),
    period: found.period,
    bound: given === 'above' || given === 'below' ? side : given && 'about',
    mention,
  }
}

function signedValueOf(mention: Mention): number {
  return mention.sign === 'negative' ? -magnitudeOf(mention) : magnitudeOf(mention)
}

function signOf(found: InProse, measure: string): 1 | -1 | undefined {
  const isWorded =
    found.mention.sign === 'either' && tokenize(measure).some(({ key }) => isNegativeWord(key))
  return namesSize(measure) || (isWorded && !namesGain(measure)) ? 1 : signInProse(found)
}

/** "10–12 million" is at least the one, and at most the other. */
function endOfRange(found: InProse): Datum['bound'] {
  const isRange = (low?: Bound, high?: Bound): boolean => {
    if (!low || !high) return false
    const link = around(high).before
    return DASH.test(link) || (AND.test(link) && BETWEEN.test(around(low).before))
  }
  const { figures } = found.sentence
  const n = figures.findIndex(({ start }) => start === found.start)
  if (isRange(found, figures[n + 1])) return 'above'
  return isRange(figures[n - 1], found) ? 'below' : undefined
}

/** The source's unit, spelt as the report's language does if the claim has the same one. */
function unitOf(found: InProse, claimed: Bound): string {
  const [unit] = found.mention.units
  if (!unit) return nounAfter(claimed)
  if (isMoney(unit)) return codeOf([unit]) ?? ''
  if (unit === PERCENT) return '%'
  const endings = [...claimed.sentence.figures, ...found.sentence.figures].flatMap(({ text }) =>
    tokenize(text).map(({ start }) => text.slice(start)),
  )
  const isOwn = ({ dimension, factor }: Unit): boolean =>
    dimension === unit.dimension && factor === unit.factor
  return endings.find((ending) => unitsIn(ending).some(isOwn)) ?? ''
}

/** The "ships" of "2,300 ships in 2024", if it is one word. It only labels a count, and is never compared. */
function nounAfter(figure: Bound): string {
  const [noun, next] = tokenize(around(figure).after).map(({ kind, key }) =>
    kind === 'word' && !STOP_WORDS.has(key) && !isReporting(key) ? key : '',
  )
  return noun && !next && unitsIn(noun).length === 0 ? noun : ''
}
