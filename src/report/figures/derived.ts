import type { Measure } from '../tables/table.ts'
import type { Bound } from './clauses.ts'
import type { InTable } from './evidence.ts'
import { isSameKind } from './in-prose.ts'
import { fitOf, overlaps, seriesOf } from './in-table.ts'
import { isSupported, sizeOf } from './match.ts'
import { PERCENT, POINTS, type Unit } from './mention.ts'
import { columnName, namingOf, rowName, strayWords } from './naming.ts'
import { calculate, IN_PERCENT, type Operation } from './operations.ts'
import type { Calculation, Outcome } from './outcome.ts'
import { isWithin, shared, type Words } from './words.ts'

// A figure that stands nowhere may have been worked out. Code tries the operations that the claim's
// words allow, on the cells that they could mean.

const CUES: Record<Operation, RegExp> = {
  change:
    /\b(?:chang|[id][ne]creas|differ|gap|more|less|fewer|exceed|perubahan|berubah|selisih|lebih)/i,
  growth: /\b(?:chang|[id][ne]creas|growth|differ|more|less|perubahan|berubah|pertumbuhan|lebih)/i,
  'compound-growth': /\b(?:CAGR|compound|annual|a year|per year|per tahun|majemuk)/i,
  share:
    /\b(?:share|proportion|percent|ratio|margin|of|ma[dk]es? up|account|represent|porsi|pangsa|persen|proporsi|dari|menyumbang)/i,
  ratio: /\b(?:ratio|times|rasio|kali)\b|\dx\b/i,
  sum: /\b(?:total|sum|combined|(?:al)?together|both|cumulative|jumlah|gabungan|seluruh)/i,
  mean: /\b(?:averag|mean\b|rata-rata|rerata)/i,
}
const MOVEMENTS: readonly Operation[] = ['change', 'growth', 'compound-growth']
/** In a larger table, only rows that the claim has a word of are tried. */
const MOST_CELLS_UNNAMED = 400
const MOST_IN_LINE = 40

export function asCalculated(figure: Bound, tables: InTable[][]): Outcome[] {
  const operations = operationsFor(figure)
  if (operations.length === 0) return []
  return tables.flatMap((table) => {
    const { words } = figure.sentence
    const cells =
      table.length > MOST_CELLS_UNNAMED
        ? table.filter((one) => shared(one.label, words) > 0).slice(0, MOST_CELLS_UNNAMED)
        : table
    return cells.flatMap((cell) => [
      ...overTime(figure, cell, operations),
      ...across(figure, cell, operations),
    ])
  })
}

/** "From 40 to 50, a rise of 25%" needs only the claim's own figures, which are checked by themselves. */
export function fromOwnFigures(figure: Bound, others: Bound[]): Outcome | undefined {
  const pairs = others.flatMap((one) =>
    others.flatMap((other) =>
      one !== other && isSameKind(one.mention, other.mention) && isEarlier(one, other)
        ? [[one, other] as const]
        : [],
    ),
  )
  for (const [from, to] of pairs) {
    const values = [from, to].map(({ mention }) => sizeOf(mention))
    const isOfShares = has(from.mention.units, PERCENT)
    for (const operation of operationsFor(figure).filter(
      (one) => one === 'change' || one === 'growth',
    )) {
      const value = calculate(operation, values) ?? 0
      const units =
        operation === 'growth'
          ? [PERCENT]
          : isOfShares
            ? [POINTS]
            : from.mention.units.map((unit) => ({ ...unit, factor: 1 }))
      if (
        !isSupported(
          { ...figure.mention, sign: undefined },
          { first: 0, next: 0, amounts: [{ value: Math.abs(value), step: 0 }], units },
        )
      )
        continue
      const sign = signOf(figure, value, values)
      return sign === 'wrong'
        ? { status: 'refused', fault: 'direction' }
        : sign === 'same'
          ? { status: 'matched' }
          : { status: 'open', doubt: 'sign' }
    }
  }
  return undefined
}

/** By their periods, or else by "from" and "to". */
export function isEarlier(one: Bound, other: Bound): boolean {
  if (one.period && other.period && one.period !== other.period) return one.period < other.period
  return one.role === 'from' && other.role !== 'from'
}

