import { messages } from '../../i18n/messages.ts'
import {
  decimalsOf,
  type Operand,
  operandOf,
  withAmount,
} from '../../report/calculation/operand.ts'
import { RESULT } from '../../report/calculation/result.ts'
import { workOut } from '../../report/estimate.ts'
import { type CheckedFigure, checkFigures } from '../../report/figures/check.ts'
import { readDigits } from '../../report/figures/digits.ts'
import { isPeriod, writtenValue } from '../../report/figures/mention.ts'
import { honestValues } from '../../report/figures/rounding.ts'
import type { Estimate } from '../../report/statement.ts'
import { type Quote, unclear } from './fate.ts'
import { type Checked, levelOfPlace, refusal, useOf } from './figures.ts'
import { fateOfPlace } from './places.ts'
import { digitsIn, type Edit, edited, minusOf, reversalOf } from './restate.ts'
import type { SavedClaim } from './saved.ts'
import type { Change } from './types.ts'
import { changed, slight, type Verdict, withoutResult } from './verdict.ts'

// An estimate's calculation, done again by the gate's own code: first from its quotes, to find its result in
// its sentence, and then from today's inputs. No saved result is believed.

type Working = NonNullable<SavedClaim['working']>
type Method = Pick<Estimate, 'operation' | 'formula'>

/** What the gate would write in the place of one figure. */
interface Written {
  digits: string
  isNegative: boolean
  /** Not rounded, in the figure's own scale. */
  size: number
  sum: string
}

const SIGNS: Record<string, string> = { '×': '*', '÷': '/', '−': '-' }

/** `quotes` has those of each input. `result` is the figure of the claim that the calculation gives. */
export function verdictOnEstimate(
  working: Working,
  quotes: Quote[][],
  checked: Checked,
): { verdict: Verdict; result?: CheckedFigure; operands: Operand[] } {
  const { claim, language } = checked
  const words = messages[language].replay
  const inputs = working.inputs.map((saved, at) => {
    const lead = `${saved.label}: `
    const [text, own = []] = [lead + saved.figure, quotes[at]]
    const figure = checkFigures(text, language, own).find(({ bound }) => bound.start >= lead.length)
    const input = { ...saved, name: saved.name ?? nameOf(at), cites: own.map(({ id }) => id) }
    return figure && { text, figure, own, operand: operandOf(input, figure, language) }
  })
  const known = inputs.filter((one) => one !== undefined)
  const [calculation] = working.calculations ?? []
  const used = calculation ? calculation.inputs.flatMap((at) => known[at] ?? []) : known
  const operands = used.map(({ operand }) => operand)
  if (known.length < inputs.length) return { verdict: unclear(words.noWorking), operands }
  for (const { figure, own } of used) {
    if (own.length > 0 && figure.status === 'refused' && figure.fault !== 'scale')
      return { verdict: refusal(figure, { ...checked, quotes: own }), operands }
  }

  const method = { formula: calculation ? '' : formulaOf(working), ...calculation }
  const write = (
    figure: CheckedFigure,
    given: Operand[],
    decimals?: number,
    edits: Edit[] = [],
  ): Written | undefined => writeIn(checked, figure, method, given, decimals, edits)
  const amounts = claim.figures.filter(
    ({ bound }) => !isPeriod(bound.mention) || /^\d{4}$/.test(bound.text),
  )
  const [stated] = amounts
    .toSorted(
      (one, other) =>
        Number(Boolean(one.found && one.status !== 'refused')) -
        Number(Boolean(other.found && other.status !== 'refused')),
    )
    .flatMap((figure) => {
      const own = decimalsOf(figure.bound.mention.amounts[0]?.step ?? 1)
      const digits = digitsIn(claim.text, figure.bound)?.text
      const tries = [undefined, own].map((decimals) => ({
        figure,
        decimals,
        written: write(figure, operands, decimals),
      }))
      const signed = tries.filter(
        ({ written }) => written?.isNegative === Boolean(minusOf(claim.text, figure.bound).text),
      )
      return (
        signed.find(({ written }) => written?.digits === digits) ??
        signed.findLast(({ written }) => written && isHonest(figure, written.size)) ??
        []
      )
    })
  if (!stated) {
    const alone = workOut(estimateOf(RESULT, method, operands), operands, language)
    if ('problem' in alone) return { verdict: unclear(words.noWorking), operands }
    const from = amounts.find(({ status }) => status === 'refused')?.text ?? claim.text
    const changes = [{ label: words.result, from, to: alone.text }]
    return {
      verdict: { type: 'changed', changes, reasons: [words.otherResult(alone.working.sum)] },
      operands,
    }
  }

  const { figure: result, decimals } = stated
  const verdict = ((): Verdict => {
    const fates = used.map(({ figure, own, text, operand }) =>
      operand.found
        ? [fateOfPlace(operand.found, own, useOf(figure, { text, language }))]
        : (figure.calculation?.inputs ?? []).map((cell) =>
            fateOfPlace(cell, own, useOf(figure, { text, language })),
          ),
    )
    const moved = fates.flat().filter((fate) => fate.type === 'changed')
    const changes = moved.map(({ change }) => change)
    const isOfDerived = fates.some(
      (all) => all.length > 1 && all.some(({ type }) => type === 'changed'),
    )
    if (isOfDerived || moved.some(({ value }) => !value)) return changed(changes, language)
    const unknown = fates.flat().find((fate) => fate.type === 'unknown')
    if (unknown || moved.length === 0) return unknown ?? { type: 'holds' }

    const today = operands.map((operand, at) => {
      const [fate] = fates[at] ?? []
      if (fate?.type !== 'changed' || !fate.value || !operand.found) return operand
      const before = levelOfPlace(operand.found).value
      const { value, step } = fate.value.after
      const factor = before === 0 ? 1 : Math.abs(operand.amount / before)
      // A writer may give a negative figure by its size.
      const amount = (operand.amount > 0 && before < 0 ? Math.abs(value) : value) * factor
      return withAmount(
        { ...operand, step: step * factor, found: fate.now ?? operand.found },
        amount,
        language,
      )
    })
    const asWorded = write(result, today, decimals)
    const reversal = asWorded ? [] : reversalOf(claim.text, result.bound)
    const now = asWorded ?? (reversal && write(result, today, decimals, reversal))
    const digits = digitsIn(claim.text, result.bound)
    if (!now || !reversal || !digits) {
      const alone = workOut(estimateOf(RESULT, method, today), today, language)
      if (!('problem' in alone))
        return changed(
          [...changes, { label: words.result, from: result.text, to: alone.text }],
          language,
        )
      return withoutResult(changes, result.text, language)
    }
    const minus = minusOf(claim.text, result.bound)
    const [amount = { value: 0, step: 1 }] = result.bound.mention.amounts
    const isNear =
      now.digits === digits.text ||
      Math.abs(now.size - amount.value) < Math.min(amount.step / 2, amount.value / 10) * (1 - 1e-9)
    if (asWorded && isNear && now.isNegative === Boolean(minus.text))
      return slight(changes, language)
    const edits = [
      { ...digits, text: now.digits },
      { ...minus, text: now.isNegative ? minus.text || '-' : '' },
      ...reversal,
    ]
    const wasFall = !asWorded && result.bound.direction === 'down'
    const isFall = now.isNegative || (!asWorded && !wasFall)
    const bare = result.text.replace(/^[-−–]/, '')
    const change: Change = {
      label: words.result,
      from: wasFall || minus.text ? `-${bare}` : bare,
      to: `${isFall ? '-' : ''}${bare.replace(digits.text, now.digits)}`,
    }
    return changed([...changes, change], language, edits)
  })()
  return { verdict, result, operands }
}

