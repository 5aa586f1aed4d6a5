import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import {
  decimalsOf,
  type Operand,
  operandOf,
  withAmount,
} from '../../report/calculation/operand.ts'
import { RESULT } from '../../report/calculation/result.ts'
import type { Change } from '../../report/correction.ts'
import { workOut } from '../../report/estimate.ts'
import { type CheckedFigure, checkFigures, unsupportedFigures } from '../../report/figures/check.ts'
import type { Bound } from '../../report/figures/clauses.ts'
import { readDigits } from '../../report/figures/digits.ts'
import type { Found } from '../../report/figures/outcome.ts'
import { honestValues } from '../../report/figures/rounding.ts'
import type { Estimate } from '../../report/statement.ts'
import type { Quote } from './current-source.ts'
import { type Checked, levelOfPlace, refusal, useOf } from './figures.ts'
import { verdictOnPlace } from './places.ts'
import {
  amountIn,
  digitsIn,
  type Edit,
  edited,
  minusOf,
  resultChange,
  reversalOf,
  roundsTo,
} from './restate.ts'
import type { SavedClaim } from './saved.ts'
import {
  changed,
  type PlaceVerdict,
  slight,
  unclear,
  type Verdict,
  withoutResult,
} from './verdict.ts'

// An estimate's calculation, done again by the gate's own code: first from its quotes, to find its result in
// its sentence, and then from today's inputs. No saved result is believed.

type Working = NonNullable<SavedClaim['working']>

/** An input, checked under its label as the gate checked it. */
interface Input {
  text: string
  figure: CheckedFigure
  quotes: Quote[]
  operand: Operand
}

interface Calculation extends Pick<Estimate, 'operation' | 'formula'> {
  /** The claim's. */
  text: string
  language: Language
}

/** The figure of the claim that is the result, and the decimal places that were asked for. */
interface Stated {
  figure: CheckedFigure
  decimals?: number
}

/** What the gate would write in the place of a figure. */
interface Written {
  digits: string
  hasMinus: boolean
  /** Signed and not rounded, in the figure's own scale. */
  value: number
}

const MAX_FIGURES_TRIED = 20
const SIGNS: Record<string, string> = { '×': '*', '÷': '/', '−': '-' }

/** `quotes` has those of each input. `others` are the claim's figures that its working does not account for. */
export function verdictOnEstimate(
  working: Working,
  quotes: Quote[][],
  checked: Checked,
): { verdict: Verdict; others: CheckedFigure[]; places: Found[] } {
  const { claim, language } = checked
  const all = working.inputs.flatMap((_, at) => inputOf(working, at, quotes[at] ?? [], language))
  const [saved] = working.calculations ?? []
  const inputs = saved ? saved.inputs.flatMap((at) => all[at] ?? []) : all
  const operands = inputs.map(({ operand }) => operand)
  const places = operands.flatMap(({ found }) => found ?? [])
  const failed = (verdict: Verdict): ReturnType<typeof verdictOnEstimate> => ({
    verdict,
    others: [],
    places,
  })
  if (all.length < working.inputs.length)
    return failed(unclear(messages[language].replay.noWorking))
  for (const { figure, quotes: own } of inputs) {
    // The gate may have found a sentence's scale elsewhere in its document.
    if (own.length > 0 && figure.status === 'refused' && figure.fault !== 'scale')
      return failed(refusal(figure, { ...checked, quotes: own }))
  }
  const method = { formula: saved ? '' : formulaOf(working), ...saved }
  const calculation = { ...method, text: claim.text, language }
  const stated = statedResult(claim.figures, calculation, operands)
  if (!stated) return failed(misstated(claim.figures, calculation, operands))

  const assumed = operands.flatMap(({ cites, figure }) => (cites.length > 0 ? [] : figure))
  // A projection is about a year that no passage has reached.
  const isOwn = ({ status, isYear, text }: CheckedFigure): boolean =>
    status === 'refused' && (isYear || unsupportedFigures(text, language, assumed).length === 0)
  const others = claim.figures.filter((figure) => figure !== stated.figure && !isOwn(figure))
  return { verdict: verdictToday(stated, calculation, inputs), others, places }
}

