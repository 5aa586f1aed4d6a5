import type { Operation } from './figures/operations.ts'

interface Common {
  text: string
  /** Ids of passages. */
  cites: string[]
  /** The statement falls when any of these does. */
  restsOn: Statement[]
  /** A table's header or row is a statement too: `text` reads it out and this is what is shown. */
  cells?: string[]
}

export interface EstimateInput {
  /** Its name in the formula. */
  name: string
  /** As written, such as `Rp 5 miliar` or `8.1%`. */
  figure: string
  label: string
  /** Empty for an assumption. */
  cites: string[]
}

/** Its text holds `{result}` where the computed value goes, and may hold `{direction}` for "rose" or "fell". */
export interface Estimate extends Common {
  kind: 'estimate'
  /** Without one, the formula is used. */
  operation?: Operation
  formula: string
  /** The decimal places that were asked for. */
  decimals?: number
  inputs: EstimateInput[]
}

/**
 * A piece of text that a model wrote. Facts, estimates and judgements are claims. The rest frames
 * them: talk, a heading, the scope, or a gap.
 */
export type Statement =
  Estimate | (Common & { kind: 'fact' | 'judgement' | 'talk' | 'heading' | 'scope' | 'gap' })

export function isClaim({ kind }: { kind: string }): boolean {
  return kind === 'fact' || kind === 'estimate' || kind === 'judgement'
}
