import { unique } from '../lib/text.ts'
import type { CellValue } from './cells.ts'
import { liftCitations } from './fields.ts'
import type { Operation } from './figures/operations.ts'

interface Common {
  text: string
  /** Ids of passages. */
  cites: string[]
  /** The statement falls when any of these does. */
  restsOn: Statement[]
  /** For a diagnosis's judgement: the commit that it blames. */
  blames?: string
  /** What is shown of a table's header, or of a row's label. `text` reads it out. */
  cells?: string[]
  /** For a value in a table. `text` ends with it. */
  cell?: CellValue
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

/** Gives the results of the estimates that it rests on: as figures, or with a `{result}` for each, in their order. */
export interface Restatement extends Common {
  kind: 'estimate'
  /** Those of its own paragraph, in whose place it is shown. */
  replaces: Statement[]
}

/**
 * A piece of text that a model wrote. Facts, estimates and judgements are claims. The rest frames
 * them: talk, a heading, the scope, or a gap.
 */
export type Statement =
  | Estimate
  | Restatement
  | (Common & { kind: 'fact' | 'judgement' | 'talk' | 'heading' | 'scope' | 'gap' })

/** A frame cites nothing itself. Its figures must stand in what is cited beneath it. */
export function frame(
  kind: 'heading' | 'scope' | 'gap',
  text: string,
  beneath: Citing[],
): Statement {
  return { kind, text: liftCitations(text, []).text, cites: citesOf(beneath), restsOn: [] }
}

type Citing = Pick<Common, 'cites'>

export function citesOf(citing: Citing[]): string[] {
  return unique(citing.flatMap((entry) => entry.cites))
}

export function isRestatement(statement: Statement): statement is Restatement {
  return 'replaces' in statement
}

/** The estimates that one of some statements is shown in place of, each with that one. */
export function replacedBy(statements: Statement[]): Map<Statement, Statement> {
  return new Map(
    statements.filter(isRestatement).flatMap((one) => one.replaces.map((old) => [old, one])),
  )
}

export function isClaim({ kind }: { kind: string }): boolean {
  return kind === 'fact' || kind === 'estimate' || kind === 'judgement'
}
