import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { type Operand, operandOf, withAmount } from '../../report/calculation/operand.ts'
import { RESULT } from '../../report/calculation/result.ts'
import type { Change } from '../../report/correction.ts'
import { amountIn, digitsIn, minusOf } from '../../report/edits.ts'
import { type CheckedFigure, checkFigures, unsupportedFigures } from '../../report/figures/check.ts'
import type { Found } from '../../report/figures/outcome.ts'
import {
  type Calculation,
  inSentence,
  MAX_RESULTS,
  type Stated,
  statedResults,
  workedOut,
  writtenAt,
} from '../../report/stated-results.ts'
import type { Quote } from './current-source.ts'
import { type Checked, levelOfPlace, refusal, useOf } from './figures.ts'
import { verdictOnPlace } from './places.ts'
import { resultChange, reversalOf, roundsTo } from './restate.ts'
import type { SavedClaim } from './saved.ts'
import {
  changed,
  type PlaceVerdict,
  slight,
  unclear,
  type Verdict,
  withoutResult,
} from './verdict.ts'

// An estimate's calculations, done again by the gate's own code: first from its quotes, to find each result in
// its sentence, and then from today's inputs. No saved result is believed.

type Working = NonNullable<SavedClaim['working']>

/** An input, checked under its label as the gate checked it. */
interface Input {
  text: string
  figure: CheckedFigure
  quotes: Quote[]
  operand: Operand
}

const SIGNS: Record<string, string> = { '×': '*', '÷': '/', '−': '-' }

/** `quotes` has those of each input. `others` are the claim's figures that its working does not account for. */
export function verdictOnEstimate(
  working: Working,
  quotes: Quote[][],
  checked: Checked,
): { verdicts: Verdict[]; others: CheckedFigure[]; places: Found[] } {
  const { claim, language } = checked
  const all = working.inputs.flatMap((_, at) => inputOf(working, at, quotes[at] ?? [], language))
  const saved = working.calculations?.length
    ? working.calculations
    : [{ formula: formulaOf(working), inputs: [...all.keys()] }]
  const inputs = saved.map((one) => one.inputs.flatMap((at) => all[at] ?? []))
  const operandsOf = (some: Input[] = []): Operand[] => some.map(({ operand }) => operand)
  const operands = operandsOf(inputs.flat())
  const places = operands.flatMap(({ found }) => found ?? [])
  const failed = (...verdicts: Verdict[]): ReturnType<typeof verdictOnEstimate> => ({
    verdicts,
    others: [],
    places,
  })
  if (all.length < working.inputs.length || saved.length > MAX_RESULTS)
    return failed(unclear(messages[language].replay.noWorking))
  for (const { figure, quotes: own } of inputs.flat()) {
    // The gate may have found a sentence's scale elsewhere in its document.
    if (own.length > 0 && figure.status === 'refused' && figure.fault !== 'scale')
      return failed(refusal(figure, { ...checked, quotes: own }))
  }
  const calculations = inSentence(
    claim.text,
    language,
    saved.map((method, at) => ({ method, operands: operandsOf(inputs[at]) })),
  )
  const stated = statedResults(claim.figures, calculations)
  const results = [...stated.values()].map(({ figure }) => figure)
  const unstated = claim.figures.filter((figure) => !results.includes(figure))
  const verdicts = calculations.map((calculation, at) => {
    const own = stated.get(calculation)
    return own ? verdictToday(own, calculation, inputs[at] ?? []) : misstated(unstated, calculation)
  })
  if (stated.size < calculations.length) return failed(...verdicts)

  const assumed = operands.flatMap(({ cites, figure }) => (cites.length > 0 ? [] : figure))
  // A projection is about a year that no passage has reached.
  const isOwn = ({ status, isYear, text }: CheckedFigure): boolean =>
    status === 'refused' && (isYear || unsupportedFigures(text, language, assumed).length === 0)
  return { verdicts, others: unstated.filter((figure) => !isOwn(figure)), places }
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

function misstated(figures: CheckedFigure[], calculation: Calculation): Verdict {
  const words = messages[calculation.language].replay
  const alone = workedOut(RESULT, calculation)
  if ('problem' in alone) return unclear(words.noWorking)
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
  return recalculated(stated, { ...calculation, operands }, changes)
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
function recalculated(stated: Stated, calculation: Calculation, changes: Change[]): Verdict {
  const { text, language } = calculation
  const { bound } = stated.figure
  const asWorded = writtenAt(stated, calculation)
  // Several results may share a verb, which cannot be turned for one of them.
  const mayTurn = calculation.beside.length === 0
  const reversal = asWorded ? [] : mayTurn && reversalOf(text, bound)
  const now = asWorded ?? (reversal && writtenAt(stated, calculation, reversal))
  const digits = digitsIn(text, bound)
  if (!now || !reversal || !digits) {
    const alone = workedOut(RESULT, calculation)
    const to = 'problem' in alone ? undefined : alone.text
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