/** Undefined if the gate would refuse the calculation in that figure's place. */
function writeIn(
  { claim, language }: Checked,
  { bound }: CheckedFigure,
  method: Method,
  operands: Operand[],
  decimals: number | undefined,
  edits: Edit[],
): Written | undefined {
  const digits = digitsIn(claim.text, bound)
  if (!digits) return undefined
  const text = edited(claim.text, [
    ...edits,
    { ...minusOf(claim.text, bound), text: '' },
    { ...digits, text: RESULT },
  ])
  const done = workOut({ ...estimateOf(text, method, operands), decimals }, operands, language)
  if ('problem' in done) return undefined
  const [before = '', after = ''] = text.split(RESULT)
  const put = done.text.slice(before.length, done.text.length - after.length)
  const [number] = /\d(?:[\d.,]*\d)?/.exec(put) ?? []
  const [amount] = readDigits(number ?? '', [language])
  if (!number || !amount) return undefined
  const exact = Math.abs(done.working.value) / (bound.mention.scale ?? 1)
  // With no scale in its sentence, a large result would be given a word of its own.
  const isRescaled = exact > 100 * amount.value && amount.value > 0
  const written = isRescaled ? Math.round(exact).toLocaleString(messages[language].locale) : number
  return { digits: written, isNegative: put.startsWith('-'), size: exact, sum: done.working.sum }
}

function estimateOf(text: string, { operation, formula }: Method, inputs: Operand[]): Estimate {
  return { kind: 'estimate', text, cites: [], restsOn: [], operation, formula, inputs }
}

/** An earlier release rounded by other rules. */
function isHonest({ bound: { mention } }: CheckedFigure, size: number): boolean {
  const [low, high] = honestValues(
    mention.amounts[0] ?? { value: writtenValue(mention), step: 1 },
    { ...mention, bound: 'about' },
  )
  return size >= low && size <= high
}

/** Release 0.1.0 saved only the sum as it is shown, with each input's figure in the place of its name. */
function formulaOf({ sum, inputs }: Working): string {
  const longestFirst = [...inputs.entries()].sort(
    ([, one], [, other]) => other.figure.length - one.figure.length,
  )
  const named = longestFirst.reduce(
    (all, [at, { figure }]) =>
      all.replace(
        new RegExp(
          `(?<![\\w.,])${figure.replace(/[^\p{L}\d ]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`)}(?![\\d]|[.,]\\d)`,
          'gu',
        ),
        nameOf(at),
      ),
    sum.replace(/ [=≈] .*$/, ''),
  )
  return named.replace(/[×÷−]/g, (sign) => SIGNS[sign] ?? sign)
}

function nameOf(at: number): string {
  return `input_${at}`
}
