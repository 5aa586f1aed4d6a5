import type { Language } from '../../../i18n/language.ts'
import type { Method } from '../../../report/calculation/result.ts'
import type { Quantity } from '../../../report/cited-amounts.ts'
import type { WorkingPart } from '../../../report/document/document.ts'
import type { Line, Working, WorkingInput } from '../../../report/report.ts'
import { periodLabel } from '../chart/periods.ts'
import { type Figures, quantityOfInput } from './figures.ts'
import { type Context, numbersOf, placesOf, targetOf } from './figures-sheet.ts'
import { formulaFor, type Operand } from './formulas.ts'
import { isClose, measureOf, quantitiesIn, restated } from './quantity.ts'
import {
  type Cell,
  following,
  headerOf,
  type Mention,
  nextIn,
  type Sheet,
  type Target,
} from './sheet.ts'

/** A claim's calculation, as the workbook has it. */
export interface Worked {
  mention: Mention
  results: Target[]
}

const VALUE_COLUMN = 2

/** A block for each working: its inputs, which follow their figures, and then its results. */
export function calculationsSheet(
  workings: WorkingPart[],
  figures: Figures,
  language: Language,
  context: Context,
): { sheet: Sheet; worked: Map<Line, Worked> } {
  const { words } = context
  const { columns, sheets, ...labels } = words.workbook
  const sheet: Sheet = {
    name: sheets.calculations,
    widths: [40, 15, 14, 21, 12, 55],
    rows: [
      { text: sheets.calculations, look: 'title' },
      { text: labels.aboutCalculations, look: 'note' },
      headerOf(
        [
          columns.name,
          columns.period,
          columns.value,
          columns.unit,
          columns.figures,
          columns.origin,
        ],
        VALUE_COLUMN,
      ),
    ],
  }
  const assumptions = new Map<string, Target>()

  function addRow(
    name: Cell,
    period: string | undefined,
    value: Cell,
    origin: Cell,
    number: Cell = {},
  ): void {
    const unit = value.quantity ? measureOf(value.quantity, words) : ''
    sheet.rows.push([name, periodLabel(period ?? '', words), value, unit, number, origin])
  }

  /** One that an earlier calculation has made too follows that, so that it is changed once. */
  function assume({ label, figure }: WorkingInput, quantity: Quantity): [Cell, Cell] {
    const key = `${label} ${figure}`
    const earlier = assumptions.get(key)
    const origin: Cell = { text: labels.assumption, link: earlier, look: 'aside' }
    if (earlier) return [following(earlier, quantity), origin]
    assumptions.set(key, { ...nextIn(sheet, VALUE_COLUMN), quantity })
    return [{ quantity, look: 'assumption' }, origin]
  }

  function addInput(input: WorkingInput): Operand | undefined {
    const said = quantityOfInput(input, language)
    const figure = figures.behind(input)
    const { address } = nextIn(sheet, VALUE_COLUMN)
    const name = { text: input.label }
    if (!said) {
      addRow(name, input.period, { text: input.figure, isFlushRight: true }, {})
      return undefined
    }
    if (!figure) {
      addRow(name, input.period, ...assume(input, said))
      return { address, quantity: said, name: input.name, unit: said.unit }
    }
    const quantity = restated(figure.quantity, { ...said, scale: figure.quantity.scale })
    const value = following(targetOf(figure, words), quantity)
    const origin: Cell = { text: placesOf([figure], context), look: 'aside' }
    addRow(name, input.period ?? figure.period, value, origin, numbersOf([figure], words))
    return { address, quantity, name: input.name, unit: input.cell ? quantity.unit : said.unit }
  }

  function addResults(line: Line, working: Working): Target[] {
    const inputs = working.inputs.map(addInput)
    return (working.calculations ?? [undefined]).flatMap((calculation) => {
      const { sum } = calculation ?? working
      const operands = (calculation?.inputs ?? []).flatMap((place) => inputs[place] ?? [])
      const shown = resultIn(sum, line.text, language)
      const quantity = shown && calculation ? unrounded(shown, calculation, operands) : shown
      const formula = quantity && calculation && formulaFor(calculation, operands, quantity)
      const name =
        calculation && 'operation' in calculation
          ? labels.operations[calculation.operation]
          : labels.result
      const location = nextIn(sheet, VALUE_COLUMN)
      const remarks = [labels.inReport(sum), ...(formula ? [] : [labels.noFormula])]
      addRow(
        { text: name, look: 'result' },
        undefined,
        { quantity, formula, look: 'result' },
        { text: remarks.join('\n'), look: 'aside' },
      )
      return quantity ? { ...location, quantity } : []
    })
  }

  const worked = new Map<Line, Worked>()
  for (const [at, { n = at + 1, lines }] of workings.filter(({ sql }) => !sql).entries()) {
    // Not one that only gives it again, beside others.
    const [line] = lines.toSorted(
      (a, b) => (a.working?.sum.length ?? 0) - (b.working?.sum.length ?? 0),
    )
    if (!line?.working) continue
    if (at > 0) sheet.rows.push([])
    const mention = { text: `${labels.calculation} ${n}`, link: nextIn(sheet) }
    sheet.rows.push({ text: `${mention.text} · ${line.text}`, look: 'heading' })
    const results = addResults(line, line.working)
    for (const one of lines) worked.set(one, { mention, results })
  }
  return { sheet, worked }
}

/** Code wrote the working, which ends in the result. A free formula's unit is only in the sentence. */
function resultIn(sum: string, sentence: string, language: Language): Quantity | undefined {
  const [result] = quantitiesIn(sum.split(/ [=≈] /).at(-1) ?? '', language)
  if (!result) return undefined
  const told = quantitiesIn(sentence, language).find(
    ({ amount, unit }) => unit && isClose(Math.abs(amount), Math.abs(result.amount)),
  )
  const unit = result.unit || (told?.unit ?? '')
  return { ...result, unit, scale: unit === '%' ? 1 : result.scale, isBare: false }
}

/** A sum of ships is of ships, though the check keeps no unit for a count. */
function unrounded(
  shown: Quantity,
  calculation: Method & { value: number },
  [first]: Operand[],
): Quantity {
  const isOfInputs =
    'operation' in calculation && ['change', 'sum', 'mean'].includes(calculation.operation)
  const counted = isOfInputs && first?.quantity.unit !== '%' ? first?.quantity.unit : undefined
  return { ...shown, amount: calculation.value, unit: shown.unit || (counted ?? '') }
}