function inputOf({ inputs }: Working, at: number, quotes: Quote[], language: Language): Input | [] {
  const { label = '', figure: written = '', name = nameOf(at) } = inputs[at] ?? {}
  const text = `${label}: ${written}`
  const figure = checkFigures(text, language, quotes).find(
    ({ bound }) => bound.start > label.length,
  )
  if (!figure) return []
  const input = { name, label, figure: written, cites: quotes.map(({ id }) => id) }
  return { text, figure, quotes, operand: operandOf(input, figure, language) }
}

/** A figure that no quote has is tried first, since an input may be as large as the result. */
function statedResult(
  figures: CheckedFigure[],
  calculation: Calculation,
  operands: Operand[],
): Stated | undefined {
  const isQuoted = ({ found, status }: CheckedFigure): number =>
    Number(found !== undefined && status !== 'refused')
  const likeliest = figures.toSorted((one, other) => isQuoted(one) - isQuoted(other))
  for (const figure of likeliest.slice(0, MAX_FIGURES_TRIED)) {
    const { bound } = figure
    const hasMinus = minusOf(calculation.text, bound).text !== ''
    const tries = [undefined, decimalsOf(amountIn(bound).step)].flatMap((decimals) => {
      const written = writtenAt({ figure, decimals }, calculation, operands)
      return written?.hasMinus === hasMinus ? { ...written, decimals } : []
    })
    const found =
      tries.find(({ digits }) => digits === digitsIn(calculation.text, bound)?.text) ??
      tries.findLast(({ value }) => isHonest(bound, value))
    if (found) return { figure, decimals: found.decimals }
  }
  return undefined
}

function misstated(
  figures: CheckedFigure[],
  calculation: Calculation,
  operands: Operand[],
): Verdict {
  const words = messages[calculation.language].replay
  const alone = workedOut(RESULT, calculation, operands)
  if (!alone) return unclear(words.noWorking)
  const from = figures.find(({ status }) => status === 'refused')?.text ?? calculation.text
  const changes = [{ label: words.result, from, to: alone.text }]
  return { type: 'changed', changes, reasons: [words.otherResult(alone.working.sum)] }
}

function verdictToday(stated: Stated, calculation: Calculation, inputs: Input[]): Verdict {
  const { language } = calculation
  const verdicts = inputs.map(({ text, figure, quotes, operand: { found } }) =>
    (found ? [found] : (figure.calculation?.inputs ?? [])).map((place) =>
      verdictOnPlace(place, quotes, useOf(figure, { text, language })),
    ),
  )
  const moved = verdicts.flat().filter((verdict) => verdict.type === 'changed')
  const changes = moved.map(({ change }) => change)
  const isOfDerived = verdicts.some(
    (all) => all.length > 1 && all.some(({ type }) => type === 'changed'),
  )
  if (isOfDerived || moved.some(({ value }) => !value)) return changed(changes, language)
  const uncheckable = verdicts.flat().find((verdict) => verdict.type === 'uncheckable')
  if (uncheckable || moved.length === 0) return uncheckable ?? { type: 'holds' }
  const operands = inputs.map(({ operand }, at) => revised(operand, verdicts[at]?.[0], language))
  return recalculated(stated, calculation, operands, changes)
}

function revised(operand: Operand, verdict: PlaceVerdict | undefined, language: Language): Operand {
  if (verdict?.type !== 'changed' || !verdict.value || !operand.found) return operand
  const before = levelOfPlace(operand.found).value
  const { value, step } = verdict.value.after
  const factor = before === 0 ? 1 : Math.abs(operand.amount / before)
  // A writer may give a negative figure by its size.
  const amount = (operand.amount > 0 && before < 0 ? Math.abs(value) : value) * factor
  const found = verdict.now ?? operand.found
  return withAmount({ ...operand, step: step * factor, found }, amount, language)
}