function operationsFor({ mention, direction, role, sentence }: Bound): Operation[] {
  const isPercent = has(mention.units, PERCENT)
  return Object.entries(CUES).flatMap(([name, cue]) => {
    const operation = name as Operation
    const isMovement = MOVEMENTS.includes(operation)
    // The mean of some shares is in percent too, and so, loosely, is their change.
    const fitsUnit = isPercent || !IN_PERCENT.includes(operation)
    const isCued =
      cue.test(sentence.text) ||
      (direction !== undefined && isMovement && operation !== 'compound-growth')
    return fitsUnit && isCued && !(isMovement && role) ? [operation] : []
  })
}

/** With `last` as the latest of its inputs. */
function overTime(figure: Bound, last: InTable, operations: Operation[]): Outcome[] {
  const { years } = figure.sentence
  const { period } = last.cell
  const isNamed = (one: InTable): boolean =>
    years.some((year) => overlaps(year, one.cell.period ?? ''))
  if (
    !period ||
    (years.length > 0 && !isNamed(last) && !(years.length === 1 && years[0] && period > years[0]))
  )
    return []
  const earlier = seriesOf(last)
    .filter(({ cell }) => (cell.period ?? '') < period)
    .sort((one, other) => (other.cell.period ?? '').localeCompare(one.cell.period ?? ''))
    .slice(0, MOST_IN_LINE)
  return earlier.flatMap((first, position) => {
    const isWhole = isNamed(last) && (isNamed(first) || (years.length === 1 && position === 0))
    if (!isWhole && (years.length > 1 || (years.length === 1 && !isNamed(last) && !isNamed(first))))
      return []
    const span = [...earlier.slice(0, position + 1).toReversed(), last]
    return operations.flatMap((operation) => {
      if (operation === 'share') return []
      const lists =
        MOVEMENTS.includes(operation) || span.length === 2 ? [[first, last]] : [[first, last], span]
      return lists.flatMap((inputs) => {
        const judged = judge(
          figure,
          operation,
          operation === 'ratio' ? inputs.toReversed() : inputs,
        )
        const isMeant = (isWhole && position === 0) || (isWhole && years.length > 1)
        if (!judged && !(isMeant && inputs.length === 2)) return []
        const naming = namingOf(figure, last)
        if (!judged) return naming.type === 'own' ? miscalculated(figure, operation, inputs) : []
        const { calculation } = judged
        if (naming.type === 'other')
          return { status: 'refused', fault: 'row', calculation, found: last, meant: naming.other }
        const isSure = naming.type === 'own' && naming.isWhole && isWhole
        return judged.status === 'matched' && !isSure
          ? { status: 'open', doubt: 'calculation', calculation }
          : judged
      })
    })
  })
}

/** With the cells beside, above and below `first`, in the same period. */
function across(figure: Bound, first: InTable, operations: Operation[]): Outcome[] {
  const { words, years } = figure.sentence
  const { period } = first.cell
  if (period && years.length > 0 && !years.some((year) => overlaps(year, period))) return []
  const axes = [
    [first.inColumn, rowName],
    [first.inRow, columnName],
  ] as const
  return axes.flatMap(([whole, nameOf]) => {
    const line = whole.filter(
      ({ cell }) =>
        cell.unit === first.cell.unit && (cell.period === period || nameOf(first).size === 0),
    )
    const isSaid = (one: InTable): boolean =>
      shared(nameOf(one), words) * 2 >= Math.max(nameOf(one).size, 1) ||
      (one.cell.period !== period && years.includes(one.cell.period ?? ''))
    const said = line.filter(isSaid)
    const totals = line.filter((one) => isTotal(one, line, nameOf(one)))
    const isPassedOver =
      !isSaid(first) && said.some((one) => !totals.includes(one) && isWithin(nameOf(one), words))
    const others = [...new Set([...said, ...totals])]
      .filter((one) => one !== first)
      .slice(0, MOST_IN_LINE)
    const rest = line.slice(line.indexOf(first)).filter((one) => !totals.includes(one))
    const runs = [
      rest,
      rest.filter(({ cell }) => cell.section === first.cell.section),
      said.filter((one) => !totals.includes(one)),
    ].filter((run) => run.length > 1 && run[0] === first)
    return operations.flatMap((operation) => {
      if (operation === 'compound-growth' || (isPassedOver && operation !== 'share')) return []
      const isAdded = operation === 'sum' || operation === 'mean'
      const pairs = (isSaid(first) || operation === 'share' ? others : []).map((other) => [
        first,
        other,
      ])
      return [...pairs, ...(isAdded && !isPassedOver ? runs : [])].flatMap(
        (inputs): Outcome | [] => {
          const judged = judge(figure, operation, inputs)
          if (!judged) return []
          const { calculation } = judged
          if (isPassedOver)
            return {
              status: 'refused',
              fault: 'row',
              calculation,
              found: first,
              meant: said.find((one) => !totals.includes(one)),
            }
          // Which of two rows is the base is for the editor to read.
          const isSure =
            !MOVEMENTS.includes(operation) &&
            operation !== 'ratio' &&
            inputs.every(
              (one) => isWithin(nameOf(one), words) || (one !== first && totals.includes(one)),
            ) &&
            strayWords(words, inputs) === 0 &&
            (!period || years.length === 1)
          if (judged.status === 'refused' && judged.fault === 'direction') return []
          return judged.status === 'matched' && !isSure
            ? { status: 'open', doubt: 'calculation', calculation }
            : judged
        },
      )
    })
  })
}

