import type { Bound } from './figures/clauses.ts'
import type { Amount } from './figures/mention.ts'
import { tokenize } from './figures/tokens.ts'

// Where a figure stands in its claim, so that something else can be put there.

/** A stretch of a claim, and what takes its place. */
export interface Edit {
  start: number
  end: number
  text: string
}

export function amountIn({ mention }: Bound): Amount {
  return mention.amounts[0] ?? { value: 0, step: 1 }
}

/** Where a figure's one number stands. */
export function digitsIn(text: string, { mention }: Bound): Edit | undefined {
  const [only, another] = tokenize(text)
    .slice(mention.first, mention.next)
    .filter(({ kind }) => kind === 'digits')
  return only && !another ? { start: only.start, end: only.end, text: only.text } : undefined
}

/** The minus of a figure, or the place for one. */
export function minusOf(text: string, figure: Bound): Edit {
  const from = Math.max(figure.start - Number(figure.mention.sign === 'negative'), 0)
  const minus = /[-−–]/.exec(text.slice(from, digitsIn(text, figure)?.start ?? from))
  const start = minus ? from + minus.index : figure.start
  return minus ? { start, end: start + 1, text: minus[0] } : { start, end: start, text: '' }
}

/** Two figures may share a verb, so an edit can be there twice. */
export function edited(text: string, edits: Edit[]): string {
  const distinct = new Map(edits.map((edit) => [`${edit.start} ${edit.end}`, edit]))
  return [...distinct.values()]
    .sort((one, other) => other.start - one.start || other.end - one.end)
    .reduce((all, { start, end, text: put }) => all.slice(0, start) + put + all.slice(end), text)
}
