import { statSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { z } from 'zod'
import { oneLine } from '../../src/lib/text.ts'
import { DEPTHS } from '../../src/report/request.ts'
import { readRecords } from '../data.ts'
import type { Score, Target } from '../scorer.ts'
import type { Question } from './questions.ts'
import { Reply, type Verdict } from './verdict.ts'

/** What is read back of a line of `--out`. Its verdict is always worked out afresh. */
const Saved = z.object({
  id: z.string(),
  question: z.string(),
  model: z.string(),
  depth: z.enum(DEPTHS),
  reply: Reply,
  calls: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().nullable(),
  outcome: z.object({ caveats: z.array(z.string()) }),
})

export type Saved = z.output<typeof Saved>

export interface Result {
  question: Question
  saved: Saved
  verdict: Verdict
}

type Row = [measure: string, counts: (verdict: Verdict) => boolean, target?: Target]

const is =
  (...results: Verdict['result'][]) =>
  ({ result }: Verdict): boolean =>
    results.includes(result)
const isRefusal = is('refused', 'asked back')
const isFullyRight = (one: Verdict): boolean =>
  one.result === 'right' && one.hasUnit && one.isPrecise

const WRONG: Row = ['wrong figure published', is('wrong'), { atMost: 0 }]
const REFUSED: Row = ['refused or asked back', isRefusal]
const UNSETTLED: Row[] = [
  ['only quotes, or failed', is('only quotes', 'failed')],
  ['not scored by code', is('not scored')],
]
const ROWS: Record<Verdict['expects'], Row[]> = {
  figure: [
    ['right', is('right')],
    ['right, with its unit', (one) => one.result === 'right' && one.hasUnit],
    ['right, at the precision', (one) => one.result === 'right' && one.isPrecise],
    ['right, with both', isFullyRight, { atLeast: 0.9 }],
    WRONG,
    ['answered with no such figure', is('no figure')],
    REFUSED,
    ...UNSETTLED,
  ],
  refusal: [['rightly refused or asked back', isRefusal, { atLeast: 0.9 }], WRONG, ...UNSETTLED],
  prose: [REFUSED, ...UNSETTLED],
}
const SETS = { figure: 'numeric', refusal: 'unanswerable', prose: 'prose' } as const

export async function readSaved(file: string): Promise<Saved[]> {
  if (!statSync(file, { throwIfNoEntry: false })?.size) return []
  return readRecords({ name: 'answers', path: dirname(file) }, basename(file), Saved)
}

export function scoresOf(results: Result[]): Score[] {
  const verdicts = results.map(({ verdict }) => verdict)
  // With nothing that code can score, the numeric targets are shown, and missed.
  const isAllProse = verdicts.every(({ expects }) => expects === 'prose')
  return (['figure', 'refusal', 'prose'] as const).flatMap((kind) => {
    const own = verdicts.filter(({ expects }) => expects === kind)
    if (own.length === 0 && !(isAllProse && kind === 'figure')) return []
    return ROWS[kind].map(([measure, counts, target]) => {
      const hits = own.filter(counts).length
      return { set: SETS[kind], measure, hits, total: own.length, target }
    })
  })
}

export function labelOf(verdict: Verdict): string {
  if (verdict.result !== 'right') return verdict.result
  const unit = verdict.hasUnit ? '' : ', without its unit'
  return `right${unit}${verdict.isPrecise ? '' : ', not at the precision'}`
}

/** All but those that are right in every way, for a person to read. */
export function formatDoubts(results: Result[]): string[] {
  const isSettled = (one: Verdict): boolean =>
    one.expects === 'refusal' ? isRefusal(one) : isFullyRight(one)
  return results
    .filter(({ verdict }) => !isSettled(verdict))
    .map(({ question, saved, verdict }) =>
      [
        `${question.id}: ${labelOf(verdict)}`,
        `Question: ${question.question}`,
        `Expected: ${question.answer ?? 'a refusal'}`,
        `Answer:   ${saved.reply.lines.map(({ text }) => text).join(' ') || 'none'}`,
        ...saved.outcome.caveats.map((caveat) => `Caveat:   ${caveat}`),
      ]
        .map(oneLine)
        .join('\n  '),
    )
}

export function formatUsage(results: Result[]): string {
  const all = results.map(({ saved }) => saved)
  const row = (name: string, values: (number | null)[], digits = 1): string => {
    const known = values.filter((value) => value !== null)
    if (known.length < values.length) return `  ${name}: not known, as a model has no price`
    const total = known.reduce((sum, value) => sum + value, 0)
    const shown = (value: number): string =>
      value.toLocaleString('en', { maximumFractionDigits: digits })
    return `  ${name}: mean ${shown(total / known.length)}, total ${shown(total)}`
  }
  const of = (field: 'calls' | 'inputTokens' | 'outputTokens' | 'costUsd'): (number | null)[] =>
    all.map((saved) => saved[field])
  const settings = new Set(all.map(({ model, depth }) => `${model} at depth ${depth}`))
  return [
    `Usage over ${all.length} questions, by ${[...settings].join(' and ')}`,
    row('model calls', of('calls')),
    row('input tokens', of('inputTokens')),
    row('output tokens', of('outputTokens')),
    row('US dollars', of('costUsd'), 4),
  ].join('\n')
}