/** `changes` are those of its inputs. */
function recalculated(
  stated: Stated,
  calculation: Calculation,
  operands: Operand[],
  changes: Change[],
): Verdict {
  const { text, language } = calculation
  const { bound } = stated.figure
  const asWorded = writtenAt(stated, calculation, operands)
  const reversal = asWorded ? [] : reversalOf(text, bound)
  const now = asWorded ?? (reversal && writtenAt(stated, calculation, operands, reversal))
  const digits = digitsIn(text, bound)
  if (!now || !reversal || !digits) {
    const to = workedOut(RESULT, calculation, operands)?.text
    const result = { label: messages[language].replay.result, from: bound.text, to }
    return to
      ? changed([...changes, result], language)
      : withoutResult(changes, bound.text, language)
  }
  const minus = minusOf(text, bound)
  const isTurned = !asWorded || now.hasMinus !== (minus.text !== '')
  if (!isTurned && (now.digits === digits.text || roundsTo(Math.abs(now.value), amountIn(bound))))
    return slight(changes, language)
  const edits = [
    { ...digits, text: now.digits },
    { ...minus, text: now.hasMinus ? minus.text || '-' : '' },
    ...reversal,
  ]
  const result = resultChange(
    text,
    bound,
    now.digits,
    isTurned ? Math.sign(now.value) : 0,
    language,
  )
  return changed([...changes, result], language, edits)
}

/** Undefined if the gate would refuse the calculation in that figure's place. */
function writtenAt(
  { figure: { bound }, decimals }: Stated,
  calculation: Calculation,
  operands: Operand[],
  edits: Edit[] = [],
): Written | undefined {
  const { text, language } = calculation
  const own = digitsIn(text, bound)
  if (!own) return undefined
  const slotted = edited(text, [
    ...edits,
    { ...minusOf(text, bound), text: '' },
    { ...own, text: RESULT },
  ])
  const done = workedOut(slotted, calculation, operands, decimals)
  const [before = '', after = ''] = slotted.split(RESULT)
  const put = done?.text.slice(before.length, done.text.length - after.length) ?? ''
  const [number = ''] = /\d(?:[\d.,]*\d)?/.exec(put) ?? []
  const [amount] = number ? readDigits(number, [language]) : []
  if (!done || !amount) return undefined
  const value = done.working.value / (bound.mention.scale ?? 1)
  // Where its sentence has no scale, the gate gives a large result a word of its own.
  const isRescaled = amount.value > 0 && Math.abs(value) > 100 * amount.value
  const digits = isRescaled
    ? Math.round(Math.abs(value)).toLocaleString(messages[language].locale)
    : number
  return { digits, hasMinus: put.startsWith('-'), value }
}

function workedOut(
  text: string,
  { operation, formula, language }: Calculation,
  inputs: Operand[],
  decimals?: number,
): Exclude<ReturnType<typeof workOut>, { problem: string }> | undefined {
  const estimate: Estimate = {
    kind: 'estimate',
    text,
    cites: [],
    restsOn: [],
    operation,
    formula,
    inputs,
    decimals,
  }
  const done = workOut(estimate, inputs, language)
  return 'problem' in done ? undefined : done
}

/** Release 0.1.0 rounded by other rules. */
function isHonest(bound: Bound, value: number): boolean {
  const [low, high] = honestValues(amountIn(bound), { ...bound.mention, bound: 'about' })
  return Math.abs(value) >= low && Math.abs(value) <= high
}

/** Release 0.1.0 saved only the sum as it is shown, with each input's figure in the place of its name. */
function formulaOf({ sum, inputs }: Working): string {
  const figures = inputs.map(({ figure }) => figure)
  const parts = sum.replace(/ [=≈] .*$/, '').split(/( [×÷+−] |[()^])/)
  const named = parts.map((part) => (figures.includes(part) ? nameOf(figures.indexOf(part)) : part))
  return named.join('').replace(/[×÷−]/g, (sign) => SIGNS[sign] ?? sign)
}

function nameOf(at: number): string {
  return `input_${at}`
}
