import type { VerifyContext } from '../../report/checks.ts'
import type { CheckedFigure } from '../../report/figures/check.ts'
import { bind } from '../../report/figures/clauses.ts'
import { isPeriod, writtenValue } from '../../report/figures/mention.ts'
import { isInTable } from '../../report/figures/outcome.ts'
import { wordsIn } from '../../report/figures/words.ts'
import type { Finding, NamedFigure, OfferedFinding } from '../../report/finding.ts'
import { cellsIn, type Fill, type Grid, isAmong } from '../../report/grid.ts'
import { inSource } from '../data/cell-values.ts'
import { amountsOfFact } from '../data/source-figures.ts'

const MAX_DECIMALS = 12

/** The cells that a finding names. A figure is taken from its source, and anything else as it is written. */
export function fillsOf(
  { text, cites, figures = [] }: OfferedFinding,
  grid: Grid | undefined,
  verifyContext: VerifyContext,
): Pick<Finding, 'fills'> {
  if (!grid) return {}
  const unnamed = new Set(amountsOfFact({ text, cites }, verifyContext))
  const fills = figures.flatMap((named): Fill[] => {
    const { figure: written, subject, measure } = named
    const figure = amountNamed(named, [...unnamed], verifyContext)
    if (figure) unnamed.delete(figure)
    if (!/[\p{L}\p{N}]/u.test(written) || !isAmong(cellsIn(grid), named)) return []
    const fill = { subject, measure, text: written, cites }
    const source = figure && inSource(figure, measure)
    if (!source) return [fill]
    const { found, mention, value, unit, bound, period } = source
    const own = { ...fill, period, cites: found.evidence.id ? [found.evidence.id] : cites }
    // The "a seat a month" of a price would be lost in a figure that code writes.
    const figureWords = [...wordsIn(`${figure.text} ${unit}`)]
    const hasMore = [...wordsIn(written)].some((word) => !figureWords.includes(word))
    if (hasMore && !isInTable(found)) return [own]
    const { scale = 1, amounts } = mention
    const places = Math.round(-Math.log10(amounts[0]?.step || 1))
    const decimals = Math.min(Math.max(places, 0), MAX_DECIMALS)
    const number = Number((value / scale).toPrecision(15))
    return [{ ...own, amount: { number, decimals, scale, unit, bound } }]
  })
  return fills.length > 0 ? { fills } : {}
}

/** The figure of a finding's text that a name is for, if it is for one alone. */
function amountNamed(
  { figure: written }: NamedFigure,
  figures: CheckedFigure[],
  { language }: VerifyContext,
): CheckedFigure | undefined {
  const [one, another] = bind(written, [language]).filter(({ mention }) => !isPeriod(mention))
  if (!one || another) return undefined
  return figures.find(({ bound }) => writtenValue(bound.mention) === writtenValue(one.mention))
}