function isTotal(cell: InTable, line: InTable[], name: Words): boolean {
  return (
    name.has('total') ||
    name.has('jumlah') ||
    line.every((one) => Math.abs(one.cell.value) <= Math.abs(cell.cell.value))
  )
}

function resultOf(operation: Operation, inputs: InTable[]): Calculation | undefined {
  const [first, last] = [inputs[0]?.cell, inputs.at(-1)?.cell]
  if (inputs.some(({ cell }) => cell.unit !== first?.unit || cell.scale !== first?.scale))
    return undefined
  const years = Number(last?.period?.slice(0, 4)) - Number(first?.period?.slice(0, 4))
  const value = calculate(
    operation,
    inputs.map(({ cell }) => cell.value),
    years,
  )
  return value === undefined ? undefined : { operation, inputs, value }
}

/** Undefined if the operation does not give the figure. */
function judge(
  figure: Bound,
  operation: Operation,
  inputs: InTable[],
): (Outcome & { calculation: Calculation }) | undefined {
  const calculation = resultOf(operation, inputs)
  const [first] = inputs
  if (!calculation || !first) return undefined
  const { value } = calculation
  const measure: Measure = IN_PERCENT.includes(operation)
    ? { unit: '%' }
    : operation === 'ratio'
      ? { scale: 1 }
      : first.cell
  if (has(figure.mention.units, PERCENT) && measure.unit !== '%') return undefined
  const fit = fitOf(figure.mention, { ...measure, value, step: 0, isAmbiguous: undefined }, false)
  if (!fit || fit === 'unit' || (fit !== 'same' && measure !== first.cell)) return undefined
  if (fit === 'scale') return { status: 'refused', fault: 'scale', calculation, found: first }
  const values = inputs.map(({ cell }) => cell.value)
  const isNegative = figure.mention.sign === 'negative'
  const sign = MOVEMENTS.includes(operation)
    ? signOf(figure, value, values)
    : value < 0 === isNegative
      ? 'same'
      : 'unsure'
  if (sign === 'wrong') return { status: 'refused', fault: 'direction', calculation }
  const isPoints = first.cell.unit === '%' && has(figure.mention.units, POINTS)
  if (fit === 'unsure' && !isPoints) return { status: 'open', doubt: 'unit', calculation }
  return sign === 'same'
    ? { status: 'matched', calculation }
    : { status: 'open', doubt: 'sign', calculation }
}

/** What the named cells do come to, so that the writer can be told. */
function miscalculated(figure: Bound, operation: Operation, inputs: InTable[]): Outcome[] {
  const calculation = resultOf(operation, inputs)
  const fitsUnit = has(figure.mention.units, PERCENT) === IN_PERCENT.includes(operation)
  return calculation && fitsUnit ? [{ status: 'refused', fault: 'arithmetic', calculation }] : []
}

/** A loss that goes from -5 to -7 may be said to rise or to fall. */
function signOf(
  { mention, direction }: Bound,
  value: number,
  inputs: number[],
): 'same' | 'unsure' | 'wrong' {
  const said = mention.sign === 'negative' ? 'down' : direction
  if (!said) return value >= 0 && inputs.every((one) => one >= 0) ? 'same' : 'unsure'
  if (value > 0 === (said === 'up')) return 'same'
  return inputs.some((one) => one < 0) ? 'unsure' : 'wrong'
}

function has(units: readonly Unit[], unit: Unit): boolean {
  return units.some(({ dimension }) => dimension === unit.dimension)
}
