import { hasSameContext, inContext } from '../../../documents/lines/context.ts'
import { isOneKind, isOneSeries, scaleOf, valueIn } from '../../../documents/lines/likeness.ts'
import type { Figure, Line } from '../../../documents/lines/lines.ts'
import type { Language } from '../../../i18n/language.ts'
import { messages } from '../../../i18n/messages.ts'
import {
  affixesOf,
  type Operand,
  operandOfCell,
  withAmount,
} from '../../../report/calculation/operand.ts'
import { resultOf } from '../../../report/calculation/operation.ts'
import { type Result, writeResult } from '../../../report/calculation/result.ts'
import type { WrittenResult } from '../../../report/estimate.ts'
import { figuresOf } from '../../../report/figures/evidence.ts'
import { isPoints, isShare } from '../../../report/figures/mention.ts'
import { tellsMovement } from '../../../report/figures/naming.ts'
import { isMovementWord, wordsIn } from '../../../report/figures/words.ts'
import { lengthOf } from '../../../report/tables/period.ts'
import type { Pair } from './status.ts'

/** A measure's value last time and now, and the lines that give them. */
export interface Movement {
  pair: Pair
  lines: [Line, Line]
}

const DIGITS = /\d(?:[\d.,]*\d)?/g

/** No editor sees a movement, so its figures must be exact levels of one measure, for periods of one length. */
export function isComparable({ pair: [then, now], lines: [old, line] }: Movement): boolean {
  return (
    isExactLevel(then, old) &&
    isExactLevel(now, line) &&
    (old.wording === line.wording || isOneSeries(old, line)) &&
    hasSameContext(old, line) &&
    durationOf(then, old) === durationOf(now, line) &&
    isOneKind(then, now) &&
    scaleOf(then) === scaleOf(now) &&
    then.bound?.mention.units[0]?.factor === now.bound?.mention.units[0]?.factor &&
    valueIn(then) !== valueIn(now)
  )
}

/** The change since last time. `ids` are those of the two lines' passages. */
export function workOutMovement(
  { pair, lines }: Movement,
  ids: [string, string],
  language: Language,
): { text: string; workings: WrittenResult[] } | undefined {
  const { changes: words } = messages[language]
  const then = operandAt(pair[0], lines[0], ids[0], language)
  const now = operandAt(pair[1], lines[1], ids[1], language)
  if (!then || !now) return undefined
  const operands = [
    { ...then, label: words.lastTime },
    { ...now, label: words.thisTime },
  ]
  const change = resultOf('change', operands, {}, language)
  if ('problem' in change) return undefined
  const growth = isShare(now.unit) ? undefined : resultOf('growth', operands, {}, language)
  const percent = growth && !('problem' in growth) ? growth : undefined

  const write = (result: Result): { text: string; sum: string } =>
    writeResult(result, {}, { isUnsigned: true }, language)
  const isInPoints = isShare(now.unit) && now.unit && !isPoints(now.unit)
  const by = isInPoints ? words.points(write({ ...change, suffix: '' }).text) : write(change).text
  const { cell } = pair[1]
  return {
    text: words[change.value > 0 ? 'rose' : 'fell'](
      cell ? [cell.label, cell.heading].filter(Boolean).join(', ') : inContext(lines[1]),
      percent ? `${by} (${write(percent).text})` : by,
      then.figure,
      now.figure,
    ),
    workings: (percent ? [change, percent] : [change]).map((one) => ({
      ...one,
      sum: write(one).sum,
    })),
  }
}

/** "Rose by 3" is itself a change, "about 2" has no exact difference, and a loss that deepens may be said to rise. */
function isExactLevel(figure: Figure, { excerpt, caption }: Line): boolean {
  const { cell, bound, text } = figure
  const names = [...caption, cell?.section, cell?.label, cell?.heading].join('\n')
  if (excerpt.isOcr || valueIn(figure) < 0 || [...wordsIn(names)].some(isMovementWord)) return false
  if (cell) return !cell.isAmbiguous
  const { amounts, bound: roughly, sign } = bound.mention
  if (tellsMovement(bound) || bound.role === 'from') return false
  return !roughly && sign !== 'either' && amounts.length === 1 && text.match(DIGITS)?.length === 1
}

/** A month or a quarter that is named with no year has a length too. Any two days are alike. */
function durationOf({ cell, bound }: Figure, line: Line): string {
  const period = (cell ?? bound).period ?? line.period
  return period
    ? lengthOf(period).replace(/.*-day$/, 'day')
    : line.periods.join().replace(/\d+/g, '#')
}

function operandAt(
  figure: Figure,
  line: Line,
  id: string,
  language: Language,
): Operand | undefined {
  const evidence = { ...line.excerpt, id }
  if (figure.cell) {
    const cells = figuresOf([evidence]).tables.flat()
    const found = cells.find(({ row, column }) => row === line.row && column === figure.column)
    return found && operandOfCell(found, language)
  }
  const { bound } = figure
  const scale = scaleOf(figure)
  const operand: Operand = {
    name: '',
    figure: '',
    label: '',
    cites: [id],
    ...affixesOf(bound),
    scale,
    amount: 0,
    step: (bound.mention.amounts[0]?.step ?? 1) * scale,
    unit: bound.mention.units[0],
    isRough: false,
    period: bound.period,
    found: { ...bound, evidence },
  }
  return withAmount(operand, valueIn(figure) * scale, language)
}
